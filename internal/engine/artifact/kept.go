package artifact

import (
	"context"
	"fmt"
	"strings"

	"github.com/opencontainers/go-digest"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
)

// keptTag names an image after the tag that it had. A tag may have 128 characters.
func keptTag(tag, manifest string) string {
	return fmt.Sprintf("%.110s-kept-%.12s", tag, digest.Digest(manifest).Encoded())
}

func (r *registry) describeKept(name, kept string) string {
	name = strings.Replace(name, r.endpoint, r.address, 1)
	return fmt.Sprintf("%s%s %s. %s", name, takenTag.Says, kept, takenTag.Cure)
}

// KeptWarnings are those that a push of the images would give.
func (c *Checker) KeptWarnings(ctx context.Context, p *source.Package, wanted Images) ([]string, error) {
	images, roots, err := imagesOf(p, wanted.Components)
	if err != nil || len(images) == 0 {
		return nil, err
	}
	r, err := c.connectRegistry(ctx)
	if err != nil {
		return nil, err
	}
	tagged, err := r.lookUp(ctx, images, roots, wanted.Tags)
	if err != nil {
		return nil, err
	}
	missing := newMissing()
	err = r.keepOthers(ctx, tagged, missing)
	return missing.Warnings(), err
}

// keepOthers gives a tag of its own to each image of someone else's whose tag the push takes over. Without one, the
// image would be left to the registry's garbage collection, or be pruned with the package's identical copy.
func (r *registry) keepOthers(ctx context.Context, tagged []taggedImage, into *Missing) error {
	holds := map[string]string{}
	for _, image := range tagged {
		holds[image.name] = image.have
	}
	for _, image := range tagged {
		if !image.mayBeOthers(holds) {
			continue
		}
		isZarfs, err := r.isSharedTag(ctx, placement{name: image.name}, image.have)
		if err != nil && !isDenied(err) {
			return err
		}
		if isZarfs {
			continue
		}
		repository, err := r.at(image.path)
		if err != nil {
			return err
		}
		descriptor, text, err := fetchManifest(ctx, repository, image.have)
		if err != nil {
			return r.explain(err)
		}
		kept := keptTag(image.reference, image.have)
		into.manifests[image.path] = append(into.manifests[image.path], missingManifest{descriptor, text, kept})
		into.warnings = append(into.warnings, r.describeKept(image.name, kept))
	}
	return nil
}

// mayBeOthers says that a plain tag is taken over, and that the image's own checksum tag does not vouch for what it
// holds. holds has the digests of the names that were looked up.
func (image taggedImage) mayBeOthers(holds map[string]string) bool {
	twinHolds, twinIsPushed := holds[image.twin]
	switch {
	case image.have == "", image.twin == "" && !image.isOriginal():
		return false
	case image.present:
		return twinIsPushed && twinHolds == ""
	}
	return twinHolds != image.have
}
