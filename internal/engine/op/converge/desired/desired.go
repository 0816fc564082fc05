// Package desired is the first stage: what a task asks for, from its parameters and its package alone.
package desired

import (
	"cmp"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"github.com/zarf-dev/zarf/src/pkg/value"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Desired is what one task asks for. Nothing changes it once it is resolved.
type Desired struct {
	Params    Params
	CheckMode bool
	Connected bool
	// Prune and RollbackOnFailure are never set for an init.
	Prune, RollbackOnFailure bool

	Subject receipt.Subject
	// Definition is the whole package. Identity and Digest are as in source.Package.
	Definition       v1alpha1.ZarfPackage
	Identity, Digest string
	// Components are the selected ones, with the namespace override applied.
	Components []Component
	// Releases are those of every component of the package, selected or not.
	Releases []kube.ReleaseName

	// Variables are the task's, and the package's defaults for the rest.
	Variables map[string]inputs.Variable
	// Overrides are the task's values. Values and ValuesJSON are them merged over the package's own.
	Overrides, Values value.Values
	ValuesJSON        string
	// ChartOverrides has no empty section, and ChartOverridesFile holds them for zarf, if there are any.
	ChartOverrides     inputs.ChartOverrides
	ChartOverridesFile string
	// Outputs names the variables to return.
	Outputs []string
	// HasSecrets says that some variable or value is secret by its name, or by the task's word.
	HasSecrets bool
	// InputsHash covers all that the task gives which decides what a deploy does.
	InputsHash string

	// These are as in stackitem.Context.
	Supply          stackitem.Supply
	Pending, Shared []string
	TasksHaveRun    bool
	Moves           stackitem.Moves
	MustLock        bool
	AllOrNothing    bool
}

// GuardRules are what the task asks of the guard.
func (d *Desired) GuardRules() ownership.Rules {
	return ownership.Rules{
		KeepData: d.Params.KeepData, TakeOwnership: ptr.Deref(d.Params.TakeOwnership, false), Gives: d.Moves.Gives,
	}
}

// IsInit reports whether the package is an init package.
func (d *Desired) IsInit() bool { return d.Definition.IsInitConfig() }

// Version is the package's own.
func (d *Desired) Version() string { return d.Definition.Metadata.Version }

// NeedsCluster reports whether any selected component does.
func (d *Desired) NeedsCluster() bool {
	return slices.ContainsFunc(d.Components, Component.RequiresCluster)
}

// Named returns the selected components that have these names, in the package's order.
func (d *Desired) Named(names ...string) []Component {
	return slices.DeleteFunc(slices.Clone(d.Components), func(c Component) bool {
		return !slices.Contains(names, c.Name)
	})
}

// Order names all of the package's components.
func (d *Desired) Order() []string { return Names(d.Definition.Components) }

// ReleasesOf names the releases of one of the package's components, with the namespace override applied.
func (d *Desired) ReleasesOf(component v1alpha1.ZarfComponent) []kube.ReleaseName {
	releases := render.Names(d.Subject.Package, component)
	for i := range releases {
		releases[i].Namespace = cmp.Or(d.Subject.Namespace, releases[i].Namespace)
	}
	return releases
}

// IsRecordedIn reports whether zarf's record is of this very build.
// It also accepts another digest with the same content, since zarf's digest of a tarball depends on its version.
func (d *Desired) IsRecordedIn(deployed *state.DeployedPackage) bool {
	return deployed.Digest == d.Digest || (deployed.CLIVersion != module.ZarfVersion && d.HasContentOf(deployed))
}

// HasContentOf reports whether zarf's record is of a package with the same files, version and time of building.
func (d *Desired) HasContentOf(deployed *state.DeployedPackage) bool {
	ours, theirs := d.Definition, deployed.Data
	return ours.Metadata.AggregateChecksum == theirs.Metadata.AggregateChecksum &&
		ours.Metadata.Version == theirs.Metadata.Version && ours.Build.Timestamp == theirs.Build.Timestamp
}

// Names lists the components' names.
func Names(components []v1alpha1.ZarfComponent) []string {
	names := make([]string, len(components))
	for i, component := range components {
		names[i] = component.Name
	}
	return names
}

// Definitions lists the components as zarf has them.
func Definitions(components []Component) []v1alpha1.ZarfComponent {
	definitions := make([]v1alpha1.ZarfComponent, len(components))
	for i, component := range components {
		definitions[i] = component.ZarfComponent
	}
	return definitions
}
