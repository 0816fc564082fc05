package inputs

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// nearest returns the candidate that is most like a name or a dotted path, and whether it is close enough to be a slip.
func nearest(wrong string, candidates []string) (meant string, isNear bool) {
	const slip = 2
	wrong = strings.ToLower(wrong)
	least := 0
	for _, candidate := range slices.Sorted(slices.Values(candidates)) {
		lower := strings.ToLower(candidate)
		distance := levenshtein.ComputeDistance(wrong, lower)
		if strings.HasSuffix(lower, "."+wrong) || strings.HasSuffix(wrong, "."+lower) {
			distance = min(distance, 1) // A section was left out, or added.
		}
		if meant == "" || distance < least {
			meant, least = candidate, distance
		}
	}
	return meant, meant != "" && least <= slip && least <= len(wrong)/2
}

// pathsIn lists the dotted path of every section and value in a mapping, with no index for a list.
func pathsIn(prefix string, mapping map[string]any) []string {
	var paths []string
	for key, entry := range mapping {
		paths = append(paths, prefix+key)
		items, isList := entry.([]any)
		if !isList {
			items = []any{entry}
		}
		for _, item := range items {
			section, _ := item.(map[string]any)
			paths = append(paths, pathsIn(prefix+key+".", section)...)
		}
	}
	return paths
}
