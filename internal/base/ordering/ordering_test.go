package ordering

import (
	"maps"
	"slices"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
)

func TestOrdering(t *testing.T) {
	for name, c := range map[string]struct {
		waits          map[rune]string
		sorted, reachA string
		cycles         []string
	}{
		"as given":         {sorted: "abcd", reachA: "a"},
		"a chain":          {waits: map[rune]string{'a': "c", 'c': "d"}, sorted: "bdca", reachA: "acd"},
		"one from outside": {waits: map[rune]string{'a': "z"}, sorted: "abcd", reachA: "az"},
		"a diamond":        {waits: map[rune]string{'a': "bc", 'b': "d", 'c': "d"}, sorted: "dbca", reachA: "abcd"},
		"two rings": {
			waits:  map[rune]string{'a': "b", 'b': "c", 'c': "bb", 'd': "d"},
			sorted: "abcd", reachA: "abc", cycles: []string{"bcb", "dd"},
		},
	} {
		items, waitsFor := []rune("abcd"), func(item rune) []rune { return []rune(c.waits[item]) }
		var cycles []string
		for _, ring := range Cycles(items, waitsFor) {
			cycles = append(cycles, string(ring))
		}
		assert.Check(t, cmp.DeepEqual(cycles, c.cycles), name)
		assert.Check(t, cmp.Equal(string(Sort(items, waitsFor)), c.sorted), name)
		assert.Check(t, cmp.Equal(string(slices.Sorted(maps.Keys(Reach(waitsFor, 'a')))), c.reachA), name)
		assert.Check(t, cmp.Equal(string(items), "abcd"), name)
	}
}
