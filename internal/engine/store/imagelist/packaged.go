package imagelist

import (
	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
)

// Packaged lists the images of some of a package's components, with their digests.
func Packaged(p *source.Package, components []v1alpha1.ZarfComponent) (all []Image, _ error) {
	for _, component := range components {
		images, err := p.Images(component)
		if err != nil {
			return nil, err
		}
		for _, image := range images {
			located, err := LocateIn(p.Definition, component.Name, image.Reference, image.Digest)
			if err != nil {
				return nil, err
			}
			all = append(all, located)
		}
	}
	return all, nil
}
