package drift

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
)

// hookChanges lists the hooks that deploying next runs, unless base, which may be nil, has them just the same.
func hookChanges(base, next *kube.Release) []Change {
	event, earlier := "-install", map[kube.Ref]*unstructured.Unstructured{}
	if base != nil {
		event = "-upgrade"
		for _, hook := range base.Hooks {
			earlier[kube.GuessRef(hook, base.Namespace)] = hook
		}
	}
	var changes []Change
	for _, hook := range next.Hooks {
		ref := kube.GuessRef(hook, next.Namespace)
		before := earlier[ref]
		if strings.Contains(hook.GetAnnotations()["helm.sh/hook"], event) && (before == nil || len(differences(before.Object, hook.Object, "")) > 0) {
			changes = append(changes, Change{Ref: ref, Action: Hook, Before: before, After: hook})
		}
	}
	return changes
}
