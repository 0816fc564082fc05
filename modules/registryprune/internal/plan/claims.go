package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/ledger"
)

// claims is all that the cluster says of the registry's images. Images are by the path of their repository.
type claims struct {
	// kept must stay, and dropped were pushed for a package that no longer needs them. An image can be both.
	kept, dropped map[string][]ledger.Image
	// unfinished are the manifests that an earlier prune set out to delete.
	unfinished map[string][]ledger.Image
	// digests stay in every repository: a node may report an image under any name by which it has pulled it.
	digests map[string]bool

	address  string
	patterns []string
}

func gatherClaims(rules Rules, seen *Facts) *claims {
	c := &claims{
		kept: map[string][]ledger.Image{}, dropped: map[string][]ledger.Image{}, unfinished: map[string][]ledger.Image{}, digests: map[string]bool{},
		address: seen.State.RegistryInfo.Address, patterns: rules.Keep,
	}
	for _, known := range seen.Packages {
		if known.Record != nil {
			c.keep(ledger.Recorded(known.Record)...)
		}
		keptVersions := known.keptVersions(rules.KeepVersions)
		for at, version := range known.Ledger.Versions {
			if keptVersions[at] {
				c.keep(known.restorable(version, rules.KeepVersions)...)
			}
			for _, image := range version.Images {
				if isPinned := len(image.Tags) == 0; isPinned || known.Ledger.Mirrored || (keptVersions[at] && !image.Replaced) || c.matches(image) {
					c.keep(image)
				} else {
					c.dropped[image.Repository] = append(c.dropped[image.Repository], image)
				}
			}
		}
	}
	for _, named := range seen.Workloads {
		c.keepNamed(named)
	}
	for _, manifest := range seen.Unfinished.Manifests {
		c.unfinished[manifest.Repository] = append(c.unfinished[manifest.Repository], manifest)
	}
	return c
}

func (c *claims) keep(images ...ledger.Image) {
	for _, image := range images {
		if c.kept[image.Repository] = append(c.kept[image.Repository], image); len(image.Tags) == 0 {
			c.digests[image.Digest] = true
		}
	}
}

// keepNamed keeps whatever a pod may get that names an image so, before or after zarf's agent has rewritten it.
func (c *claims) keepNamed(named string) {
	if at := strings.LastIndex(named, "sha256:"); at == 0 || (at > 0 && strings.ContainsAny(named[at-1:at], "@/")) {
		c.digests[named[at:]] = true
	}
	image, err := ledger.Locate(named, "")
	if err != nil {
		return
	}
	if strings.HasPrefix(named, c.address+"/") && len(image.Tags) > 0 {
		image.Tags = image.Tags[1:] // The agent leaves it as it is.
	} else {
		c.keep(image)
	}
	// The registry may have more names than its address, and that may end in a path.
	if _, path, hasPath := strings.Cut(c.address, "/"); hasPath {
		image.Repository = strings.TrimPrefix(image.Repository, path+"/")
	}
	c.keep(image)
}

// prunable lists the repositories from which anything may go.
func (c *claims) prunable() []string {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(c.dropped)), maps.Keys(c.unfinished))
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (c *claims) knownDigests() map[string][]string {
	known := map[string][]string{}
	for _, group := range []map[string][]ledger.Image{c.kept, c.dropped, c.unfinished} {
		for path, images := range group {
			for _, image := range images {
				if image.Digest != "" && !slices.Contains(known[path], image.Digest) {
					known[path] = append(known[path], image.Digest)
				}
			}
		}
	}
	return known
}
