// Package attachment reads the names of the documents that a package carries.
package attachment

import (
	"path"
	"slices"
	"strings"
)

// IsData reports whether the name is that of a YAML or JSON file.
func IsData(fileName string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(fileName)))
}

// Stem returns the name without its folder and extension.
func Stem(fileName string) string {
	return strings.TrimSuffix(path.Base(fileName), path.Ext(fileName))
}
