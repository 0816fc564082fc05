package plan

import (
	"fmt"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/desired"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/observed"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/ownership"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/removing"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

const reasonPrune = "prune"

// Prune is what goes once the deploy has succeeded.
type Prune struct {
	// Steps are in the reverse of the order of deployment.
	Steps     []PruneStep
	Objects   ownership.UninstallPlan
	Deletions []removing.Deletion
	// Receipts are those from before the run, which say what the diff must mask.
	Receipts []*receipt.Receipt
}

// PruneStep takes a whole component, or some of its releases, out of the package.
type PruneStep struct {
	observed.Dropped
	// Uninstalls are those of its Releases that Helm has and that nothing else lives on. The rest only leave the record.
	Uninstalls []*kube.Release
}

// Names reads as Leftovers does.
func (s PruneStep) Names() []string {
	if s.Whole {
		return []string{"component " + s.Component.Name}
	}
	var names []string
	for _, release := range s.Releases {
		names = append(names, "release "+release.String())
	}
	return names
}

// Uninstalls lists the releases that go.
func (p Prune) Uninstalls() (releases []*kube.Release) {
	for _, step := range p.Steps {
		releases = append(releases, step.Uninstalls...)
	}
	return releases
}

// Takes reports whether a component goes whole.
func (p Prune) Takes(component string) bool {
	return slices.ContainsFunc(p.Steps, func(step PruneStep) bool { return step.Whole && step.Component.Name == component })
}

func (p Prune) drops(release desired.Release) bool {
	return slices.ContainsFunc(p.Steps, func(step PruneStep) bool { return slices.Contains(step.Releases, release) })
}

func (p *Plan) planPrune(want *desired.Desired, seen *observed.Snapshot) {
	if !want.Prune {
		return
	}
	dropped := p.findDropped(want, seen)
	if len(dropped) == 0 {
		return
	} else if seen.Pruning == nil {
		p.Request.Pruning = dropped
		return
	}
	for _, candidate := range slices.Backward(dropped) {
		if step, goes := p.pruneStep(want, seen, candidate, dropped); goes {
			p.Prune.Steps = append(p.Prune.Steps, step)
			p.Reasons = append(p.Reasons, pruneReasons(want, step)...)
		}
	}
	uninstalls := p.Prune.Uninstalls()
	objects := seen.Pruning.Objects.Of(uninstalls).Sparing(ownership.HeldBy(stayingReleases(want, seen, p.Deploy)...))
	p.Prune.Objects = ownership.PlanUninstallKeepingData(objects)
	p.Prune.Deletions = removing.Deletions(uninstalls, objects, p.Prune.Objects)
	for _, have := range seen.Receipts.Receipts {
		p.Prune.Receipts = append(p.Prune.Receipts, new(*have))
	}
	p.warnAll(p.Prune.Objects.Warnings)
	p.refuse(p.Prune.Objects.Refusal)
}

func (p *Plan) pruneStep(want *desired.Desired, seen *observed.Snapshot, candidate observed.Dropped, dropped []observed.Dropped) (step PruneStep, goes bool) {
	step.Dropped, step.Releases = candidate, nil
	for _, release := range candidate.Releases {
		latest := seen.Pruning.Latest[release]
		switch owner := removing.OwnerOf(latest); {
		case latest == nil, isHeldByAnother(want, seen, release, dropped):
		case owner.Package == "" && len(latest.Objects) > 0:
			p.warn("Helm release %s is not pruned, because its objects lack zarf's label for the package, as after an upgrade with plain Helm; if it should go, remove component %s with zarf_package_remove",
				release, candidate.Component.Name)
			if candidate.Whole {
				return step, false
			}
			continue
		case owner.Package != "" && owner != want.Subject:
			p.warn("Helm release %s stays, because another deployment, of package %s, deploys it too", release, owner.Package)
		case !slices.Contains(p.Prune.Uninstalls(), latest):
			step.Uninstalls = append(step.Uninstalls, latest)
		}
		step.Releases = append(step.Releases, release)
	}
	slices.Reverse(step.Uninstalls)
	if fault := seen.Pruning.ActionFaults[candidate.Component.Name]; fault != nil {
		p.refuse(fmt.Errorf("a removal action of component %s, which prune removes, would fail: %w\nGive what it reads in values or set_values, "+
			"or first remove the component with zarf_package_remove and the earlier build's file", candidate.Component.Name, fault))
	}
	return step, step.Whole || len(step.Releases) > 0
}

func pruneReasons(want *desired.Desired, step PruneStep) (reasons []module.Reason) {
	why := "is no longer in the package"
	if step.Whole && slices.Contains(want.Order(), step.Component.Name) {
		why = "is excluded"
	}
	for _, name := range step.Names() {
		reasons = append(reasons, module.Reason{Component: step.Component.Name, Reason: reasonPrune, Detail: name + " " + why})
	}
	return reasons
}

// stayingReleases lists the selected components' releases as they will be after the deploy.
func stayingReleases(want *desired.Desired, seen *observed.Snapshot, deploy []string) (releases []*kube.Release) {
	for _, component := range want.Components {
		if slices.Contains(deploy, component.Name) {
			releases = append(releases, seen.Preview.Components[component.Name].Rendered()...)
		} else {
			releases = append(releases, seen.Stored(component.Name)...)
		}
	}
	return releases
}
