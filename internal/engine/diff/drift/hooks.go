package drift

import (
	"context"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// hooksOf lists the hooks that run when next is deployed over base, which may be nil.
// The phase is "pre", "post", or empty for both.
func hooksOf(base, next *kube.Release, phase string) []*unstructured.Unstructured {
	event := phase + "-install"
	if base != nil {
		event = phase + "-upgrade"
	}
	return slices.DeleteFunc(slices.Clone(next.Hooks), func(hook *unstructured.Unstructured) bool {
		return !strings.Contains(hook.GetAnnotations()["helm.sh/hook"], event)
	})
}

// liveHooks holds the objects of hooks as they were before a deploy, by the hook's guessed reference.
// A missing one is nil.
type liveHooks map[kube.Ref]*unstructured.Unstructured

// read takes the hooks that an upgrade of base would run. On a first install every hook is new.
func (h liveHooks) read(ctx context.Context, client *kube.Client, base, release *kube.Release) error {
	if base == nil {
		return nil
	}
	var mutex sync.Mutex
	lasting := slices.DeleteFunc(hooksOf(base, release, ""), isTransient)
	return new(Report).inspectObjects(ctx, client, release, lasting,
		func(_ context.Context, t target, live *unstructured.Unstructured) (Report, error) {
			mutex.Lock()
			defer mutex.Unlock()
			h[kube.GuessRef(t.manifest, release.Namespace)] = live
			return Report{}, nil
		})
}

// isTransient is for a hook whose object is not meant to stay as it was made.
func isTransient(hook *unstructured.Unstructured) bool {
	return strings.Contains(hook.GetAnnotations()["helm.sh/hook-delete-policy"], "hook-succeeded") ||
		slices.Contains([]string{"Job", "Pod"}, hook.GetKind())
}

// restores says that running a hook puts back an object that is missing or says something else.
func (h liveHooks) restores(ref kube.Ref, hook *unstructured.Unstructured) bool {
	live, isRead := h[ref]
	return isRead && (live == nil || !satisfies(live.Object, kube.Content(hook).Object))
}

// hookChanges lists the hooks that deploying next runs, unless both base, which may be nil, and
// the cluster have them just the same.
func hookChanges(base, next *kube.Release, live liveHooks) []Change {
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
		} else if live.restores(ref, hook) {
			changes = append(changes, Change{Ref: ref, Action: Hook, After: hook})
		}
	}
	return changes
}
