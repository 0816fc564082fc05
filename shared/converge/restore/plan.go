package restore

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/artifact"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/flow"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/ownership"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/removing"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Plan is what a restore would do.
type Plan struct {
	flow.Verdict
	// The steps, in the order in which they are applied.
	Retags     []artifact.Finding
	Uninstalls []*kube.Release
	Ownership  ownership.UpgradePlan
	Data       ownership.Data
	Rollbacks  []Release
	// Components are those whose entries in the record, and whose receipts, become the point's.
	Components []string

	// Objects are the changes that the rollbacks make. They are not masked.
	Objects []drift.Change
	// Leftovers are deployed, and not in the point. They stay.
	Leftovers []string
}

// For is pure.
func For(request Request, seen *Observed) *Plan {
	p := &Plan{Uninstalls: slices.Clone(seen.Installed)}
	slices.Reverse(p.Uninstalls)
	var gone []string
	for _, release := range seen.Releases {
		switch {
		case release.Target == nil:
			gone = append(gone, fmt.Sprintf("Helm no longer has revision %d of release %s", release.Revision, release.Key()))
		case release.needsRollback():
			p.planRollback(request, seen, release)
		case release.Report != nil:
			// What differs and cannot be put back, or is unhealthy, must not hide behind ok.
			p.Warnings = append(p.Warnings, release.Report.Warnings...)
		}
	}
	p.Warnings = drift.GroupWarnings(p.Warnings)
	for _, image := range seen.Images {
		if image.Repairable {
			p.Retags = append(p.Retags, image)
			p.because("", "image", "%s", image.Detail)
		} else if request.Undo == nil {
			gone = append(gone, image.Detail)
		}
	}
	if seen.RegistryErr != nil {
		p.warn("the images' tags were not put back, which the earlier deploy's task does when it runs again: %v", seen.RegistryErr)
	}
	for _, need := range seen.Unpackaged {
		if text := need.Describe(request.Point.Record.Data.Build.DifferentialPackageVersion); need.Idle {
			p.warn("%s", text)
		} else {
			p.refuse(errors.New(text))
		}
	}
	if len(gone) > 0 {
		p.Refusal = fmt.Errorf("that deploy cannot be restored: %s. Deploy its package again with zarf_package_deploy", strings.Join(gone, "; "))
		return p
	}
	p.planOwnership(request, seen)
	p.planRecords(request, seen)
	return p
}

func (p *Plan) because(component, reason, format string, args ...any) {
	p.Reasons = append(p.Reasons, module.Reason{Component: component, Reason: reason, Detail: fmt.Sprintf(format, args...)})
}

func (p *Plan) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

func (p *Plan) refuse(problem error) { p.Refusal = errors.Join(p.Refusal, problem) }

func (p *Plan) planRollback(request Request, seen *Observed, release Release) {
	latest := release.Latest
	if p.Rollbacks = append(p.Rollbacks, release); release.IsCurrent {
		p.because(release.Component, "drift", "%s", release.Report.Changes[0])
	} else {
		p.because(release.Component, "release", "Helm release %s is at revision %d, and returns to revision %d", release.Key(), latest.Revision, release.Target.Revision)
	}
	// Under the lock, a pending rollback beside unfinished receipts is that of a run of ours that was killed.
	if isOurs := latest.Status == "pending-rollback" && seen.Unfinished(); latest.Pending() && !isOurs && !request.RecoverPending {
		p.refuse(fmt.Errorf("the Helm %s is %s (revision %d): a run was killed midway, or another Helm or zarf is working on it. If none is, set recover_pending: true",
			latest, latest.Status, latest.Revision))
	}
	if owner := removing.OwnerOf(latest); owner.Package != "" && !request.TakeOwnership && owner.Package != request.Point.Record.Name {
		p.refuse(fmt.Errorf("the Helm %s now belongs to the package %s. Set take_ownership: true to take it back", latest, owner.Package))
	}
	if release.Report != nil {
		p.refuse(release.Report.Err())
		p.Objects = append(p.Objects, release.Report.Changes...)
	}
}

func (p *Plan) planOwnership(request Request, seen *Observed) {
	spared := seen.Owners
	if request.Undo != nil {
		spared = spared.Sparing(request.Undo.Existed)
	}
	p.Ownership = ownership.PlanUpgrade(spared.Sparing(ownership.HoldsData), true)
	p.refuse(p.Ownership.Refusal)
	p.Objects = slices.DeleteFunc(p.Objects, func(change drift.Change) bool { return change.Action == drift.Delete && p.Ownership.Keeps(change.Ref) })

	ours, unprotected := releasesOnRecord(seen.Record), ownership.PlanUpgrade(spared, true)
	maps.Copy(ours, releasesOnRecord(request.Point.Record))
	var dropped []kube.Ref
	var foreign, emptied []string
	for _, operation := range seen.Owners.Operations {
		for _, ref := range operation.Stored {
			if live, exists := seen.Owners.Live[ref]; exists && !live.Keep && !slices.Contains(operation.Next, ref) && !unprotected.Keeps(ref) {
				dropped = append(dropped, ref)
			}
		}
		for _, ref := range operation.Next {
			live, exists := seen.Owners.Live[ref]
			if !exists && ownership.HoldsData(ref) {
				emptied = append(emptied, ref.String())
			}
			if exists && live.Owner != operation.Release && !ours[live.Owner] && (live.HeldElsewhere || !slices.Contains(operation.Stored, ref)) {
				foreign = append(foreign, ref.String())
			}
		}
	}
	if len(foreign) > 0 && !request.TakeOwnership {
		p.refuse(fmt.Errorf("that deploy had objects that no longer belong to this package: %s. Set take_ownership: true to take them back", strings.Join(foreign, "; ")))
	}
	if len(emptied) > 0 {
		p.warn("these have been deleted since, and come back without the data that they held: %s", strings.Join(emptied, "; "))
	}
	p.Data = seen.Owners.DataAmong(dropped)
	p.Warnings = append(p.Warnings, p.Ownership.Warnings...)
}
