package shipment

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/zarf-ansible/zarf-ansible/internal/base/atomicfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
)

const pollEvery = 50 * time.Millisecond

// These are every change to the folder that a reader can see. A test stops a run at each.
var rename, remove = os.Rename, os.Remove

// Lock waits for other runs. It locks the folder itself, so that no file of its own is left to cross the gap.
func (d *Dest) Lock(ctx context.Context) (unlock func() error, _ error) {
	if err := os.MkdirAll(d.Folder, cargo.FolderMode); err != nil {
		return nil, cargo.AsWriteError(err)
	}
	lock := flock.New(d.Folder, flock.SetFlag(os.O_RDONLY))
	if _, err := lock.TryLockContext(ctx, pollEvery); err != nil {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return nil, cargo.AsWriteError(err)
	}
	return lock.Close, nil
}

// Write makes the folder hold the load, under the lock. The shipment that was there stays whole until the new one
// is. keptName gives the name under which a file in the way stays.
func (d *Dest) Write(ctx context.Context, found *Found, keptName func(string) string) (*Manifest, error) {
	if err := d.tidy(found.written, found.Manifest); err != nil || found.IsCurrent() {
		return found.Manifest, err
	}
	if err := os.Mkdir(d.path(draftFolder), cargo.FolderMode); err != nil {
		return nil, cargo.AsWriteError(err)
	}
	next, drafted, err := d.draft(ctx, found)
	if err != nil {
		return nil, errors.Join(err, d.tidy(nil, nil))
	}
	for _, path := range found.InTheWay {
		if err := rename(path, keptName(path)); err != nil {
			return nil, errors.Join(cargo.AsWriteError(err), d.tidy(nil, nil))
		}
	}
	written := slices.Concat(found.written, next.files())
	err = atomicfile.Write(ctx, d.path(draftFolder, journalFile), []byte(strings.Join(written, "\n")))
	if err != nil {
		return nil, errors.Join(cargo.AsWriteError(err), d.tidy(nil, nil))
	}
	if err := d.commit(next, drafted); err != nil {
		return nil, cargo.AsWriteError(err)
	}
	return next, d.tidy(written, next)
}

// draft writes the files that are to change, and names them with the manifest last.
func (d *Dest) draft(ctx context.Context, found *Found) (next *Manifest, drafted []string, _ error) {
	if found.HasContent() {
		next = d.Load.manifest(found.Manifest.Blobs, found.Manifest.Volumes, d.Signer != nil)
	} else {
		if err := cargo.CheckRoom(d.Folder, d.Load.leastSize()); err != nil {
			return nil, nil, err
		}
		volumes := &cutter{folder: d.path(draftFolder), id: d.Load.ID, limit: d.Load.volumeSize}
		carried, err := d.Load.stream(ctx, volumes, false, d.Report)
		if err = errors.Join(err, volumes.Close()); err != nil {
			return nil, nil, err
		}
		next = d.Load.manifest(carried, volumes.volumes, d.Signer != nil)
		for _, volume := range next.Volumes {
			drafted = append(drafted, volume.Name)
		}
	}
	text, err := next.text()
	if err != nil {
		return nil, nil, err
	}
	if d.Signer != nil {
		signature, err := d.Signer.Sign(text)
		if err == nil {
			err = cargo.WriteFile(d.path(draftFolder, signatureFile), signature)
		}
		if err != nil {
			return nil, nil, err
		}
		drafted = append(drafted, signatureFile)
	}
	return next, append(drafted, ManifestFile), cargo.WriteFile(d.path(draftFolder, ManifestFile), text)
}

func (d *Dest) commit(next *Manifest, drafted []string) error {
	if err := cargo.SyncFolder(d.path(draftFolder)); err != nil {
		return err
	}
	for _, name := range drafted[:len(drafted)-1] {
		if err := rename(d.path(draftFolder, name), d.path(name)); err != nil {
			return err
		}
	}
	// Where times cannot be set, later runs only have to read the volumes.
	sealed := time.Now().Add(-tick).Truncate(tick)
	for _, volume := range next.Volumes {
		_ = os.Chtimes(d.path(volume.Name), time.Time{}, sealed)
	}
	_ = os.Chtimes(d.path(draftFolder, ManifestFile), time.Time{}, sealed)
	if err := cargo.SyncFolder(d.Folder); err != nil {
		return err
	}
	if err := rename(d.path(draftFolder, ManifestFile), d.path(ManifestFile)); err != nil {
		return err
	}
	return cargo.SyncFolder(d.Folder)
}

// tidy deletes the files that runs have written and the manifest does not list, and last the journal that names them.
func (d *Dest) tidy(written []string, current *Manifest) error {
	isListed := map[string]bool{}
	if current != nil {
		for _, name := range current.files() {
			isListed[name] = true
		}
	}
	for _, name := range written {
		if isListed[name] {
			continue
		}
		if err := remove(d.path(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return cargo.AsWriteError(err)
		}
	}
	return cargo.AsWriteError(os.RemoveAll(d.path(draftFolder)))
}
