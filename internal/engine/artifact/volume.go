package artifact

import (
	"context"
	"strings"
	"sync"
	"time"

	orasremote "oras.land/oras-go/v2/registry/remote"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/registryserver"
)

// pingTime is short, since the request that follows a ping that failed waits again, and gives the error.
const pingTime = 10 * time.Second

// volume is the files of zarf's own registry. They say nothing of one that does not answer or refuses the login,
// so they are believed only after one request.
type volume struct {
	files *registryserver.Files
	// isBelieved is set before pinged is closed.
	isBelieved bool
	pinged     chan struct{}
}

// attachVolume opens nothing until the connection's first question.
func (c *Checker) attachVolume(ctx context.Context, r *registry) {
	if !c.target.ReadsVolume || c.target.Cluster == nil || !r.isZarfsOwn {
		return
	}
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	c.closers = append(c.closers, end)
	r.volume = sync.OnceValue(func() *volume {
		v := &volume{files: registryserver.OpenFiles(life, c.target.Cluster), pinged: make(chan struct{})}
		go func() {
			defer close(v.pinged)
			ctx, cancel := context.WithTimeout(life, pingTime)
			defer cancel()
			v.isBelieved = r.hasLoggedIn.Load() || r.ping(ctx) == nil
		}()
		return v
	})
}

// filesOf is nil where only the registry can say what a repository holds.
func (r *registry) filesOf(ctx context.Context, path string) *registryserver.Files {
	if r.volume == nil || strings.HasPrefix(path, outside) {
		return nil
	}
	v := r.volume()
	select {
	case <-ctx.Done():
	case <-v.pinged:
		if v.isBelieved {
			return v.files
		}
	}
	return nil
}

// nameOnVolume looks for the tag or the digest that a repository's reference has.
func (r *registry) nameOnVolume(ctx context.Context, repository *orasremote.Repository) (digest string, isKnown bool) {
	path := r.path(repository)
	files := r.filesOf(ctx, path)
	if files == nil {
		return "", false
	}
	var found registryserver.Finding
	named, err := repository.Reference.Digest()
	if err == nil {
		found = files.Manifest(ctx, path, named)
	} else {
		named, found = files.Tag(ctx, path, repository.Reference.Reference)
	}
	if found == registryserver.Whole {
		return named.String(), true
	}
	return "", found == registryserver.Absent
}

func (r *registry) partOnVolume(ctx context.Context, part Layer) registryserver.Finding {
	switch files := r.filesOf(ctx, part.Repository); {
	case files == nil:
		return registryserver.Unknown
	case isManifest(part.Descriptor):
		return files.Manifest(ctx, part.Repository, part.Descriptor.Digest)
	default:
		return files.Blob(ctx, part.Repository, part.Descriptor, part.Parent)
	}
}
