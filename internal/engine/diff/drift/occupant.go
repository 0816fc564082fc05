package drift

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/zarf-ansible/zarf-ansible/internal/base/atomicfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// Occupant is content on the host that a deploy would destroy: a file where it writes another or makes a link,
// or a folder with something in it where it makes a link.
type Occupant struct {
	File
	// KeepAs is a free name for a file's copy. It is hidden, as many programs load every other file in a folder.
	KeepAs string
	// Inside is all that a folder holds, but for its folders.
	Inside []File
	// Denied says why it cannot be read, or why no copy can be made.
	Denied error
}

// Occupants finds what stands in the way of the files that a deploy writes, and has no copy yet.
func Occupants(files []File) (occupants []Occupant) {
	for _, next := range files {
		found, err := next.observe()
		switch {
		case errors.Is(err, fs.ErrNotExist), next.Mode.IsDir():
		case err != nil:
			occupants = append(occupants, Occupant{File: File{Path: next.Path}, Denied: err})
		case found.Mode.IsDir() && next.Mode == fs.ModeSymlink:
			if inside, err := filesIn(found.Path); err != nil || len(inside) > 0 {
				occupants = append(occupants, Occupant{File: found, Inside: inside, Denied: err})
			}
		case found.Mode.IsRegular() && found.SHA256 != next.SHA256:
			if name, isKept := copyOf(found); !isKept {
				denied := cannotKeep(found.Path, atomicfile.CheckWritable(name))
				occupants = append(occupants, Occupant{File: found, KeepAs: name, Denied: denied})
			}
		}
	}
	return occupants
}

func filesIn(folder string) (files []File, err error) {
	err = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := ReadFile(path)
		files = append(files, file)
		return err
	})
	return files, err
}

// copyOf names the copy that has a file's content, or else the first name that is free.
func copyOf(file File) (name string, exists bool) {
	first := filepath.Join(filepath.Dir(file.Path), "."+filepath.Base(file.Path)+".kept")
	name = first
	for number := 2; ; number++ {
		if _, err := os.Lstat(name); err != nil {
			return name, false
		}
		if kept, err := ReadFile(name); err == nil && kept.SHA256 == file.SHA256 {
			return name, true
		}
		name = fmt.Sprintf("%s.%d", first, number)
	}
}

// Apply makes the copy. The file itself stays, since an action may need it before zarf replaces it.
func (o Occupant) Apply(ctx context.Context, _ *kube.Client) error {
	draft, err := atomicfile.Lock(ctx, o.KeepAs, 0o600)
	if err == nil {
		err = errors.Join(draft.CommitCopy(o.Path), draft.Close())
	}
	return cannotKeep(o.Path, err)
}

func cannotKeep(path string, cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("the deploy would replace %s, and cannot keep a copy beside it; "+
		"move the file away, or set keep_data: false to give it up: %w", path, cause)
}
