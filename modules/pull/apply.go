package pull

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/zarf-ansible/zarf-ansible/internal/base/atomicfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
)

// The host's umask narrows these.
const (
	folderMode = 0o777
	fileMode   = 0o666
)

// lock holds the file's draft, which makes tasks that pull the same file take turns.
func (r *run) lock(ctx context.Context) (*lease.Lock, error) {
	if err := os.MkdirAll(r.result.Directory, folderMode); err != nil {
		return nil, cannotWrite(r.result.Path, err)
	}
	waiting, cancel := context.WithTimeout(ctx, r.params.LockTimeout)
	defer cancel()
	var err error
	if r.draft, err = atomicfile.Lock(waiting, r.result.Path, fileMode); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another run is pulling %s, "+
			"and lock_timeout (%s) has passed; let it finish, or raise lock_timeout",
			r.result.Path, r.params.LockTimeout)
	} else if err != nil {
		return nil, cannotWrite(r.result.Path, err)
	}
	return lease.Held(ctx, func() {
		if err := r.draft.Close(); err != nil {
			r.task.Warn("cannot remove the draft, which the next pull will take over: %v", err)
		}
	}), nil
}

func (r *run) apply(lock *lease.Lock, _ observed, decided plan) error {
	pulled, err := r.download(lock.Context)
	if err != nil {
		return err
	}
	r.task.Progress.Step("writing %s", r.result.Path)
	file := source.Copy{From: pulled, To: r.result.Path, Sum: string(r.wanted.Identity), KeepAs: decided.keepAs}
	if err := file.Commit(r.draft); err != nil {
		return cannotWrite(r.result.Path, err)
	}
	r.task.AddDiff(decided.diff)
	r.task.Msg, r.result.PackagesPulled = "pulled "+r.result.Path, []string{filepath.Base(r.result.Path)}
	return nil
}

// download returns the path of a verified copy of the package in the task's temporary folder.
func (r *run) download(ctx context.Context) (string, error) {
	if err := r.wanted.Check(ctx); err != nil {
		return "", err
	}
	pkg := r.wanted.Package
	if pkg == nil {
		return r.wanted.BundleTarball(ctx)
	}
	if !r.fromRegistry() {
		// zarf would only download the same bytes a second time.
		return pkg.Tarball(ctx)
	}
	folder, err := r.task.TempDir("pulled")
	if err != nil {
		return "", err
	}
	r.command.NoCluster = true
	r.command.PassFlag("output-directory", folder)
	if err := pkg.Handoff(ctx, r.command); err != nil {
		return "", err
	}
	r.task.Progress.Step("archiving the package")
	if _, err := zarfcli.Run(ctx, r.task, r.command); err != nil {
		return "", err
	}
	path := filepath.Join(folder, filepath.Base(r.result.Path))
	archived, err := source.Open(ctx, r.task, path, source.Options{Cache: folder, Verify: "never"})
	if err == nil && !archived.SameAs(pkg) {
		err = errors.New("zarf pulled another package than the one that was verified; " +
			"check the registry, and run the task again")
	}
	return path, err
}
