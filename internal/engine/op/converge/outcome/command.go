package outcome

import (
	"slices"

	"github.com/zarf-dev/zarf/src/pkg/packager/filters"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
)

// narrow tells zarf of the planned components. It reports whether that is enough, since zarf's flag cannot leave
// out a required one.
func narrow(
	command *zarfcli.Command, pkg *source.Package, want *desired.Desired, deploy []string,
) (isExact bool, _ error) {
	command.Components = deploy
	command.Timeout = want.Params.Timeout
	command.InjectsData = slices.ContainsFunc(want.Named(deploy...), injectsData)
	command.MayCreateCluster = !want.NeedsCluster()
	command.NoCluster = !want.NeedsCluster() && !slices.ContainsFunc(want.Components, hasActions)
	available, err := pkg.Filter(filters.Empty())
	if err != nil {
		return false, err
	}
	var request []string
	for _, component := range available {
		if slices.Contains(deploy, component.Name) {
			request = append(request, component.Name)
		} else {
			request = append(request, "-"+component.Name)
		}
		if want.SetsSecrets(desired.Component{ZarfComponent: component}) {
			command.Secretive = append(command.Secretive, component.Name)
		}
	}
	chosen, err := pkg.Select(request)
	command.PassFlag("components", zarfcli.Components(request).String())
	return err == nil && slices.Equal(desired.Names(chosen), deploy), nil
}

func injectsData(component desired.Component) bool { return len(component.DataInjections) > 0 }

// hasActions counts waits too, which may ask a cluster.
func hasActions(component desired.Component) bool {
	actions := component.Actions.OnDeploy
	return len(actions.Before)+len(actions.After)+len(actions.OnSuccess)+len(actions.OnFailure) > 0
}
