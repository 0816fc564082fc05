package atomicfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// Write replaces a file in one step, with one that only this user can read.
func Write(ctx context.Context, target string, content []byte) error {
	file, err := Stage(ctx, target, content)
	if err != nil {
		return err
	}
	return errors.Join(file.Commit(), file.Close())
}

// Stage is Write up to the commit, for files that must be replaced together.
func Stage(ctx context.Context, target string, content []byte) (*File, error) {
	file, err := Lock(ctx, target, 0o600)
	if err != nil {
		return nil, err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Sync()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// CommitCopy puts a copy of another file in the target's place. A target that exists keeps its permissions.
func (f *File) CommitCopy(original string) error {
	content, err := os.Open(original)
	if err != nil {
		return err
	}
	_, err = io.Copy(f.File, content)
	if err = errors.Join(err, content.Close(), f.Sync()); err != nil {
		return err
	}
	if old, err := os.Stat(f.target); err == nil {
		if err := f.Chmod(old.Mode().Perm()); err != nil {
			return err
		}
	}
	return f.Commit()
}

// CheckWritable fails if this user cannot write to a path, or to the nearest folder above it that exists.
// It writes nothing.
func CheckWritable(path string) error {
	if err := unix.Access(path, unix.W_OK); errors.Is(err, fs.ErrNotExist) && path != filepath.Dir(path) {
		return CheckWritable(filepath.Dir(path))
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
