// Package ordering puts things after those that they wait for. A stack's deploys, a folder's plan and a prune's
// removals are all ordered here.
package ordering

import "slices"

// Sort places each item after those that it waits for, and otherwise keeps the order given. What an item waits for
// outside the list is no matter. Where a cycle leaves no item free, the first goes all the same: see Cycles.
func Sort[T comparable](items []T, waitsFor func(T) []T) []T {
	waiting := slices.Clone(items)
	waits := make(map[T][]T, len(items))
	for _, item := range items {
		waits[item] = waitsFor(item)
	}
	isWaiting := func(item T) bool {
		_, found := waits[item]
		return found
	}
	isFree := func(item T) bool { return !slices.ContainsFunc(waits[item], isWaiting) }
	var sorted []T
	for len(waiting) > 0 {
		next := max(slices.IndexFunc(waiting, isFree), 0)
		sorted = append(sorted, waiting[next])
		delete(waits, waiting[next])
		waiting = slices.Delete(waiting, next, next+1)
	}
	return sorted
}

// Cycles lists the rings that a search from each item in turn runs into. Each ends with the item that it starts with.
func Cycles[T comparable](items []T, waitsFor func(T) []T) (cycles [][]T) {
	searched := map[T]bool{}
	var search func(item T, path []T)
	search = func(item T, path []T) {
		if start := slices.Index(path, item); start >= 0 {
			ring := append(slices.Clone(path[start:]), item)
			if !slices.ContainsFunc(cycles, func(known []T) bool { return slices.Equal(known, ring) }) {
				cycles = append(cycles, ring)
			}
			return
		}
		if searched[item] {
			return
		}
		for _, other := range waitsFor(item) {
			search(other, append(path, item))
		}
		searched[item] = true
	}
	for _, item := range items {
		search(item, nil)
	}
	return cycles
}

// Reach returns the given items, and all that next leads to from them.
func Reach[T comparable](next func(T) []T, from ...T) map[T]bool {
	reached := map[T]bool{}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		if !reached[queue[0]] {
			reached[queue[0]] = true
			queue = append(queue, next(queue[0])...)
		}
	}
	return reached
}
