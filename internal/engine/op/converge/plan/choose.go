package plan

import (
	"fmt"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// ReasonCompanion is that of a converged component that must run beside one that is not.
const ReasonCompanion = "companion"

// choose decides which components deploy: those with a cause, and those that cannot be left out beside them.
func (p *Plan) choose(want *desired.Desired, seen *observed.Snapshot) {
	statuses := map[string]status{}
	causes := map[string][]cause{}
	for _, component := range want.Components {
		statuses[component.Name] = p.statusOf(want, seen, component)
		if found := statuses[component.Name].causes; len(found) > 0 {
			causes[component.Name] = found
		}
	}
	if !p.Request.Empty() {
		return
	}
	if len(causes) > 0 {
		addCompanions(want, seen, p.needs(want, seen), causes)
	}

	var companions []module.Reason
	p.Adopt, p.NewAnswers = map[string]*observed.Rendering{}, map[string][]observed.CapabilityChange{}
	for _, component := range want.Components {
		name, found := component.Name, statuses[component.Name]
		for _, cause := range causes[name] {
			reason := (module.Reason{Component: name, Reason: cause.Reason, Detail: cause.Detail})
			if cause.Reason == ReasonCompanion {
				companions = append(companions, reason)
			} else {
				p.Reasons = append(p.Reasons, reason)
			}
		}
		switch {
		case causes[name] != nil:
			p.Deploy = append(p.Deploy, name)
		case found.adopted != nil:
			p.Adopt[name] = found.adopted
			p.requestReads(seen, name)
		case found.newAnswers != nil:
			p.NewAnswers[name] = found.newAnswers
		}
		// A real deploy may well cure what was found before it.
		if causes[name] == nil || want.CheckMode {
			p.warnAll(slices.Concat(found.warnings, found.unrepaired))
		}
		// For one that deploys, its preview says what will remain.
		if causes[name] == nil {
			p.leaveUnrepaired(found.unrepaired)
		}
		for _, secret := range found.pullSecrets {
			if !slices.Contains(p.PullSecrets, secret) {
				p.PullSecrets = append(p.PullSecrets, secret)
				p.Reasons = append(p.Reasons, module.Reason{
					Component: name, Reason: reasonPullSecret, Detail: secret.String(),
				})
			}
		}
	}
	for _, object := range seen.Shared {
		if last := object.Last(); causes[last.Component] == nil {
			p.warn("%s is in Helm release %s and also in %s, "+
				"whose version counts; build the package with it in one of them",
				object.Ref, object.Holders[0].Release, last.Release)
		}
	}
	p.restoreLayers(want, seen)
	p.Reasons = append(p.Reasons, companions...)
	p.Bookkeeping = len(p.Adopt)+len(p.NewAnswers) > 0 || seen.Unfinished() || want.MustLock ||
		namesAnotherBundle(want, seen.Record)
}

// needs names, for each component, those that must run whenever it does.
//
// A host-side component that reads zarf's state needs the cluster component before it: zarf loads its state for the
// first such component that it runs, so without one the templates would stay unfilled. One that holds a shared object
// needs the one that has the last word on it.
func (p *Plan) needs(want *desired.Desired, seen *observed.Snapshot) map[string][]string {
	needs := map[string][]string{}
	loader, alwaysLoaded := "", false
	for _, component := range want.Components {
		name, constraint := component.Name, seen.Rules.Components[component.Name]
		needs[name] = constraint.Needs
		switch {
		case constraint.OnlyWhenNeeded, alwaysLoaded:
		case component.RequiresCluster():
			loader = name
			alwaysLoaded = component.IsRequired() && !want.IsInit()
		case loader != "" && p.requestReads(seen, name) && len(StateInputs(want, seen, component)) > 0:
			needs[name] = append(slices.Clip(constraint.Needs), loader)
		}
	}
	for _, object := range seen.Shared {
		for _, holder := range object.Holders {
			needs[holder.Component] = append(slices.Clip(needs[holder.Component]), object.Last().Component)
		}
	}
	return needs
}

func addCompanions(
	want *desired.Desired, seen *observed.Snapshot, needs map[string][]string, causes map[string][]cause,
) {
	for grown := true; grown; {
		grown = false
		for i, candidate := range want.Components {
			if causes[candidate.Name] != nil {
				continue
			}
			onlyWhenNeeded := seen.Rules.Components[candidate.Name].OnlyWhenNeeded
			if why := whyAlongside(want.Components, i, onlyWhenNeeded, want.IsInit(), needs, causes); why != "" {
				causes[candidate.Name] = because(ReasonCompanion, "%s", why)
				grown = true
			}
		}
	}
}

// whyAlongside says why the component at index must run beside those that have causes, or nothing if it need not.
func whyAlongside(
	components []desired.Component, index int, onlyWhenNeeded, isInit bool,
	needs map[string][]string, causes map[string][]cause,
) string {
	candidate := components[index]
	// Leaving out a member of a group would make zarf choose another.
	if !isInit && (candidate.IsRequired() || candidate.DeprecatedGroup != "") {
		return fmt.Sprintf("zarf runs %s whenever it runs the package", candidate.Name)
	}
	for i, running := range components {
		switch {
		case causes[running.Name] == nil:
		case slices.Contains(needs[running.Name], candidate.Name):
			return fmt.Sprintf("%s needs %s in the same run", running.Name, candidate.Name)
		case onlyWhenNeeded:
		case i > index && candidate.SetsInputs():
			return fmt.Sprintf("the actions of %s set variables or values for %s", candidate.Name, running.Name)
		case i < index && running.SetsInputs():
			return fmt.Sprintf("the actions of %s set variables or values for %s", running.Name, candidate.Name)
		}
	}
	return ""
}
