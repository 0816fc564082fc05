package tools

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
)

// Output is how a program ended.
type Output struct {
	Command        string
	Stdout, Stderr string
	// ExitCode is -1 when a signal ended the program.
	ExitCode int
}

// OK fails the test unless the program succeeded, and returns its standard output.
func (o Output) OK(t suite.T) string {
	t.Helper()
	if o.ExitCode != 0 {
		t.Fatalf("%s: exit status %d\n%s%s", o.Command, o.ExitCode, o.Stdout, o.Stderr)
	}
	return o.Stdout
}

// Command is exec.Command for a program that leads its own process group and cannot outlive the tests.
func Command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	cmd.WaitDelay = 10 * time.Second // A grandchild may keep the output open.
	return cmd
}

// Process is a started program.
type Process struct {
	*os.Process
	done   chan struct{}
	output Output
}

// Start starts a command made by Command. It is killed, with its process group, if it outlasts the test.
func Start(t suite.T, cmd *exec.Cmd) *Process {
	t.Helper()
	var stdout, stderr strings.Builder
	if cmd.Stdout == nil {
		cmd.Stdout = &stdout
	}
	if cmd.Stderr == nil {
		cmd.Stderr = &stderr
	}
	assert.NilError(t, cmd.Start())
	p := &Process{Process: cmd.Process, done: make(chan struct{})}
	go func() {
		defer close(p.done)
		var exit *exec.ExitError
		if err := cmd.Wait(); err != nil && !errors.As(err, &exit) {
			stderr.WriteString(err.Error())
		}
		p.output = Output{cmd.String(), stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
	}()
	suite.Cleanup(t, p.KillGroup)
	return p
}

// Exited reports whether the program has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// Wait waits for the program to end.
func (p *Process) Wait() Output {
	<-p.done
	return p.output
}

// KillGroup sends SIGKILL to the program's process group, as Ansible does when an async task times out.
func (p *Process) KillGroup() error {
	if p.Exited() {
		return nil
	}
	if err := syscall.Kill(-p.Pid, syscall.SIGKILL); err != nil && !errors.Is(err, syscall.ESRCH) {
		return err
	}
	<-p.done
	return nil
}

// Run runs a command made by Command to its end. A non-zero exit status does not fail the test: see Output.OK.
func Run(t suite.T, cmd *exec.Cmd) Output {
	t.Helper()
	return Start(t, cmd).Wait()
}

var barePath suite.Once[string]

// Environment returns a minimal environment whose PATH has the system's programs, but no zarf, kubectl or helm.
func Environment(t suite.T) []string {
	t.Helper()
	path := barePath.Get(func() string {
		dir := filepath.Join(os.TempDir(), "bin")
		assert.NilError(t, os.MkdirAll(dir, 0o755))
		seen := map[string]bool{"zarf": true, "kubectl": true, "helm": true}
		for _, system := range []string{"/usr/bin", "/usr/sbin"} {
			programs, err := os.ReadDir(system)
			assert.NilError(t, err)
			for _, program := range programs {
				if name := program.Name(); !seen[name] {
					seen[name] = true
					assert.NilError(t, os.Symlink(filepath.Join(system, name), filepath.Join(dir, name)))
				}
			}
		}
		return dir
	})
	return []string{"PATH=" + path, "TMPDIR=" + os.TempDir(), "LANG=C.UTF-8"}
}
