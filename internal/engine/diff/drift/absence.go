package drift

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// ExcuseAbsence reports whether an object of a manifest may be missing: the task ignores it, or the cluster removes it.
func (rules Rules) ExcuseAbsence(ref kube.Ref, manifest *unstructured.Unstructured) bool {
	return rules.ignoreObject(ref) || !difference{ref: ref, applied: manifest, ignore: rules}.isDrift()
}
