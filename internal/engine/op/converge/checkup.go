package converge

import (
	"context"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/checkup"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/plan"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
)

// checkZarfFirst refuses a deploy that would only wait out its timeout on a broken agent or registry.
// An init is their cure, and a run that deploys nothing asks nothing.
func checkZarfFirst(
	ctx context.Context, access *observed.Access, stack *stackitem.Context, seen *observed.Snapshot, p *plan.Plan,
) error {
	want := access.Desired
	if want.IsInit() {
		stack.Summary.Supply.Repairs = p.Changes()
		return nil
	}
	deploying := want.Named(p.Deploy...)
	if p.Refusal != nil || access.Client == nil || want.Supply.Repairs ||
		!slices.ContainsFunc(deploying, desired.Component.RequiresCluster) {
		return nil //nolint:nilerr // The driver reports a refusal.
	}
	earlier := checkup.Operation{Release: &kube.Release{}, Changes: want.Supply.Changes}
	work := []checkup.Work{{IsOpaque: want.Supply.Opaque, Releases: []checkup.Operation{earlier}}}
	for _, component := range deploying {
		work = append(work, workOf(want, seen, component))
	}
	err := checkup.Gate(ctx, access.Task, access.Client, work)
	if err != nil {
		stack.Summary.Planned, stack.Summary.Foreseen = false, true
		stack.Summary.Steps, stack.Summary.Fault = nil, stackitem.UnlessActedOn
	}
	return err
}

func workOf(want *desired.Desired, seen *observed.Snapshot, component desired.Component) checkup.Work {
	hasImages := func(c v1alpha1.ZarfComponent) bool { return !want.Connected && len(c.GetImages()) > 0 }
	work := checkup.Work{
		Before: commandsOf(component.CommandsBefore()), After: commandsOf(component.CommandsAfter()),
		Pushes: hasImages(component.ZarfComponent), Pulls: slices.ContainsFunc(want.Definition.Components, hasImages),
	}
	prediction := seen.Preview.Components[component.Name]
	for _, release := range prediction.Rendered() {
		operation := checkup.Operation{
			Release: release, Event: "install", Changes: prediction.Report(release.FullName()).Changes,
		}
		isThis := func(stored *kube.Release) bool { return stored.Key() == release.Key() }
		if slices.ContainsFunc(seen.Stored(component.Name), isThis) {
			operation.Event = "upgrade"
		}
		work.Releases = append(work.Releases, operation)
	}
	return work
}

func commandsOf(actions []v1alpha1.ZarfComponentAction) (commands []string) {
	for _, action := range actions {
		commands = append(commands, action.Cmd)
	}
	return commands
}
