package phrase

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	// detailWidth bounds the warnings that a group gives in full, and nameWidth those of which it
	// gives only the subject.
	detailWidth = 500
	nameWidth   = 400
)

// Kind is a warning that many things can earn at once, each with details of its own.
type Kind struct {
	// Says stands beside the subject of every such warning, and tells it from all others.
	Says string
	// Heading follows their number in place of Says, as in "workloads are not healthy".
	Heading string
	// Cure, if set, ends every such warning.
	Cure string
}

// Group makes one warning of all those of each kind, where the first of them stood.
func Group(warnings []string, kinds ...Kind) []string {
	kindOf := func(warning string) Kind {
		for _, kind := range kinds {
			if strings.Contains(warning, kind.Says) {
				return kind
			}
		}
		return Kind{}
	}
	return merge(warnings, kindOf, Kind.join)
}

func (k Kind) join(warnings []string) string {
	var subjects, details []string
	for _, warning := range warnings {
		subject, detail, _ := strings.Cut(strings.TrimSuffix(warning, k.Cure), k.Says)
		name, _, _ := strings.Cut(detail, ";")
		subjects = append(subjects, cmp.Or(subject, name))
		details = append(details, strings.TrimRight(subject+detail, ". "))
	}
	separator := "; "
	if slices.ContainsFunc(details, func(detail string) bool {
		return strings.Contains(detail, "; ") || strings.Contains(detail, ". ")
	}) {
		separator = " | "
	}
	shown := fitting(details, len(separator), detailWidth)
	list := strings.Join(details[:shown], separator)
	if shown < len(details) {
		list += separator + "likewise " + Fit(subjects[shown:], ", ", nameWidth)
	}
	if !strings.HasSuffix(list, "?") {
		list += "."
	}
	return strings.TrimSpace(fmt.Sprintf("%d %s: %s %s", len(warnings), k.Heading, list, k.Cure))
}

// sentence finds a subject of a few words, and what is said of it.
var sentence = regexp.MustCompile(
	`(?s)^((?:\S*[^\s,:;] ){1,6}?)((?:is|has|was|stays|holds|needs|cannot|reaches)[ ,].+)$`)

// GroupSubjects makes one warning of those that say the very same of different things.
func GroupSubjects(warnings []string) []string {
	predicateOf := func(warning string) string {
		if parts := sentence.FindStringSubmatch(warning); parts != nil {
			return parts[2]
		}
		return ""
	}
	return merge(warnings, predicateOf, func(predicate string, alike []string) string {
		var subjects []string
		for _, warning := range alike {
			subjects = append(subjects, strings.TrimSuffix(warning, " "+predicate))
		}
		return Fit(subjects, ", ", detailWidth) + ": each " + predicate
	})
}

// merge joins the warnings that share a key, other than the zero one.
func merge[K comparable](warnings []string, keyOf func(string) K, join func(K, []string) string) (merged []string) {
	var none K
	alike := map[K][]string{}
	for _, warning := range warnings {
		if key := keyOf(warning); !slices.Contains(alike[key], warning) {
			alike[key] = append(alike[key], warning)
		}
	}
	for _, warning := range warnings {
		switch key := keyOf(warning); {
		case key == none:
			merged = append(merged, warning)
		case len(alike[key]) == 1:
			merged = append(merged, warning)
			alike[key] = nil
		case len(alike[key]) > 1:
			merged = append(merged, join(key, alike[key]))
			alike[key] = nil
		}
	}
	return merged
}
