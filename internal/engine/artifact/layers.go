package artifact

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/images"
	"golang.org/x/sync/errgroup"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/errdef"
	orasremote "oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
)

// Layer is a part of an image that the registry has lost, though it has the image's manifest.
// A push would see the manifest and look no further, so RepairLayers is the only cure.
type Layer struct {
	// Image is as the package names it, and Repository is the path of its repository.
	Image, Repository string
	// Descriptor is that of a layer, a config, or one platform's manifest.
	Descriptor ocispec.Descriptor
}

func (l Layer) String() string {
	return fmt.Sprintf("image %s is incomplete: the registry has lost its layer %s", l.Image, l.Descriptor.Digest)
}

// MissingLayers asks the registry for every layer of a component's images.
// An image that it lacks altogether is left out.
func (c *Checker) MissingLayers(
	ctx context.Context, p *source.Package, component v1alpha1.ZarfComponent,
) ([]Layer, error) {
	packaged, err := p.Images(component)
	if err != nil || len(packaged) == 0 {
		return nil, err
	}
	r, err := c.connectRegistry(ctx)
	if err != nil {
		return nil, err
	}
	placements, err := place(r.endpoint, packaged, ChecksumTag)
	if err != nil {
		return nil, err
	}
	missing := make([][]Layer, len(placements))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for i, wanted := range placements {
		group.Go(func() (err error) {
			missing[i], err = r.missingLayers(ctx, wanted)
			return r.explain(err)
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.Concat(missing...), nil
}

func (r *registry) missingLayers(ctx context.Context, wanted placement) ([]Layer, error) {
	repository, err := r.repository(wanted.name)
	if err != nil {
		return nil, err
	}
	root, err := repository.Resolve(ctx, wanted.image.Digest)
	if r.lacks(ctx, err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var missing []Layer
	asked := map[digest.Digest]bool{}
	for queue := []ocispec.Descriptor{root}; len(queue) > 0; queue = queue[1:] {
		part := queue[0]
		if asked[part.Digest] || isForeign(part) {
			continue
		}
		asked[part.Digest] = true
		var below []ocispec.Descriptor
		if isManifest(part) {
			below, err = content.Successors(ctx, repository, part)
		} else {
			err = r.readFirstByte(ctx, repository, part)
		}
		queue = append(queue, below...)
		if errors.Is(err, errdef.ErrNotFound) {
			missing = append(missing, Layer{
				Image: wanted.image.Reference, Repository: r.path(repository), Descriptor: part,
			})
		} else if err != nil {
			return nil, err
		}
	}
	return missing, nil
}

func isManifest(part ocispec.Descriptor) bool {
	return images.IsManifest(part.MediaType) || images.IsIndex(part.MediaType)
}

// isForeign is for a layer that nodes fetch from its publisher, and that no registry holds.
func isForeign(part ocispec.Descriptor) bool { return len(part.URLs) > 0 }

// readFirstByte does not settle for a HEAD, which a registry answers from its cache when the file is gone.
func (r *registry) readFirstByte(
	ctx context.Context, repository *orasremote.Repository, blob ocispec.Descriptor,
) error {
	ctx = auth.AppendRepositoryScope(ctx, repository.Reference, auth.ActionPull)
	address := r.urlOf(repository, "blobs/"+blob.Digest.String())
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	if blob.Size > 0 {
		request.Header.Set("Range", "bytes=0-0")
	}
	response, err := r.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK, http.StatusPartialContent:
		if _, err = io.CopyN(io.Discard, response.Body, min(1, blob.Size)); !errors.Is(err, io.EOF) &&
			!errors.Is(err, io.ErrUnexpectedEOF) {
			return err
		}
	case http.StatusNotFound, http.StatusRequestedRangeNotSatisfiable:
	default:
		return fmt.Errorf("it answered %s for the layer %s", response.Status, blob.Digest)
	}
	return errdef.ErrNotFound
}
