// Package placeholders finds what a package's text reads: zarf's placeholders, and the fields of its Go templates.
// Where that cannot be told, it answers that everything is read.
package placeholders

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// Set is what some text reads. The zero value reads nothing.
type Set struct {
	// names are the ZARF_ names in placeholders and in scripts, less that prefix.
	names map[string]bool
	// prefixes start the names that a template or a script builds up.
	prefixes []string
	// fields are the paths that Go templates read, with all below them. The empty path is everything.
	fields [][]string
}

// zarfName also matches the start of a name that goes on in a template, a format or a shell's expansion.
var zarfName = regexp.MustCompile(`ZARF_([A-Z0-9_]*)(\{\{|%[sv]|\$?)`)

// AddText adds the placeholders and environment variables that the text names.
func (s *Set) AddText(text []byte) {
	for _, match := range zarfName.FindAllSubmatch(text, -1) {
		name := string(match[1])
		if s.names == nil {
			s.names = map[string]bool{}
		}
		s.names[name] = true
		goesOn := len(match[2]) > 1 || bytes.HasSuffix(match[0], []byte("_$"))
		if goesOn && !slices.Contains(s.prefixes, name) {
			s.prefixes = append(s.prefixes, name)
		}
	}
}

func (s *Set) builtin(name string) bool {
	return s.names[name] ||
		slices.ContainsFunc(s.prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// Variable reports whether a variable is read, by a placeholder or by a Go template.
func (s *Set) Variable(name string) bool {
	return s.builtin("VAR_"+name) || s.Field("Variables", name)
}

// Field reports whether a Go template reads the field at this path, or anything above or below it.
func (s *Set) Field(path ...string) bool {
	return slices.ContainsFunc(s.fields, func(read []string) bool {
		shared := min(len(read), len(path))
		return slices.Equal(read[:shared], path[:shared])
	})
}

// Value is Field for one of zarf's values, given as a path such as .db.host.
func (s *Set) Value(path string) bool {
	return s.Field(append([]string{"Values"}, splitPath(path)...)...)
}

// VariableNames lists the variables that are read by name.
func (s *Set) VariableNames() []string {
	names := s.pathsBelow("Variables")
	for name := range s.names {
		if variable, isVariable := strings.CutPrefix(name, "VAR_"); isVariable && variable != "" {
			names = append(names, variable)
		}
	}
	return names
}

// ValuePaths lists the values that are read by name, as paths such as db.host.
func (s *Set) ValuePaths() []string { return s.pathsBelow("Values") }

func (s *Set) pathsBelow(root string) []string {
	var paths []string
	for _, field := range s.fields {
		if len(field) > 1 && field[0] == root {
			paths = append(paths, strings.Join(field[1:], "."))
		}
	}
	return paths
}

func splitPath(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '.' })
}
