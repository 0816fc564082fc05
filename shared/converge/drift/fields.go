package drift

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
)

// fieldManager is the name under which zarf applies objects.
const fieldManager = "zarf"

// fields is a tree in the notation of managedFields: "f:name" is a key of a map, "k:{...}" and "v:..." pick an item
// of a list, and "." is the node itself. A node with no children stands for its whole value.
type fields map[string]fields

// managedBy merges the fields of the managers that keep accepts.
func managedBy(keep func(metav1.ManagedFieldsEntry) bool, objects ...*unstructured.Unstructured) fields {
	all := fields{}
	for _, object := range objects {
		for _, entry := range object.GetManagedFields() {
			var owned fields
			if entry.FieldsV1 != nil && keep(entry) && json.Unmarshal(entry.FieldsV1.GetRawBytes(), &owned) == nil {
				all.merge(owned)
			}
		}
		// The server records stringData as owned, yet stores it as data.
		if written, ok := all["f:stringData"]; ok && kube.RefOf(object).IsSecret() {
			all.merge(fields{"f:data": written})
		}
	}
	delete(all, "f:status")
	return all
}

func isZarf(entry metav1.ManagedFieldsEntry) bool {
	return entry.Manager == fieldManager && entry.Subresource == ""
}

func isKubectl(entry metav1.ManagedFieldsEntry) bool {
	return strings.HasPrefix(entry.Manager, "kubectl") || entry.Manager == "k9s"
}

func (f fields) merge(other fields) {
	for key, children := range other {
		if f[key] == nil {
			f[key] = fields{}
		}
		f[key].merge(children)
	}
}

func (f fields) children() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f)), func(key string) bool { return key == "." })
}

// step follows one key of the tree into a value. The index is that of a list's item, and -1 otherwise.
func step(value any, key string) (child any, index int) {
	prefix, text, _ := strings.Cut(key, ":")
	if prefix == "f" {
		object, _ := value.(map[string]any)
		return object[text], -1
	}
	var wanted any
	if json.Unmarshal([]byte(text), &wanted) != nil {
		return nil, -1
	}
	items, _ := value.([]any)
	for i, item := range items {
		if contains(item, wanted) {
			return item, i
		}
	}
	return nil, -1
}

// holds reports whether the tree includes what lies at a path within value.
func (f fields) holds(value any, path []string) bool {
	if len(path) == 0 {
		return len(f) > 0
	}
	for _, key := range f.children() {
		if child, index := step(value, key); key == "f:"+path[0] || (index >= 0 && strconv.Itoa(index) == path[0]) {
			return len(f[key]) == 0 || f[key].holds(child, path[1:])
		}
	}
	return false
}

// changedFields lists where two states of an object differ, among the fields that zarf manages in either.
// What webhooks, defaults and controllers add is nobody's concern here.
func changedFields(before, after *unstructured.Unstructured) []string {
	if owned := managedBy(isZarf, before, after); len(owned) > 0 {
		return slices.Compact(owned.differences(before.Object, after.Object, ""))
	}
	return differences(kube.Content(before).Object, kube.Content(after).Object, "")
}

func (f fields) differences(before, after any, pointer string) []string {
	keys := f.children()
	if len(keys) == 0 {
		return differences(before, after, pointer)
	}
	var found []string
	moves := map[int]int{}
	for _, key := range keys {
		old, oldIndex := step(before, key)
		updated, newIndex := step(after, key)
		switch name, isField := strings.CutPrefix(key, "f:"); {
		case isField:
			found = append(found, f[key].differences(old, updated, below(pointer, name))...)
		case oldIndex >= 0 && newIndex >= 0:
			moves[oldIndex] = newIndex
			found = append(found, f[key].differences(old, updated, below(pointer, strconv.Itoa(oldIndex)))...)
		case oldIndex >= 0 || newIndex >= 0:
			found = append(found, below(pointer, strconv.Itoa(max(oldIndex, newIndex))))
		}
	}
	var order []int
	for _, oldIndex := range slices.Sorted(maps.Keys(moves)) {
		order = append(order, moves[oldIndex])
	}
	if !slices.IsSorted(order) {
		found = append(found, pointer)
	}
	return found
}

// differences lists every place where two values differ.
func differences(before, after any, pointer string) []string {
	if reflect.DeepEqual(before, after) {
		return nil
	}
	var found []string
	oldItems, _ := before.([]any)
	if newItems, _ := after.([]any); len(oldItems) == len(newItems) {
		for i := range oldItems {
			found = append(found, differences(oldItems[i], newItems[i], below(pointer, strconv.Itoa(i)))...)
		}
	}
	oldFields, _ := before.(map[string]any)
	newFields, _ := after.(map[string]any)
	keys := slices.AppendSeq(slices.Collect(maps.Keys(oldFields)), maps.Keys(newFields))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		found = append(found, differences(oldFields[key], newFields[key], below(pointer, key))...)
	}
	if len(found) == 0 {
		return []string{pointer}
	}
	return found
}

// addition is a field of a live object that the package does not set.
type addition struct {
	pointer string
	// name is that of a list's item, which its index does not tell.
	name string
}

// beyond lists the fields of f that are in value and not in other.
func (f fields) beyond(other fields, value any, pointer string) []addition {
	var found []addition
	for _, key := range f.children() {
		child, index := step(value, key)
		if child == nil {
			continue
		}
		at := below(pointer, strings.TrimPrefix(key, "f:"))
		if index >= 0 {
			at = below(pointer, strconv.Itoa(index))
		}
		if _, shared := other[key]; shared || (index < 0 && len(f[key].children()) > 0) {
			found = append(found, f[key].beyond(other[key], child, at)...)
			continue
		}
		item, _ := child.(map[string]any)
		name, _ := item["name"].(string)
		found = append(found, addition{pointer: at, name: name})
	}
	return found
}
