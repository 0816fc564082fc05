package drift

import (
	"context"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// Checker compares releases with one cluster. Use a new one for each plan: it remembers what it has read and predicted.
type Checker struct {
	// Client may be nil for Predict and Snapshot, where there is no cluster yet.
	Client         *kube.Client
	Ignore         Rules
	ForceConflicts bool
	TakeOwnership  bool
	UpgradeCRDs    bool
	// MayTake, if set, says whether a release may adopt an object that bears another's marks, without TakeOwnership.
	MayTake func(ctx context.Context, release string, ref kube.Ref, live *unstructured.Unstructured) (bool, error)
	Own     OwnAdditions
	// Logins may be nil. A pull Secret must then hold the login of zarf's state.
	Logins *PullLogins

	mutex sync.Mutex
	// autoscalers is by namespace.
	autoscalers map[string]autoscalers
	// predicted holds the changes of the releases predicted so far, and defined the kinds that
	// their CRDs define or alter.
	predicted []Change
	defined   definitions
	// homeless holds each kind, with its namespace, whose dry run was told that the namespace is missing.
	homeless sync.Map
	// promised and assumed are from Assume.
	promised []string
	assumed  map[kube.Ref]Change
	// addresses and quotas, by namespace, are as the predicted objects leave them.
	addresses map[string]kube.Ref
	quotas    map[string][]corev1.ResourceQuota
}

// Detect finds how the cluster has drifted from a stored release: what a deploy of the same release would repair.
// The chart's crds folder is for DetectCRDs.
// If the caller has filled in stored.Namespaces, a missing one is drift too.
func (c *Checker) Detect(ctx context.Context, stored *kube.Release) (*Report, error) {
	var all []target
	for _, objects := range [][]*unstructured.Unstructured{stored.Namespaces, stored.Objects} {
		targets, err := locate(c.Client, stored, objects)
		if err != nil {
			return nil, err
		}
		targets, _ = lastOfEach(targets)
		all = append(all, targets...)
	}
	all = slices.DeleteFunc(all, func(t target) bool { return t.ref.Name == "" || c.Ignore.ignoreObject(t.ref) })
	report := &Report{}
	judge := func(ctx context.Context, t target, live *unstructured.Unstructured) (Report, error) {
		if slices.Contains(stored.Namespaces, t.manifest) {
			return detectNamespace(ctx, t, live)
		}
		return c.detect(ctx, t, live)
	}
	if err := report.inspect(ctx, all, judge); err != nil {
		return nil, err
	}
	return c.finish(report), nil
}

func (c *Checker) finish(report *Report) *Report {
	if c.ForceConflicts {
		report.Conflicts = nil
	}
	return report
}

func (c *Checker) detect(ctx context.Context, t target, live *unstructured.Unstructured) (report Report, _ error) {
	if live == nil || live.GetDeletionTimestamp() != nil {
		switch absence := (difference{ref: t.ref, applied: t.manifest, ignore: c.Ignore}); {
		case !absence.isDrift():
		case live == nil:
			return t.creation(), nil
		default:
			report.leave("%s%s (finalizers: %v). %s", t.ref, terminating.Says, live.GetFinalizers(), terminating.Cure)
		}
		return report, nil
	}

	result, paths, err := c.driftOf(ctx, t, live)
	if err != nil {
		return report, err
	}
	report, edits := c.judgeLive(t, result, paths)
	if result.refusal == nil {
		err = c.mend(ctx, &report, leftByHelm{target: t, live: result.before, applied: result.after, overlooked: edits})
	}
	return report, err
}

// driftOf returns the dry run of a stored object, and those of its paths that no rule excuses.
func (c *Checker) driftOf(ctx context.Context, t target, live *unstructured.Unstructured) (outcome, []string, error) {
	patch := t.serverSide
	if !t.release.ServerSide && t.builtIn() {
		patch = t.clientSide(t.placed())
	}
	result, err := t.dryRunWithAgent(ctx, live, patch)
	if err != nil {
		return result, nil, err
	}
	var autoscaler presence
	if slices.Contains(result.paths, replicasPointer) {
		if autoscaler, err = c.autoscalerOf(ctx, t.ref); err != nil {
			return result, nil, err
		}
	}
	return result, slices.DeleteFunc(slices.Clone(result.paths), func(pointer string) bool {
		return !difference{
			ref: t.ref, pointer: pointer, live: result.before, applied: result.after,
			ignore: c.Ignore, agentSilent: result.agentSilent, autoscaler: autoscaler,
		}.isDrift()
	}), nil
}

// judgeLive decides what the drift of a stored object calls for. It reads nothing.
func (c *Checker) judgeLive(t target, result outcome, paths []string) (report Report, edits []edit) {
	if t.release.ServerSide {
		report.Conflicts = result.conflicts
	}
	isInvalid := result.refusal != nil && groundOf(result.refusal) == invalid
	switch change := (Change{Ref: t.ref, Action: Update, Paths: paths, Before: result.before, After: result.after}); {
	case len(paths) == 0:
		report.warnIfUnhealthy(t.ref, result.before)
	case result.refusal != nil && expansion(t.ref, result) != "":
		report.leave("%s%s: %s", change, beyondRepair.Says, expansion(t.ref, result))
	case isInvalid:
		report.leave("%s%s: %s. %s", change, beyondRepair.Says, why(t.ref, result.refusal), howToReplace(t.ref))
	case t.isOverlooked():
		edits = overlooked(result, paths)
		if edits == nil || result.refusal != nil {
			report.leave("%s%s: Helm patches this release on the client side, which overlooks edits to custom "+
				"resources. Undo the edit by hand, or list it in ignore_drift.", change, beyondRepair.Says)
		}
	default:
		report.Changes = []Change{change}
		forced := slices.DeleteFunc(slices.Clone(report.Conflicts), func(conflict Conflict) bool {
			return !c.ForceConflicts || !slices.Contains(paths, conflict.Pointer)
		})
		if cure := howToSettle(forced); cure != "" {
			report.warn("%s%s. %s.", takenBack.Says, sentences(forced), cure)
		}
	}
	if result.refusal != nil && !isInvalid && expansion(t.ref, result) == "" {
		report.warn("%s%s: %s", t.ref, noDryRun.Says, why(t.ref, result.refusal))
	}
	return report, edits
}

func (r *Report) warnIfUnhealthy(ref kube.Ref, live *unstructured.Unstructured) {
	isWorkload := ref.Group == "apps" || ref.Group == "batch" || (ref.Group == "" && ref.Kind == "Pod")
	if !isWorkload {
		return
	}
	if health, err := status.Compute(live); err == nil && health.Status != status.CurrentStatus {
		r.warn("%s%s (%s). %s", ref, unhealthy.Says, health.Message, unhealthy.Cure)
	}
}
