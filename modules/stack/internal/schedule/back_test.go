package schedule

import (
	"strconv"
	"strings"
	"testing"
	"unicode"

	"gotest.tools/v3/assert"
)

func TestTheWayBack(t *testing.T) {
	// A letter is a package, and a capital one has failed already. fails lists the tries that fail, counted from 0.
	for name, row := range map[string]struct{ steps, fails, tries string }{
		"in order":                               {"abc", "", "012"},
		"a failure is tried again after others":  {"abc", "0", "0120"},
		"but only once":                          {"abc", "03", "0120"},
		"and not if nothing has changed since":   {"abc", "2", "012"},
		"one that failed before comes last":      {"Abc", "", "120"},
		"an earlier phase waits for a later one": {"aab", "0", "0201"},
		"and stays if that does":                 {"aab", "02", "020"},
	} {
		var steps []Return
		for _, letter := range row.steps {
			steps = append(steps, Return{Package: string(unicode.ToLower(letter)), HasFailed: unicode.IsUpper(letter)})
		}
		tries := ""
		Back(steps, func(at int) (changed, failed bool) {
			failed = strings.Contains(row.fails, strconv.Itoa(len(tries)))
			tries += strconv.Itoa(at)
			return true, failed
		})
		assert.Check(t, tries == row.tries, "%s: %s", name, tries)
	}
}
