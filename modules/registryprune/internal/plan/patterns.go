package plan

import (
	"fmt"
	"maps"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/imagelist"
)

// CheckPattern refuses a pattern that no image could match.
func CheckPattern(pattern string) error {
	if err := imagelist.CheckPattern(pattern); err != nil {
		return fmt.Errorf("keep: %w", err)
	}
	return nil
}

func (c *claims) matches(image imagelist.Image) bool {
	return slices.ContainsFunc(c.patterns, func(pattern string) bool { return image.Fits(pattern, c.address) })
}

// unmatched lists the patterns that fit none of the images that stay, and so may be misspelt.
func (c *claims) unmatched() []string {
	kept := slices.Concat(slices.Collect(maps.Values(c.kept))...)
	return slices.DeleteFunc(slices.Clone(c.patterns), func(pattern string) bool {
		return slices.ContainsFunc(kept, func(image imagelist.Image) bool { return image.Fits(pattern, c.address) })
	})
}
