package lease

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// AcquireFile is Acquire for work that has no cluster. The kernel frees the lock when its holder dies.
func (o Locking) AcquireFile(ctx context.Context, task *module.Task, path string) (*Lock, error) {
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	var file *os.File
	if err == nil {
		file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot lock the package on this host: %w; set XDG_STATE_HOME to a lasting folder that this user can write", err)
	}
	waited, err := o.await(ctx, task, "the lock "+path, func() (string, error) {
		err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if errors.Is(err, syscall.EWOULDBLOCK) {
			return "another run on this host", nil
		}
		return "", err
	})
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &Lock{Context: ctx, Waited: waited, lost: func() error { return nil }, release: func() { _ = file.Close() }}, nil
}
