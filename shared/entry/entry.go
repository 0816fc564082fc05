// Package entry is the main function of every module's binary.
//
// Importing it takes over the process's stdout and start-up, so only a program's own packages may.
package entry

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"golang.org/x/term"

	"github.com/zarf-ansible/zarf-ansible/shared/internal/credentials"
	"github.com/zarf-ansible/zarf-ansible/shared/internal/guard"
	"github.com/zarf-ansible/zarf-ansible/shared/internal/launch"
	_ "github.com/zarf-ansible/zarf-ansible/shared/internal/postmortem" // It answers for a worker that crashes.
	"github.com/zarf-ansible/zarf-ansible/shared/internal/quickstart"
	"github.com/zarf-ansible/zarf-ansible/shared/internal/supervise"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// maxArguments is the most that is read of Ansible's argument object.
const maxArguments = 256 << 20

const usualGCPercent = 100

// Main runs the module, or the program, that this process was started as. It does not return.
func Main(modules ...module.Module) {
	if launch.Program != "" {
		Run(func() int { return runProgram(modules, launch.Program) })
	}
	collectAsUsual()
	supervise.Worker.Exit(respond(modules, os.Args[1:]))
}

// Run is Main for a process that is known to have been started as that program.
func Run(program func() int) {
	collectAsUsual()
	guard.Release()
	os.Exit(program())
}

func collectAsUsual() {
	if quickstart.Finish() {
		debug.SetGCPercent(usualGCPercent)
	}
}

func runProgram(modules []module.Module, name string) int {
	if name == credentials.Plugin {
		if err := credentials.RunPlugin(context.Background(), os.Args[1:], os.Stdout); err != nil {
			fmt.Fprintln(os.Stderr, err)
			return 1
		}
		return 0
	}
	for _, m := range modules {
		if program := m.Programs[name]; program != nil {
			return program()
		}
	}
	fmt.Fprintf(os.Stderr, "This program was started as %s, which it does not hold. Give it back its own name.\n", name)
	return 1
}

func respond(modules []module.Module, args []string) []byte {
	switch {
	case len(args) == 1 && args[0] == "--version":
		return []byte(versions(modules))
	case len(args) == 1 && args[0] == "--describe":
		return marshal(module.Describe(modules))
	case len(args) > 1,
		len(args) == 1 && strings.HasPrefix(args[0], "-"), len(args) == 0 && term.IsTerminal(int(os.Stdin.Fd())):
		return []byte(usage(modules))
	}
	input, err := readArguments(args)
	if err != nil {
		return failure(fmt.Errorf("cannot read the arguments: %w", err))
	}
	if len(bytes.TrimSpace(input)) == 0 {
		return failure(errors.New("no arguments were given. " + usage(modules)))
	}
	worker := &supervise.Worker
	call := module.Call{Program: os.Args[0], Input: input, OnSecret: worker.Secret, OnTempRoot: worker.TempRoot}
	return marshal(module.Execute(worker.Context, modules, call))
}

func readArguments(args []string) ([]byte, error) {
	source := os.Stdin
	if len(args) == 1 {
		file, err := os.Open(args[0])
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		source = file
	}
	input, err := io.ReadAll(io.LimitReader(source, maxArguments+1))
	if len(input) > maxArguments {
		return nil, fmt.Errorf("they are larger than the limit of %d MiB; pass large data as files", maxArguments>>20)
	}
	return bytes.TrimPrefix(input, []byte("\xef\xbb\xbf")), err
}

func failure(err error) []byte {
	return marshal(map[string]any{"changed": false, "failed": true, "msg": err.Error()})
}

func marshal(answer any) []byte {
	var output bytes.Buffer
	encoder := json.NewEncoder(&output)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(answer); err != nil {
		return failure(fmt.Errorf("internal error: the result cannot be written as JSON: %w", err))
	}
	return output.Bytes()
}

func versions(modules []module.Module) string {
	var text strings.Builder
	for _, m := range modules {
		fmt.Fprintf(&text, "%s %s\n", m.Name, m.Version)
	}
	fmt.Fprintf(&text, "zarf %s\nprotocol %d\n", module.ZarfVersion, module.Protocol)
	return text.String()
}

func usage(modules []module.Module) string {
	var text strings.Builder
	text.WriteString("This program is run by Ansible, as part of the collection airgap.zarf. It holds:\n\n")
	for _, m := range modules {
		fmt.Fprintf(&text, "  airgap.zarf.%s: %s\n", m.Name, m.Short)
	}
	fmt.Fprintf(&text, `
Read about a module with: ansible-doc airgap.zarf.%s

Usage: %s [ARGS.json]    run on a JSON object of parameters, from the file or from stdin
       --version         print the versions of the modules and of zarf
       --describe        print the modules' parameters and results as JSON
`, modules[0].Name, os.Args[0])
	return text.String()
}
