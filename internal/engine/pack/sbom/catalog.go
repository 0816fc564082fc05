// Package sbom joins the SBOMs of packages to images by digest, and looks for libraries in them.
package sbom

import (
	"encoding/json"
	"slices"
	"sync"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
)

// Catalog gathers what is known of some images. An SBOM names its image by the digest of the config, and a node by
// that of the manifest or of an index, so the catalog also holds the manifests that lead from one to the other.
type Catalog struct {
	wanted  []string
	queries []Query

	mutex sync.Mutex
	// below has an index's manifests, and a manifest's config.
	below map[string][]string
	// byConfig keeps only what answers a query.
	byConfig map[string]Description
	// opened has the references and the identities of the packages that have been read.
	opened map[string]bool
}

// Description is what SBOMs say of an image.
type Description struct {
	// Sources name the packages and files that the SBOMs came from.
	Sources []string
	Hits    []Hit
	// Whole says that every platform of the image has an SBOM.
	Whole bool
}

// NewCatalog returns an empty catalog that answers the queries.
func NewCatalog(queries ...Query) *Catalog {
	return &Catalog{
		queries: queries, below: map[string][]string{}, byConfig: map[string]Description{}, opened: map[string]bool{},
	}
}

// Want names images by any of their digests. A package that has none of them is not unpacked.
func (c *Catalog) Want(digests ...string) { c.wanted = append(c.wanted, digests...) }

// AddManifest takes a manifest or an index, and returns the manifests that it lists. Calls may be concurrent.
func (c *Catalog) AddManifest(digest string, text []byte) (children []string) {
	var parts struct {
		Config    ocispec.Descriptor
		Manifests []ocispec.Descriptor
	}
	if json.Unmarshal(text, &parts) != nil {
		return nil // The image then has no SBOM.
	}
	for _, child := range parts.Manifests {
		// Docker's attestations are listed as images of this platform, and never run.
		if child.Platform == nil || child.Platform.OS != "unknown" {
			children = append(children, child.Digest.String())
		}
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.below[digest] = children
	if parts.Config.Digest != "" {
		c.below[digest] = []string{parts.Config.Digest.String()}
	}
	return children
}

// configs follows digests down as far as the manifests are known.
func (c *Catalog) configs(digests ...string) (found []string) {
	seen := map[string]bool{}
	for queue := slices.Clone(digests); len(queue) > 0; queue = queue[1:] {
		digest := queue[0]
		if seen[digest] {
			continue
		}
		seen[digest] = true
		queue = append(queue, c.below[digest]...)
		if len(c.below[digest]) == 0 {
			found = append(found, digest)
		}
	}
	return found
}

func (c *Catalog) wantsAny(digests []string) bool {
	wanted := c.configs(c.wanted...)
	return slices.ContainsFunc(c.configs(digests...), func(config string) bool {
		return slices.Contains(wanted, config)
	})
}

func (c *Catalog) add(source string, doc document) {
	described := c.byConfig[doc.config]
	described.Sources = append(described.Sources, source)
	for _, library := range doc.libraries {
		for _, query := range c.queries {
			if hit, isHit := query.Match(library); isHit {
				described.Hits = append(described.Hits, hit)
			}
		}
	}
	c.byConfig[doc.config] = described
}

// Describe takes the digests by which one image is known.
func (c *Catalog) Describe(digests ...string) (all Description) {
	for _, digest := range digests {
		isWhole := true
		for _, config := range c.configs(digest) {
			described, isDescribed := c.byConfig[config]
			isWhole = isWhole && isDescribed
			all.Sources = append(all.Sources, described.Sources...)
			all.Hits = append(all.Hits, described.Hits...)
		}
		all.Whole = all.Whole || (isWhole && len(all.Sources) > 0)
	}
	slices.Sort(all.Sources)
	all.Sources = slices.Compact(all.Sources)
	return all
}
