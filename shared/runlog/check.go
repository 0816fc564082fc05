package runlog

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// ErrNoFolder marks a path whose folder does not exist.
var ErrNoFolder = errors.New("its folder does not exist")

// Check says why a log could not be kept at the path, and writes nothing.
func Check(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Lstat(path); err == nil {
			return errors.New("it is a link to nothing")
		}
		if err = unix.Access(filepath.Dir(path), unix.W_OK|unix.X_OK); errors.Is(err, fs.ErrNotExist) {
			return ErrNoFolder
		}
		return err
	case err != nil:
		return errors.Unwrap(err)
	}
	if err := checkOwnFile(info); err != nil {
		return err
	}
	return unix.Access(path, unix.W_OK)
}

func checkOwnFile(info fs.FileInfo) error {
	switch {
	case info.IsDir():
		return errors.New("it is a folder")
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	}
	if stat, isUnix := info.Sys().(*syscall.Stat_t); isUnix && int(stat.Uid) != os.Geteuid() {
		return errors.New("it belongs to another user, who could read the log")
	}
	return nil
}

// makePrivate looks again, since in a shared folder another user may have made the file after Check.
func makePrivate(file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if err := checkOwnFile(info); err != nil {
		return err
	}
	return file.Chmod(0o600)
}

// Try is Check for a real run. It also makes and removes a file in the folder, which may allow that and yet not do it.
func Try(path string) error {
	if err := Check(path); err != nil {
		return err
	}
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".zarf-ansible-")
	if err != nil {
		return errors.New("no file can be made in its folder")
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}
