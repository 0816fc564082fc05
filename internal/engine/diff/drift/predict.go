package drift

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// Predict finds what deploying a rendered release would do, and what would stop it.
// Call it for a task's releases in the order in which they deploy.
// Ignore rules play no part: zarf applies every field.
func (c *Checker) Predict(ctx context.Context, next *kube.Release) (*Report, error) {
	return c.PredictAfter(ctx, next, Unknowns{})
}

// prediction is the work on one release.
type prediction struct {
	*Checker
	// defining holds the kinds that the release's own CRDs define, apart from those of its crds folder.
	defining definitions
	// first says that nothing comes before the release that could add an API.
	first bool
	// isCertain says that no earlier task or action is left to supply anything.
	isCertain bool

	rejectionsMutex sync.Mutex
	rejections      []rejection
}

// PredictAfter is Predict where a refusal that the unknowns could lift is only a warning.
func (c *Checker) PredictAfter(ctx context.Context, next *kube.Release, unknowns Unknowns) (*Report, error) {
	base, previous, err := c.baseOf(ctx, next)
	if err != nil {
		return nil, err
	}
	report := &Report{}
	p := &prediction{Checker: c, defining: definitions{}, isCertain: unknowns.TasksHaveRun && !unknowns.Actions}
	p.first = p.isCertain && len(c.predicted) == 0
	p.defining.add(next.Objects...)
	if c.defined == nil {
		c.defined = definitions{}
	}
	if err := report.inspectObjects(ctx, c.Client, next, next.Namespaces, p.namespace); err != nil {
		return nil, err
	}
	if err := p.chartCRDs(ctx, report, next, base == nil); err != nil {
		return nil, err
	}
	c.rememberDefinitions(report)

	targets, err := locate(c.Client, next, next.Objects)
	if err != nil {
		return nil, err
	}
	targets, repeated := lastOfEach(targets)
	if base == nil && !next.ServerSide {
		report.refuseRepeated(repeated)
	}
	known := make(map[kube.Ref]target, len(previous))
	for _, t := range previous {
		known[t.ref] = t
	}
	err = report.inspect(ctx, targets,
		func(ctx context.Context, t target, live *unstructured.Unstructured) (Report, error) {
			if live == nil || c.assumed[t.ref].Action == Delete {
				return p.ownCreation(ctx, t, live)
			}
			return p.update(ctx, t, known[t.ref], live)
		})
	if err != nil {
		return nil, err
	}

	if err := p.rejectTogether(ctx, report, targets); err != nil {
		return nil, err
	}

	for _, t := range targets {
		delete(known, t.ref)
	}
	previous, _ = lastOfEach(previous)
	dropped := slices.DeleteFunc(previous, func(t target) bool { return known[t.ref].manifest == nil })
	if err := report.inspect(ctx, dropped, predictDeletion); err != nil {
		return nil, err
	}
	c.rememberDefinitions(report)
	for _, t := range targets {
		report.refuseUnknownFields(t, c.defined)
	}
	if err := report.inspectObjects(ctx, c.Client, next, hooksOf(base, next, ""), p.hook); err != nil {
		return nil, err
	}
	hooks := liveHooks{}
	if err := hooks.read(ctx, c.Client, base, next); err != nil {
		return nil, err
	}
	report.Changes = append(report.Changes, hookChanges(base, next, hooks)...)

	report.refuseUnread(unknowns.Actions || len(c.predicted) > 0)
	c.predicted = append(c.predicted, report.Changes...)
	slices.SortFunc(p.rejections, func(a, b rejection) int { return strings.Compare(a.ref.String(), b.ref.String()) })
	for _, rejected := range p.rejections {
		if !c.defined.has(rejected.manifest) {
			report.judge(rejected, circumstances{
				Unknowns: unknowns, changes: c.predicted, hooks: hooksOf(base, next, "pre"),
			})
		}
	}
	if !unknowns.Actions {
		p.refuseWithoutCRDs(report, next, targets)
	}
	return c.finish(report), nil
}

// reject keeps a refusal until all that the release changes is known.
func (p *prediction) reject(rejected rejection) {
	p.rejectionsMutex.Lock()
	defer p.rejectionsMutex.Unlock()
	p.rejections = append(p.rejections, rejected)
}

// refuseUnread takes the objects whose API is down out of the changes. What deploys earlier may bring the API back.
func (r *Report) refuseUnread(mayRecover bool) {
	tell := r.refuse
	if mayRecover {
		tell = r.warn
	}
	for _, change := range r.Changes {
		if isUnread(change) {
			name := change.After.GroupVersionKind().Version + "." + change.Ref.Group
			tell("%s, and Helm cannot deploy it until that is back. "+
				"Repair the server that `kubectl describe apiservice %s` names.", change, name)
		}
	}
	r.Changes = slices.DeleteFunc(r.Changes, isUnread)
}

// baseOf reads the revision that the deploy would upgrade, which is nil for a first install.
func (c *Checker) baseOf(ctx context.Context, next *kube.Release) (*kube.Release, []target, error) {
	if c.Client == nil {
		return nil, nil, nil
	}
	base, err := c.Client.BaseRelease(ctx, next.FullName())
	if base == nil || err != nil {
		return nil, nil, err
	}
	targets, err := locate(c.Client, base, base.Objects)
	return base, targets, err
}

// update judges an object that exists. Previous is zero if the release did not hold it.
func (p *prediction) update(
	ctx context.Context, t, previous target, live *unstructured.Unstructured,
) (report Report, err error) {
	isNew := previous.manifest == nil
	isForeign := isNew && !t.release.Owns(live) && !p.TakeOwnership
	report.Adopts = isNew
	isTaken := false
	if isForeign && p.MayTake != nil {
		isTaken, err = p.MayTake(ctx, t.release.Key(), t.ref, live)
		if err != nil {
			return report, err
		}
	}
	if isForeign && !isTaken {
		report.Foreign = []kube.Ref{t.ref}
	}
	patch := t.serverSide
	switch {
	case t.release.ServerSide:
	case isNew:
		patch = t.clientSide(t.placed())
	default:
		patch = t.clientSide(previous.placed())
	}
	result, err := t.dryRunWithAgent(ctx, live, patch)
	if err != nil {
		return report, err
	}
	// When a release turns to server-side apply, Helm first hands zarf's older fields over to it.
	handedOver := !isNew && !previous.release.ServerSide
	report.Conflicts = slices.DeleteFunc(result.conflicts, func(c Conflict) bool {
		return handedOver && c.Owner == fieldManager
	})
	if len(result.paths) > 0 {
		report.Changes = []Change{
			{Ref: t.ref, Action: Update, Paths: result.paths, Before: result.before, After: result.after},
		}
		report.Losses = p.fieldLosses(ctx, t, live)
	}
	if isTaken {
		isUnfit := t.isOverlooked() || result.refusal != nil || (len(report.Conflicts) > 0 && !p.ForceConflicts)
		report.Taken = []Taken{{Ref: t.ref, From: kube.OwnerOf(live), Unfit: isUnfit}}
	}
	switch {
	case len(report.Foreign) > 0:
	case result.refusal != nil:
		patchedByZarf := slices.ContainsFunc(live.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
			return isZarf(entry) && entry.Operation == metav1.ManagedFieldsOperationUpdate
		})
		rejected := rejection{
			target: t, refusal: result.refusal, update: &result, inexact: t.release.ServerSide && patchedByZarf,
		}
		if groundOf(result.refusal) == invalid && !isImmutable(result.refusal) {
			// A creation tells a fault of the package's own from one that comes of merging it with the live object.
			if alone, err := p.dryRunCreation(ctx, t, true); err == nil {
				rejected.validAlone = alone == nil || groundOf(alone) == allocated
				rejected.inexact = rejected.inexact && (alone == nil || groundOf(alone) != invalid)
			}
		}
		p.reject(rejected)
	default:
		if err := report.refuseBrokenRewrites(ctx, t, result); err != nil {
			return report, err
		}
		left := leftByHelm{target: t, live: result.before, applied: result.after, isAdopted: isNew, isDeploying: true}
		if left.overlooked, err = p.overlookedSince(ctx, previous, t, result); err != nil {
			return report, err
		}
		err = p.mend(ctx, &report, left)
	}
	return report, err
}

// overlookedSince is the drift from the stored object that Helm's upgrade of it would not touch.
func (p *prediction) overlookedSince(ctx context.Context, previous, next target, upgrade outcome) ([]edit, error) {
	if !next.isOverlooked() || previous.resource == nil || p.Ignore.ignoreObject(next.ref) ||
		previous.manifest.GetAPIVersion() != next.manifest.GetAPIVersion() {
		return nil, nil
	}
	result, paths, err := p.driftOf(ctx, previous, upgrade.before)
	if err != nil || result.refusal != nil {
		return nil, err
	}
	return slices.DeleteFunc(overlooked(result, paths), func(e edit) bool {
		return !reflect.DeepEqual(valueOn(previous.manifest, e.path), valueOn(next.manifest, e.path))
	}), nil
}

func predictDeletion(_ context.Context, t target, live *unstructured.Unstructured) (Report, error) {
	if live == nil || kube.HasKeepPolicy(live) {
		return Report{}, nil
	}
	return Report{Changes: []Change{{Ref: t.ref, Action: Delete, Before: live}}}, nil
}

// rememberDefinitions keeps the CRDs that the release creates or alters, by which later objects are then judged.
func (c *Checker) rememberDefinitions(report *Report) {
	for _, change := range report.Changes {
		redefines := slices.ContainsFunc(change.Paths, func(pointer string) bool { return covers("/spec", pointer) })
		if isCRD(change.Ref) && (change.Action == Create || redefines) {
			c.defined.add(change.After)
		}
	}
}
