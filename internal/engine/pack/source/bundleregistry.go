package source

import (
	"context"
	"errors"
	"fmt"
	"io"

	"oras.land/oras-go/v2/errdef"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/remote"
)

// bundleRegistry is a bundle in an OCI registry, where the packages' manifests and files are blobs of its repository.
type bundleRegistry struct{ *registryPackage }

func (r bundleRegistry) survey(ctx context.Context) (*inventory, error) {
	root, err := r.resolve(ctx)
	if errors.Is(err, errNoPackage) {
		return nil, errNoBundle
	} else if err != nil {
		return nil, remote.Explain(err, registryLogin)
	}
	// The key has the repository, since another may have other blobs for the same manifest.
	r.cacheFile = cacheFile{cache: newCache(r.task.Env, r.opts.Cache), key: "bundle:" + r.pinned()}
	if found := r.recall(); found != nil {
		return found, nil
	}
	r.task.Progress.Step("reading the bundle's metadata")
	found, err := listBundle(ctx, r, root)
	if err == nil {
		r.remember(found)
	}
	return found, err
}

// doubt has the next run ask again, as the blob may be published by then.
func (r bundleRegistry) doubt() { r.forget() }

func (r bundleRegistry) fetch(ctx context.Context, name string, blob file) ([]byte, error) {
	content, err := r.repository.Blobs().Fetch(ctx, blob.layer(name))
	if errors.Is(err, errdef.ErrNotFound) {
		return nil, errNoBlob
	}
	var data []byte
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(content, blob.Size))
		err = errors.Join(err, content.Close())
	}
	if err != nil {
		return nil, remote.Explain(fmt.Errorf("reading %s: %w", name, err), registryLogin)
	}
	if sumOf(data) != blob.Sum {
		return nil, altered(name)
	}
	return data, nil
}

// has takes an image's manifest as proof of its layers, which check asks for when a deploy needs them.
func (r bundleRegistry) has(ctx context.Context, name string, blob file) (bool, error) {
	if isBulk(name) {
		return true, nil
	}
	exists, err := r.repository.Blobs().Exists(ctx, blob.layer(name))
	return exists, remote.Explain(err, registryLogin)
}

func (r bundleRegistry) contentOf(p *Package, files map[string]file) packageContent {
	return &registryPackage{task: p.task, opts: p.opts, repository: r.repository, files: files}
}
