package remove

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// selection reads the patterns as zarf does. If strict, each must match a component: zarf would ignore a misspelt one.
func selection(have inventory, patterns []string, strict bool) (map[string]bool, error) {
	isInclusion := func(pattern string) bool { return !strings.HasPrefix(pattern, "-") }
	if len(patterns) > 0 && !slices.ContainsFunc(patterns, isInclusion) {
		return nil, errors.New(`components only excludes, and so selects nothing; to remove all the others, add "*"`)
	}
	var names []string
	included, excluded := map[string]bool{}, map[string]bool{}
	for _, known := range have.components {
		names = append(names, known.Name)
		included[known.Name] = patterns == nil
	}
	for _, pattern := range patterns {
		glob, matched := strings.ToLower(strings.TrimPrefix(pattern, "-")), false
		if _, err := path.Match(glob, ""); err != nil {
			return nil, fmt.Errorf("components: %q is neither a name nor a glob: %w", pattern, err)
		}
		for _, name := range names {
			if matches, _ := path.Match(glob, name); matches {
				matched = true
				included[name] = true
				excluded[name] = excluded[name] || !isInclusion(pattern)
			}
		}
		if strict && !matched {
			return nil, unknownComponent(have, pattern, names)
		}
	}
	for name := range excluded {
		included[name] = !excluded[name]
	}
	return included, nil
}

func unknownComponent(have inventory, pattern string, names []string) error {
	cure := "Correct it"
	if !have.fromSource {
		cure += ", or if it is a component that was never deployed, set package to the package's file or address"
	}
	if question := params.DidYouMean(strings.TrimPrefix(pattern, "-"), names); question != "" {
		cure += "; " + question
	}
	return fmt.Errorf("components: %q matches no component of %s, which has: %s. Nothing was removed. %s",
		pattern, have.name, strings.Join(names, ", "), cure)
}
