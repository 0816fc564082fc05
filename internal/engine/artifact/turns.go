package artifact

import (
	"slices"

	"github.com/opencontainers/go-digest"
	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
)

// need is a blob, a manifest or a tag in one repository. Its name is the digest or the tag.
type need struct{ path, name string }

// noteTurns gives each thing to the first component that needs it.
func (m *Missing) noteTurns(
	p *source.Package, components []v1alpha1.ZarfComponent, tagged []taggedImage, all manifests,
) error {
	for _, component := range slices.Backward(components) {
		own, err := p.Images(component)
		if err != nil {
			return err
		}
		for _, image := range tagged {
			isClaimant := func(other source.Image) bool { return slices.Contains(image.claimants, other.Reference) }
			if !slices.ContainsFunc(own, isClaimant) {
				continue
			}
			if image.have != "" {
				m.turns[need{image.path, keptTag(image.reference, image.have)}] = component.Name
			}
			m.turns[need{image.path, image.reference}] = component.Name
			for _, part := range all.below(image.root) {
				m.turns[need{image.path, part.Digest.String()}] = component.Name
			}
		}
	}
	return nil
}

// Concerns reports whether a component needs any of it that no earlier component does.
func (m *Missing) Concerns(component string) bool {
	return len(m.manifestsOf(component))+len(m.blobsOf(component)) > 0
}

func (m *Missing) manifestsOf(component string) map[string][]missingManifest {
	own := map[string][]missingManifest{}
	for path, manifests := range m.manifests {
		for _, manifest := range manifests {
			if m.turns[need{path, manifest.reference}] == component {
				own[path] = append(own[path], manifest)
			}
		}
	}
	return own
}

func (m *Missing) blobsOf(components ...string) map[digest.Digest]*missingBlob {
	own := map[digest.Digest]*missingBlob{}
	for name, blob := range m.blobs {
		part := *blob
		part.lackedBy = slices.DeleteFunc(slices.Clone(blob.lackedBy), func(path string) bool {
			return !slices.Contains(components, m.turns[need{path, name.String()}])
		})
		if len(part.lackedBy) > 0 {
			own[name] = &part
		}
	}
	return own
}
