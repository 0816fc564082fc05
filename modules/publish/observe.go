package publish

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/defenseunicorns/pkg/oci"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
	"oras.land/oras-go/v2"
	"oras.land/oras-go/v2/errdef"

	"github.com/zarf-ansible/zarf-ansible/internal/base/concurrently"
)

// maxDocument bounds a manifest, an index or a config.
const maxDocument = 16 << 20

func describe(manifest ocispec.Manifest, digest string) build {
	described := build{digest: digest}
	for _, layer := range manifest.Layers {
		switch layer.Annotations[ocispec.AnnotationTitle] {
		case layout.ZarfYAML:
			described.identity = string(blobOf(layer).Sum)
		case layout.Bundle, "zarf.yaml.sig":
			described.signature += layer.Digest.String()
		}
	}
	return described
}

func (r *run) observe(ctx context.Context) (observed, error) {
	seen, theirs, err := r.observeTag(ctx)
	if err != nil {
		return seen, r.explain(err)
	}
	blobs := blobsOf(r.manifest)
	if seen.found != nil && seen.found.identity == seen.wanted.identity {
		blobs = append(blobs, blobsOf(theirs)...)
	}
	isLacking, err := r.lacking(ctx, blobs)
	if err != nil {
		return seen, r.explain(err)
	}
	seen.lacking = slices.DeleteFunc(blobsOf(r.manifest), func(blob ocispec.Descriptor) bool {
		return !isLacking[blob.Digest.String()]
	})
	seen.lacksOwn = slices.ContainsFunc(blobsOf(theirs), func(blob ocispec.Descriptor) bool {
		return isLacking[blob.Digest.String()]
	})
	return seen, nil
}

// blobsOf lists each once.
func blobsOf(manifest ocispec.Manifest) (blobs []ocispec.Descriptor) {
	seen := map[string]bool{"": true}
	for _, blob := range append(slices.Clone(manifest.Layers), manifest.Config) {
		if !seen[blob.Digest.String()] {
			seen[blob.Digest.String()] = true
			blobs = append(blobs, blob)
		}
	}
	return blobs
}

// lacking asks once for each digest.
func (r *run) lacking(ctx context.Context, blobs []ocispec.Descriptor) (map[string]bool, error) {
	blobs = blobsOf(ocispec.Manifest{Layers: blobs})
	exists, err := concurrently.Map(ctx, r.params.Concurrency(), blobs, r.repository.Blobs().Exists)
	isLacking := map[string]bool{}
	for i, isThere := range exists {
		isLacking[blobs[i].Digest.String()] = !isThere
	}
	return isLacking, err
}

// observeTag finds what has the package's place, and returns its manifest too.
func (r *run) observeTag(ctx context.Context) (seen observed, theirs ocispec.Manifest, _ error) {
	seen = observed{reference: r.result.Reference, architecture: r.architecture, wanted: r.wanted}
	var tagged struct {
		ocispec.Index
		Config ocispec.Descriptor
		Layers []ocispec.Descriptor
	}
	root, err := r.fetch(ctx, r.repository.Manifests(), r.repository.Reference.Reference, &tagged)
	switch {
	case errors.Is(err, errdef.ErrNotFound):
		return seen, theirs, nil
	case err != nil:
		return seen, theirs, err
	case root.MediaType == ocispec.MediaTypeImageIndex:
		seen.others = tagged.Index
	case describe(ocispec.Manifest{Layers: tagged.Layers}, "").identity == "":
		seen.found = &build{digest: root.Digest.String()}
		return seen, theirs, nil
	default:
		// Another tool has copied one architecture's manifest without its index.
		var definition v1alpha1.ZarfPackage
		if _, err := r.fetch(ctx, r.repository.Blobs(), tagged.Config.Digest.String(), &definition); err != nil {
			return seen, theirs, err
		}
		root.Platform = platformOf(definition.Build.Architecture)
		if definition.Build.Architecture == "" {
			root.Platform = platformOf(r.architecture)
		}
		seen.others.Manifests = []ocispec.Descriptor{root}
	}
	return r.takePlace(ctx, seen)
}

// takePlace takes the entries for the package's architecture out of the others.
func (r *run) takePlace(ctx context.Context, seen observed) (_ observed, theirs ocispec.Manifest, _ error) {
	isInPlace := func(entry ocispec.Descriptor) bool {
		return entry.Platform != nil && entry.Platform.Architecture == r.architecture
	}
	entries := seen.others.Manifests
	seen.others.Manifests = slices.DeleteFunc(slices.Clone(entries), isInPlace)
	at := slices.IndexFunc(entries, isInPlace)
	if foreign := slices.IndexFunc(entries, isForeign); at < 0 && foreign >= 0 {
		seen.found = &build{digest: entries[foreign].Digest.String()}
	}
	if at < 0 {
		return seen, theirs, nil
	}
	_, err := r.fetch(ctx, r.repository.Manifests(), entries[at].Digest.String(), &theirs)
	if errors.Is(err, errdef.ErrNotFound) {
		return seen, theirs, nil // Its manifest has been deleted, so there is nothing to lose.
	}
	seen.found = new(describe(theirs, entries[at].Digest.String()))
	return seen, theirs, err
}

// isForeign tells the entries of a container image's index.
func isForeign(entry ocispec.Descriptor) bool {
	return entry.Platform == nil || entry.Platform.OS != oci.MultiOS
}

func platformOf(architecture string) *ocispec.Platform {
	return &ocispec.Platform{OS: oci.MultiOS, Architecture: architecture}
}

func (r *run) fetch(
	ctx context.Context, from oras.ReadOnlyTarget, reference string, into any,
) (ocispec.Descriptor, error) {
	descriptor, text, err := oras.FetchBytes(ctx, from, reference, oras.FetchBytesOptions{MaxBytes: maxDocument})
	if err != nil {
		return descriptor, err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return descriptor, fmt.Errorf("%s there is not valid JSON (%w); delete the tag", reference, err)
	}
	return descriptor, nil
}
