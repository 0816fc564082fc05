package plan

import (
	"maps"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// ZarfsRollback is the work of a flow.GuardRollback step:
// the upgrade of this release has failed, and zarf waits to roll it back.
type ZarfsRollback struct {
	kube.ReleaseName
	// Amendment is what the revision that it returns to must still lack.
	Amendment flow.Amendment
}

// componentSteps are what zarf's child does.
// The parts of each install and upgrade are taken just before it, while zarf waits.
func (p *Plan) componentSteps(want *desired.Desired, seen *observed.Snapshot) flow.Sequence {
	var steps flow.Sequence
	if want.IsInit() {
		// zarf stores its state, runs the injector, and labels the namespaces that its agent is to leave alone.
		steps = append(steps, flow.Step{
			Kind: flow.Initialise, Targets: []string{"anything in zarf", "every Namespace"},
		})
	}
	changes := p.objectChanges(seen)
	amended := amendments(seen, p.Deploy)
	revisions := map[kube.ReleaseName]int{}
	for _, component := range want.Named(p.Deploy...) {
		step := p.componentStep(component)
		for i, release := range seen.Releases(component.Name) {
			if release.Latest != nil && revisions[release.ReleaseName] == 0 {
				revisions[release.ReleaseName] = release.Latest.Revision
			}
			revisions[release.ReleaseName]++
			helm := flow.Step{
				Kind: flow.Install, Component: component.Name, Targets: []string{flow.OfRelease(release.String())},
				Changes: changes[release.ReleaseName], Cascade: p.Ownership.Data.Cascade[release.String()],
			}
			delete(changes, release.ReleaseName)
			if seen.HasCluster {
				operation := receipt.HelmOperation{Revision: revisions[release.ReleaseName]}
				helm.Steps = append(helm.Steps, store.HelmNoteStep(want.Subject, release.String(), operation))
				helm.Steps = append(helm.Steps, p.beforeHelm(release, seen.Preview.Components[component.Name], i)...)
			}
			if release.Latest != nil {
				helm.Steps = append(helm.Steps, flow.ReplacePodsSteps(release.Latest)...)
			}
			if revisions[release.ReleaseName] > 1 {
				helm.Kind = flow.Upgrade
				work := ZarfsRollback{release.ReleaseName, amended[release.String()]}
				helm.CleanUp = flow.Sequence{
					{Kind: flow.GuardRollback, Targets: helm.Targets, Work: work, IfFailed: true},
				}
			}
			step.Steps = append(step.Steps, helm)
		}
		steps = append(steps, step)
	}
	return steps
}

func (p *Plan) componentStep(component desired.Component) flow.Step {
	step := flow.Step{Kind: flow.Deploy, Component: component.Name, Targets: []string{"component " + component.Name}}
	step.Reasons = p.reasonsWhere(func(reason module.Reason) bool {
		isOthers := reason.Reason == reasonPullSecret || reason.Reason == reasonPrune || p.isLayerReason(reason)
		return reason.Component == component.Name && !isOthers
	})
	for _, file := range component.Files {
		step.Targets = append(step.Targets, "file "+file.Target)
	}
	for _, repository := range component.Repos {
		step.Targets = append(step.Targets, "repository "+repository)
	}
	for _, push := range p.Pushes {
		if push.During == component.Name {
			step.Steps = append(step.Steps, pushStep(push))
		}
	}
	return step
}

// beforeHelm prepares for the release at this place among its component's.
func (p *Plan) beforeHelm(release observed.Release, prediction *observed.Prediction, place int) flow.Sequence {
	var revisions []*kube.Release
	if release.Latest != nil {
		revisions = append(revisions, release.Latest)
	}
	if place < len(prediction.Releases) && !prediction.Releases[place].Unrendered {
		revisions = append(revisions, &prediction.Releases[place].Release.Release)
	}
	report := prediction.Report(release.ReleaseName)
	steps := append(flow.RepairSteps(report), flow.ManagedFieldsSteps(revisions...)...)
	for _, change := range report.Changes {
		if isNewNamespace(change) {
			steps = append(steps, flow.CreateNamespaceStep(p.asDescribed(change).After))
		}
	}
	return steps
}

// ForZarfsRollback guards the rollback with which zarf answers a failed upgrade.
// Only then is it known what the upgrade has made.
func ForZarfsRollback(
	want *desired.Desired, seen *observed.Snapshot, work ZarfsRollback,
	rollback ownership.Rollback, objects ownership.Observed,
) (flow.Sequence, ownership.Kept, error) {
	failed := rollback.From
	// A claim that has never had a volume holds nothing, and would stand in the way of a build that corrects it.
	objects.Live = maps.Clone(objects.Live)
	maps.DeleteFunc(objects.Live, func(ref kube.Ref, live ownership.Object) bool {
		return live.IsUnbound && isCreated(seen.Preview.Owners, ref)
	})
	guard := ownership.PlanUpgrade(objects, ownership.Rules{KeepData: want.Params.KeepData, TakeOwnership: true})
	guard.Stale = nil // They are this run's own.
	guarding := guard.Guarding()
	operation := map[string]receipt.HelmOperation{failed.Key(): {Revision: failed.Revision + 1}}
	steps := flow.Sequence{store.NoteStep(want.Subject, receipt.Underway{Releases: operation, Holds: guarding.Holds})}
	if amendment := work.Amendment; amendment.Revision != nil {
		// The objects that were kept from the upgrade are the revision's own again.
		steps = append(steps, flow.AmendStep(amendment.Revision, amendment.Amendment))
	}
	amendment := kube.Amendment{Omit: guard.Omit[failed.Key()], Add: objects.Returning(rollback.To)}
	if !amendment.Empty() {
		steps = append(steps, flow.AmendStep(failed, amendment))
	}
	return append(steps, guarding.Steps...), guard.Data.Kept, guard.Data.Refusal
}

func isCreated(before ownership.Observed, ref kube.Ref) bool {
	_, existed := before.Live[ref]
	return !existed && slices.ContainsFunc(before.Operations, func(operation ownership.Operation) bool {
		return slices.Contains(operation.Next, ref)
	})
}
