package artifact

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/opencontainers/go-digest"
	"github.com/zarf-dev/zarf/src/config"
	"golang.org/x/sync/errgroup"

	"github.com/zarf-ansible/zarf-ansible/internal/base/concurrently"
	"github.com/zarf-ansible/zarf-ansible/internal/base/stall"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
)

const (
	// commitSilence is long, as a registry may copy or hash a whole layer before it answers.
	commitSilence = 5 * time.Minute
	retryPause    = 500 * time.Millisecond
	bulkSize      = 16 << 20
)

// Push sends the registry what it lacks of the images, and calls writing before it does.
// If missing is nil, it asks first.
func (c *Checker) Push(
	ctx context.Context, p *source.Package, wanted Images, missing *Missing, writing func(),
) (err error) {
	attempts := cmp.Or(c.target.Attempts, config.ZarfDefaultRetries)
	for attempt := 1; ; attempt++ {
		if missing == nil {
			missing, err = c.Missing(ctx, p, wanted)
		}
		// A registry whose disk fills may drop the connection before it can say so.
		if err == nil && attempt > 1 {
			err = c.Room(ctx, missing.Size()).Err()
		}
		if err == nil && !missing.Empty() {
			c.announce(missing, writing)
			c.task.Progress.Step("pushing images")
			// A later attempt, or the only one, goes zarf's way, in case ours is what fails.
			if attempt == 1 && attempts > 1 {
				c.prepareFor(missing)
			}
			err = c.send(ctx, p, missing)
		}
		if err == nil {
			return nil
		}
		// Even a refusal may pass: a token expires, and a restart forgets an upload.
		isFinal := source.IsUnsound(err) || errors.Is(err, ErrFull)
		if isFinal || attempt >= attempts {
			return fmt.Errorf("unable to push images: %w", err)
		}
		// The registry's pod may have been replaced, which ends a port-forward.
		c.Close()
		missing = nil
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(time.Duration(attempt) * retryPause):
		}
	}
}

// send puts the manifests last, so no tag is ever incomplete.
func (c *Checker) send(ctx context.Context, p *source.Package, missing *Missing) error {
	if err := c.sendBlobs(ctx, p, missing.blobs); err != nil {
		return err
	}
	return c.putManifests(ctx, missing.manifests)
}

// announce tells of a push that is about to begin.
func (c *Checker) announce(missing *Missing, writing func()) {
	if !missing.Empty() {
		writing()
	}
	for _, warning := range missing.Warnings() {
		c.task.Warn("%s", warning)
	}
}

// sendBlobs uploads each blob once and mounts it in its other repositories.
func (c *Checker) sendBlobs(ctx context.Context, p *source.Package, blobs map[digest.Digest]*missingBlob) error {
	r, err := c.connectRegistry(ctx)
	if err != nil {
		return err
	}
	ctx = stall.WithLimit(ctx, commitSilence)
	first, mounts := map[digest.Digest]missingBlob{}, []missingBlob{}
	for name, blob := range blobs {
		rest := *blob
		if rest.heldBy == "" {
			first[name] = missingBlob{descriptor: blob.descriptor, lackedBy: blob.lackedBy[:1]}
			rest.heldBy, rest.lackedBy = blob.lackedBy[0], blob.lackedBy[1:]
		}
		mounts = append(mounts, rest)
	}
	parallel := c.target.Options.Concurrency()
	if err := r.upload(ctx, p, first, parallel); err != nil {
		return err
	}
	return r.upload(ctx, p, r.mount(ctx, mounts), parallel)
}

var errNotMounted = errors.New("the registry wants the blob itself")

// mount returns what the registry would not mount, for whatever reason: an upload then says what is wrong.
func (r *registry) mount(ctx context.Context, blobs []missingBlob) map[digest.Digest]missingBlob {
	var group errgroup.Group
	group.SetLimit(concurrency)
	var mutex sync.Mutex
	refused := map[digest.Digest]missingBlob{}
	for _, blob := range blobs {
		for _, path := range blob.lackedBy {
			group.Go(func() error {
				if r.mountIn(ctx, path, blob) != nil {
					mutex.Lock()
					defer mutex.Unlock()
					name := blob.descriptor.Digest
					refused[name] = missingBlob{
						descriptor: blob.descriptor, lackedBy: append(refused[name].lackedBy, path),
					}
				}
				return nil
			})
		}
	}
	_ = group.Wait()
	return refused
}

func (r *registry) mountIn(ctx context.Context, path string, blob missingBlob) error {
	from, err := r.at(blob.heldBy)
	if err != nil {
		return err
	}
	to, err := r.at(path)
	if err != nil {
		return err
	}
	if from.Reference.Registry != to.Reference.Registry {
		return errNotMounted
	}
	return to.Mount(ctx, blob.descriptor, from.Reference.Repository, func() (io.ReadCloser, error) {
		return nil, errNotMounted
	})
}

func (c *Checker) putManifests(ctx context.Context, byPath map[string][]missingManifest) error {
	r, err := c.connectRegistry(ctx)
	if err != nil {
		return err
	}
	ctx, paths := stall.WithLimit(ctx, commitSilence), slices.Collect(maps.Keys(byPath))
	return concurrently.Each(ctx, concurrency, paths, func(ctx context.Context, path string) error {
		manifests := byPath[path]
		repository, err := r.at(path)
		for i := 0; i < len(manifests) && err == nil; i++ {
			err = repository.PushReference(ctx, manifests[i].descriptor,
				bytes.NewReader(manifests[i].content), manifests[i].reference)
		}
		return r.explainPush(ctx, path, err)
	})
}
