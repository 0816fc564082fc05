package plan

import (
	"fmt"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/removing"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

const reasonPrune = "prune"

// Prune is what goes once the deploy has succeeded.
type Prune struct {
	// Parts are in the reverse of the order of deployment.
	Parts []PrunePart
	removing.Removal
	// Receipts are those from before the run, which say what the diff must mask.
	Receipts []*receipt.Receipt
	// IsPutOff says that there is something to prune, once the rest of the package's stack has succeeded.
	IsPutOff bool
}

// PrunePart takes a whole component, or some of its releases, out of the package.
type PrunePart struct {
	observed.Dropped
	// Uninstalls are those of its Releases that Helm has and that nothing else lives on.
	// The rest only leave the record.
	Uninstalls []*kube.Release
}

// Names reads as Leftovers does.
func (s PrunePart) Names() []string {
	if s.Whole {
		return []string{"component " + s.Component.Name}
	}
	var names []string
	for _, release := range s.Releases {
		names = append(names, "release "+release.String())
	}
	return names
}

// releases lists those that go.
func (p Prune) releases() (releases []*kube.Release) {
	for _, step := range p.Parts {
		releases = append(releases, step.Uninstalls...)
	}
	return releases
}

// Takes reports whether a component goes whole.
func (p Prune) Takes(component string) bool {
	return slices.ContainsFunc(p.Parts, func(step PrunePart) bool {
		return step.Whole && step.Component.Name == component
	})
}

func (p Prune) drops(release kube.ReleaseName) bool {
	return slices.ContainsFunc(p.Parts, func(step PrunePart) bool { return slices.Contains(step.Releases, release) })
}

func (p *Plan) planPrune(want *desired.Desired, seen *observed.Snapshot) {
	if !want.Prune {
		return
	}
	dropped := p.findDropped(want, seen)
	p.Prune.IsPutOff = len(dropped) > 0 && want.AllOrNothing
	if len(dropped) == 0 || p.Prune.IsPutOff {
		return
	} else if seen.Pruning == nil {
		p.Request.Pruning = dropped
		return
	}
	for _, candidate := range slices.Backward(dropped) {
		if step, goes := p.prunePart(want, seen, candidate, dropped); goes {
			p.Prune.Parts = append(p.Prune.Parts, step)
			p.Reasons = append(p.Reasons, pruneReasons(want, step)...)
		}
	}
	p.Prune.Removal = removing.Plan(removing.Request{
		Rules: want.GuardRules(), Subject: want.Subject, Releases: p.Prune.releases(),
		Objects: seen.Pruning.Objects.After(want.Supply.Changes, nil), Staying: StayingReleases(want, seen, p.Deploy),
	})
	p.Prune.Receipts = seen.Receipts.ForMasking(seen.Marks(want), nil)
	p.warnAll(p.Prune.Warnings)
	p.refuseAs(stackitem.ForGood, p.Prune.Refusal)
}

func (p *Plan) prunePart(
	want *desired.Desired, seen *observed.Snapshot, candidate observed.Dropped, dropped []observed.Dropped,
) (step PrunePart, goes bool) {
	step.Dropped, step.Releases = candidate, nil
	for _, release := range candidate.Releases {
		latest := seen.Pruning.Latest[release]
		switch title := removing.TitleTo(latest, want.Subject); {
		case latest == nil, isHeldByAnother(want, seen, release, dropped):
		case title == removing.Unlabelled:
			p.warn("%s", removing.Stays(latest, candidate.Component.Name))
			if candidate.Whole {
				return step, false
			}
			continue
		case title == removing.Others:
			p.warn("%s", removing.Stays(latest, candidate.Component.Name))
		case !slices.Contains(p.Prune.releases(), latest):
			step.Uninstalls = append(step.Uninstalls, latest)
		}
		step.Releases = append(step.Releases, release)
	}
	slices.Reverse(step.Uninstalls)
	if fault := seen.Pruning.ActionFaults[candidate.Component.Name]; fault != nil {
		p.refuse(
			fmt.Errorf("a removal action of component %s, which prune removes, "+
				"would fail: %w\nGive what it reads in values or set_values, "+
				"or first remove the component with zarf_package_remove and the earlier build's file",
				candidate.Component.Name, fault))
	}
	return step, step.Whole || len(step.Releases) > 0
}

func pruneReasons(want *desired.Desired, step PrunePart) (reasons []module.Reason) {
	why := "is no longer in the package"
	if step.Whole && slices.Contains(want.Order(), step.Component.Name) {
		why = "is excluded"
	}
	for _, name := range step.Names() {
		reasons = append(reasons, module.Reason{
			Component: step.Component.Name, Reason: reasonPrune, Detail: name + " " + why,
		})
	}
	return reasons
}

// steps end in zarf's own removal only for a component with removal actions. Each part stays in zarf's record until it
// is done, so a later run finds it again.
func (p Prune) steps(want *desired.Desired, seen *observed.Snapshot, owed flow.Sequence) flow.Sequence {
	var steps flow.Sequence
	for _, part := range p.Parts {
		name := part.Component.Name
		record := flow.Step{
			Kind: flow.Record, Targets: storeTargets(want, seen), Work: part, Needs: []string{string(flow.Begin)},
		}
		parts := flow.Sequence{{Kind: flow.Begin, Targets: record.Targets, Work: part, CleanUp: flow.Sequence{record}}}
		if len(owed)+len(part.Uninstalls) > 0 {
			parts = slices.Concat(parts, owed, p.Guards(part.Uninstalls...))
		}
		uninstalls := p.Uninstalls(name, want.Params.Timeout, part.Uninstalls...)
		if len(removing.Actions(part.Component))+len(part.Component.Actions.OnRemove.OnFailure) > 0 {
			uninstalls = flow.Sequence{{Kind: flow.Zarf, Work: part, Steps: uninstalls}}
		}
		steps = append(steps, flow.Step{
			Kind: flow.Remove, Component: name, Targets: []string{"component " + name},
			Reasons: pruneReasons(want, part),
			Work:    part, Steps: slices.Concat(parts, uninstalls),
		})
		owed = nil
	}
	return steps
}

// StayingReleases lists the selected components' releases as they will be after the deploy.
func StayingReleases(want *desired.Desired, seen *observed.Snapshot, deploy []string) (releases []*kube.Release) {
	for _, component := range want.Components {
		if slices.Contains(deploy, component.Name) {
			releases = append(releases, seen.Preview.Components[component.Name].Rendered()...)
		} else {
			releases = append(releases, seen.Stored(component.Name)...)
		}
	}
	return releases
}
