package artifact

import (
	"context"
	"fmt"
	"slices"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/base/concurrently"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
)

// RepairLayers pushes lost layers again from the package.
func (c *Checker) RepairLayers(ctx context.Context, p *source.Package, layers []Layer) error {
	if len(layers) == 0 {
		return nil
	}
	c.task.Progress.Step("restoring lost layers")
	var parts []ocispec.Descriptor
	for _, layer := range layers {
		parts = append(parts, layer.Descriptor)
	}
	all, err := readManifests(ctx, p, parts)
	if err != nil {
		return err
	}
	missing := newMissing()
	for _, layer := range slices.Backward(layers) {
		if !isManifest(layer.Descriptor) {
			missing.addBlob(layer.Repository, layer.Descriptor)
			continue
		}
		// The registry could not be asked about what is below a lost manifest.
		missing.addBelow(layer.Repository, layer.Descriptor, all)
		missing.addManifest(layer.Repository, layer.Descriptor.Digest.String(), layer.Descriptor, all)
	}
	if err := c.send(ctx, p, missing); err != nil {
		return fmt.Errorf("%s, and pushing it again failed: %w", layers[0], err)
	}
	return c.confirmRepair(ctx, layers)
}

// confirmRepair is for a registry that takes a layer again, and keeps the damaged file that it has under that digest.
func (c *Checker) confirmRepair(ctx context.Context, layers []Layer) error {
	r, err := c.connectRegistry(ctx)
	if err != nil {
		return err
	}
	return concurrently.Each(ctx, concurrency, layers, func(ctx context.Context, layer Layer) error {
		has, err := r.servesPart(ctx, layer.Repository, layer.Descriptor)
		if err == nil && !has {
			err = fmt.Errorf("%s, and still cannot serve it after a push; "+
				"delete the damaged file of that digest from the registry's storage, "+
				"restart the registry, which remembers that file's size, and run the task again", layer)
		}
		return err
	})
}
