package drift

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// FieldLoss is what the cluster's custom resources would lose under a CRD's new schema.
type FieldLoss struct {
	CRD    kube.Ref
	Fields []LostField
	// Unread is why the resources could not be listed.
	Unread error
	// BeforeZarf is for upgrade_crds, which applies the CRD whether or not the package's own resources follow.
	BeforeZarf bool
}

// LostField is named as "spec.ports[0].name". Leaves are the JSON pointers of the values in it.
type LostField struct {
	Resource kube.Ref
	Name     string
	Leaves   []string

	live map[string]any
}

// Err is nil if the run takes every such field out of its resource anyway: a replaced revision had set it, and none
// of those that stay does.
func (l FieldLoss) Err(replaced, staying []*kube.Release) error {
	const optOut = "or set keep_data: false to give them up"
	if l.Unread != nil {
		return fmt.Errorf("the objects of %s cannot be read, so it is unknown whether its new schema takes fields "+
			"from them. Let the task list them, %s: %w", l.CRD, optOut, l.Unread)
	}
	names := map[kube.Ref][]string{}
	for _, field := range l.Fields {
		goesAnyway := !l.BeforeZarf && field.isSetBy(replaced) && !field.isWantedBy(staying)
		if !goesAnyway && !slices.Contains(names[field.Resource], field.Name) {
			names[field.Resource] = append(names[field.Resource], field.Name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	var losses []string
	for _, resource := range slices.SortedFunc(maps.Keys(names), kube.Ref.Compare) {
		losses = append(losses, fmt.Sprintf("%s (%s)", resource, strings.Join(abridge(names[resource]), ", ")))
	}
	cure := "Take those fields out of the objects first"
	if l.BeforeZarf {
		cure += "; for the package's own, deploy it once without upgrade_crds"
	}
	return fmt.Errorf("the package's %s lacks fields that objects in the cluster have, and applying it would drop "+
		"them: %s. %s. To keep their data, save them with `kubectl get %s --all-namespaces --output=yaml`; %s",
		l.CRD, strings.Join(abridge(losses), "; "), cure, l.CRD.Name, optOut)
}

// LossWarnings are for a task that gives the fields up.
func LossWarnings(losses []FieldLoss) []string {
	var warnings []string
	for _, loss := range losses {
		var fields []string
		for _, field := range loss.Fields {
			fields = append(fields, field.Name+" of "+field.Resource.String())
		}
		if len(fields) > 0 {
			warnings = append(warnings,
				fmt.Sprintf("the package's %s lacks these fields, which are lost, as keep_data is false: %s",
					loss.CRD, strings.Join(abridge(fields), ", ")))
		}
	}
	return warnings
}

// GoesWith reports whether a change takes the field out of its resource anyway.
func (f LostField) GoesWith(change Change) bool {
	remains := func(leaf string) bool { return change.After != nil && valueAt(change.After.Object, leaf) != nil }
	return change.Ref == f.Resource && !slices.ContainsFunc(f.Leaves, remains)
}

func (f LostField) isWantedBy(releases []*kube.Release) bool {
	return slices.ContainsFunc(releases, func(release *kube.Release) bool {
		return !f.GoesWith(Change{Ref: f.Resource, After: release.Find(f.Resource)})
	})
}

// isSetBy is false of a value that someone has edited since.
func (f LostField) isSetBy(releases []*kube.Release) bool {
	return slices.ContainsFunc(releases, func(release *kube.Release) bool {
		packaged := release.Find(f.Resource)
		isOthers := func(leaf string) bool {
			return fmt.Sprint(valueAt(packaged.Object, leaf)) != fmt.Sprint(valueAt(f.live, leaf))
		}
		return packaged != nil && !slices.ContainsFunc(f.Leaves, isOthers)
	})
}

// fieldLosses compares the target, if it is a CRD, with the live one, which may be nil.
func (c *Checker) fieldLosses(ctx context.Context, t target, live *unstructured.Unstructured) []FieldLoss {
	if live == nil || !isCRD(t.ref) {
		return nil
	}
	served := definitions{}
	served.add(live)
	plural, _, _ := strings.Cut(t.ref.Name, ".")
	loss := FieldLoss{CRD: t.ref}
	for _, change := range schemaChanges(live, t.manifest) {
		resource := c.Client.Dynamic.Resource(change.kind.GroupVersion().WithResource(plural))
		list, err := resource.List(ctx, metav1.ListOptions{})
		if err != nil {
			return []FieldLoss{{CRD: t.ref, Unread: err}}
		}
		for _, object := range list.Items {
			loss.Fields = append(loss.Fields, lostFields(&object, served[change.kind], change.next)...)
		}
	}
	if len(loss.Fields) == 0 {
		return nil
	}
	return []FieldLoss{loss}
}

// schemaChange is a schema by which the objects of one version, as they are served now, will be cut down.
type schemaChange struct {
	kind schema.GroupVersionKind
	next *structural.Structural
}

func schemaChanges(live, packaged *unstructured.Unstructured) []schemaChange {
	served := definitions{}
	served.add(live)
	next := definitions{}
	next.add(packaged)
	var changes []schemaChange
	for kind, before := range served {
		schemas := []*structural.Structural{next[kind]}
		// With no webhook to convert it, an object is stored as far as the new storage version's
		// schema has room for it.
		if kind.Version == storageVersion(live) && valueAt(packaged.Object, "/spec/conversion/strategy") != "Webhook" {
			schemas = append(schemas, next[kind.GroupKind().WithVersion(storageVersion(packaged))])
		}
		for _, after := range slices.Compact(schemas) {
			if after != nil && !reflect.DeepEqual(before, after) {
				changes = append(changes, schemaChange{kind, after})
			}
		}
	}
	slices.SortStableFunc(changes, func(a, b schemaChange) int {
		return strings.Compare(a.kind.Version, b.kind.Version)
	})
	return changes
}

func storageVersion(crd *unstructured.Unstructured) string {
	versions, _ := valueAt(crd.Object, "/spec/versions").([]any)
	for _, version := range versions {
		if valueAt(version, "/storage") == true {
			return fmt.Sprint(valueAt(version, "/name"))
		}
	}
	return ""
}

// lostFields leaves out a field that holds only what the present schema gives it by default.
func lostFields(object *unstructured.Unstructured, present, next *structural.Structural) []LostField {
	pruned := object.DeepCopy()
	pruning.Prune(pruned.Object, next, true)
	var lost []LostField
	var compare func(before, after any, at place)
	compare = func(before, after any, at place) {
		at.each(before, func(key string, value any, inner place) {
			if remains := valueAt(after, below("", key)); remains != nil {
				compare(value, remains, inner)
			} else if leaves := inner.leaves(value); len(leaves) > 0 {
				lost = append(lost, LostField{kube.RefOf(object), inner.name, leaves, object.Object})
			}
		})
	}
	compare(object.Object, pruned.Object, place{schema: present})
	return lost
}

// place is one field of an object, with its schema where that is known.
type place struct {
	name, pointer string
	schema        *structural.Structural
}

// each visits the entries of a mapping or a list.
func (p place) each(value any, visit func(key string, value any, at place)) {
	switch entries := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			inner := place{name: strings.TrimPrefix(p.name+"."+key, "."), pointer: below(p.pointer, key)}
			if p.schema != nil {
				inner.schema = new(p.schema.Properties[key])
			}
			visit(key, entries[key], inner)
		}
	case []any:
		for i, entry := range entries {
			key := strconv.Itoa(i)
			inner := place{name: p.name + "[" + key + "]", pointer: below(p.pointer, key)}
			if p.schema != nil {
				inner.schema = p.schema.Items
			}
			visit(key, entry, inner)
		}
	}
}

// leaves lists the values at or below the place that somebody has set.
func (p place) leaves(value any) []string {
	if value == nil || (p.schema != nil && reflect.DeepEqual(p.schema.Default.Object, value)) {
		return nil
	}
	var leaves []string
	entries := 0
	p.each(value, func(_ string, entry any, inner place) {
		entries++
		leaves = append(leaves, inner.leaves(entry)...)
	})
	if entries == 0 {
		return []string{p.pointer}
	}
	return leaves
}
