package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/transform"

	"github.com/zarf-ansible/zarf-ansible/internal/base/distinct"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/imagelist"
)

// claims is all that the clusters say of the registry's images. Images are by the path of their repository.
type claims struct {
	// kept must stay, and dropped were pushed for a package that no longer needs them. An image can be both.
	kept, dropped map[string][]imagelist.Image
	// unfinished are the manifests that an earlier prune set out to delete.
	unfinished map[string][]imagelist.Image
	// digests stay in every repository: a node may report an image under any name by which it has pulled it.
	digests map[string]bool

	address  string
	patterns []string
}

func gatherClaims(rules Rules, seen *Facts) *claims {
	c := &claims{
		kept: map[string][]imagelist.Image{}, dropped: map[string][]imagelist.Image{},
		unfinished: map[string][]imagelist.Image{}, digests: map[string]bool{},
		address: seen.State.RegistryInfo.Address, patterns: rules.Keep,
	}
	for _, known := range seen.Packages {
		needed, spare := known.sort(rules.KeepVersions)
		c.keepPushed(c.address, needed...)
		for _, image := range spare {
			if isOriginal(c.address, image) || c.matches(image) {
				c.keepPushed(c.address, image)
			} else {
				c.dropped[image.Repository] = append(c.dropped[image.Repository], image)
			}
		}
	}
	for _, named := range slices.Concat(seen.Workloads, seen.Mentioned) {
		c.keepNamed(c.address, named)
	}
	for _, other := range seen.Others {
		c.keepFor(other, rules.KeepVersions)
	}
	for _, manifest := range seen.Unfinished.Manifests {
		c.unfinished[manifest.Repository] = append(c.unfinished[manifest.Repository], manifest)
	}
	return c
}

// keepFor keeps what another cluster needs. What that has no more use for is for its own prune to delete.
func (c *claims) keepFor(other Cluster, versions int) {
	address := c.address
	if other.State != nil {
		address = cmp.Or(other.State.RegistryInfo.Address, address)
	}
	for _, known := range other.Packages {
		needed, spare := known.sort(versions)
		c.keepPushed(address, needed...)
		c.keepPushed(address, known.beingDeployed()...)
		for _, image := range spare {
			if isOriginal(address, image) {
				c.keepPushed(address, image)
			}
		}
	}
	for _, named := range slices.Concat(other.Workloads, other.Mentioned) {
		c.keepNamed(address, named)
	}
}

func (c *claims) keep(image imagelist.Image) {
	c.kept[image.Repository] = append(c.kept[image.Repository], image)
	if len(image.Tags) == 0 {
		c.digests[image.Digest] = true
	}
}

// keepPushed keeps the images of a cluster that knows the registry by that address.
func (c *claims) keepPushed(address string, images ...imagelist.Image) {
	for _, image := range images {
		if isOriginal(address, image) {
			// Its repository is a whole path, and it has no checksum tag.
			image.Tags = image.Tags[max(0, len(image.Tags)-1):]
			c.keepAt(image.Repository, image)
			continue
		}
		c.keep(image)
		if pathOf(address) != pathOf(c.address) {
			c.keepAt(pathOf(address)+image.Repository, image)
		}
	}
}

// keepAt takes a repository's whole path. The host does not count, since a registry may have several names and ports.
func (c *claims) keepAt(whole string, image imagelist.Image) {
	if below, isBelow := strings.CutPrefix(whole, pathOf(c.address)); isBelow {
		image.Repository = below
		c.keep(image)
	}
}

// pathOf is what follows the host in a registry's address, with a slash after it unless it is empty.
func pathOf(address string) string {
	_, path, _ := strings.Cut(address+"/", "/")
	return path
}

// isOriginal says that zarf does not rename an image for that registry, and so has made no copy of it.
// A list lists such an image like any other.
func isOriginal(address string, image imagelist.Image) bool {
	renamed, err := transform.ImageTransformHost(address, image.Reference)
	return err == nil && renamed == image.Reference
}

// keepNamed keeps whatever a pod may get that names an image so, before or after zarf's agent has rewritten it.
func (c *claims) keepNamed(address, named string) {
	if at := strings.LastIndex(named, "sha256:"); at == 0 || (at > 0 && strings.ContainsAny(named[at-1:at], "@/")) {
		c.digests[named[at:]] = true
	}
	image, err := imagelist.Locate(named, "")
	if err != nil {
		return
	}
	c.keepPushed(address, image)
	if !isOriginal(address, image) {
		c.keepAt(image.Repository, image) // Its host may be another name of the registry.
	}
}

// prunable lists the repositories from which anything may go.
func (c *claims) prunable() []string {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(c.dropped)), maps.Keys(c.unfinished))
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (c *claims) known() map[string]artifact.Known {
	known := map[string]artifact.Known{}
	for _, group := range []map[string][]imagelist.Image{c.kept, c.dropped, c.unfinished} {
		for path, images := range group {
			held := known[path]
			for _, image := range images {
				held.Tags = distinct.Append(held.Tags, image.Tags...)
				held.Digests = distinct.Append(held.Digests, image.Digest)
			}
			known[path] = held
		}
	}
	return known
}
