package deployoptions

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/zarf-ansible/zarf-ansible/shared/shell"
)

// Turns lets the module work in the middle of zarf's run. zarf has no hook for that, so an action asks through one
// named pipe, and waits on another. If the work fails, so does the action, and zarf fails the component as it would
// have itself.
type Turns struct {
	asks, answers *os.File
}

// NewTurns makes the pipes in a private folder.
func NewTurns(folder string) (_ *Turns, err error) {
	t := &Turns{}
	if t.asks, err = namedPipe(filepath.Join(folder, "asks")); err != nil {
		return nil, err
	}
	if t.answers, err = namedPipe(filepath.Join(folder, "answers")); err != nil {
		return nil, errors.Join(err, t.asks.Close())
	}
	return t, nil
}

// namedPipe opens both ends, so that neither side waits for the other to open it.
func namedPipe(path string) (*os.File, error) {
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		return nil, fmt.Errorf("cannot make a named pipe in %s: %w; set tmpdir to a folder on a local disk",
			filepath.Dir(path), err)
	}
	return os.OpenFile(path, os.O_RDWR, 0)
}

// Command is the action that gives the module the turn of this name. It starts no other program.
func (t *Turns) Command(name string) string {
	return fmt.Sprintf(`echo %s >%s && read -r answer <%s && [ "$answer" = ok ]`,
		shell.Quote(name), shell.Quote(t.asks.Name()), shell.Quote(t.answers.Name()))
}

// Serve takes each turn as it comes. Call the function that it returns when zarf has ended: it gives the work's error.
func (t *Turns) Serve(ctx context.Context, work func(ctx context.Context, name string) error) (stop func() error) {
	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan error, 1)
	go func() { ended <- t.serve(ctx, work) }()
	return func() error {
		cancel()
		_, _ = t.asks.WriteString("\n")
		err := <-ended
		_, _ = t.asks.Close(), t.answers.Close()
		return err
	}
}

func (t *Turns) serve(ctx context.Context, work func(context.Context, string) error) error {
	for lines := bufio.NewScanner(t.asks); lines.Scan() && strings.TrimSpace(lines.Text()) != ""; {
		if err := work(ctx, lines.Text()); err != nil {
			_, _ = t.answers.WriteString("failed\n")
			return err
		}
		if _, err := t.answers.WriteString("ok\n"); err != nil {
			return err
		}
	}
	return nil
}
