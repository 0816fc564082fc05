package kube

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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
func (n ReleaseName) Mark(object *unstructured.Unstructured) *unstructured.Unstructured {
	object.SetLabels(labels.Merge(object.GetLabels(), labels.Set{managedByLabel: "Helm"}))
	object.SetAnnotations(labels.Merge(object.GetAnnotations(), labels.Set{
		ReleaseNameAnnotation: n.Name, releaseNamespaceAnnotation: n.Namespace,
	}))
	return object
}

// Owns reports whether a live object bears the release's marks.
func (r *Release) Owns(live *unstructured.Unstructured) bool {
	annotations := live.GetAnnotations()
	return live.GetLabels()[managedByLabel] == "Helm" &&
		annotations[ReleaseNameAnnotation] == r.Name && annotations[releaseNamespaceAnnotation] == r.Namespace
}

// OwnerOf returns the Key of the release whose marks a live object bears, or nothing.
func OwnerOf(live metav1.Object) string {
	annotations := live.GetAnnotations()
	if annotations[ReleaseNameAnnotation] == "" {
		return ""
	}
	return ReleaseName{annotations[releaseNamespaceAnnotation], annotations[ReleaseNameAnnotation]}.Key()
}

const (
	// ResourcePolicyAnnotation keeps Helm from deleting an object when it is set to KeepPolicy.
	ResourcePolicyAnnotation = "helm.sh/resource-policy"
	// KeepPolicy is the only resource policy that Helm knows.
	KeepPolicy = "keep"
	// KeptForAnnotation marks a keep policy that a deploy has set for its own duration.
	// It names a release, or is empty.
	KeptForAnnotation = "zarf-ansible/kept-for"
)

// HasKeepPolicy reports whether the package or an operator has asked that a live object be kept.
func HasKeepPolicy(live metav1.Object) bool {
	_, temporary := live.GetAnnotations()[KeptForAnnotation]
	return live.GetAnnotations()[ResourcePolicyAnnotation] == KeepPolicy && !temporary
}
