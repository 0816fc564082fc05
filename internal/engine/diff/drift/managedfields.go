package drift

import (
	"bytes"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// fieldManager is the name under which zarf applies objects.
const fieldManager = "zarf"

func isZarf(entry metav1.ManagedFieldsEntry) bool {
	return entry.Manager == fieldManager && entry.Subresource == ""
}

// handTools are the field managers of what people edit with. After k9s and OpenShift's oc come the Python clients,
// and so kubernetes.core, then Lens, the Kubernetes dashboard, and any console that writes from a browser.
var handTools = []string{
	"curl", "k9s", "oc", "OpenAPI-Generator", "Swagger-Codegen", "node-fetch", "dashboard", "Mozilla",
}

func isByHand(manager string) bool {
	return strings.HasPrefix(manager, "kubectl") || slices.Contains(handTools, manager)
}

// fieldsOf is empty for an entry that cannot be read.
func fieldsOf(entry metav1.ManagedFieldsEntry) *fieldpath.Set {
	fields := fieldpath.NewSet()
	if entry.FieldsV1 == nil || fields.FromJSON(bytes.NewReader(entry.FieldsV1.GetRawBytes())) != nil {
		return fieldpath.NewSet()
	}
	return fields
}

// managedBy merges the fields of the managers that keep accepts, leaving out the status.
func managedBy(keep func(metav1.ManagedFieldsEntry) bool, objects ...*unstructured.Unstructured) *fieldpath.Set {
	all := fieldpath.NewSet()
	for _, object := range objects {
		for _, entry := range object.GetManagedFields() {
			if keep(entry) {
				all = all.Union(fieldsOf(entry))
			}
		}
		if kube.RefOf(object).IsSecret() {
			// The server records stringData as owned, yet stores it as data.
			for key := range all.WithPrefix(fieldpath.FieldNameElement("stringData")).All() {
				all.Insert(append(fieldpath.MakePathOrDie("data"), key...))
			}
		}
	}
	return all.RecursiveDifference(fieldpath.NewSet(fieldpath.MakePathOrDie("status")))
}

// elements lists, in order, the first steps of the paths in fields.
func elements(fields *fieldpath.Set) []fieldpath.PathElement {
	all := slices.AppendSeq(slices.Collect(fields.Members.All()), fields.Children.All())
	slices.SortFunc(all, fieldpath.PathElement.Compare)
	return slices.CompactFunc(all, fieldpath.PathElement.Equals)
}

// follow takes one step into a value. The index is that of a list's item, and -1 otherwise.
func follow(parent any, element fieldpath.PathElement) (child any, index int) {
	if element.FieldName != nil {
		object, _ := parent.(map[string]any)
		return object[*element.FieldName], -1
	}
	items, _ := parent.([]any)
	if index = slices.IndexFunc(items, func(item any) bool { return picks(element, item) }); index < 0 {
		return nil, -1
	}
	return items[index], index
}

func picks(element fieldpath.PathElement, item any) bool {
	if element.Key == nil {
		return element.Value != nil && value.Equals(*element.Value, value.NewValueInterface(item))
	}
	object, _ := item.(map[string]any)
	return !slices.ContainsFunc(*element.Key, func(key value.Field) bool {
		return !value.Equals(key.Value, value.NewValueInterface(object[key.Name]))
	})
}

// pointerTo turns a path of managed fields into a JSON pointer. It is empty if the object has nothing there.
func pointerTo(object *unstructured.Unstructured, path fieldpath.Path) (pointer string) {
	var current any = object.Object
	for _, element := range path {
		var index int
		switch current, index = follow(current, element); {
		case current == nil:
			return ""
		case index < 0:
			pointer = below(pointer, *element.FieldName)
		default:
			pointer = below(pointer, strconv.Itoa(index))
		}
	}
	return pointer
}

// managersOf lists who, apart from zarf, manages the field at pointer or anything within it.
func managersOf(object *unstructured.Unstructured, pointer string) []metav1.ManagedFieldsEntry {
	return slices.DeleteFunc(object.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		if isZarf(entry) {
			return true
		}
		// The set's iterator panics if the loop ends early.
		manages := false
		for path := range fieldsOf(entry).Leaves().All() {
			owned := pointerTo(object, path)
			manages = manages || (owned != "" && (covers(owned, pointer) || covers(pointer, owned)))
		}
		return !manages
	})
}

// changedFields lists where two states of an object differ, among the fields that zarf manages in either.
// What webhooks, defaults and controllers add is nobody's concern here.
func changedFields(before, after *unstructured.Unstructured) []string {
	if owned := managedBy(isZarf, before, after); !owned.Empty() {
		return slices.Compact(differencesWithin(owned, before.Object, after.Object, ""))
	}
	return differences(kube.Content(before).Object, kube.Content(after).Object, "")
}

func differencesWithin(fields *fieldpath.Set, before, after any, pointer string) []string {
	if fields.Empty() {
		return differences(before, after, pointer)
	}
	if reflect.DeepEqual(before, after) {
		return nil
	}
	var found []string
	moves := map[int]int{}
	for _, element := range elements(fields) {
		old, oldIndex := follow(before, element)
		updated, newIndex := follow(after, element)
		switch within := fields.WithPrefix(element); {
		case element.FieldName != nil:
			found = append(found, differencesWithin(within, old, updated, below(pointer, *element.FieldName))...)
		case oldIndex >= 0 && newIndex >= 0:
			moves[oldIndex] = newIndex
			found = append(found, differencesWithin(within, old, updated, below(pointer, strconv.Itoa(oldIndex)))...)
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
