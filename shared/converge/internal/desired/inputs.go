package desired

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
)

// The names of the inputs in a receipt, or how they start. Package reads has those from zarf's state.
const (
	ValuesInput    = "values"
	VariablePrefix = "variable "
	// ValuePrefix is for the inputs that only say which of the values changed.
	ValuePrefix     = "value "
	OverridesPrefix = "chart_overrides of "
	// RevisionPrefix is for a Helm release whose exact revision a receipt vouches for.
	RevisionPrefix = "revision of "
)

// Inputs lists what a component's receipt must match, beside the package and zarf's state.
func (d *Desired) Inputs(component Component, onHost bool) map[string]string {
	given := map[string]string{ValuesInput: d.ValuesJSON, "connected": strconv.FormatBool(d.Connected)}
	for name, variable := range d.Variables {
		given[VariablePrefix+name] = variable.Value
		if variable.IsFile {
			// Templates get only the content, so the same content in a new temporary file is no change.
			given[VariablePrefix+name] = "content " + variable.FileHash
		}
	}
	for chart, values := range d.ChartOverrides[component.Name] {
		given[OverridesPrefix+chart] = jsonText(values)
	}
	if onHost && len(component.Files) > 0 {
		given["the folder that its files go to"] = component.FileBases
	}
	return given
}

// HasInputs reports whether there is any variable or value, which a deploy by hand could have had otherwise.
func (d *Desired) HasInputs() bool {
	return len(d.Variables)+len(d.Values)+len(d.ChartOverrides)+len(d.Outputs) > 0
}

const (
	// maxValueKeys keeps the receipts of a package with many values and components within one Secret.
	maxValueKeys  = 100
	maxValueDepth = 4
)

// ValueKeys splits the values into inputs such as "value db.host", as finely as their number allows.
func (d *Desired) ValueKeys() map[string]string {
	for depth := maxValueDepth; depth > 0; depth-- {
		if keys := d.valuesAt(depth); len(keys) <= maxValueKeys {
			return keys
		}
	}
	return nil
}

// ValueKey gives the text of an input that ValueKeys made from any values, which is empty if these lack it.
func (d *Desired) ValueKey(input string) string {
	var found any = map[string]any(d.Values)
	for key := range strings.SplitSeq(strings.TrimPrefix(input, ValuePrefix), ".") {
		mapping, _ := found.(map[string]any)
		var isSet bool
		if found, isSet = mapping[key]; !isSet {
			return ""
		}
	}
	return jsonText(found)
}

func (d *Desired) valuesAt(depth int) map[string]string {
	keys := map[string]string{}
	var add func(path string, value any, depth int)
	add = func(path string, value any, depth int) {
		mapping, _ := value.(map[string]any)
		if depth == 0 || len(mapping) == 0 || hasDottedKey(mapping) {
			keys[ValuePrefix+path] = jsonText(value)
			return
		}
		for key, inner := range mapping {
			add(path+"."+key, inner, depth-1)
		}
	}
	for key, value := range d.Values {
		if !strings.Contains(key, ".") {
			add(key, value, depth-1)
		}
	}
	return keys
}

func hasDottedKey(mapping map[string]any) bool {
	for key := range mapping {
		if strings.Contains(key, ".") {
			return true
		}
	}
	return false
}

// jsonText cannot fail on a part of the values, since Resolve has encoded them whole.
func jsonText(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// IsSensitive reports whether one of the package's variables is a secret.
func (d *Desired) IsSensitive(variable v1alpha1.InteractiveVariable) bool {
	return d.Params.Sensitive().MayBeSecret(variable.Variable)
}
