package drift

import (
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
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
		if !isCRD(kube.RefOf(object)) ||
			runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &crd) != nil {
			continue
		}
		for _, version := range crd.Spec.Versions {
			if !version.Served {
				continue
			}
			kind := schema.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind}
			d[kind] = structureOf(version.Schema)
		}
	}
}

func structureOf(validation *apiextensionsv1.CustomResourceValidation) *structural.Structural {
	var properties apiextensions.JSONSchemaProps
	if validation == nil || validation.OpenAPIV3Schema == nil ||
		apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(validation.OpenAPIV3Schema,
			&properties, nil) != nil {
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
	return pruning.PruneWithOptions(object.DeepCopy().Object, structure, true, structural.UnknownFieldPathOptions{
		TrackUnknownFieldPaths: true,
	})
}
