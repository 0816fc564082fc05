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
	// Unreadable says why nothing but the path is known.
	Unreadable error
}

// Occupants finds what stands in the way of the files that a deploy writes, and has no copy yet.
func Occupants(files []File) (occupants []Occupant) {
	for _, next := range files {
		found, err := next.observe()
		switch {
		case errors.Is(err, fs.ErrNotExist), next.Mode.IsDir():
		case err != nil:
			occupants = append(occupants, Occupant{File: File{Path: next.Path}, Unreadable: err})
		case found.Mode.IsDir() && next.Mode == fs.ModeSymlink:
			if entries, err := os.ReadDir(found.Path); err != nil || len(entries) > 0 {
				occupants = append(occupants, Occupant{File: found})
			}
		case found.Mode.IsRegular() && found.SHA256 != next.SHA256:
			if name, isKept := copyOf(found); !isKept {
				occupants = append(occupants, Occupant{File: found, KeepAs: name})
			}
		}
	}
	return occupants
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
	if err != nil {
		return fmt.Errorf("the deploy would replace %s, and cannot keep a copy beside it; "+
			"move the file away, or set keep_data: false to give it up: %w", o.Path, err)
	}
	return nil
}
