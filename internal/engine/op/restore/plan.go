package restore

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/removing"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Plan is what a restore would do.
type Plan struct {
	flow.Verdict
	// What follows is decided first, and the Steps are made of it.
	Retags    []artifact.Finding
	Removal   removing.Removal
	Ownership ownership.UpgradePlan
	Rollbacks []Release
	// Components are those whose entries in the record, and whose receipts, become the point's.
	Components []string

	// Kept is the data that the point lacks.
	Kept ownership.Kept
	// Leftovers are deployed, and not in the point. They stay.
	Leftovers []string

	// after holds the releases that must be back before one is rolled back.
	after map[kube.ReleaseName][]kube.ReleaseName
	// recordReason says what has been added, or else that only the record and the receipts differ.
	recordReason []module.Reason
}

// For is pure.
func For(request Request, seen *Observed) *Plan {
	p := &Plan{}
	var gone []string
	for _, release := range seen.Releases {
		switch {
		case release.Target == nil:
			gone = append(gone,
				fmt.Sprintf("Helm no longer has revision %d of release %s", release.Revision, release.Key()))
		case release.needsRollback():
			p.planRollback(request, seen, release)
		case release.Report != nil:
			// What differs and cannot be put back, or is unhealthy, must not hide behind ok.
			p.Warnings = slices.Concat(p.Warnings, release.Report.Warnings, release.Report.Unrepaired)
		}
	}
	p.Warnings = drift.GroupWarnings(p.Warnings)
	for _, image := range seen.Images {
		if image.Repairable {
			p.Retags = append(p.Retags, image)
		} else if request.Undo == nil {
			gone = append(gone, image.Detail)
		}
	}
	if seen.RegistryErr != nil {
		p.warn("the images' tags were not put back, which the earlier deploy's task does when it runs again: %v",
			seen.RegistryErr)
	}
	for _, need := range seen.Unpackaged {
		text := need.Describe(request.Point.Record.Data.Build.DifferentialPackageVersion)
		if need.Idle {
			p.warn("%s", text)
		} else {
			p.refuse(errors.New(text))
		}
	}
	if len(gone) > 0 {
		p.Refusal = fmt.Errorf("that deploy cannot be restored: %s. Deploy its package again with zarf_package_deploy",
			strings.Join(gone, "; "))
		return p
	}
	p.orderRollbacks(request.KeepData)
	p.planOwnership(request, seen)
	p.planRecords(request, seen)
	if len(p.Rollbacks)+len(p.Retags) > 0 || p.recordReason != nil || request.Undo != nil {
		p.Kept = slices.Concat(p.Ownership.Data.Kept, p.Removal.Data.Kept, ownership.KeptEarlier(seen.Receipts.Holds()))
		p.Kept = p.Kept.Unused(targetsOf(seen.Releases)...).Unused(request.Stack.Targets...)
		p.Steps = p.steps(request, seen)
		p.Reasons = p.Steps.Reasons()
	}
	return p
}

func because(component, reason, format string, args ...any) []module.Reason {
	return []module.Reason{{Component: component, Reason: reason, Detail: fmt.Sprintf(format, args...)}}
}

func (p *Plan) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

func (p *Plan) refuse(problem error) { p.Refusal = errors.Join(p.Refusal, problem) }

func (p *Plan) planRollback(request Request, seen *Observed, release Release) {
	latest := release.Latest
	p.Rollbacks = append(p.Rollbacks, release)
	p.warnOfStayingCRDs(release)
	if latest.Unsettled() && !seen.LeftUnsettled(latest) && !request.RecoverPending {
		p.refuse(flow.UnsettledRefusal(latest))
	}
	owner := removing.OwnerOf(latest)
	mayTake := request.TakeOwnership || request.Stack.has(owner)
	if removing.TitleTo(latest, request.Subject) == removing.Others && !mayTake {
		name := owner.Package
		if owner.Namespace != "" {
			name += ", as deployed with the namespace " + owner.Namespace
		}
		p.refuse(fmt.Errorf("the Helm %s now belongs to the package %s. Set take_ownership: true to take it back",
			latest, name))
	}
	if release.Report != nil {
		p.refuse(release.Report.Err())
	}
}

func (p *Plan) planOwnership(request Request, seen *Observed) {
	rules := ownership.Rules{KeepData: request.KeepData, TakeOwnership: true, Gives: request.Stack.gives(seen)}
	spares := func(kube.Ref) bool { return false }
	if request.Undo != nil {
		spares = request.Undo.Existed
	}
	p.Removal = removing.Plan(removing.Request{
		Rules: rules, Subject: request.Subject, Releases: uninstalls(request, seen), Objects: seen.Uninstalling,
		Staying: targetsOf(seen.Releases), Spares: spares,
	})
	p.Ownership = ownership.PlanUpgrade(seen.Owners.Sparing(spares), rules)
	p.Warnings = slices.Concat(p.Warnings, p.Removal.Warnings, p.Ownership.Warnings)
	p.refuse(errors.Join(p.Removal.Refusal, p.Ownership.Refusal))
	p.checkLosses(request, seen)
	p.checkReturning(request, seen)
}

func (p *Plan) checkLosses(request Request, seen *Observed) {
	replaced := slices.Concat(request.Stack.Replaced, uninstalls(request, seen))
	var losses []drift.FieldLoss
	for _, release := range p.Rollbacks {
		replaced = append(replaced, release.Latest)
		losses = append(losses, release.Losses...)
	}
	if !request.KeepData {
		p.Warnings = append(p.Warnings, drift.LossWarnings(losses)...)
		return
	}
	for _, loss := range losses {
		p.refuse(loss.Err(replaced, slices.Concat(targetsOf(seen.Releases), request.Stack.Targets)))
	}
}

// checkReturning looks at the objects of the point, which may have gone or changed hands since.
func (p *Plan) checkReturning(request Request, seen *Observed) {
	ours := releasesOnRecord(seen.Record)
	maps.Copy(ours, releasesOnRecord(request.Point.Record))
	var foreign, emptied []string
	for _, operation := range seen.Owners.Operations {
		for _, ref := range operation.Next {
			live, exists := seen.Owners.Live[ref]
			isLeftByUs := live.Package == request.Subject || (live.Owner == "" && isHookOf(operation.Base, ref))
			switch {
			case !exists && ownership.HoldsData(ref):
				emptied = append(emptied, ref.String())
			case !exists, live.Owner == operation.Release, ours[live.Owner], request.Stack.has(live.Package):
			case live.HeldElsewhere, !isLeftByUs && !slices.Contains(operation.Stored, ref):
				foreign = append(foreign, ref.String())
			}
		}
	}
	if len(foreign) > 0 && !request.TakeOwnership {
		p.refuse(fmt.Errorf("that deploy had objects that no longer belong to this package: "+
			"%s. Set take_ownership: true to take them back", strings.Join(foreign, "; ")))
	}
	if len(emptied) > 0 {
		p.warn("these have been deleted since, and come back without the data that they held: %s",
			strings.Join(emptied, "; "))
	}
}

func isHookOf(revision *kube.Release, ref kube.Ref) bool {
	return revision != nil && slices.ContainsFunc(revision.Hooks, func(hook *unstructured.Unstructured) bool {
		return ref.Names(hook, revision.Namespace)
	})
}

// Targets lists the revisions that the rollbacks return to.
func (p *Plan) Targets() []*kube.Release { return targetsOf(p.Rollbacks) }

func targetsOf(releases []Release) []*kube.Release {
	var targets []*kube.Release
	for _, release := range releases {
		if release.Target != nil {
			targets = append(targets, objectsOnly(release.Target))
		}
	}
	return targets
}
