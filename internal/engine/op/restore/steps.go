package restore

import (
	"context"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/helm"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// steps void the receipts first, so that after a failure or a kill they vouch for nothing that is half done.
// They go on after a release that fails: the others are better back than not.
func (p *Plan) steps(request Request, seen *Observed) flow.Sequence {
	stored := store.Secrets(request.Subject)
	record := flow.Step{Kind: flow.Record, Targets: stored, Needs: []string{string(flow.Begin)}}
	steps := flow.Sequence{{Kind: flow.Begin, Targets: stored, Reasons: p.recordReason, CleanUp: flow.Sequence{record}}}
	owed := ownership.LiftingSteps(seen.Receipts.Holds())
	steps = append(steps, owed...)
	guarding := p.Ownership.Guarding()
	if len(owed)+len(guarding.Holds) > 0 {
		steps = append(steps, store.NoteStep(request.Subject, receipt.Underway{Holds: guarding.Holds}))
	}
	for _, image := range p.Retags {
		reasons := because("", "image", "%s", image.Detail)
		steps = append(steps, flow.Step{
			Kind: flow.Retag, Targets: []string{"image " + image.Name}, Reasons: reasons, Work: image,
		})
	}
	// What has been added goes first, as it may be a webhook that stands in the way.
	if going := uninstalls(request, seen); len(going) > 0 {
		removal := slices.Concat(p.Removal.Guards(going...), p.Removal.Uninstalls("", request.Timeout, going...))
		steps = append(steps, flow.Step{Steps: removal, Independent: true})
	}
	steps = append(steps, guarding.Steps...)
	steps = slices.Concat(steps, p.rollbackSteps(request, seen), p.givingBackSteps(request.Undo, seen))
	return flow.Sequence{{Steps: steps}}
}

// rollbackSteps wait as a deploy does: for each release's objects, and after a component's last for its health checks.
func (p *Plan) rollbackSteps(request Request, seen *Observed) (steps flow.Sequence) {
	awaited := p.awaited(request, seen)
	for i, release := range p.Rollbacks {
		step := flow.Step{
			Component: release.Component, Steps: p.releaseSteps(request, seen, release), Independent: true,
			Progress: flow.Progress{Place: i + 1, Of: len(p.Rollbacks), Text: "rolling back"},
		}
		for _, user := range p.after[release.ReleaseName] {
			step.Needs = append(step.Needs, flow.OfRelease(user.Key()))
		}
		at := slices.Index(awaited, release.Component)
		if at >= 0 {
			step.Steps = append(step.Steps, releaseWait(request, release)...)
		}
		isSibling := func(other Release) bool { return other.Component == release.Component }
		if at >= 0 && !slices.ContainsFunc(p.Rollbacks[i+1:], isSibling) {
			step.Steps = append(step.Steps, p.componentWaits(request, seen, release.Component))
			awaited = slices.Delete(awaited, at, at+1)
		}
		steps = append(steps, step)
	}
	for _, component := range awaited {
		steps = append(steps, p.componentWaits(request, seen, component))
	}
	return steps
}

func (p *Plan) releaseSteps(request Request, seen *Observed, release Release) flow.Sequence {
	var steps flow.Sequence
	latest := release.Latest
	if latest.Unsettled() {
		steps = append(steps, flow.RecoverStep(latest))
	}
	if latest.Amended {
		steps = append(steps, flow.RestoreStep(latest))
	}
	staying := release.stayingRefs()
	amendment := kube.Amendment{
		Omit: slices.Concat(p.Ownership.Omit[release.Key()], staying), Add: seen.Owners.Returning(release.Target),
	}
	if release.From != nil {
		// Helm's rollback deletes only by the newest revision.
		amendment.Add = append(amendment.Add, release.From.Objects[len(latest.Objects):]...)
	}
	// Otherwise Helm would return to the amended revision.
	if !amendment.Empty() && release.Target.Revision != latest.Revision {
		steps = append(steps, flow.AmendStep(latest, amendment))
	}
	if len(staying) > 0 {
		steps = append(steps, flow.AmendStep(release.Target, kube.Amendment{Omit: staying}))
	}
	steps = append(steps, flow.RepairSteps(release.Report)...)
	steps = slices.Concat(steps, flow.ManagedFieldsSteps(release.Target), flow.ReplacePodsSteps(release.Target))
	steps = append(steps,
		store.HelmNoteStep(request.Subject, release.Key(), receipt.HelmOperation{Revision: latest.Revision + 1}))

	options := helm.Options{
		Timeout: request.Timeout, NoWait: !isWaitedFor(request.Point, release), ForceConflicts: request.ForceConflicts,
	}
	step := flow.Step{
		Kind: flow.Rollback, Component: release.Component,
		Targets: []string{latest.String()}, Reasons: reasonFor(release),
		Cascade: p.Ownership.Data.Cascade[release.Key()], Work: rollback{release.Target, options},
	}
	if release.Report != nil {
		step.Changes = slices.DeleteFunc(slices.Clone(release.Report.Changes), func(change drift.Change) bool {
			return change.Action == drift.Delete && p.Ownership.Keeps(change.Ref)
		})
	}
	return append(steps, step)
}

func reasonFor(release Release) []module.Reason {
	if release.IsCurrent && release.IsUnproven {
		return because(release.Component, "release", "Helm release %s has a Job that is not known to have succeeded",
			release.Key())
	}
	if release.IsCurrent {
		return because(release.Component, "drift", "%s", release.Report.Changes[0])
	}
	return because(release.Component, "release", "Helm release %s is at revision %d, and returns to revision %d",
		release.Key(), release.Latest.Revision, release.Target.Revision)
}

type rollback struct {
	target  *kube.Release
	options helm.Options
}

func (w rollback) Apply(ctx context.Context, client *kube.Client) error {
	return helm.Rollback(ctx, client, w.target, w.options)
}
