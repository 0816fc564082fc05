package ownership

import (
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// StatefulSet is what decides which claims one has, and when Kubernetes deletes them.
type StatefulSet struct {
	// Templates name its claim templates.
	Templates       []string
	First, Replicas int
	// KeepsReplicas is for a manifest that leaves their number as it is.
	KeepsReplicas bool
	// DeletesWithSet and DeletesOnScale are its retention policy.
	DeletesWithSet, DeletesOnScale bool
}

func isStatefulSet(ref kube.Ref) bool {
	return ref.Group == appsv1.GroupName && ref.Kind == "StatefulSet"
}

// statefulSetOf reads a live object, or the manifest that follows the base revision, which may be nil.
func statefulSetOf(object *unstructured.Unstructured, base *kube.Release, ref kube.Ref) StatefulSet {
	var typed appsv1.StatefulSet
	// What does not convert is refused by its dry run.
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &typed)
	set := StatefulSet{Replicas: 1}
	if typed.Spec.Replicas != nil {
		set.Replicas = int(*typed.Spec.Replicas)
	} else {
		// A manifest that drops the field resets it.
		set.KeepsReplicas = base == nil || !setsReplicas(base.Find(ref))
	}
	if typed.Spec.Ordinals != nil {
		set.First = int(typed.Spec.Ordinals.Start)
	}
	if policy := typed.Spec.PersistentVolumeClaimRetentionPolicy; policy != nil {
		set.DeletesWithSet = policy.WhenDeleted == appsv1.DeletePersistentVolumeClaimRetentionPolicyType
		set.DeletesOnScale = policy.WhenScaled == appsv1.DeletePersistentVolumeClaimRetentionPolicyType
	}
	for _, template := range typed.Spec.VolumeClaimTemplates {
		set.Templates = append(set.Templates, template.Name)
	}
	return set
}

func setsReplicas(manifest *unstructured.Unstructured) bool {
	if manifest == nil {
		return false
	}
	replicas, _, _ := unstructured.NestedFieldNoCopy(manifest.Object, "spec", "replicas")
	return replicas != nil
}

// after is the set once a manifest has been applied to it.
func (s StatefulSet) after(manifest StatefulSet) StatefulSet {
	if manifest.KeepsReplicas {
		manifest.Replicas = s.Replicas
	}
	return manifest
}

// ordinalOf says which pod of the set named ref a claim is for, if any.
func (s StatefulSet) ordinalOf(ref, claim kube.Ref) (ordinal int, isIts bool) {
	if !isClaim(claim) || claim.Namespace != ref.Namespace {
		return 0, false
	}
	for _, template := range s.Templates {
		suffix, found := strings.CutPrefix(claim.Name, template+"-"+ref.Name+"-")
		if number, err := strconv.ParseUint(suffix, 10, 31); found && err == nil {
			return int(number), true
		}
	}
	return 0, false
}

func (s StatefulSet) runs(ordinal int) bool {
	return ordinal >= s.First && ordinal < s.First+s.Replicas
}

// shrinksTo reports whether some pod of the set goes.
func (s StatefulSet) shrinksTo(next StatefulSet) bool {
	return s.Replicas > 0 && (!next.runs(s.First) || !next.runs(s.First+s.Replicas-1))
}
