package outcome

import (
	"slices"

	"github.com/zarf-dev/zarf/src/pkg/packager/filters"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
)

// describeRun gives the command what it takes to follow and to bound the run of the planned components.
func describeRun(command *zarfcli.Command, pkg *source.Package, want *desired.Desired, deploy []string) error {
	command.Components = deploy
	command.Timeout = want.Params.Timeout
	command.InjectsData = slices.ContainsFunc(want.Named(deploy...), injectsData)
	command.MayCreateCluster = !want.NeedsCluster()
	command.NoCluster = !want.NeedsCluster() && !slices.ContainsFunc(want.Components, hasActions)
	available, err := pkg.Filter(filters.Empty())
	for _, component := range available {
		if want.SetsSecrets(desired.Component{ZarfComponent: component}) {
			command.Secretive = append(command.Secretive, component.Name)
		}
	}
	return err
}

func injectsData(component desired.Component) bool { return len(component.DataInjections) > 0 }

// hasActions counts waits too, which may ask a cluster.
func hasActions(component desired.Component) bool {
	actions := component.Actions.OnDeploy
	return len(actions.Before)+len(actions.After)+len(actions.OnSuccess)+len(actions.OnFailure) > 0
}
