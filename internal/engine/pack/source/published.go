package source

import (
	"context"
	"encoding/json"
	"io"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	orasremote "oras.land/oras-go/v2/registry/remote"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/remote"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Connect reaches the repository of an oci:// reference as a source's would be reached.
func Connect(ctx context.Context, task *module.Task, ref string, opts Options) (*orasremote.Repository, error) {
	opts.Shasum = ""
	if err := checkAddress(ref); err != nil {
		return nil, err
	}
	registry, err := newRegistryPackage(ctx, task, ref, &opts)
	if err != nil {
		return nil, err
	}
	return registry.repository, nil
}

// Registry is the host that the package is in, or empty if it is not in a registry.
func (p *Package) Registry() string {
	if registry, inRegistry := p.origin.(*registryPackage); inRegistry {
		return registry.repository.Reference.Registry
	}
	return ""
}

// OCIManifest returns the manifest whose digest is Digest, and its config.
// From a registry they are the publisher's own, and otherwise those that zarf would publish.
func (p *Package) OCIManifest(ctx context.Context) (text, config []byte, err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	fetch := p.metadata.Fetch
	if registry, inRegistry := p.origin.(*registryPackage); inRegistry {
		text = registry.manifestText
		fetch = registry.repository.Blobs().Fetch
	} else if text, err = p.manifestText(); err != nil {
		return nil, nil, err
	}
	var manifest ocispec.Manifest
	if err := json.Unmarshal(text, &manifest); err != nil {
		return nil, nil, err
	}
	blob, err := blobOf(manifest.Config)
	var content io.ReadCloser
	if err == nil {
		content, err = fetch(ctx, manifest.Config)
	}
	if err == nil {
		defer content.Close()
		config, err = readWithin("its config", content, blob.Size, maxMetadata)
	}
	if err == nil && sumOf(config) != blob.Sum {
		err = altered("its config")
	}
	return text, config, p.describe(remote.Explain(err, registryLogin))
}
