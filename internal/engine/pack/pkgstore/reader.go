package pkgstore

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
)

// Mend is the cure for a package that the store no longer has whole.
const Mend = "run zarf_store with recheck and holdings_dest, " +
	"and then add the package again, or a shipment that was made for those holdings"

var errGone = errors.New("the store does not have it, or no longer; " +
	"zarf_store lists the sources that it has, on the host where the task runs")

// IsSource reports whether a path is that of a package or a bundle in a store.
func IsSource(path string) bool {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return strings.HasSuffix(path, Suffix)
}

// Reader holds one entry, so that a removal leaves its blobs until Close, or until the process has ended.
type Reader struct {
	*cargo.Entry

	store *Store
	file  *os.File
}

// OpenSource writes nothing, so the store may be read-only.
func OpenSource(path string, report cargo.Report) (*Reader, error) {
	path, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errGone
	} else if err != nil {
		return nil, err
	}
	r := &Reader{store: New(filepath.Dir(filepath.Dir(path)))}
	r.store.Report = report
	if err := r.store.checkMarker(); errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("it is only a list of files, and is outside its store; " +
			"give a source that zarf_store lists, or carry the package with zarf_shipment")
	} else if err != nil {
		return nil, err
	}
	if err := r.hold(path); errors.Is(err, fs.ErrNotExist) {
		return nil, errors.Join(errGone, r.Close())
	} else if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

func (r *Reader) hold(path string) error {
	file, held, err := cargo.Open(path)
	if err != nil {
		return err
	}
	r.file = file
	// Where there are no locks there is no writer either, as it could not take its own.
	_ = syscall.Flock(int(file.Fd()), syscall.LOCK_SH)
	if named, err := os.Stat(path); err != nil || !os.SameFile(held, named) {
		return fs.ErrNotExist // It was removed before it was held.
	}
	text, err := io.ReadAll(io.LimitReader(file, cargo.MaxEntrySize))
	if err != nil {
		return err
	}
	if r.Entry, err = parseEntry(path, text); errors.Is(err, errDamagedEntry) {
		return fmt.Errorf("%w; %s", err, Mend)
	}
	return err
}

// isHeld takes an entry for held unless it is known not to be.
func isHeld(path string) bool {
	// NFS gives an exclusive lock only to a writer.
	file, err := os.OpenFile(path, os.O_RDWR|syscall.O_NONBLOCK, 0)
	if err != nil {
		file, _, err = cargo.Open(path)
	}
	if err != nil {
		return true
	}
	defer file.Close()
	return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != nil
}

// Close lets the entry go.
func (r *Reader) Close() error {
	if r.file == nil {
		return nil
	}
	return r.file.Close()
}

// Read passes a blob to use, unproved. name is for errors.
func (r *Reader) Read(name string, blob cargo.Blob, use func(io.Reader) error) error {
	file, info, err := cargo.Open(r.store.BlobPath(blob.Sum))
	if errors.Is(err, fs.ErrNotExist) {
		return Lost(name)
	} else if err != nil {
		return err
	}
	defer file.Close()
	if info.Size() != blob.Size {
		return Lost(name)
	}
	return use(file)
}

// Check proves all the entry's files. It reads only those that have changed since the store proved them.
func (r *Reader) Check(ctx context.Context) error {
	var sums []cargo.Sum
	for _, blob := range r.Blobs() {
		sums = append(sums, blob.Sum)
	}
	found, err := r.store.prove(ctx, sums)
	if err != nil {
		return err
	}
	for name, blob := range r.Files {
		if !found[blob.Sum].isSound {
			return Lost(name)
		}
	}
	return nil
}

// Lost is the error for a file that is missing or damaged.
func Lost(name string) error {
	return fmt.Errorf("its file %s is missing or damaged in the store; %s", name, Mend)
}
