package bundle

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
)

// variable is the winning value of one name, for one package.
type variable struct {
	value any
	// text is what zarf gets.
	text string
	// folder is where the value starts if it is a relative path.
	folder             string
	sensitive, unknown bool
	// shared says that it may be meant for another entry.
	shared bool
}

// variables lays each source over those before it.
func (e *Entry) variables(in Inputs) (map[string]variable, error) {
	all := map[string]variable{}
	export := func(from, name string) error {
		output, isKnown := in.Earlier[from][name]
		if !isKnown {
			return fmt.Errorf("%s exports %s to it, and has not run; leave %[1]s out of skip, or add it to only",
				from, name)
		}
		all[name] = variable{
			value: output.Value, text: output.Value, folder: in.Folder,
			sensitive: output.Sensitive, unknown: output.Unknown, shared: true,
		}
		return nil
	}
	for _, other := range e.earlier {
		for _, name := range other.Exported() {
			if slices.Contains(in.Withheld, name) && slices.Contains(e.sinceFirstPhase(), other) {
				continue
			}
			if err := export(other.Name, name); err != nil {
				return nil, err
			}
		}
	}
	for _, wanted := range e.Imports {
		if err := export(wanted.Package, wanted.Name); err != nil {
			return nil, err
		}
	}
	lay := func(values map[string]any, spell func(any) string, folder string, shared bool) {
		for name, value := range values {
			if value != nil {
				all[strings.ToUpper(name)] = variable{value: value, text: spell(value), folder: folder, shared: shared}
			}
		}
	}
	verbatim := func(value any) string { return fmt.Sprint(value) }
	lay(in.Config.shared, textOf, in.Config.Folder, true)
	hasNamesake := slices.ContainsFunc(e.bundle.Packages, func(other *Entry) bool {
		return other != e && other.Name == e.Name
	})
	lay(in.Config.variables[e.Name], textOf, in.Config.Folder, hasNamesake)
	lay(in.Config.assigned[""], verbatim, "", true)
	lay(in.Config.assigned[e.Name], verbatim, "", hasNamesake)
	lay(in.ForAll, verbatim, "", true)
	lay(in.ForEntry, verbatim, "", hasNamesake)
	for name, given := range all {
		given.sensitive = given.sensitive || e.bundle.sensitive[name]
		all[name] = given
	}
	return all, nil
}

// isSecret also goes by the name, which the path in a chart's values may not give away.
func (v variable) isSecret(name string, isFile bool) bool {
	set := v1alpha1.SetVariable{Variable: v1alpha1.Variable{Name: name, Sensitive: v.sensitive}, Value: v.text}
	if isFile {
		set.Type = v1alpha1.FileVariableType
	}
	return inputs.Sensitive{}.Covers(set)
}

// textOf spells a value of a YAML file as Go prints it, which is what a package deployed by uds-cli has been given.
func textOf(value any) string { return fmt.Sprint(withNumbers(value)) }

// withNumbers keeps the digits of an integer, however many.
func withNumbers(value any) any {
	return eachScalar(value, func(scalar any) any {
		if number, isNumber := scalar.(json.Number); isNumber && strings.ContainsAny(number.String(), ".eE") {
			if fraction, err := number.Float64(); err == nil {
				return fraction
			}
		}
		return scalar
	})
}

// eachScalar returns a copy of a tree in which replace has decided each scalar.
func eachScalar(value any, replace func(any) any) any {
	switch typed := value.(type) {
	case map[string]any:
		copied := make(map[string]any, len(typed))
		for key, inner := range typed {
			copied[key] = eachScalar(inner, replace)
		}
		return copied
	case []any:
		copied := make([]any, len(typed))
		for i, inner := range typed {
			copied[i] = eachScalar(inner, replace)
		}
		return copied
	}
	return replace(value)
}

// StandIns are what each package exports, before any has run.
func (d *Definition) StandIns() map[string]map[string]stackitem.Output {
	outputs := map[string]map[string]stackitem.Output{}
	for _, entry := range d.Packages {
		if outputs[entry.Name] == nil {
			outputs[entry.Name] = map[string]stackitem.Output{}
		}
		for _, name := range entry.Exported() {
			outputs[entry.Name][name] = stackitem.Output{Value: "unknown-" + entry.Name, Unknown: true}
		}
	}
	return outputs
}
