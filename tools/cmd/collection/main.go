// Command collection generates, assembles and packs the Ansible collection. Run it from the root of the repository.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/tools/internal/collection"
	"github.com/zarf-ansible/zarf-ansible/tools/internal/generate"
)

const root = "."

var errUsage = errors.New(`usage:
  collection generate BINARY...         write the documentation and routing of the binaries' modules
  collection check BINARY...            fail if those files are not current
  collection install FOLDER BINARY...   write FOLDER/ansible_collections/airgap/zarf, with no compression
  collection pack TARBALL BINARY...     write a tarball for ansible-galaxy; {version} in its name is filled in`)

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return errUsage
	}
	switch verb := args[0]; {
	case verb == "generate", verb == "check":
		files, err := generate.For(ctx, root, args[1:])
		if err != nil {
			return err
		}
		if verb == "check" {
			return files.Check(root)
		}
		return files.Write(root)
	case len(args) > 1 && (verb == "install" || verb == "pack"):
		return write(ctx, verb, args[1], args[2:])
	default:
		return errUsage
	}
}

func write(ctx context.Context, verb, target string, binaries []string) error {
	contents, err := collection.Gather(ctx, root, binaries)
	if err != nil {
		return err
	}
	if verb == "install" {
		target, err = contents.Install(target)
	} else {
		target = strings.ReplaceAll(target, "{version}", contents.Info.Version)
		err = contents.Pack(target)
	}
	if err != nil {
		return err
	}
	_, err = fmt.Println(target)
	return err
}
