package pkgstore

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
)

const (
	pollEvery = 50 * time.Millisecond
	// backdating makes any later write to a blob change its stamp, however coarse the file system's clock.
	backdating = 4 * time.Second
)

// Writer is the one run that may change a store.
type Writer struct {
	store *Store
	lock  *flock.Flock
	// hasNewBlobs says that the folder of blobs has renames that may not be on the disk yet.
	hasNewBlobs bool
}

// Lock waits for other writers, and removes what a killed one has left. In a store that exists it needs no room.
func (s *Store) Lock(ctx context.Context) (*Writer, error) {
	if err := os.MkdirAll(s.Path, cargo.FolderMode); err != nil {
		return nil, cargo.AsWriteError(err)
	}
	lock := flock.New(s.path(lockFile), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(cargo.FileMode))
	if _, err := lock.TryLockContext(ctx, pollEvery); err != nil {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return nil, cargo.AsWriteError(err)
	}
	w := &Writer{store: s, lock: lock, hasNewBlobs: true}
	if err := w.tidy(); err != nil {
		return nil, errors.Join(cargo.AsWriteError(err), lock.Close())
	}
	return w, nil
}

// Close lets the next writer in.
func (w *Writer) Close() error { return errors.Join(w.tidy(), w.lock.Close()) }

func (w *Writer) tidy() error {
	drafts, err := namesIn(w.store.path(draftFolder))
	for _, name := range drafts {
		err = errors.Join(err, os.Remove(w.store.path(draftFolder, name)))
	}
	return err
}

// put gives a file its name only once all of it is on the disk.
func (w *Writer) put(path string, fill func(io.Writer) error) error {
	draft := w.store.path(draftFolder, rand.Text())
	if err := os.MkdirAll(filepath.Dir(draft), cargo.FolderMode); err != nil {
		return cargo.AsWriteError(err)
	}
	file, err := cargo.Create(draft)
	if err != nil {
		return err
	}
	if err = errors.Join(fill(file), file.Close()); err == nil {
		// Without this, only a write within the same tick would go unseen.
		_ = os.Chtimes(draft, time.Time{}, time.Now().Add(-backdating))
		err = move(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft) // Close, or else the next writer, tries again.
	}
	return err
}

func (w *Writer) putText(path string, text []byte) error {
	return w.put(path, func(file io.Writer) error {
		_, err := file.Write(text)
		return err
	})
}

func move(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), cargo.FolderMode); err != nil {
		return cargo.AsWriteError(err)
	}
	return cargo.AsWriteError(os.Rename(from, to))
}

func (w *Writer) create() error {
	if err := w.putText(w.store.path(markerFile), []byte(markerText()+"\n")); err != nil {
		return err
	}
	// These exist from the start, so that a removal needs no room.
	for _, folder := range []string{string(Incomplete), string(Listed), string(removed), blobFolder} {
		if err := os.MkdirAll(w.store.path(folder), cargo.FolderMode); err != nil {
			return cargo.AsWriteError(err)
		}
	}
	return cargo.SyncFolder(w.store.Path)
}

func (w *Writer) note(item Item) error { return w.putText(item.Path, item.Entry.Text()) }

func (w *Writer) fetch(
	ctx context.Context, from cargo.Source, blobs []cargo.Blob, progress *cargo.Progress, got func(cargo.Blob),
) error {
	return from.Supply(ctx, blobs, func(blob cargo.Blob, content io.Reader) error {
		path := w.store.BlobPath(blob.Sum)
		err := w.put(path, func(file io.Writer) error { return blob.Copy(ctx, file, progress.Watch(content)) })
		if err != nil {
			return err
		}
		w.hasNewBlobs = true
		stamp, err := cargo.StampOf(path)
		if err != nil {
			return cargo.AsWriteError(err)
		}
		w.store.loadProofs().known[blob.Sum] = proof{stamp, true}
		got(blob)
		return nil
	})
}

func (w *Writer) list(item Item, as string, accept Accept) error {
	if err := accept(item.Path, item.Entry); err != nil {
		return err
	}
	if w.hasNewBlobs {
		if err := cargo.SyncFolder(w.store.path(blobFolder)); err != nil {
			return err
		}
		w.hasNewBlobs = false
	}
	return move(item.Path, as)
}

func (w *Writer) unlist(item Item) (Item, error) {
	// The same package may be added and removed again while a reader still holds this entry.
	path := w.store.path(string(removed), rand.Text()+"."+filepath.Base(item.Path))
	if err := move(item.Path, path); err != nil {
		return item, err
	}
	return Item{Path: path, Shelf: removed, Entry: item.Entry, isHeld: isHeld(path)}, nil
}

func (w *Writer) delete(path string) error { return cargo.AsWriteError(os.Remove(path)) }

func (w *Writer) settle() error {
	err := cargo.SyncFolder(w.store.path(string(Listed)))
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	return err
}

func (w *Writer) checkRoom(size int64) error { return cargo.CheckRoom(w.store.Path, size) }
