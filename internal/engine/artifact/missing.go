package artifact

import (
	"context"
	"maps"
	"slices"

	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/base/concurrently"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
)

// Images names some of a package's images, and the tags that they are to have.
type Images struct {
	Components []v1alpha1.ZarfComponent
	Tags       Tags
	// Again has their manifests pushed even where the tags are right.
	Again bool
}

// Missing is what a registry lacks of some images.
type Missing struct {
	blobs map[digest.Digest]*missingBlob
	// manifests holds, by a repository's path, what it lacks in the order in which it can take it.
	manifests map[string][]missingManifest
	// warnings name the tags that are taken from others' images.
	warnings []string
	// turns names the first component that needs each thing.
	turns map[need]string
}

// missingBlob is a layer or a config. Repositories are named by their paths.
type missingBlob struct {
	descriptor ocispec.Descriptor
	lackedBy   []string
	// heldBy is a repository from which it can be mounted, if there is one.
	heldBy string
	// restsOn is set for a blob that is too small to ask about in a repository that lacks one of these layers.
	restsOn []ocispec.Descriptor
}

type missingManifest struct {
	descriptor ocispec.Descriptor
	content    []byte
	// reference is a tag, or else the digest.
	reference string
}

func newMissing() *Missing {
	return &Missing{
		blobs: map[digest.Digest]*missingBlob{}, manifests: map[string][]missingManifest{}, turns: map[need]string{},
	}
}

// Empty reports whether the registry has it all.
func (m *Missing) Empty() bool { return len(m.blobs)+len(m.manifests) == 0 }

// Warnings tell of the images that zarf did not push, and that get a tag of their own before a push takes theirs.
func (m *Missing) Warnings() []string { return GroupWarnings(m.warnings) }

// Blobs lists the layers and configs that a push may read from the package.
func (m *Missing) Blobs() []digest.Digest { return slices.Sorted(maps.Keys(m.blobs)) }

// Size is the room that the registry needs for it.
func (m *Missing) Size() (total int64) {
	for _, blob := range m.blobs {
		if blob.heldBy == "" {
			total += blob.descriptor.Size
		}
	}
	return total
}

func (m *Missing) addBlob(path string, descriptor ocispec.Descriptor) {
	if m.blobs[descriptor.Digest] == nil {
		m.blobs[descriptor.Digest] = &missingBlob{descriptor: descriptor}
	}
	if blob := m.blobs[descriptor.Digest]; !slices.Contains(blob.lackedBy, path) {
		blob.lackedBy = append(blob.lackedBy, path)
	}
}

func (m *Missing) addManifest(path, reference string, descriptor ocispec.Descriptor, from manifests) {
	if !slices.ContainsFunc(m.manifests[path], func(other missingManifest) bool {
		return other.reference == reference
	}) {
		m.manifests[path] = append(m.manifests[path], missingManifest{
			descriptor, from[descriptor.Digest].content, reference,
		})
	}
}

// addBelow adds all that a manifest refers to.
func (m *Missing) addBelow(path string, root ocispec.Descriptor, from manifests) {
	for _, part := range from.below(root) {
		if isManifest(part) {
			m.addManifest(path, part.Digest.String(), part, from)
		} else {
			m.addBlob(path, part)
		}
	}
	for _, parent := range append(from.below(root), root) {
		parts := from[parent.Digest].below
		if len(parts) < 2 || !slices.Contains(configTypes, parts[0].MediaType) {
			continue
		}
		config, layers := parts[0], parts[1:]
		m.blobs[config.Digest].restsOn = layers
		for _, layer := range layers {
			if layer.Size <= tinyLayer && layers[0].Size > tinyLayer {
				m.blobs[layer.Digest].restsOn = layers[:1]
			}
		}
	}
}

// tinyLayer is the size up to which a layer costs less to send than a request does.
const tinyLayer = 64 << 10

var configTypes = []string{ocispec.MediaTypeImageConfig, "application/vnd.docker.container.image.v1+json"}

// taggedImage is one name that an image must have.
type taggedImage struct {
	placement
	path, reference string
	root            ocispec.Descriptor
	// claimants are the references of all the images that zarf would push under the name.
	claimants []string
	// have is the digest that the name holds now, if any.
	have    string
	present bool
}

// Missing asks the registry for each tag, and for the blobs of those images that it lacks.
func (c *Checker) Missing(ctx context.Context, p *source.Package, wanted Images) (*Missing, error) {
	images, roots, err := imagesOf(p, wanted.Components)
	if err != nil || len(images) == 0 {
		return newMissing(), err
	}
	r, err := c.connectRegistry(ctx)
	if err != nil {
		return nil, err
	}
	tagged, err := r.lookUp(ctx, images, roots, wanted.Tags)
	if err != nil ||
		!slices.ContainsFunc(tagged, func(image taggedImage) bool { return wanted.Again || !image.present }) {
		return newMissing(), err
	}
	all, err := readManifests(ctx, p, slices.Collect(maps.Values(roots)))
	if err != nil {
		return nil, err
	}
	missing, held := newMissing(), map[digest.Digest][]string{}
	if err := r.keepOthers(ctx, tagged, missing); err != nil {
		return nil, err
	}
	for _, image := range tagged {
		if image.present && !wanted.Again {
			for _, part := range all.below(image.root) {
				held[part.Digest] = append(held[part.Digest], image.path)
			}
			continue
		}
		missing.addBelow(image.path, image.root, all)
		missing.addManifest(image.path, image.reference, image.root, all)
	}
	if err := missing.noteTurns(p, wanted.Components, tagged, all); err != nil {
		return nil, err
	}
	return missing, r.dropPresentBlobs(ctx, missing, held)
}

// AllOf is what a registry lacks that has none of the components' images. It is for counting, and not for a push.
func AllOf(ctx context.Context, p *source.Package, components []v1alpha1.ZarfComponent) (*Missing, error) {
	_, roots, err := imagesOf(p, components)
	if err != nil {
		return nil, err
	}
	all, err := readManifests(ctx, p, slices.Collect(maps.Values(roots)))
	missing := newMissing()
	for _, root := range roots {
		missing.addBelow("", root, all)
	}
	return missing, err
}

// imagesOf also describes each image's manifest, by its reference.
func imagesOf(
	p *source.Package, components []v1alpha1.ZarfComponent,
) (all []source.Image, roots map[string]ocispec.Descriptor, _ error) {
	roots = map[string]ocispec.Descriptor{}
	for _, component := range components {
		images, err := p.Images(component)
		for i := 0; i < len(images) && err == nil; i++ {
			roots[images[i].Reference], err = p.Manifest(images[i].Reference)
		}
		if err != nil {
			return nil, nil, err
		}
		all = append(all, images...)
	}
	return all, roots, nil
}

// lookUp finds which names hold their images. Of two images that share a plain tag, the later gets it, as with zarf.
func (r *registry) lookUp(
	ctx context.Context, images []source.Image, roots map[string]ocispec.Descriptor, tags Tags,
) (tagged []taggedImage, _ error) {
	placements, err := place(r.endpoint, images, tags)
	if err != nil {
		return nil, err
	}
	last, claimants := map[string]int{}, map[string][]string{}
	for i, wanted := range placements {
		last[wanted.name] = i
		claimants[wanted.name] = append(claimants[wanted.name], wanted.image.Reference)
	}
	for _, i := range slices.Sorted(maps.Values(last)) {
		repository, err := r.repository(placements[i].name)
		if err != nil {
			return nil, err
		}
		tagged = append(tagged, taggedImage{
			placement: placements[i], path: r.path(repository), reference: repository.Reference.Reference,
			root: roots[placements[i].image.Reference], claimants: claimants[placements[i].name],
		})
	}
	return concurrently.Map(ctx, concurrency, tagged,
		func(ctx context.Context, image taggedImage) (_ taggedImage, err error) {
			image.have, err = r.digestOf(ctx, image.name)
			image.present = image.have == image.root.Digest.String()
			return image, err
		})
}
