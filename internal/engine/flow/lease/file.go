package lease

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// AcquireFile is Acquire for work that has no cluster. The kernel frees the lock when its holder dies.
func (o Locking) AcquireFile(ctx context.Context, task *module.Task, path string) (*Lock, error) {
	file := flock.New(path, flock.SetFlag(os.O_RDWR|os.O_CREATE))
	waited, err := o.await(ctx, task, "the lock "+path, func() (string, error) {
		var locked bool
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if err == nil {
			locked, err = file.TryLock()
		}
		switch {
		case err != nil:
			return "", fmt.Errorf("cannot lock the package on this host: %w; "+
				"set XDG_STATE_HOME to a lasting folder that this user can write", err)
		case !locked:
			return "another run on this host", nil
		}
		return "", nil
	})
	if err != nil {
		return nil, err
	}
	return &Lock{
		Context: ctx, Waited: waited, lost: func() error { return nil }, release: func() { _ = file.Close() },
	}, nil
}
