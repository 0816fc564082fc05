package desired

import (
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// zarfTemp starts the target of a file that lasts only for the deploy.
const zarfTemp = "###ZARF_TEMP###"

// Component is a selected component.
type Component struct {
	v1alpha1.ZarfComponent
	// Releases are in the order in which they deploy.
	Releases []kube.ReleaseName
	// FileBases stands for the folders against which the paths of its files are resolved.
	FileBases string
}

// TouchesHost reports whether it leaves something on the host, for which the host has a receipt of its own.
func (c Component) TouchesHost() bool {
	lasting := func(file v1alpha1.ZarfFile) bool { return !strings.HasPrefix(file.Target, zarfTemp) }
	return !c.RequiresCluster() || slices.ContainsFunc(c.Files, lasting)
}

// Commands lists the actions that run a command when a deploy of it succeeds.
func (c Component) Commands() []v1alpha1.ZarfComponentAction {
	return slices.Concat(c.CommandsBefore(), c.CommandsAfter())
}

// CommandsBefore lists those that run before its files and releases deploy.
func (c Component) CommandsBefore() []v1alpha1.ZarfComponentAction {
	return withoutWaits(c.Actions.OnDeploy.Before)
}

// CommandsAfter lists those that run afterwards.
func (c Component) CommandsAfter() []v1alpha1.ZarfComponentAction {
	return withoutWaits(c.Actions.OnDeploy.After, c.Actions.OnDeploy.OnSuccess)
}

// withoutWaits drops the actions that only read.
func withoutWaits(actions ...[]v1alpha1.ZarfComponentAction) []v1alpha1.ZarfComponentAction {
	return slices.DeleteFunc(slices.Concat(actions...), func(action v1alpha1.ZarfComponentAction) bool {
		return action.Wait != nil
	})
}

// IsOpaque says that a deploy of it has effects that cannot be observed.
func (c Component) IsOpaque() bool {
	return len(c.Commands()) > 0 || len(c.DataInjections) > 0
}

// SetsInputs says that its actions set variables or values, which later components then read.
func (c Component) SetsInputs() bool {
	return slices.ContainsFunc(c.Commands(), func(action v1alpha1.ZarfComponentAction) bool {
		return len(action.SetVariables) > 0 || len(action.SetValues) > 0
	})
}

// SetsSecrets says that a component's actions set a secret variable or value.
func (d *Desired) SetsSecrets(component Component) bool {
	return d.Params.Sensitive().SetBy(d.Definition, component.ZarfComponent)
}

// OverridesSecretly says that the overrides of a component's release have a secret, or had one in a stored revision.
func (d *Desired) OverridesSecretly(component Component, release int, stored *kube.Release) bool {
	if release >= len(component.Charts) {
		return false
	}
	chart := component.Charts[release].Name
	paths := d.Params.Sensitive().ChartPaths(component.Name, chart)
	hadIt := func(path string) bool { return stored != nil && (path == "" || redact.Has(stored.Config, path)) }
	return len(redact.Find(d.ChartOverrides[component.Name][chart], paths)) > 0 || slices.ContainsFunc(paths, hadIt)
}
