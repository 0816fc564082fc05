package support

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/atomicfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/modules/support/internal/archive"
)

const (
	defaultName = "zarf-support-bundle.tar.gz"
	// The host's umask narrows this.
	folderMode = 0o777
)

// present is what was found at the bundle's path, which is nothing or an earlier bundle.
type present struct {
	exists bool
	mode   fs.FileMode
	// sums is nil if the bundle is damaged.
	sums archive.Sums
	// spareName is a free name beside it.
	spareName  string
	unwritable error
}

func pathOf(dest string) string {
	if info, err := os.Stat(dest); strings.HasSuffix(dest, "/") || (err == nil && info.IsDir()) {
		return filepath.Join(dest, defaultName)
	}
	return dest
}

func cannotWrite(path string, err error) error {
	return fmt.Errorf("cannot write %s: %w; set dest to a place with room that this user can write", path, err)
}

// inspect fails on anything at the path that must not be replaced.
func inspect(path string) (found present, _ error) {
	if err := atomicfile.CheckWritable(filepath.Dir(path)); err != nil {
		found.unwritable = cannotWrite(path, err)
	}
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return found, found.unwritable
	case err != nil:
		return found, cannotWrite(path, err)
	case !info.Mode().IsRegular():
		return found, fmt.Errorf("%s is a link, a folder or a device; move it away, or set dest to another path", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return found, fmt.Errorf("cannot tell whether %s is an earlier bundle: %w; set dest to another path", path, err)
	}
	defer file.Close()
	format, sums := archive.Read(file)
	switch {
	// An empty file is what ansible.builtin.tempfile leaves.
	case info.Size() == 0:
		return found, found.unwritable
	case format == 0:
		return found, fmt.Errorf("%s is not a support bundle as this module wrote it, so it is left as it is; "+
			"move it away, or set dest to another path", path)
	case format > archive.Format:
		return found, fmt.Errorf("%s is a bundle of format %d, which a newer airgap.zarf wrote; "+
			"upgrade the collection, or set dest to another path", path, format)
	}
	found.exists, found.mode, found.sums, found.spareName = true, info.Mode().Perm(), sums, source.KeptName(path)
	return found, nil
}

// lockDraft makes tasks that write the same path take turns.
func lockDraft(ctx context.Context, path string) (*atomicfile.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), folderMode); err != nil {
		return nil, err
	}
	return atomicfile.Lock(ctx, path, fileMode)
}

func commit(draft *atomicfile.File, content []byte, path, keepAs string) error {
	// A killed run's draft keeps the mode that it had. A stick with FAT has no modes, and may refuse.
	_ = draft.Chmod(fileMode)
	_, err := draft.Write(content)
	if err = errors.Join(err, draft.Sync()); err != nil {
		return err
	}
	if keepAs != "" {
		if err := os.Rename(path, keepAs); err != nil {
			return err
		}
	}
	return draft.Commit()
}
