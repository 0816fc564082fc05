package artifact

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/transform"

	"github.com/zarf-ansible/zarf-ansible/internal/base/concurrently"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
)

// Tags chooses among the names under which zarf pushes an image.
type Tags int

const (
	// ChecksumTag is the tag that the agent rewrites pods to use. It is unique to the image's original name.
	ChecksumTag Tags = 1 << iota
	// PlainTag is the image's own tag, which images from different registries can share.
	PlainTag
)

// DeployTags returns the tags that a deployed component needs: the agent's own image is never rewritten.
func DeployTags(p *source.Package, component v1alpha1.ZarfComponent) Tags {
	if p.Definition.IsInitConfig() && component.Name == "zarf-agent" {
		return PlainTag
	}
	return ChecksumTag
}

// placement is one name that an image must have in the registry.
type placement struct {
	image source.Image
	name  string
	// twin is set for a plain tag: it is the image's checksum tag.
	twin string
}

// isOriginal says that zarf does not rename the image, whose name in the registry is therefore its owner's.
func (p placement) isOriginal() bool { return p.name == p.image.Reference }

// Images compares a component's images with the registry, by digest.
func (c *Checker) Images(
	ctx context.Context, p *source.Package, component v1alpha1.ZarfComponent, tags Tags,
) ([]Finding, error) {
	images, err := p.Images(component)
	if err != nil || len(images) == 0 {
		return nil, err
	}
	r, err := c.connectRegistry(ctx)
	if err != nil {
		return nil, err
	}
	placements, err := place(r.endpoint, images, tags)
	if err != nil {
		return nil, err
	}
	findings, err := concurrently.Map(ctx, concurrency, placements,
		func(ctx context.Context, wanted placement) ([]Finding, error) { return r.compare(ctx, p, wanted) })
	return slices.Concat(findings...), err
}

func place(endpoint string, images []source.Image, tags Tags) ([]placement, error) {
	var placements []placement
	for _, image := range images {
		unique, err := transform.ImageTransformHost(endpoint, image.Reference)
		if err != nil {
			return nil, err
		}
		plain, err := transform.ImageTransformHostWithoutChecksum(endpoint, image.Reference)
		if err != nil {
			return nil, err
		}
		// An image that is named by digest has one name only, and so has one that zarf does not rename.
		if tags&ChecksumTag != 0 || plain == unique {
			placements = append(placements, placement{image: image, name: unique})
		}
		if tags&PlainTag != 0 && plain != unique {
			placements = append(placements, placement{image: image, name: plain, twin: unique})
		}
	}
	return placements, nil
}

func (r *registry) compare(ctx context.Context, p *source.Package, wanted placement) ([]Finding, error) {
	have, err := r.digestOf(ctx, wanted.name)
	if err != nil || have == wanted.image.Digest {
		return nil, err
	}
	finding := Finding{
		Kind: KindImage, Name: wanted.image.Reference, Ref: strings.Replace(wanted.name, r.endpoint, r.address, 1),
		Want: wanted.image.Digest, Have: have, Repairable: true,
	}
	if have == "" {
		finding.Detail = fmt.Sprintf("image %s is missing: the registry has no %s", finding.Name, finding.Ref)
		return []Finding{finding}, nil
	}
	finding.Detail = fmt.Sprintf("image %s differs: %s is %s, and the package has %s",
		finding.Name, finding.Ref, have, finding.Want)
	if wanted.twin == "" {
		return []Finding{finding}, nil
	}
	shared := r.sharedWithin(p, wanted.name, have)
	if !shared {
		if shared, err = r.isSharedTag(ctx, wanted, have); err != nil {
			return nil, err
		}
	}
	if shared {
		// A push would only take the tag from the other image, whose next run would take it back.
		finding.Repairable = false
		finding.Detail = fmt.Sprintf("%s%s %s. %s", finding.Ref, sharedTag.Says, finding.Name, sharedTag.Cure)
	}
	return []Finding{finding}, nil
}

// sharedWithin reports whether a plain tag holds another of the package's own images that belongs there too.
func (r *registry) sharedWithin(p *source.Package, name, have string) bool {
	return slices.ContainsFunc(p.Definition.Components, func(component v1alpha1.ZarfComponent) bool {
		images, err := p.Images(component)
		return err == nil && slices.ContainsFunc(images, func(image source.Image) bool {
			other, err := transform.ImageTransformHostWithoutChecksum(r.endpoint, image.Reference)
			return err == nil && other == name && image.Digest == have
		})
	})
}
