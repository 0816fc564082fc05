package plan

import (
	"github.com/zarf-ansible/zarf-ansible/shared/converge/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/desired"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/observed"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/ownership"
)

// checkPreview finds what the renders and their dry runs say would stop the deploy, such as a field conflict.
func (p *Plan) checkPreview(want *desired.Desired, seen *observed.Snapshot) {
	if len(p.Deploy) == 0 {
		return
	}
	if p.refuse(seen.Preview.Unusable); p.Refusal != nil {
		return
	}
	p.warnAll(seen.Preview.Unused)
	// An emptied variable is often why a render or a dry run fails, so it is named first.
	p.refuse(checkOmittedSecrets(want, seen, p.Deploy))
	// A move makes its objects look foreign to the release that takes them, so it is named in their place.
	owners := seen.Preview.Owners
	owners.Reversible = want.RollbackOnFailure
	p.Ownership = ownership.PlanUpgrade(owners, want.Params.TakeOwnership != nil && *want.Params.TakeOwnership)
	if p.warnAll(p.Ownership.Warnings); p.Ownership.Refusal != nil {
		p.refuse(p.Ownership.Refusal)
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
					warnings = append(warnings, "Unless one of the package's actions hands them over, "+(&drift.Report{Foreign: report.Foreign}).Err().Error()+".")
				}
			}
			p.warnAll(prediction.Report(release).Unapplied)
			p.refuse(obstacle(component, prediction.Reports[release]), obstacle(component, prediction.StoredReports[release]))
		}
	}
	if reviewer := seen.Rules.Reviewer; reviewer != nil {
		var refusal error
		p.Prepare, refusal = reviewer.Review(p.Deploy, rendered)
		p.refuse(refusal)
	}
	// A real run does not guess: it finds out.
	if want.CheckMode {
		p.warnAll(append(warnings, seen.Preview.StorageWarnings...))
	}
}

func obstacle(component desired.Component, report *drift.Report) error {
	if report == nil {
		return nil
	}
	if mayHandOver(component, report) {
		return (&drift.Report{Refusals: report.Refusals}).Err()
	}
	return report.Err()
}

// mayHandOver says that an action runs first, which may give the release its foreign objects, as git-server's does with its volume claim.
func mayHandOver(component desired.Component, report *drift.Report) bool {
	return len(report.Foreign) > 0 && len(report.Conflicts) == 0 && len(component.CommandsBefore()) > 0
}
