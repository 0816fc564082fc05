// Package distinct builds short lists that keep their order and hold nothing twice.
package distinct

import "slices"

// Append adds the items that the list lacks. It leaves out a zero value, such as empty text.
func Append[T comparable](list []T, items ...T) []T {
	var zero T
	for _, item := range items {
		if item != zero && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
