package drift

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
)

// definitions holds the kinds that a task's CRDs will define or alter, which the server cannot judge yet.
// A schema is nil where it cannot be read, which the dry run of its CRD reports.
type definitions map[schema.GroupVersionKind]*structural.Structural

func isCRD(ref kube.Ref) bool {
	return groupKind(ref) == "CustomResourceDefinition.apiextensions.k8s.io"
}

func (d definitions) add(objects ...*unstructured.Unstructured) {
	for _, object := range objects {
		var crd apiextensionsv1.CustomResourceDefinition
		if !isCRD(kube.RefOf(object)) || runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &crd) != nil {
			continue
		}
		for _, version := range slices.DeleteFunc(crd.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return !v.Served }) {
			d[schema.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind}] = structureOf(version.Schema)
		}
	}
}

func structureOf(validation *apiextensionsv1.CustomResourceValidation) *structural.Structural {
	var properties apiextensions.JSONSchemaProps
	if validation == nil || validation.OpenAPIV3Schema == nil ||
		apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(validation.OpenAPIV3Schema, &properties, nil) != nil {
		return nil
	}
	structure, err := structural.NewStructural(&properties)
	if err != nil {
		return nil
	}
	return structure
}

func (d definitions) has(object *unstructured.Unstructured) bool {
	_, defined := d[object.GroupVersionKind()]
	return defined
}

// unknownFields lists the fields of a custom resource that its CRD will lack.
func (d definitions) unknownFields(object *unstructured.Unstructured) []string {
	structure := d[object.GroupVersionKind()]
	if structure == nil {
		return nil
	}
	return pruning.PruneWithOptions(object.DeepCopy().Object, structure, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
}

// refusePruning keeps the target from replacing a live CRD, which may be nil, with one that would take fields from its objects.
func (c *Checker) refusePruning(ctx context.Context, report *Report, t target, live *unstructured.Unstructured) {
	served, next := definitions{}, definitions{}
	if live != nil {
		served.add(live)
	}
	next.add(t.manifest)
	plural, _, _ := strings.Cut(t.ref.Name, ".")
	var losses []string
	for kind := range next {
		if before, isServed := served[kind]; !isServed || reflect.DeepEqual(before, next[kind]) {
			continue
		}
		list, err := c.Client.Dynamic.Resource(kind.GroupVersion().WithResource(plural)).List(ctx, metav1.ListOptions{})
		if err != nil {
			report.refuse("the objects of %s cannot be read, so it is unknown whether its new schema takes fields from them: %v. "+
				"Let the task list them, or apply the CRD by hand.", t.ref, err)
			return
		}
		for _, object := range list.Items {
			if fields := next.unknownFields(&object); len(fields) > 0 {
				losses = append(losses, fmt.Sprintf("%s (%s)", kube.RefOf(&object), strings.Join(abridge(fields), ", ")))
			}
		}
	}
	if slices.Sort(losses); len(losses) > 0 {
		report.refuse("the package's %s lacks fields that objects in the cluster have, and applying it would drop them: %s. "+
			"Take those fields out of the objects first; for the package's own, deploy it once without upgrade_crds. "+
			"To keep their data, save them with `kubectl get %s --all-namespaces --output=yaml`.",
			t.ref, strings.Join(abridge(slices.Compact(losses)), "; "), t.ref.Name)
	}
}
