package receipt

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// Local keeps the receipts in a file of this user's, for a package that needs no cluster.
type Local struct {
	Subject
}

// Path is the receipts' file.
func (l Local) Path() string {
	state := cmp.Or(os.Getenv("XDG_STATE_HOME"), params.ExpandPath("~/.local/state"))
	return filepath.Join(state, "zarf-ansible", l.Name()+".json")
}

// Load implements Store.
func (l Local) Load(context.Context) (*Set, error) {
	data, err := os.ReadFile(l.Path())
	if errors.Is(err, fs.ErrNotExist) {
		return l.emptySet(), nil
	} else if err != nil {
		return nil, explainLocal(err)
	}
	return parse(data, "the receipts file "+l.Path())
}

// Save implements Store. The caller holds the package's lock, so the temporary name is its own.
func (l Local) Save(_ context.Context, set *Set) error {
	if set.empty() {
		return l.Forget()
	}
	if err := os.MkdirAll(filepath.Dir(l.Path()), 0o700); err != nil {
		return explainLocal(err)
	}
	file, err := os.OpenFile(l.Path()+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return explainLocal(err)
	}
	if err := errors.Join(json.NewEncoder(file).Encode(set), file.Sync(), file.Close()); err != nil {
		return explainLocal(err)
	}
	return explainLocal(os.Rename(file.Name(), l.Path()))
}

// Forget removes the file, if there is one.
func (l Local) Forget() error {
	if _, err := os.Lstat(l.Path()); err != nil {
		return nil //nolint:nilerr // A file that cannot be seen cannot be believed either.
	}
	return explainLocal(os.Remove(l.Path()))
}

func explainLocal(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot keep receipts on this host: %w; set XDG_STATE_HOME to a lasting folder that this user can write", err)
}

// Host tells this host from others. Its name alone would not: cloned machines often share one.
func Host() string {
	name, _ := os.Hostname()
	machine, _ := os.ReadFile("/etc/machine-id")
	return fmt.Sprintf("%s-%.4x", name, sha256.Sum256(append([]byte("zarf-ansible"), machine...)))
}
