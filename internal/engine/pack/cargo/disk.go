package cargo

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"
)

// The host's umask narrows these.
const (
	FolderMode = 0o777
	FileMode   = 0o666
)

// flushEvery lets the disk work while the rest of a large file is hashed.
const flushEvery = 32 << 20

// Open is os.Open for a regular file only. Opening a named pipe would wait for ever.
func Open(path string) (*os.File, fs.FileInfo, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is not a regular file", path)
	}
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return file, info, nil
}

// ErrTooLarge is for a file that was refused unread.
var ErrTooLarge = errors.New("larger than the limit")

// ReadFile refuses a file past the limit, which is in whole MiB, without reading it.
func ReadFile(path string, limit int64) ([]byte, error) {
	file, info, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info.Size() > limit {
		return nil, fmt.Errorf("%s is %w of %d MiB", path, ErrTooLarge, limit>>20)
	}
	return io.ReadAll(io.LimitReader(file, limit))
}

// File is a new file that is on the disk once it has been closed. Its errors are WriteErrors.
type File struct {
	file      *os.File
	unflushed int
	flushes   errgroup.Group
}

// Create fails if the path exists.
func Create(path string) (*File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, FileMode)
	if err != nil {
		return nil, WriteError{err}
	}
	created := &File{file: file}
	created.flushes.SetLimit(1)
	return created, nil
}

// Write implements io.Writer.
func (f *File) Write(data []byte) (int, error) {
	count, err := f.file.Write(data)
	f.unflushed += count
	if f.unflushed >= flushEvery && f.flushes.TryGo(f.file.Sync) {
		f.unflushed = 0
	}
	return count, AsWriteError(err)
}

// Close implements io.Closer.
func (f *File) Close() error {
	return AsWriteError(errors.Join(f.flushes.Wait(), f.file.Sync(), f.file.Close()))
}

// WriteFile creates a small file.
func WriteFile(path string, data []byte) error {
	file, err := Create(path)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// AsWriteError leaves nil as it is.
func AsWriteError(err error) error {
	if err == nil {
		return nil
	}
	return WriteError{err}
}

// IsWriteError reports whether the fault lies with the place that is written to.
func IsWriteError(err error) bool { return errors.As(err, new(WriteError)) }

// SyncFolder puts a folder's renames on the disk, where its file system can be asked to.
func SyncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return WriteError{err}
	}
	defer folder.Close()
	if err := folder.Sync(); !errors.Is(err, unix.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return AsWriteError(err)
	}
	return nil
}

// CheckRoom fails if a folder, or the nearest above it that exists, is known to have less room than this.
func CheckRoom(folder string, size int64) error {
	var disk unix.Statfs_t
	err := unix.Statfs(folder, &disk)
	if errors.Is(err, fs.ErrNotExist) && folder != filepath.Dir(folder) {
		return CheckRoom(filepath.Dir(folder), size)
	}
	blocks := disk.Bavail
	if os.Geteuid() == 0 {
		blocks = disk.Bfree
	}
	free := int64(blocks) * int64(disk.Bsize) //nolint:unconvert // The types vary by system.
	if err == nil && disk.Blocks > 0 && free < size {
		return WriteError{fmt.Errorf("%w: %s is needed, and %s is free", unix.ENOSPC, Bytes(size), Bytes(free))}
	}
	return nil
}

// ExplainWrite adds the cure to a WriteError. parameter names the folder, and room says how to make some.
func ExplainWrite(err error, parameter, folder, room string) error {
	switch {
	case !IsWriteError(err):
		return err
	case errors.Is(err, unix.ENOSPC), errors.Is(err, unix.EDQUOT):
		// The runtime knows this sentence, and then does not blame the temporary folder.
		return fmt.Errorf("cannot write to %s: %w\nA disk is full. %s, and run the task again", folder, err, room)
	}
	return fmt.Errorf("cannot write to %s: %w; set %s to a place that this user can write, and that takes large files",
		folder, err, parameter)
}

// Bytes is a size as people read it.
func Bytes(size int64) string { return humanize.Bytes(uint64(max(size, 0))) }

// Stamp is what any write to a file changes.
type Stamp struct{ Size, Modified, Changed int64 }

// StampOf follows links.
func StampOf(path string) (Stamp, error) {
	var status unix.Stat_t
	if err := unix.Stat(path, &status); err != nil {
		return Stamp{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	return Stamp{status.Size, status.Mtim.Nano(), status.Ctim.Nano()}, nil
}
