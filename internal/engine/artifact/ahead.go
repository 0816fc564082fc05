package artifact

import (
	"cmp"
	"context"

	"github.com/opencontainers/go-digest"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
)

const (
	// cheapPass is the most of an archive that it takes no time to speak of to read again.
	cheapPass = 32 << 20
	// passesPerUpload is how many times more than it uploads a wave may read. Reading is far quicker.
	passesPerUpload = 4
)

// Uploads sends the layers of some components' images in the background, in the components' order.
// Nothing can pull an image, and no tag moves, until Finish is called for its component.
type Uploads struct {
	checker *Checker
	missing *Missing
	// waves are by component.
	waves  map[string]*wave
	cancel context.CancelFunc
	ended  chan struct{}
}

// wave is the blobs that one pass over the package uploads, for one or more components.
type wave struct {
	components []string
	blobs      map[digest.Digest]*missingBlob
	// err is set before done is closed.
	done chan struct{}
	err  error
}

// StartUploads takes the checker over: Stop closes it. It calls writing first, unless nothing is missing.
// The uploads are tried once, and end at the first failure.
func (c *Checker) StartUploads(
	ctx context.Context, p *source.Package, missing *Missing, components []string, writing func(),
) *Uploads {
	c.announce(missing, writing)
	ctx, cancel := context.WithCancel(ctx)
	u := &Uploads{checker: c, missing: missing, waves: map[string]*wave{}, cancel: cancel, ended: make(chan struct{})}
	c.prepareFor(missing)
	waves := missing.waves(components, p.PassSize())
	for _, next := range waves {
		for _, component := range next.components {
			u.waves[component] = next
		}
	}
	go func() {
		defer close(u.ended)
		var err error
		for _, next := range waves {
			if err == nil {
				err = c.sendBlobs(ctx, p, next.blobs)
			}
			next.err = err
			close(next.done)
		}
	}()
	return u
}

// waves joins components until their blobs are worth a pass. A blob that an earlier wave uploads is then mounted.
func (m *Missing) waves(components []string, passSize int64) (waves []*wave) {
	holders := map[digest.Digest]string{}
	start := 0
	for i := range components {
		next := &wave{components: components[start : i+1], done: make(chan struct{})}
		next.blobs = m.blobsOf(next.components...)
		for name, blob := range next.blobs {
			blob.heldBy = cmp.Or(blob.heldBy, holders[name])
		}
		size := (&Missing{blobs: next.blobs}).Size()
		isWorthAPass := size == 0 || passSize <= cheapPass || passSize <= size*passesPerUpload
		if !isWorthAPass && i < len(components)-1 {
			continue
		}
		for name, blob := range next.blobs {
			holders[name] = cmp.Or(holders[name], blob.lackedBy[0])
		}
		waves = append(waves, next)
		start = i + 1
	}
	return waves
}

// Finish waits for a component's layers, and then sets its tags. Call it in the components' order.
// The registry refuses a manifest whose layers it has lost meanwhile. After a failure, push the images afresh.
func (u *Uploads) Finish(ctx context.Context, component string) error {
	u.checker.task.Progress.Step("pushing images")
	own := u.waves[component]
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-own.done:
	}
	if own.err != nil {
		return own.err
	}
	return u.checker.putManifests(ctx, u.missing.manifestsOf(component))
}

// Stop returns once nothing is being uploaded. A nil Uploads has nothing to stop.
func (u *Uploads) Stop() {
	if u != nil {
		u.cancel()
		<-u.ended
		u.checker.Close()
	}
}
