package receipt

import (
	"context"

	"github.com/zarf-ansible/zarf-ansible/shared/environ"
)

// Local is the File of the process's own environment.
//
// Deprecated: use OnHost.
type Local struct {
	Subject
}

func (l Local) file() File { return OnHost(environ.Env{}, l.Subject) }

// Path is the file's path.
func (l Local) Path() string { return l.file().Path() }

// Load implements Store.
func (l Local) Load(ctx context.Context) (*Set, error) { return l.file().Load(ctx) }

// Save implements Store.
func (l Local) Save(ctx context.Context, set *Set) error { return l.file().Save(ctx, set) }

// Forget removes the file, if there is one.
func (l Local) Forget() error { return l.file().Forget() }
