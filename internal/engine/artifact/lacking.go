package artifact

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
)

// Lacking finds the images that the registry no longer has under the given tags, and needs no package.
// An image with no Digest is there if its tag is, whatever that holds.
func (c *Checker) Lacking(ctx context.Context, images []source.Image, tags Tags) ([]Finding, error) {
	if len(images) == 0 {
		return nil, nil
	}
	r, err := c.connectRegistry(ctx)
	if err != nil {
		return nil, err
	}
	placements, err := place(r.endpoint, images, tags)
	if err != nil {
		return nil, err
	}
	findings := make([]Finding, len(placements))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for i, wanted := range placements {
		group.Go(func() (err error) {
			f := &findings[i]
			*f = Finding{
				Kind: KindImage, Name: wanted.image.Reference,
				Ref: strings.Replace(wanted.name, r.endpoint, r.address, 1), Want: wanted.image.Digest,
			}
			if f.Have, err = r.digestOf(ctx, wanted.name); f.Have == "" {
				f.Detail = fmt.Sprintf("image %s is missing: the registry has no %s", f.Name, f.Ref)
			} else if f.Want != "" && f.Have != f.Want {
				f.Detail = fmt.Sprintf("image %s has been replaced: %s is %s, and was %s",
					f.Name, f.Ref, f.Have, f.Want)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(findings, func(f Finding) bool { return f.Detail == "" }), nil
}
