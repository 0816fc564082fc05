package artifact

import (
	"context"
	"slices"

	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/base/concurrently"
)

// question is whether one repository has one blob.
type question struct {
	path string
	blob digest.Digest
}

// dropPresentBlobs spares the requests whose answers it can tell, since zarf's registry spends about 50 ms on each.
// held names the repositories in which a present image vouches for a blob.
func (r *registry) dropPresentBlobs(ctx context.Context, missing *Missing, held map[digest.Digest][]string) error {
	has := map[question]bool{}
	for name, paths := range held {
		for _, path := range paths {
			has[question{path, name}] = true
		}
	}
	// A repository that lacks an image's lowest layer is taken to lack its tiny ones too, and one that lacks any of its
	// layers to lack its config.
	mayRestThere := func(blob *missingBlob, path string) bool {
		return blob.restsOn != nil && !slices.ContainsFunc(blob.restsOn, func(layer ocispec.Descriptor) bool {
			return !has[question{path, layer.Digest}]
		})
	}
	for _, worthAsking := range []func(*missingBlob, string) bool{
		// A layer that neither the first nor the last of its repositories has is taken to be new to all.
		func(blob *missingBlob, path string) bool {
			return blob.restsOn == nil && (path == blob.lackedBy[0] || path == blob.lackedBy[len(blob.lackedBy)-1])
		},
		func(blob *missingBlob, _ string) bool {
			name := blob.descriptor.Digest
			return blob.restsOn == nil &&
				(len(held[name]) > 0 ||
					slices.ContainsFunc(blob.lackedBy, func(other string) bool { return has[question{other, name}] }))
		},
		mayRestThere, // The tiny layers,
		mayRestThere, // and then the configs that rest on them.
	} {
		if err := r.ask(ctx, missing, has, worthAsking); err != nil {
			return err
		}
	}
	for name, blob := range missing.blobs {
		asked, holders := blob.lackedBy, held[name]
		blob.lackedBy = nil
		for _, path := range asked {
			if has[question{path, name}] {
				holders = append(holders, path)
			} else {
				blob.lackedBy = append(blob.lackedBy, path)
			}
		}
		if len(blob.lackedBy) == 0 {
			delete(missing.blobs, name)
		} else if len(holders) > 0 {
			blob.heldBy = holders[0]
		}
	}
	return nil
}

// ask adds the answers to the open questions that are worth asking.
func (r *registry) ask(
	ctx context.Context, missing *Missing, has map[question]bool, worthAsking func(*missingBlob, string) bool,
) error {
	var open []question
	for name, blob := range missing.blobs {
		for _, path := range blob.lackedBy {
			if _, isKnown := has[question{path, name}]; !isKnown && worthAsking(blob, path) {
				open = append(open, question{path, name})
			}
		}
	}
	answers, err := concurrently.Map(ctx, concurrency, open, func(ctx context.Context, q question) (bool, error) {
		return r.hasPart(ctx, q.path, missing.blobs[q.blob].descriptor)
	})
	for i, answer := range answers {
		has[open[i]] = answer
	}
	return err
}
