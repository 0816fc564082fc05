package module

import (
	"context"
	"fmt"
	"os"
	"os/exec"

	"github.com/zarf-ansible/zarf-ansible/internal/base/environ"
	"github.com/zarf-ansible/zarf-ansible/shared/internal/quickstart"
)

// helmClusterPrefix starts the variables that would send Helm to another cluster than the task's.
const helmClusterPrefix = "HELM_KUBE"

// Child is Self in the task's directory and with its variables, to which the caller may append.
// Libraries fail without a home, so a user who has none gets a temporary one.
func (t *Task) Child(ctx context.Context, program string, args ...string) (*exec.Cmd, error) {
	command, err := Self(ctx, program, args...)
	if err != nil {
		return nil, err
	}
	home, err := t.Env.UsableHome()
	if err != nil {
		if home, err = t.TempDir("home"); err != nil {
			return nil, err
		}
	}
	command.Env = quickstart.Environment(t.Env.Without(t.Env.Names(helmClusterPrefix)...).With("HOME", home).
		Variables())
	// A user may be unable to enter the folder that it was started in, as after sudo.
	if inherited := (environ.Env{}).Dir(); t.Env.Dir() != inherited {
		command.Dir = t.Env.Dir()
	}
	return command, nil
}

// Self prepares a run of this same binary as one of the programs that it holds.
func Self(ctx context.Context, program string, args ...string) (*exec.Cmd, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot find this program's own file to start it as %s: %w", program, err)
	}
	command := exec.CommandContext(ctx, path, args...)
	command.Args[0] = program
	return command, nil
}
