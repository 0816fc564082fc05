package drift

import (
	"context"
	"slices"
	"strings"
	"sync"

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
	// Logins may be nil. A pull Secret must then hold the login of zarf's state.
	Logins *PullLogins

	mutex sync.Mutex
	// autoscalers is by namespace.
	autoscalers map[string]autoscalers
	// predicted holds the changes of the releases predicted so far, and defined the kinds that
	// their CRDs define or alter.
	predicted []Change
	defined   definitions
	// promised and assumed are from Assume.
	promised []string
	assumed  map[kube.Ref]Change
}

// Detect finds how the cluster has drifted from a stored release: what a deploy of the same release would repair.
// The chart's crds folder is for DetectCRDs.
// If the caller has filled in stored.Namespaces, a missing one is drift too, and one that lacks
// its labels gets a warning.
func (c *Checker) Detect(ctx context.Context, stored *kube.Release) (*Report, error) {
	report := &Report{}
	for _, part := range []struct {
		objects []*unstructured.Unstructured
		judge   inspector
	}{{stored.Namespaces, c.detectNamespace}, {stored.Objects, c.detect}} {
		targets, err := locate(c.Client, stored, part.objects)
		if err != nil {
			return nil, err
		}
		targets = slices.DeleteFunc(targets, func(t target) bool {
			return t.ref.Name == "" || c.Ignore.ignoreObject(t.ref)
		})
		if err := report.inspect(ctx, targets, part.judge); err != nil {
			return nil, err
		}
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
			report.warn("%s%s (finalizers: %v). %s", t.ref, terminating.Says, live.GetFinalizers(), terminating.Cure)
		}
		return report, nil
	}

	patch := t.serverSide
	if !t.release.ServerSide && t.builtIn() {
		patch = t.clientSide(t.placed())
	}
	result, err := t.dryRunWithAgent(ctx, live, patch)
	if err != nil {
		return report, err
	}
	var autoscaler presence
	if slices.Contains(result.paths, replicasPointer) {
		if autoscaler, err = c.autoscalerOf(ctx, t.ref); err != nil {
			return report, err
		}
	}
	return c.judgeLive(t, result, autoscaler), nil
}

// judgeLive decides what a dry run of a stored object shows. It reads nothing.
func (c *Checker) judgeLive(t target, result outcome, autoscaler presence) (report Report) {
	paths := slices.DeleteFunc(slices.Clone(result.paths), func(pointer string) bool {
		return !difference{
			ref: t.ref, pointer: pointer, live: result.before, applied: result.after,
			ignore: c.Ignore, agentSilent: result.agentSilent, autoscaler: autoscaler,
		}.isDrift()
	})
	if t.release.ServerSide {
		report.Conflicts = result.conflicts
	}
	isInvalid := result.refusal != nil && groundOf(result.refusal) == invalid
	switch change := (Change{Ref: t.ref, Action: Update, Paths: paths, Before: result.before, After: result.after}); {
	case len(paths) == 0:
		report.warnIfUnhealthy(t.ref, result.before)
	case result.refusal != nil && expansion(t.ref, result) != "":
		report.warn("%s%s: %s", change, beyondRepair.Says, expansion(t.ref, result))
	case isInvalid:
		report.warn("%s%s: %s. %s", change, beyondRepair.Says, why(t.ref, result.refusal), howToReplace(t.ref))
	case !t.release.ServerSide && !t.builtIn():
		report.warn("%s%s: Helm patches this release on the client side, which overlooks edits to custom resources. "+
			"Undo the edit by hand.", change, beyondRepair.Says)
	default:
		report.Changes = []Change{change}
		forced := slices.DeleteFunc(slices.Clone(report.Conflicts), func(conflict Conflict) bool {
			return !c.ForceConflicts || !slices.Contains(paths, conflict.Pointer)
		})
		if cure := howToSettle(forced); cure != "" {
			report.warn("%s%s. %s.", takenBack.Says, sentences(forced), cure)
		}
	}
	if result.refusal == nil {
		report.warnOfAdditions(t.ref, result.after, c.Ignore)
		report.Warnings = append(report.Warnings, t.staleFields(result.after, c.Ignore)...)
	} else if !isInvalid && expansion(t.ref, result) == "" {
		report.warn("%s%s: %s", t.ref, noDryRun.Says, why(t.ref, result.refusal))
	}
	return report
}

// kubectlNotes are the annotations that kubectl keeps for itself, which change nothing that the package says.
const kubectlNotes = "/annotations/kubectl.kubernetes.io~1"

func (r *Report) warnOfAdditions(ref kube.Ref, object *unstructured.Unstructured, ignore Rules) {
	var added []string
	for _, pointer := range addedByHand(object) {
		switch name, isNamed := valueAt(object.Object, pointer+"/name").(string); {
		case strings.Contains(pointer, kubectlNotes), ignore.ignoreField(ref, pointer):
		case isNamed:
			added = append(added, pointer+" ("+name+")")
		default:
			added = append(added, pointer)
		}
	}
	if len(added) > 0 {
		r.warn("%s%s: %s. %s", ref, addedFields.Says, strings.Join(abridge(added), ", "), addedFields.Cure)
	}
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
