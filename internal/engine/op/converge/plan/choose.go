package plan

import (
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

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
	// A companion deploys whatever is live, so that is asked only of the rest. For an init, it may be the cause.
	var live []observed.Expectation
	if len(causes) > 0 && !want.IsInit() {
		live, p.Request.Live = p.Request.Live, nil
	}
	if p.Request.Empty() && len(causes) > 0 {
		p.addCompanions(want, seen, statuses, causes)
	}
	if p.Request.Empty() {
		deploys := func(expected observed.Expectation) bool { return causes[expected.Component] != nil }
		p.Request.Live = slices.DeleteFunc(live, deploys)
	}
	if !p.Request.Empty() {
		return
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
			p.requestContent(want, seen, name)
		case found.newAnswers != nil:
			p.NewAnswers[name] = found.newAnswers
		}
		if causes[name] == nil && found.carried != nil {
			p.Carry = append(p.Carry, name)
			p.carrying = append(p.carrying, module.Reason{
				Component: name, Reason: found.carried.Reason, Detail: found.carried.Detail,
			})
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
	if len(p.Deploy) == 0 {
		p.checkUnused(want, seen)
	}
	p.restoreLayers(want, seen)
	p.Reasons = append(p.Reasons, companions...)
	p.Bookkeeping = len(p.Adopt)+len(p.NewAnswers) > 0 || seen.Unfinished() || want.MustLock ||
		namesAnotherBundle(want, seen.Record)
}
