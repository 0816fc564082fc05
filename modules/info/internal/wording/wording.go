// Package wording helps to write messages.
package wording

import "fmt"

// Count writes a number with its noun, such as "2 packages".
func Count(number int, noun string) string {
	if number != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", number, noun)
}
