package artifact

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/images"
	"oras.land/oras-go/v2/content"

	"github.com/zarf-ansible/zarf-ansible/internal/base/concurrently"
	"github.com/zarf-ansible/zarf-ansible/internal/base/memo"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/registryserver"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
)

// Layer is a part of an image that the registry has lost, though it has the image's manifest.
// A push would see the manifest and look no further, so RepairLayers is the only cure.
type Layer struct {
	// Image is as the package names it, and Repository is the path of its repository.
	Image, Repository string
	// Descriptor is that of a layer, a config, or one platform's manifest.
	Descriptor ocispec.Descriptor
	// Parent is a manifest that refers to it.
	Parent digest.Digest
}

func (l Layer) String() string {
	return fmt.Sprintf("image %s is incomplete: the registry has lost its layer %s", l.Image, l.Descriptor.Digest)
}

// LayerSearch says where to look for lost layers.
type LayerSearch struct {
	// Tags are those by which an image counts as present. Any other is pushed whole, so it is left out.
	Tags Tags
	// EveryRepository asks for a layer in each repository that has it. Otherwise one answers for all, since a registry
	// stores a layer once.
	EveryRepository bool
}

// MissingLayers finds the layers, configs and platforms' manifests that a component's images have lost.
// Under Remembering, it asks for each part once.
func (c *Checker) MissingLayers(
	ctx context.Context, p *source.Package, component v1alpha1.ZarfComponent, search LayerSearch,
) ([]Layer, error) {
	packaged, err := p.Images(component)
	if err != nil || len(packaged) == 0 {
		return nil, err
	}
	r, err := c.connectRegistry(ctx)
	if err != nil {
		return nil, err
	}
	present, err := r.presentImages(ctx, p, packaged, search.Tags)
	if err != nil {
		return nil, err
	}
	var missing []Layer
	for level := present; len(level) > 0; {
		parts, err := r.partsOf(ctx, p, level)
		if err != nil {
			return nil, err
		}
		isLost, err := concurrently.Map(ctx, concurrency, parts, func(ctx context.Context, part Layer) (bool, error) {
			return r.hasLost(ctx, part, search.EveryRepository)
		})
		if err != nil {
			return nil, err
		}
		level = nil
		for i, part := range parts {
			if isLost[i] {
				missing = append(missing, part)
			} else if isManifest(part.Descriptor) {
				level = append(level, part)
			}
		}
	}
	return missing, nil
}

// presentImages returns the top manifest of each image that one of its tags holds.
func (r *registry) presentImages(
	ctx context.Context, p *source.Package, images []source.Image, tags Tags,
) (present []Layer, _ error) {
	roots := map[string]ocispec.Descriptor{}
	for _, image := range images {
		root, err := p.Manifest(image.Reference)
		if err != nil {
			return nil, err
		}
		roots[image.Reference] = root
	}
	tagged, err := r.lookUp(ctx, images, roots, tags)
	if err != nil {
		return nil, err
	}
	for _, name := range tagged {
		if name.present {
			present = append(present, Layer{Image: name.image.Reference, Repository: name.path, Descriptor: name.root})
		}
	}
	return present, nil
}

// partsOf lists what some manifests refer to, once for each repository.
func (r *registry) partsOf(ctx context.Context, p *source.Package, parents []Layer) (parts []Layer, _ error) {
	below, err := concurrently.Map(ctx, concurrency, parents,
		func(ctx context.Context, parent Layer) ([]ocispec.Descriptor, error) {
			return r.successors(ctx, p, parent)
		})
	if err != nil {
		return nil, err
	}
	listed := map[question]bool{}
	for i, parent := range parents {
		for _, part := range below[i] {
			asked := question{parent.Repository, part.Digest}
			if !listed[asked] && !isForeign(part) {
				listed[asked] = true
				parts = append(parts, Layer{
					Image: parent.Image, Repository: parent.Repository,
					Descriptor: part, Parent: parent.Descriptor.Digest,
				})
			}
		}
	}
	return parts, nil
}

// successors asks the registry for a manifest only where the package would have to be read for it.
func (r *registry) successors(ctx context.Context, p *source.Package, parent Layer) ([]ocispec.Descriptor, error) {
	if text, isAtHand := p.ManifestAtHand(parent.Descriptor.Digest); isAtHand {
		read, err := readManifest(ctx, parent.Descriptor, bytes.NewReader(text))
		return read.below, err
	}
	repository, err := r.at(parent.Repository)
	if err != nil {
		return nil, err
	}
	key := fmt.Sprintf("parts of %s", parent.Descriptor.Digest)
	return memo.Get(ctx, key, func() ([]ocispec.Descriptor, error) {
		below, err := content.Successors(ctx, repository, parent.Descriptor)
		return below, r.explain(err)
	})
}

// hasLost spares requests by believing another repository that serves the part, and none that lacks it.
func (r *registry) hasLost(ctx context.Context, part Layer, everyRepository bool) (bool, error) {
	if found := r.partOnVolume(ctx, part); found != registryserver.Unknown {
		return found == registryserver.Absent, nil
	}
	anywhere := fmt.Sprintf("part %s in %s", part.Descriptor.Digest, r.address)
	askHere := func() (bool, error) {
		return memo.Get(ctx, anywhere+"/"+part.Repository, func() (bool, error) {
			return r.servesPart(ctx, part.Repository, part.Descriptor)
		})
	}
	// A repository outside the registry's address may be on another server.
	if !everyRepository && !strings.HasPrefix(part.Repository, outside) {
		if has, err := memo.Get(ctx, anywhere, askHere); has || err != nil {
			return false, err
		}
	}
	has, err := askHere()
	return !has, err
}

func isManifest(part ocispec.Descriptor) bool {
	return images.IsManifest(part.MediaType) || images.IsIndex(part.MediaType)
}

// isForeign is for a layer that nodes fetch from its publisher, and that no registry holds.
func isForeign(part ocispec.Descriptor) bool { return len(part.URLs) > 0 }
