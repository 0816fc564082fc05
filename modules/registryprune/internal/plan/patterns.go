package plan

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/imagelist"
)

// plausiblePattern turns away a regular expression, or a list in one text, which would keep nothing.
var plausiblePattern = regexp.MustCompile(`^(?:[\w.:/@*?-]|\[\^?[\w.-]+\])+$`)

// CheckPattern refuses a pattern that no image could match.
func CheckPattern(pattern string) error {
	if _, err := path.Match(pattern, ""); err != nil || !plausiblePattern.MatchString(pattern) ||
		strings.Contains(pattern, "://") || strings.HasSuffix(pattern, "/") {
		return fmt.Errorf("keep: %q is no pattern for an image; give one to an item, such as nginx, "+
			"nginx:1.* or ghcr.io/acme/*, in which only *, ? and [0-9] are special", pattern)
	}
	return nil
}

func (c *claims) matches(image imagelist.Image) bool {
	return slices.ContainsFunc(c.patterns, func(pattern string) bool { return c.fits(pattern, image) })
}

// unmatched lists the patterns that fit none of the images that stay, and so may be misspelt.
func (c *claims) unmatched() []string {
	kept := slices.Concat(slices.Collect(maps.Values(c.kept))...)
	return slices.DeleteFunc(slices.Clone(c.patterns), func(pattern string) bool {
		return slices.ContainsFunc(kept, func(image imagelist.Image) bool { return c.fits(pattern, image) })
	})
}

// fits tries the image's name in its package and in the registry, each with and without its tags,
// its digest and its leading parts.
func (c *claims) fits(pattern string, image imagelist.Image) bool {
	endings := []string{""}
	for _, tag := range image.Tags {
		endings = append(endings, ":"+tag)
	}
	if image.Digest != "" {
		for _, ending := range endings {
			endings = append(endings, ending+"@"+image.Digest)
		}
	}
	host, _, _ := strings.Cut(image.Reference, "/")
	names := []string{host + "/" + image.Repository, c.address + "/" + image.Repository}
	if official, is := strings.CutPrefix(names[0], "docker.io/library/"); is {
		names = append(names, "docker.io/"+official)
	}
	for _, name := range names {
		for more := true; more; _, name, more = strings.Cut(name, "/") {
			if slices.ContainsFunc(endings, func(ending string) bool { return glob(pattern, name+ending) }) {
				return true
			}
		}
	}
	return pattern == image.Digest
}

// glob hides the slashes, at which path.Match would stop a star.
func glob(pattern, name string) bool {
	matched, _ := path.Match(strings.ReplaceAll(pattern, "/", " "), strings.ReplaceAll(name, "/", " "))
	return matched
}
