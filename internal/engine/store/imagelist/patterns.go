package imagelist

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// plausiblePattern turns away a regular expression, or a list in one text, which would match nothing.
var plausiblePattern = regexp.MustCompile(`^(?:[\w.:/@*?-]|\[\^?[\w.-]+\])+$`)

// CheckPattern refuses a pattern that no image could match.
func CheckPattern(pattern string) error {
	if _, err := path.Match(pattern, ""); err != nil || !plausiblePattern.MatchString(pattern) ||
		strings.Contains(pattern, "://") || strings.HasSuffix(pattern, "/") {
		return fmt.Errorf("%q is no pattern for an image; give one to an item, such as nginx, "+
			"nginx:1.* or ghcr.io/acme/*, in which only *, ? and [0-9] are special", pattern)
	}
	return nil
}

// Fits tries the image's name in its package and in the registry at address, each with and without its tags,
// its digest and its leading parts.
func (image Image) Fits(pattern, address string) bool {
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
	names := []string{host + "/" + image.Repository, address + "/" + image.Repository}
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
