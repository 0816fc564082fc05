package artifact

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2/content"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
)

// maxManifest is the most that registries take.
const maxManifest = 4 << 20

// manifests holds some of a package's manifests and indexes, with all that are below them.
type manifests map[digest.Digest]manifest

type manifest struct {
	content []byte
	below   []ocispec.Descriptor
}

// readManifests passes over the package once for each level, unless it has them at hand.
func readManifests(ctx context.Context, p *source.Package, roots []ocispec.Descriptor) (manifests, error) {
	all := manifests{}
	for level := roots; len(level) > 0; {
		wanted, digests := map[digest.Digest]ocispec.Descriptor{}, []digest.Digest{}
		for _, part := range level {
			_, isRead := all[part.Digest]
			if _, isWanted := wanted[part.Digest]; isManifest(part) && !isRead && !isWanted {
				wanted[part.Digest] = part
				digests = append(digests, part.Digest)
			}
		}
		level = nil
		err := p.ReadBlobs(ctx, digests, func(blob digest.Digest, from io.Reader) error {
			read, err := readManifest(ctx, wanted[blob], from)
			if err != nil {
				return fmt.Errorf("the image manifest %s in the package %s is not valid (%w); build the package again",
					blob, p.Ref, err)
			}
			all[blob] = read
			level = append(level, read.below...)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	for blob, read := range all {
		read.below = slices.DeleteFunc(read.below, func(part ocispec.Descriptor) bool {
			return isForeign(part) && !p.HasBlob(part.Digest)
		})
		all[blob] = read
	}
	return all, nil
}

func readManifest(ctx context.Context, descriptor ocispec.Descriptor, from io.Reader) (read manifest, err error) {
	if descriptor.Size > maxManifest {
		return read, fmt.Errorf("it has %d bytes, past the limit of %d", descriptor.Size, maxManifest)
	}
	if read.content, err = content.ReadAll(from, descriptor); err != nil {
		return read, err
	}
	read.below, err = content.Successors(ctx,
		content.FetcherFunc(func(context.Context, ocispec.Descriptor) (io.ReadCloser, error) {
			return io.NopCloser(bytes.NewReader(read.content)), nil
		}), descriptor)
	return read, err
}

// below lists all that a manifest needs, each part once, and before any that refers to it.
func (m manifests) below(root ocispec.Descriptor) (parts []ocispec.Descriptor) {
	listed := map[digest.Digest]bool{}
	var add func(parent ocispec.Descriptor)
	add = func(parent ocispec.Descriptor) {
		for _, part := range m[parent.Digest].below {
			if !listed[part.Digest] {
				listed[part.Digest] = true
				add(part)
				parts = append(parts, part)
			}
		}
	}
	add(root)
	return parts
}
