package plan

import (
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
)

// checkPreview finds what the renders and their dry runs say would stop the deploy, such as a field conflict.
func (p *Plan) checkPreview(want *desired.Desired, seen *observed.Snapshot) {
	if len(p.Deploy) == 0 {
		return
	}
	p.refuse(seen.Preview.Unusable)
	if p.Refusal != nil {
		return
	}
	p.warnAll(seen.Preview.Unused)
	// An emptied variable is often why a render or a dry run fails, so it is named first.
	p.refuse(checkOmittedSecrets(want, seen, p.Deploy))
	// A move makes its objects look foreign to the release that takes them, so it is named in their place.
	rules := want.GuardRules()
	rules.Reversible = want.RollbackOnFailure
	p.Ownership = ownership.PlanUpgrade(seen.Preview.Owners.After(want.Supply.Changes, want.Moves.Takes), rules)
	p.warnAll(p.Ownership.Warnings)
	if p.Ownership.Refusal != nil {
		p.refuseAs(stackitem.ForGood, p.Ownership.Refusal)
		return
	}
	p.checkRights(want, seen)
	p.planPushes(want, seen)
	p.checkRoom(seen)
	p.checkBaseImages(want, seen)
	var warnings []string
	rendered := map[string][]*kube.Release{}
	for _, component := range want.Named(p.Deploy...) {
		prediction := seen.Preview.Components[component.Name]
		if prediction.Err != nil {
			p.refuse(inComponent(component.Name, prediction.Err), seen.Rules.Components[component.Name].RenderHint)
			return
		}
		warnings = append(warnings, p.checkRenders(want, component.Name, prediction.Rendering)...)
		rendered[component.Name] = prediction.Rendered()
		for _, release := range component.Releases {
			if report := prediction.Reports[release]; report != nil {
				warnings = append(warnings, report.Warnings...)
				if mayHandOver(component, report) {
					warnings = append(warnings, "Unless one of the package's actions hands them over, "+
						(&drift.Report{Foreign: report.Foreign}).Err().Error()+".")
				}
			}
			p.leaveUnrepaired(prediction.Report(release).Unrepaired)
			p.checkObstacles(component, prediction.Report(release))
			p.checkLosses(want, seen, prediction.Report(release).Losses)
		}
	}
	p.keepHostFiles(want, seen)
	if reviewer := seen.Rules.Reviewer; reviewer != nil {
		var refusal error
		p.Prepare, refusal = reviewer.Review(p.Deploy, rendered)
		p.refuseAs(stackitem.ForNow, refusal)
	}
	// A real run does not guess: it finds out.
	if want.CheckMode {
		p.warnAll(append(warnings, seen.Preview.StorageWarnings...))
	}
}

func (p *Plan) checkObstacles(component desired.Component, report *drift.Report) {
	switch {
	case mayHandOver(component, report):
		p.refuse((&drift.Report{Refusals: report.Refusals}).Err())
	case len(report.Conflicts) > 0:
		p.refuseAs(stackitem.ForGood, report.Err())
	default:
		p.refuse(report.Err())
	}
}

// checkLosses refuses a CRD that would take fields from resources, but for those that a stack's
// earlier packages take out.
func (p *Plan) checkLosses(want *desired.Desired, seen *observed.Snapshot, losses []drift.FieldLoss) {
	if !want.Params.KeepData {
		p.warnAll(drift.LossWarnings(losses))
		return
	}
	// A later component that failed to render is refused in its turn.
	isUnknown := func(name string) bool {
		prediction := seen.Preview.Components[name]
		return prediction == nil || prediction.Err != nil
	}
	if slices.ContainsFunc(p.Deploy, isUnknown) {
		return
	}
	var replaced []*kube.Release
	for _, operation := range seen.Preview.Owners.Operations {
		if operation.Base != nil {
			replaced = append(replaced, operation.Base)
		}
	}
	for _, loss := range losses {
		loss.Fields = slices.DeleteFunc(slices.Clone(loss.Fields), func(field drift.LostField) bool {
			return slices.ContainsFunc(want.Supply.Changes, field.GoesWith)
		})
		p.refuseAs(stackitem.ForGood, loss.Err(replaced, StayingReleases(want, seen, p.Deploy)))
	}
}

// mayHandOver says that an action runs first, which may give the release its foreign objects, as
// git-server's does with its volume claim.
func mayHandOver(component desired.Component, report *drift.Report) bool {
	return len(report.Foreign) > 0 && len(report.Conflicts) == 0 && len(component.CommandsBefore()) > 0
}
