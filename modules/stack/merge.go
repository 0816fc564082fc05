package stack

import (
	"maps"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// flatten lifts the keys under parameters, and leaves the mapping that it is given as it is.
func flatten(given map[string]any) map[string]any {
	flat := map[string]any{}
	more, isMapping := given["parameters"].(map[string]any)
	maps.Copy(flat, more)
	for key, value := range given {
		if (key != "parameters" || !isMapping) && (isSet(value) || flat[key] == nil) {
			flat[key] = value
		}
	}
	return flat
}

// isSet is false for null, for empty text, and for omit as cores before 2.19 spell it.
func isSet(value any) bool {
	text, isText := value.(string)
	return value != nil && (!isText || (text != "" && !strings.HasPrefix(text, "__omit_place_holder__")))
}

// merge lays one set of an item's keys over another, but for those that are unset.
// The mappings of inputs are merged, and secrets stay secret.
func merge(under, over map[string]any) map[string]any {
	merged := map[string]any{}
	maps.Copy(merged, under)
	for key, value := range over {
		if !isSet(value) {
			continue
		}
		switch key {
		case "set_variables", "imports":
			merged[key] = mergeVariables(merged[key], value)
		case "set_values", "chart_overrides":
			merged[key] = mergeDeep(merged[key], value)
		case "sensitive_variables", "sensitive_values":
			merged[key] = join(merged[key], value)
		default:
			merged[key] = value
		}
	}
	return merged
}

// mergeVariables ignores the case of names, as zarf does. What is not a mapping is left for the module to refuse.
func mergeVariables(under, over any) any {
	lower, lowerErr := params.Dict(under)
	upper, upperErr := params.Dict(over)
	if lowerErr != nil || upperErr != nil {
		return over
	}
	merged := map[string]any{}
	maps.Copy(merged, upper)
	for name, value := range lower {
		if !slices.ContainsFunc(slices.Collect(maps.Keys(upper)), func(other string) bool {
			return strings.EqualFold(name, other)
		}) {
			merged[name] = value
		}
	}
	return merged
}

func mergeDeep(under, over any) any {
	lower, lowerIsMapping := under.(map[string]any)
	upper, upperIsMapping := over.(map[string]any)
	if !lowerIsMapping || !upperIsMapping {
		return over
	}
	merged := maps.Clone(lower)
	for key, value := range upper {
		merged[key] = mergeDeep(lower[key], value)
	}
	return merged
}

func join(first, second any) any {
	one, oneErr := params.List(first)
	other, otherErr := params.List(second)
	if oneErr != nil || otherErr != nil {
		return second
	}
	return slices.Concat(one, other)
}

func anyList(texts []string) (list []any) {
	for _, text := range texts {
		list = append(list, text)
	}
	return list
}
