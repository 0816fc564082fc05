package module

import (
	"context"
	"fmt"
	"os"
	"os/exec"
)

// Self prepares a run of this same binary as one of its Programs.
func Self(ctx context.Context, program string, args ...string) (*exec.Cmd, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot find this program's own file to start it as %s: %w", program, err)
	}
	command := exec.CommandContext(ctx, path, args...)
	command.Args[0] = program
	return command, nil
}
