package drift

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
)

// hooksOf lists the hooks that run when next is deployed over base, which may be nil. The phase is "pre", "post", or empty for both.
func hooksOf(base, next *kube.Release, phase string) []*unstructured.Unstructured {
	event := phase + "-install"
	if base != nil {
		event = phase + "-upgrade"
	}
	return slices.DeleteFunc(slices.Clone(next.Hooks), func(hook *unstructured.Unstructured) bool {
		return !strings.Contains(hook.GetAnnotations()["helm.sh/hook"], event)
	})
}

// hookChanges lists the hooks that deploying next runs, unless base, which may be nil, has them just the same.
func hookChanges(base, next *kube.Release) []Change {
	earlier := map[kube.Ref]*unstructured.Unstructured{}
	if base != nil {
		for _, hook := range base.Hooks {
			earlier[kube.GuessRef(hook, base.Namespace)] = hook
		}
	}
	var changes []Change
	for _, hook := range hooksOf(base, next, "") {
		ref := kube.GuessRef(hook, next.Namespace)
		if before := earlier[ref]; before == nil || len(differences(before.Object, hook.Object, "")) > 0 {
			changes = append(changes, Change{Ref: ref, Action: Hook, Before: before, After: hook})
		}
	}
	return changes
}
