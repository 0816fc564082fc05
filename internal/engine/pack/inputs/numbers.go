package inputs

import (
	"encoding/json"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// misreadNumber is a number that does not reach the package as it was written.
type misreadNumber struct{ place, spelling string }

// isLongInteger reports whether YAML text is an integer that zarf's parser has no type for, and reads as text.
func isLongInteger(spelling string) bool {
	const shortest, longest = 19, 1000 // The second keeps the parsing quick.
	if len(spelling) < shortest {
		return false
	}
	if len(spelling) > longest {
		return strings.Trim(spelling[1:], "0123456789") == ""
	}
	number, isInteger := new(big.Int).SetString(spelling, 0)
	return isInteger && !number.IsInt64() && !number.IsUint64()
}

func longIntegers(place string, entry any) []misreadNumber {
	var found []misreadNumber
	switch typed := entry.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(typed)) {
			found = append(found, longIntegers(place+"."+key, typed[key])...)
		}
	case []any:
		for _, item := range typed {
			found = append(found, longIntegers(place, item)...)
		}
	case json.Number:
		if isLongInteger(typed.String()) {
			found = append(found, misreadNumber{place: place, spelling: typed.String()})
		}
	}
	return found
}

func warnOfNumbers(task *module.Task, numbers []misreadNumber, secrets []string) {
	for _, number := range numbers {
		if isLongInteger(number.spelling) {
			task.Warn("%s: the integer does not fit in 64 bits, so the package gets its digits as text; "+
				"put it in quotes if it is text, or write it as a float, such as 2.0e+19", number.place)
			continue
		}
		if slices.Contains(secrets, strings.TrimRight(number.spelling, "0")) {
			number.spelling = redact.Placeholder
		}
		task.Warn("%s: %s is read as a number, which drops its last zero; put it in quotes if it is text",
			number.place, number.spelling)
	}
}
