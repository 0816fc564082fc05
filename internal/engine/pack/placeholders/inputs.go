package placeholders

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/value"
)

// AnyName is the pattern for every variable.
const AnyName = "*"

// Inputs are the variables and values that a component may read, in the form that a receipt stores.
type Inputs struct {
	// Variables are names. One that ends in a star stands for all that start so.
	Variables []string `json:"variables,omitempty"`
	// Values are paths, each with all below it. The empty path is all values.
	Values [][]string `json:"values,omitempty"`
}

// Inputs lists what the text may read.
func (s *Set) Inputs() Inputs {
	read := Inputs{Variables: s.patterns("VAR_", "Variables")}
	for _, path := range s.below("Values") {
		// A template can call a method of the values, which may reach any of them.
		if len(path) > 0 && reflect.ValueOf(value.Values{}).MethodByName(path[0]).IsValid() {
			path = []string{}
		}
		read.Values = append(read.Values, path)
	}
	slices.SortFunc(read.Values, slices.Compare)
	read.Values = slices.CompactFunc(read.Values, slices.Equal)
	return read
}

// below lists the paths that templates read under one of their top-level fields.
func (s *Set) below(root string) (paths [][]string) {
	for _, field := range s.fields {
		if len(field) == 0 {
			paths = append(paths, []string{})
		} else if field[0] == root {
			paths = append(paths, field[1:])
		}
	}
	return paths
}

// patterns names the variables or the constants that are read, by a placeholder of this kind or a template's field.
func (s *Set) patterns(kind, root string) (patterns []string) {
	for _, path := range s.below(root) {
		if len(path) == 0 {
			return []string{AnyName}
		}
		patterns = append(patterns, strings.ToUpper(path[0]))
	}
	for name := range s.names {
		rest, isOfKind := strings.CutPrefix(name, kind)
		switch {
		case strings.HasPrefix(kind, name):
			return []string{AnyName}
		case isOfKind && slices.Contains(s.unclosed, name):
			patterns = append(patterns, rest+AnyName)
		case isOfKind:
			patterns = append(patterns, rest)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(patterns)))
}

func matches(patterns []string, name string) bool {
	name = strings.ToUpper(name)
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		prefix, isOpen := strings.CutSuffix(pattern, AnyName)
		return name == pattern || (isOpen && strings.HasPrefix(name, prefix))
	})
}

// HasVariable reports whether a variable is among them.
func (i Inputs) HasVariable(name string) bool { return matches(i.Variables, name) }

// HasValue reports whether a path such as .db.host is among them, or above or below one that is.
func (i Inputs) HasValue(path string) bool {
	return (&Set{fields: i.Values}).Field(splitPath(path)...)
}

// ValuesText is the same for two sets of values that agree in all that is read.
func (i Inputs) ValuesText(values map[string]any) string {
	var found []any
	for _, path := range i.Values {
		depth, inner := descend(values, path)
		found = append(found, depth, inner)
	}
	text, _ := json.Marshal(found) // The values have been encoded whole.
	return string(text)
}

// descend follows a path for as long as it leads through mappings. The depth is negative where a key is missing.
func descend(values map[string]any, path []string) (depth int, found any) {
	found = values
	for depth, key := range path {
		mapping, isMapping := found.(map[string]any)
		if !isMapping {
			return depth, found
		}
		inner, isSet := mapping[key]
		if !isSet {
			return -depth - 1, nil
		}
		found = inner
	}
	return len(path), found
}

// OfPackage lists what the text takes from the package's definition: constants, the ways in which variables are filled
// in, and the fields of .Pkg. It is plain data.
func (s *Set) OfPackage(pkg v1alpha1.ZarfPackage) map[string]any {
	read := map[string]any{}
	constants, variables := s.patterns("CONST_", "Constants"), s.Inputs()
	for _, constant := range pkg.Constants {
		if matches(constants, constant.Name) {
			read["constant "+constant.Name] = []any{constant.Value, constant.AutoIndent}
		}
	}
	for _, variable := range pkg.Variables {
		isFile := variable.Type == v1alpha1.FileVariableType
		if variables.HasVariable(variable.Name) && (isFile || variable.AutoIndent) {
			read["variable "+variable.Name] = []any{isFile, variable.AutoIndent}
		}
	}
	for _, path := range s.below("Pkg") {
		read["field "+strings.Join(path, ".")] = fieldOf(reflect.ValueOf(pkg), path)
	}
	return read
}

// fieldOf stops at what is no field of a struct, such as a method or a key, and gives all that lies there.
func fieldOf(found reflect.Value, path []string) any {
	for _, name := range path {
		if found.Kind() != reflect.Struct {
			break
		}
		field := found.FieldByName(name)
		if !field.IsValid() || !field.CanInterface() {
			break
		}
		found = field
	}
	return found.Interface()
}

// InjectionMarker reports whether the text has the marker by which a data injection finds its pod.
func (s *Set) InjectionMarker() bool { return s.builtin("DATA_INJECTION_MARKER") }

// MayHideUpgradeHook reports whether a chart may have an upgrade hook that it does not render in an install.
func (s *Set) MayHideUpgradeHook() bool { return s.namesUpgradeHook && s.asksIfNew }
