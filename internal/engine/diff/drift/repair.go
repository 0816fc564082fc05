package drift

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// Repair is a write that brings an object in line with its package, where Helm would leave it as it is.
type Repair struct {
	Ref kube.Ref
	// object gives the version of the API in which the edits' paths hold.
	object  *unstructured.Unstructured
	edits   []edit
	manager string
}

// edit sets one field, or removes it if the value is nil.
type edit struct {
	path  fieldpath.Path
	value any
	// addedBy is the field manager of a field that was added by hand.
	addedBy string
}

// Apply implements flow.Write.
func (r Repair) Apply(ctx context.Context, client *kube.Client) error {
	_, resource, err := client.Locate(r.object, r.Ref.Namespace)
	if err == nil {
		err = kube.Edit(ctx, resource, r.Ref.Name, r.manager, r.patchFor)
	}
	if err != nil {
		return fmt.Errorf("repairing %s: %w", r.Ref, err)
	}
	return nil
}

func (r Repair) patchFor(live *unstructured.Unstructured) (patch map[string]any, _ error) {
	before, beforeErr := live.MarshalJSON()
	after, afterErr := withEdits(live, r.edits).MarshalJSON()
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return nil, err
	}
	text, err := jsonmergepatch.CreateThreeWayJSONMergePatch(before, after, before)
	if err != nil {
		return nil, err
	}
	return patch, utiljson.Unmarshal(text, &patch)
}

// dryRun returns the edits that make a difference, each with the value that the server would store.
// One that only takes away what the server then fills in again makes none.
func (r Repair) dryRun(
	ctx context.Context, resource dynamic.ResourceInterface, live *unstructured.Unstructured,
) ([]edit, error) {
	patch, err := r.patchFor(live)
	if err != nil {
		return nil, err
	}
	body, err := utiljson.Marshal(patch)
	if err != nil {
		return nil, err
	}
	options := metav1.PatchOptions{DryRun: dryRunAll, FieldManager: r.manager}
	after, err := resource.Patch(ctx, r.Ref.Name, types.MergePatchType, body, options)
	if err != nil {
		return nil, fmt.Errorf("dry run of %s: %w", r.Ref, err)
	}
	var effective []edit
	for _, e := range r.edits {
		e.value = valueOn(after, e.path)
		if !reflect.DeepEqual(e.value, valueOn(live, e.path)) {
			effective = append(effective, e)
		}
	}
	return effective, nil
}

// addRepair makes the edits a part of the object's change. Applied is the object as Helm would leave it.
func (r *Report) addRepair(repair Repair, effective []edit, live, applied *unstructured.Unstructured) {
	if len(r.Changes) == 0 {
		r.Changes = []Change{{Ref: repair.Ref, Action: Update, Before: live}}
	}
	change := &r.Changes[0]
	change.After = withEdits(applied, effective)
	for _, pointer := range pointersOf(live, effective) {
		if !slices.Contains(change.Paths, pointer) {
			change.Paths = append(change.Paths, pointer)
		}
	}
	r.Repairs = append(r.Repairs, repair)
}

func pointersOf(live *unstructured.Unstructured, edits []edit) []string {
	var pointers []string
	for _, e := range edits {
		pointer := pointerTo(live, e.path)
		if pointer == "" {
			pointer = pointerTo(withEdits(live, []edit{e}), e.path)
		}
		pointers = append(pointers, pointer)
	}
	return pointers
}

func valueOn(object *unstructured.Unstructured, path fieldpath.Path) any {
	var current any = object.Object
	for _, element := range path {
		current, _ = follow(current, element)
	}
	return current
}

func withEdits(object *unstructured.Unstructured, edits []edit) *unstructured.Unstructured {
	edited := object.DeepCopy()
	for _, e := range edits {
		replaceWithin(edited.Object, e.path, e.value)
	}
	return edited
}

// replaceWithin creates the mappings on the way to a value, and never a list's item.
func replaceWithin(parent any, path fieldpath.Path, value any) any {
	if len(path) == 0 {
		return value
	}
	child, index := follow(parent, path[0])
	if child == nil && (value == nil || path[0].FieldName == nil) {
		return parent
	}
	child = replaceWithin(child, path[1:], value)
	if items, isList := parent.([]any); isList {
		if child == nil {
			return slices.Delete(items, index, index+1)
		}
		items[index] = child
		return items
	}
	fields, isMapping := parent.(map[string]any)
	if !isMapping {
		fields = map[string]any{}
	}
	fields[*path[0].FieldName] = child
	if child == nil {
		delete(fields, *path[0].FieldName)
	}
	return fields
}

// Reapply takes an object from what one release says of it to what another does, as Helm's upgrade would.
func Reapply(ctx context.Context, client *kube.Client, ref kube.Ref, from, to *kube.Release) error {
	targets, err := locate(client, to, []*unstructured.Unstructured{to.Find(ref)})
	if err != nil {
		return err
	}
	t := targets[0]
	live, err := t.live(ctx)
	if live == nil {
		return err
	}
	if from.ServerSide && to.ServerSide {
		options := metav1.ApplyOptions{FieldManager: fieldManager, Force: true}
		_, err = t.resource.Apply(ctx, ref.Name, t.desired(), options)
		return err
	}
	previous := target{ref: ref, manifest: from.Find(ref), release: from}
	patch, patchType, err := t.mergePatch(previous.desired(), live, t.desired())
	if err == nil {
		_, err = t.resource.Patch(ctx, ref.Name, patchType, patch, metav1.PatchOptions{FieldManager: fieldManager})
	}
	return err
}
