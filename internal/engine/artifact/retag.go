package artifact

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/transform"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
)

// Digests says what the registry has now for each reference. One that it lacks is left out.
func (c *Checker) Digests(ctx context.Context, references []string) (map[string]string, error) {
	var images []source.Image
	for _, reference := range references {
		images = append(images, source.Image{Reference: reference, Digest: "none"})
	}
	found, err := c.Lacking(ctx, images, ChecksumTag)
	digests := map[string]string{}
	for _, finding := range found {
		if finding.Have != "" {
			digests[finding.Name] = finding.Have
		}
	}
	return digests, err
}

// Displaced finds the images whose tags do not hold the given digests.
// One that is still in the registry is Repairable, by Retag.
func (c *Checker) Displaced(ctx context.Context, digests map[string]string) ([]Finding, error) {
	var images []source.Image
	for _, reference := range slices.Sorted(maps.Keys(digests)) {
		images = append(images, source.Image{Reference: reference, Digest: digests[reference]})
	}
	found, err := c.Lacking(ctx, images, ChecksumTag)
	for i := 0; i < len(found) && err == nil; i++ {
		var image transform.Image
		if image, err = transform.ParseImageRef(found[i].Name); err == nil &&
			found[i].Want != "" && image.Digest == "" {
			var gone []Finding
			gone, err = c.Lacking(ctx, []source.Image{{Reference: image.Name + "@" + found[i].Want}}, ChecksumTag)
			found[i].Repairable = len(gone) == 0
		}
	}
	return found, err
}

// Retag gives a displaced image its tags back. Its plain tag moves only if that had followed the other.
func (c *Checker) Retag(ctx context.Context, displaced Finding) error {
	r, err := c.connectRegistry(ctx)
	if err != nil {
		return err
	}
	placements, err := place(r.endpoint, []source.Image{{Reference: displaced.Name}}, ChecksumTag|PlainTag)
	if err != nil {
		return err
	}
	// The checksum tag comes last, as it is what tells a later run that there is more to do.
	for _, wanted := range slices.Backward(placements) {
		if have, err := r.digestOf(ctx, wanted.name); err != nil {
			return err
		} else if have != displaced.Have {
			continue
		}
		repository, err := r.repository(wanted.name)
		if err != nil {
			return err
		}
		tag := wanted.name[strings.LastIndex(wanted.name, ":")+1:]
		if wanted.isOriginal() && displaced.Have != "" {
			kept := keptTag(tag, displaced.Have)
			if err := c.Tag(ctx, r.path(repository), displaced.Have, kept); err != nil {
				return err
			}
			c.task.Warn("%s", r.describeKept(wanted.name, kept))
		}
		manifest, err := repository.Resolve(ctx, displaced.Want)
		if err == nil {
			err = repository.Tag(ctx, manifest, tag)
		}
		if err != nil {
			return r.explainPush(ctx, r.path(repository), err)
		}
	}
	return nil
}
