// Package placeholders finds what a package's text reads: zarf's placeholders, and the fields of its Go templates.
// Where that cannot be told, it answers that everything is read. It also sums up what a component's archive holds.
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
	// unclosed are the names that no # follows. A chart may put the rest of one together in any way.
	unclosed []string
	// fields are the paths that Go templates read, with all below them. The empty path is everything.
	fields [][]string
	// namesUpgradeHook and asksIfNew say that the text has the words for these.
	namesUpgradeHook, asksIfNew bool
}

// zarfName also matches the start of a name that goes on in a template, a format or a shell's expansion.
var zarfName = regexp.MustCompile(`ZARF_([A-Z0-9_]*)(\{\{|%[sv]|\$?)`)

// AddText adds the placeholders and environment variables that the text names.
func (s *Set) AddText(text []byte) {
	s.namesUpgradeHook = s.namesUpgradeHook || mentions(text, "pre-upgrade", "post-upgrade")
	s.asksIfNew = s.asksIfNew || mentions(text, ".IsUpgrade", ".IsInstall", ".Revision", "lookup")
	for _, at := range zarfName.FindAllSubmatchIndex(text, -1) {
		name, ending := string(text[at[2]:at[3]]), string(text[at[4]:at[5]])
		if s.names == nil {
			s.names = map[string]bool{}
		}
		s.names[name] = true
		if !bytes.HasPrefix(text[at[3]:], []byte("#")) && !slices.Contains(s.unclosed, name) {
			s.unclosed = append(s.unclosed, name)
		}
		goesOn := len(ending) > 1 || bytes.HasSuffix(text[:at[1]], []byte("_$"))
		if goesOn && !slices.Contains(s.prefixes, name) {
			s.prefixes = append(s.prefixes, name)
		}
	}
}

func mentions(text []byte, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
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
