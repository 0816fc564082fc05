package source

import (
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// spool holds blobs in the task's temporary folder.
// It takes at most half of what is free there, as zarf needs room too.
// One goroutine at a time may add, while any number read.
type spool struct {
	task   *module.Task
	folder string
	room   int64
	sums   sync.Map
}

func (s *spool) fits(blob file) bool {
	if s.folder == "" {
		folder, err := s.task.TempDir("spool")
		if err != nil {
			return false
		}
		s.folder, s.room = folder, math.MaxInt64
		if disk := (unix.Statfs_t{}); unix.Statfs(folder, &disk) == nil && disk.Blocks > 0 {
			s.room = int64(disk.Bavail) * int64(disk.Bsize) / 2 //nolint:unconvert // The types vary by system.
		}
	}
	return blob.Size <= s.room
}

// add keeps a blob if it fits. Either way, look may read as much of it as it likes.
func (s *spool) add(blob file, content io.Reader, look func(io.Reader) error) error {
	if !s.fits(blob) {
		return look(content)
	}
	path := filepath.Join(s.folder, blob.Sum)
	err := create(path, func(file io.Writer) error {
		if err := look(io.TeeReader(content, file)); err != nil {
			return err
		}
		return copyAll(file, content)
	})
	if err != nil {
		return errors.Join(err, os.RemoveAll(path))
	}
	s.room -= blob.Size
	s.sums.Store(blob.Sum, true)
	return nil
}

func (s *spool) has(blob file) bool {
	_, present := s.sums.Load(blob.Sum)
	return present
}

func (s *spool) read(blob file, use func(io.Reader) error) error {
	return withParts(filepath.Join(s.folder, blob.Sum), func(spooled *parts) error { return use(spooled.reader()) })
}
