package pull

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/draft"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/source"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/zarfcli"
)

// The host's umask narrows these.
const (
	folderMode = 0o777
	fileMode   = 0o666
)

func (r *run) unwritable(err error) error {
	return fmt.Errorf("cannot write to %s: %w; set output_directory to a folder with room that this user can write", r.result.Directory, err)
}

// predict fails where a real run would.
func (r *run) predict(ctx context.Context) error {
	for folder := r.result.Directory; ; folder = filepath.Dir(folder) {
		if err := unix.Access(folder, unix.W_OK); err == nil {
			return r.wanted.Check(ctx, source.Use{})
		} else if !errors.Is(err, fs.ErrNotExist) {
			return r.unwritable(err)
		}
	}
}

// apply plans again under the lock, since another host's task may have pulled the same file meanwhile.
func (r *run) apply(ctx context.Context) (decided plan, err error) {
	next, err := r.lock(ctx)
	if err != nil {
		return plan{}, err
	}
	defer func() { err = errors.Join(err, next.Close()) }()
	if decided, err = r.plan(ctx); err != nil || len(decided.reasons) == 0 {
		return decided, err
	}
	pulled, err := r.download(ctx)
	if err != nil {
		return decided, err
	}
	r.task.Progress.Step("writing %s", r.result.Path)
	if err := r.install(pulled, next); err != nil {
		return decided, r.unwritable(err)
	}
	return decided, nil
}

func (r *run) lock(ctx context.Context) (*draft.File, error) {
	if err := os.MkdirAll(r.result.Directory, folderMode); err != nil {
		return nil, r.unwritable(err)
	}
	ctx, cancel := context.WithTimeout(ctx, r.params.LockTimeout)
	defer cancel()
	next, err := draft.Lock(ctx, r.result.Path, fileMode)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another run is pulling %s, and lock_timeout (%s) has passed; let it finish, or raise lock_timeout",
			r.result.Path, r.params.LockTimeout)
	} else if err != nil {
		return nil, r.unwritable(err)
	}
	return next, nil
}

// download returns the path of a verified copy of the package in the task's temporary folder.
func (r *run) download(ctx context.Context) (string, error) {
	if err := r.wanted.Check(ctx, source.Use{}); err != nil {
		return "", err
	}
	if !r.fromRegistry() {
		// zarf would only download the same bytes a second time.
		return r.wanted.Tarball(ctx)
	}
	folder, err := r.task.TempDir("pulled")
	if err != nil {
		return "", err
	}
	r.command.NoCluster = true
	r.command.PassFlag("output-directory", folder)
	if err := r.wanted.Handoff(ctx, r.command); err != nil {
		return "", err
	}
	r.task.Progress.Step("archiving the package")
	if _, err := zarfcli.Run(ctx, r.task, r.command); err != nil {
		return "", err
	}
	path := filepath.Join(folder, filepath.Base(r.result.Path))
	archived, err := source.Open(ctx, r.task, path, source.Options{Cache: folder, Verify: "never"})
	if err == nil && !archived.SameAs(r.wanted) {
		err = errors.New("zarf pulled another package than the one that was verified; check the registry, and run the task again")
	}
	return path, err
}

// install keeps the permissions of a file that it replaces.
func (r *run) install(pulled string, next *draft.File) error {
	content, err := os.Open(pulled)
	if err != nil {
		return err
	}
	_, err = io.Copy(next.File, content)
	if err = errors.Join(err, content.Close(), next.Sync()); err != nil {
		return err
	}
	if old, err := os.Stat(r.result.Path); err == nil {
		if err := next.Chmod(old.Mode().Perm()); err != nil {
			return err
		}
	}
	return next.Commit()
}
