package soak

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// content is an object without its status and the API server's bookkeeping.
func content(object *unstructured.Unstructured) map[string]any {
	if object == nil {
		return nil
	}
	all := object.DeepCopy().Object
	delete(all, "status")
	for _, key := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"} {
		unstructured.RemoveNestedField(all, "metadata", key)
	}
	// The second names a temporary file of Helm's.
	for _, key := range []string{
		"deprecated.daemonset.template.generation", "postrenderer.helm.sh/postrender-filename",
	} {
		unstructured.RemoveNestedField(all, "metadata", "annotations", key)
	}
	return all
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// leaves returns the scalars below a value, by JSON pointer.
func leaves(value any, pointer string) map[string]any {
	found := map[string]any{}
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			maps.Copy(found, leaves(child, pointer+"/"+pointerEscapes.Replace(key)))
		}
	case []any:
		for i, child := range value {
			// An empty entry has a meaning: as a NetworkPolicy's rule, it allows everything.
			if entry, isMap := child.(map[string]any); isMap && len(entry) == 0 {
				child = "{}"
			}
			maps.Copy(found, leaves(child, pointer+"/"+strconv.Itoa(i)))
		}
	default:
		found[pointer] = value
	}
	return found
}

// unequal names the keys whose values differ, or that only one side has.
func unequal[V any](a, b map[string]V, equal func(V, V) bool) []string {
	var keys []string
	for key, value := range a {
		if other, found := b[key]; !found || !equal(value, other) {
			keys = append(keys, key)
		}
	}
	for key := range b {
		if _, found := a[key]; !found {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// written names the objects that were created, deleted or written to.
func written(before, after objects) []string {
	return unequal(before, after, func(a, b *unstructured.Unstructured) bool {
		return a.GetResourceVersion() == b.GetResourceVersion()
	})
}

// altered names the objects that were created or deleted, or that say something else.
func altered(before, after objects) []string {
	return unequal(before, after, func(a, b *unstructured.Unstructured) bool {
		return reflect.DeepEqual(leaves(content(a), ""), leaves(content(b), ""))
	})
}

// fieldDifferences compares two objects in full, but for what each cluster assigns by itself.
func fieldDifferences(got, want *unstructured.Unstructured) (differences []string) {
	have, should := leaves(content(got), ""), leaves(content(want), "")
	for _, pointer := range unequal(have, should, reflect.DeepEqual) {
		assigned := strings.HasPrefix(pointer, "/spec/clusterIP") &&
			have[pointer] != "None" && should[pointer] != "None"
		if !assigned && !strings.HasSuffix(pointer, "controller-uid") {
			differences = append(differences, fmt.Sprintf("%s is %v, not %v", pointer, have[pointer], should[pointer]))
		}
	}
	return differences
}

// setDifferences compares got with want in the fields that the manifest sets.
func setDifferences(manifest, got, want any, pointer string) (differences []string) {
	differs := []string{fmt.Sprintf("%s is %v, not %v", pointer, got, want)}
	switch manifest := manifest.(type) {
	case map[string]any:
		have, _ := got.(map[string]any)
		should, _ := want.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(manifest)) {
			stored := strings.Replace(key, "stringData", "data", 1)
			differences = append(differences,
				setDifferences(manifest[key], have[stored], should[stored], pointer+"/"+stored)...)
		}
		return differences
	case []any:
		have, _ := got.([]any)
		should, _ := want.([]any)
		// Others may add entries of their own to the lists that Kubernetes merges.
		merged := strings.HasSuffix(pointer, "/containers") ||
			strings.HasSuffix(pointer, "/env") || pointer == "/spec/ports"
		if len(have) != len(should) && !merged {
			return differs
		}
		for i := range min(len(manifest), len(should)) {
			candidates := have
			if !merged {
				candidates = have[i : i+1]
			}
			if !slices.ContainsFunc(candidates, func(item any) bool {
				return len(setDifferences(manifest[i], item, should[i], pointer+"/*")) == 0
			}) {
				return differs
			}
		}
		return nil
	}
	if reflect.DeepEqual(got, want) {
		return nil
	}
	return differs
}
