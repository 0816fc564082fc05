package artifact

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2/content"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/source"
)

// RepairLayers pushes lost layers again from the package. It is all that this package writes.
func (c *Checker) RepairLayers(ctx context.Context, p *source.Package, layers []Layer) error {
	if len(layers) == 0 {
		return nil
	}
	c.task.Progress.Step("restoring lost layers")
	folder, err := c.task.TempDir("layers")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if layers, err = extract(ctx, p, folder, layers); err != nil {
		return err
	}
	r, err := c.connectRegistry(ctx)
	if err != nil {
		return err
	}
	// A registry takes a manifest only once it has all that is below it.
	for _, layer := range slices.Backward(layers) {
		if err := r.push(ctx, blobFolder(folder), layer); err != nil {
			return fmt.Errorf("%s, and pushing it again failed: %w", layer, r.explain(err))
		}
	}
	return nil
}

// extract returns the layers, followed by all that is below each lost manifest, as the registry could not be asked about that.
func extract(ctx context.Context, p *source.Package, folder string, layers []Layer) (all []Layer, _ error) {
	for len(layers) > 0 {
		var digests []digest.Digest
		for _, layer := range layers {
			digests = append(digests, layer.Descriptor.Digest)
		}
		if err := p.ExtractBlobs(ctx, folder, slices.Compact(slices.Sorted(slices.Values(digests)))...); err != nil {
			return nil, err
		}
		var next []Layer
		for _, layer := range layers {
			below, err := content.Successors(ctx, blobFolder(folder), layer.Descriptor)
			if err != nil {
				return nil, err
			}
			for _, layer.Descriptor = range slices.DeleteFunc(below, isForeign) {
				next = append(next, layer)
			}
		}
		all, layers = append(all, layers...), next
	}
	return all, nil
}

// blobFolder holds what ExtractBlobs wrote.
type blobFolder string

func (f blobFolder) Fetch(_ context.Context, blob ocispec.Descriptor) (io.ReadCloser, error) {
	return os.Open(filepath.Join(string(f), blob.Digest.Encoded()))
}

func (r *registry) push(ctx context.Context, from blobFolder, layer Layer) error {
	repository, err := r.repository(r.endpoint + "/" + layer.Repository)
	if err != nil {
		return err
	}
	blob, err := from.Fetch(ctx, layer.Descriptor)
	if err != nil {
		return err
	}
	defer blob.Close()
	return repository.Push(ctx, layer.Descriptor, blob)
}
