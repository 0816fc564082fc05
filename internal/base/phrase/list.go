// Package phrase keeps what a task says short: its lists, its message and its warnings.
package phrase

import (
	"fmt"
	"strings"
)

// Abridge returns the first items, and then one that counts the rest.
func Abridge(items []string, shown int) []string {
	if len(items) <= shown {
		return items
	}
	return append(items[:shown:shown], fmt.Sprintf("and %d more", len(items)-shown))
}

// Fit joins as many items as fit in the width, and counts the rest. It shows the first however long that is.
func Fit(items []string, separator string, width int) string {
	return strings.Join(Abridge(items, fitting(items, len(separator), width)), separator)
}

func fitting(items []string, gap, width int) int {
	for i, item := range items {
		if width -= len(item) + gap; width+gap < 0 {
			return max(1, i)
		}
	}
	return len(items)
}

// Clip cuts each line that is wider than the width, between two words. Mask the text first: half a secret is not found.
func Clip(text string, width int) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if len(line) <= width {
			continue
		}
		end := strings.LastIndexByte(line[:width], ' ')
		if end <= 0 {
			end = width
		}
		lines[i] = strings.ToValidUTF8(line[:end], "") + " ..."
	}
	return strings.Join(lines, "\n")
}
