// Package workdir gives each run one private temporary folder, and removes those of runs that were killed.
package workdir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const prefix = "zarf-ansible-run-"

// Dir is a run's folder. The kernel holds a lock on it for as long as the run lives.
type Dir struct {
	Path string
	lock *os.File
}

// Create makes a locked folder, for this user alone, under parent.
func Create(parent string) (*Dir, error) {
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return nil, err
	}
	for {
		path, err := os.MkdirTemp(parent, prefix)
		if err != nil {
			return nil, err
		}
		lock, err := os.Open(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue // Another run swept it before we could lock it.
		} else if err != nil {
			return nil, err
		}
		// Where the file system has no locks, Sweep cannot take one either, and leaves the folder alone.
		_ = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX)
		if _, err := os.Lstat(path); err == nil {
			return &Dir{Path: path, lock: lock}, nil
		}
		_ = lock.Close()
	}
}

// Remove deletes the folder and all in it.
func (d *Dir) Remove() error {
	return errors.Join(removeAll(d.Path), d.lock.Close())
}

// Sweep removes this user's folders under parent whose runs are dead. What it cannot remove waits for the next sweep.
func Sweep(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), prefix) || !ours(entry) {
			continue
		}
		path := filepath.Join(parent, entry.Name())
		lock, err := os.Open(path)
		if err != nil {
			continue
		}
		if syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil {
			_ = removeAll(path)
		}
		_ = lock.Close()
	}
}

func ours(entry fs.DirEntry) bool {
	info, err := entry.Info()
	if err != nil {
		return false
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid()
}

// removeAll also removes read-only folders, which packages can hold.
func removeAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(inner string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(inner, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}
