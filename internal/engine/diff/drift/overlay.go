package drift

import (
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// estimate stands in for a dry run that the server refused. It cannot see fields that a deploy would remove.
func estimate(live, desired *unstructured.Unstructured) (after *unstructured.Unstructured, paths []string) {
	before := kube.Content(live).Object
	merged, _ := overlay(before, kube.Content(desired).Object).(map[string]any)
	return &unstructured.Unstructured{Object: merged}, differences(before, merged, "")
}

func overlay(live, desired any) any {
	if satisfies(live, desired) {
		return live
	}
	switch desired := desired.(type) {
	case map[string]any:
		merged := map[string]any{}
		if present, ok := live.(map[string]any); ok {
			maps.Copy(merged, present)
		}
		for key, value := range desired {
			if value := overlay(merged[key], value); value != nil {
				merged[key] = value
			}
		}
		return merged
	case []any:
		present, _ := live.([]any)
		merged := slices.Clone(present)
		for i, item := range desired {
			// Admission adds items of its own, such as a Pod's token volume.
			if len(present) != len(desired) {
				name := valueAt(item, "/name")
				i = slices.IndexFunc(present,
					func(other any) bool {
						return name != nil && reflect.DeepEqual(valueAt(other, "/name"), name)
					})
				if i < 0 {
					return desired
				}
			}
			merged[i] = overlay(present[i], item)
		}
		return merged
	}
	return desired
}

// satisfies reports whether live says all that desired does, allowing for how the server normalises values.
func satisfies(live, desired any) bool {
	switch desired := desired.(type) {
	case nil:
		return true
	case map[string]any:
		present, _ := live.(map[string]any)
		for key, value := range desired {
			if !satisfies(present[key], value) {
				return false
			}
		}
		return true
	case []any:
		present, _ := live.([]any)
		for _, item := range desired {
			at := slices.IndexFunc(present, func(candidate any) bool { return satisfies(candidate, item) })
			if at < 0 {
				return false
			}
			present = present[at+1:]
		}
		return true
	}
	if live == nil {
		return reflect.ValueOf(desired).IsZero()
	}
	return live == desired || sameQuantity(live, desired)
}

// sameQuantity reports whether live is how the server spells the quantity desired, as "500m" is for 0.5.
func sameQuantity(live, desired any) bool {
	quantity, ok := quantityOf(desired)
	return ok && live == quantity.String()
}
