// Package atomicfile replaces a file atomically, by one run at a time.
package atomicfile

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

const pollEvery = 50 * time.Millisecond

// File is the next content of a file, hidden beside it.
// Its name is fixed, so the draft of a killed run is taken over by the next rather than left for ever.
type File struct {
	*os.File

	target    string
	committed bool
}

// Lock waits until no other run is drafting the target, and returns an empty draft.
func Lock(ctx context.Context, target string, mode fs.FileMode) (*File, error) {
	path := filepath.Join(filepath.Dir(target), "."+filepath.Base(target)+".draft")
	for {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|syscall.O_NOFOLLOW, mode)
		if err != nil {
			return nil, err
		}
		owned, err := own(file)
		if owned {
			return &File{File: file, target: target}, nil
		}
		if err = errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(pollEvery):
		}
	}
}

func own(file *os.File) (bool, error) {
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return false, nil
	} else if err != nil {
		return false, &fs.PathError{Op: "lock", Path: file.Name(), Err: err}
	}
	held, err := file.Stat()
	if err != nil {
		return false, err
	}
	// The run that held the lock may have renamed or removed this very file meanwhile.
	if named, _ := os.Stat(file.Name()); named == nil || !os.SameFile(held, named) {
		return false, nil
	}
	err = file.Truncate(0)
	return err == nil, err
}

// Commit puts the draft in the target's place.
func (f *File) Commit() error {
	err := os.Rename(f.Name(), f.target)
	f.committed = err == nil
	return err
}

// Close gives up the lock, and removes a draft that was not committed.
func (f *File) Close() error {
	var err error
	if !f.committed {
		err = os.Remove(f.Name())
	}
	return errors.Join(err, f.File.Close())
}
