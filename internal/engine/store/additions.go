package store

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
)

// OwnAdditions says which fields that kubectl has added to the objects of these releases are the package's own.
func (c Contents) OwnAdditions(stored ...*kube.Release) drift.OwnAdditions {
	isNoted := c.Receipts.Additions != nil && !c.Unfinished() && !c.Outdated()
	var deployed []v1alpha1.ZarfComponent
	if c.Record != nil {
		deployed = c.Record.Data.Components
	}
	return drift.OwnAdditions{Known: c.Receipts.Additions, Unsure: !isNoted && MayRunKubectl(deployed, stored)}
}

// MayRunKubectl reports whether any of the components has a command, or any of the releases a hook that starts a pod.
func MayRunKubectl(components []v1alpha1.ZarfComponent, releases []*kube.Release) bool {
	hasCommand := func(component v1alpha1.ZarfComponent) bool {
		on := component.Actions.OnDeploy
		return slices.ContainsFunc(slices.Concat(on.Before, on.After, on.OnSuccess, on.OnFailure),
			func(action v1alpha1.ZarfComponentAction) bool { return action.Wait == nil })
	}
	startsPod := func(hook *unstructured.Unstructured) bool {
		return hook.GetKind() == "Job" || hook.GetKind() == "Pod"
	}
	return slices.ContainsFunc(components, hasCommand) ||
		slices.ContainsFunc(releases, func(release *kube.Release) bool {
			return release != nil && slices.ContainsFunc(release.Hooks, startsPod)
		})
}
