package params

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	mostSuggested = 3
	// mostListed is the longest list of names that helps more than it hides.
	mostListed = 10
)

// Suggest says which valid names a wrong one may stand for. If none is near, it lists them only when they are few.
func Suggest(wrong string, valid []string) string {
	valid = slices.Compact(slices.Sorted(slices.Values(valid)))
	switch question := DidYouMean(wrong, valid); {
	case question != "":
		return question
	case len(valid) == 0:
		return "there are none"
	case len(valid) <= mostListed:
		return "choose from: " + strings.Join(valid, ", ")
	}
	return "no known name is near it"
}

// DidYouMean asks about the valid names that are near a wrong one, and is empty if there are none.
// Beside slips of the hand it knows a name that has lost or gained words at one end, as variables has.
func DidYouMean(wrong string, valid []string) string {
	near := Misspelt(wrong, valid)
	if len(near) == 0 {
		near = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(valid))), func(name string) bool {
			return !extends(fold(name), fold(wrong)) && !extends(fold(wrong), fold(name))
		})
		if len(near) > mostSuggested {
			return ""
		}
	}
	if len(near) == 0 {
		return ""
	}
	return fmt.Sprintf("did you mean %s?", strings.Join(near[:min(len(near), mostSuggested)], " or "))
}

// Misspelt returns the names, or dotted paths, that a wrong one is most likely a slip of the hand for.
// There may be none.
func Misspelt(wrong string, valid []string) (meant []string) {
	wrong = fold(wrong)
	least := min(2, (len(wrong)+1)/3)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(valid))) {
		switch slips := slipsBetween(wrong, fold(name)); {
		case slips < least:
			meant, least = []string{name}, slips
		case slips == least:
			meant = append(meant, name)
		}
	}
	return meant
}

func fold(name string) string { return strings.ReplaceAll(strings.ToLower(name), "-", "_") }

func extends(long, short string) bool {
	return strings.HasPrefix(long, short+"_") || strings.HasSuffix(long, "_"+short)
}

// slipsBetween counts edits, of which two swapped neighbours are one, as is a path's leading section left out or added.
func slipsBetween(a, b string) int {
	if strings.HasSuffix(a, "."+b) || strings.HasSuffix(b, "."+a) {
		return 1
	}
	// A huge word is far from every name, and costly to measure.
	if gap := max(len(a)-len(b), len(b)-len(a)); gap > 2 {
		return gap
	}
	for i := 0; i+1 < len(a); i++ {
		if a[i] != a[i+1] && a[:i]+a[i+1:i+2]+a[i:i+1]+a[i+2:] == b {
			return 1
		}
	}
	return levenshtein.ComputeDistance(a, b)
}
