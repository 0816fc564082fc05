package receipt

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/zarf-ansible/zarf-ansible/internal/base/environ"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/document"
)

// File keeps the receipts in a file of this user's, for a package that needs no cluster.
type File struct {
	subject Subject
	path    string
}

// OnHost returns the file of a package's receipts.
func OnHost(env environ.Env, subject Subject) File {
	return File{subject: subject, path: filepath.Join(env.StateFolder(), subject.Name()+".json")}
}

// Path is the file's path.
func (f File) Path() string { return f.path }

// Load implements Store.
func (f File) Load(context.Context) (*Set, error) {
	data, err := os.ReadFile(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return f.subject.emptySet(), nil
	} else if err != nil {
		return nil, explainLocal(err)
	}
	return parse(data, "the receipts file "+f.path)
}

// Save implements Store. The caller holds the package's lock, so the temporary name is its own.
func (f File) Save(_ context.Context, set *Set) error {
	if set.empty() {
		return f.Forget()
	}
	text, err := document.Marshal(set)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return explainLocal(err)
	}
	file, err := os.OpenFile(f.path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return explainLocal(err)
	}
	_, err = file.Write(text)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return explainLocal(err)
	}
	return explainLocal(os.Rename(file.Name(), f.path))
}

// Forget removes the file, if there is one.
func (f File) Forget() error {
	if _, err := os.Lstat(f.path); err != nil {
		return nil //nolint:nilerr // A file that cannot be seen cannot be believed either.
	}
	return explainLocal(os.Remove(f.path))
}

func explainLocal(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot keep receipts on this host: %w; "+
		"set XDG_STATE_HOME to a lasting folder that this user can write", err)
}

// Host tells this host from others. Its name alone would not: cloned machines often share one.
func Host() string {
	name, _ := os.Hostname()
	machine, _ := os.ReadFile("/etc/machine-id")
	return fmt.Sprintf("%s-%.4x", name, sha256.Sum256(append([]byte("zarf-ansible"), machine...)))
}
