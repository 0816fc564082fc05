package desired

import (
	"maps"
	"strings"
)

const (
	// maxValueKeys keeps the receipts of a package with many values and components within one Secret.
	maxValueKeys  = 100
	maxValueDepth = 4
)

// Keys are the inputs of a receipt that only say which of some values changed, such as "value db.host".
type Keys struct {
	Prefix string
	values map[string]any
}

// ValueKeys are those of the package's values.
func (d *Desired) ValueKeys() Keys { return Keys{"value ", d.Values} }

// OverrideKeys are those of one chart's overrides.
func (d *Desired) OverrideKeys(component, chart string) Keys {
	return Keys{"override of " + chart + ": ", d.ChartOverrides[component][chart]}
}

// KeyInputs lists all that a component's receipts hold beside its Inputs: the keys, and the variables' origins.
func (d *Desired) KeyInputs(component Component) map[string]string {
	inputs := d.Origins()
	maps.Copy(inputs, d.ValueKeys().Inputs())
	for chart := range d.ChartOverrides[component.Name] {
		maps.Copy(inputs, d.OverrideKeys(component.Name, chart).Inputs())
	}
	return inputs
}

// Inputs splits the values as finely as their number allows.
func (k Keys) Inputs() map[string]string {
	for depth := maxValueDepth; depth > 0; depth-- {
		if keys := k.at(depth); len(keys) <= maxValueKeys {
			return keys
		}
	}
	return nil
}

// Text gives the text of an input that Inputs made from any values, which is empty if these lack it.
func (k Keys) Text(input string) string {
	var found any = k.values
	for key := range strings.SplitSeq(strings.TrimPrefix(input, k.Prefix), ".") {
		mapping, _ := found.(map[string]any)
		var isSet bool
		if found, isSet = mapping[key]; !isSet {
			return ""
		}
	}
	return jsonText(found)
}

func (k Keys) at(depth int) map[string]string {
	keys := map[string]string{}
	var add func(path string, value any, depth int)
	add = func(path string, value any, depth int) {
		mapping, _ := value.(map[string]any)
		if depth == 0 || len(mapping) == 0 || hasDottedKey(mapping) {
			keys[k.Prefix+path] = jsonText(value)
			return
		}
		for key, inner := range mapping {
			add(path+"."+key, inner, depth-1)
		}
	}
	for key, value := range k.values {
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
