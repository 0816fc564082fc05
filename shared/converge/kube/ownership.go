package kube

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
)

// The marks by which Helm knows an object as its own. It adds them after storing the manifest.
const (
	// ReleaseNameAnnotation names an object's release.
	ReleaseNameAnnotation      = "meta.helm.sh/release-name"
	releaseNamespaceAnnotation = "meta.helm.sh/release-namespace"
	managedByLabel             = "app.kubernetes.io/managed-by"
)

// Mark adds Helm's marks to an object of the release, and returns it.
func (r *Release) Mark(object *unstructured.Unstructured) *unstructured.Unstructured {
	object.SetLabels(labels.Merge(object.GetLabels(), labels.Set{managedByLabel: "Helm"}))
	object.SetAnnotations(labels.Merge(object.GetAnnotations(), labels.Set{ReleaseNameAnnotation: r.Name, releaseNamespaceAnnotation: r.Namespace}))
	return object
}

// Owns reports whether a live object bears the release's marks.
func (r *Release) Owns(live *unstructured.Unstructured) bool {
	annotations := live.GetAnnotations()
	return live.GetLabels()[managedByLabel] == "Helm" &&
		annotations[ReleaseNameAnnotation] == r.Name && annotations[releaseNamespaceAnnotation] == r.Namespace
}
