package drift

import (
	"context"
	"slices"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
)

// Checker compares releases with one cluster. Use a new one for each plan: it remembers what it has read and predicted.
type Checker struct {
	// Client may be nil for Predict and Snapshot, where there is no cluster yet.
	Client         *kube.Client
	Ignore         Rules
	ForceConflicts bool
	TakeOwnership  bool

	mutex sync.Mutex
	// autoscaled holds, by namespace, the workloads that a HorizontalPodAutoscaler targets.
	autoscaled map[string][]kube.Ref
	// deleted holds what the releases predicted so far would remove.
	deleted map[kube.Ref]bool
}

// Detect finds how the cluster has drifted from a stored release: what a deploy of the same release would repair.
// If the caller has filled in stored.Namespaces, a missing one is drift too.
func (c *Checker) Detect(ctx context.Context, stored *kube.Release) (*Report, error) {
	report := &Report{}
	for _, part := range []struct {
		objects []*unstructured.Unstructured
		judge   inspector
	}{{stored.Namespaces, createIfMissing}, {stored.CRDs, warnIfCRDMissing}, {stored.Objects, c.detect}} {
		targets, err := locate(c.Client, stored, part.objects)
		if err != nil {
			return nil, err
		}
		targets = slices.DeleteFunc(targets, func(t target) bool { return t.ref.Name == "" || c.Ignore.ignoreObject(t.ref) })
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
	report.Warnings = abridge(report.Warnings)
	return report
}

func warnIfCRDMissing(_ context.Context, t target, live *unstructured.Unstructured) (report Report, _ error) {
	if live == nil {
		report.warn("%s is missing, and a deploy cannot restore it: Helm applies a chart's crds folder on the first install only. "+
			"Apply the CRD by hand, or remove the package and deploy it again.", t.ref)
	}
	return report, nil
}

func (c *Checker) detect(ctx context.Context, t target, live *unstructured.Unstructured) (report Report, _ error) {
	switch {
	case live == nil && expires(t):
		return report, nil
	case live == nil:
		return t.creation(), nil
	case live.GetDeletionTimestamp() != nil:
		if !expires(t) {
			report.warn("%s is being deleted, and a deploy cannot restore it until it is gone. Run the task again then; if it stays, see to its finalizers %v.",
				t.ref, live.GetFinalizers())
		}
		return report, nil
	}

	patch := t.serverSide
	if !t.release.ServerSide && t.builtIn() {
		patch = t.clientSide(t.placed())
	}
	result, err := t.dryRun(ctx, live, patch)
	if err != nil {
		return report, err
	}
	paths, err := c.drifted(ctx, t, result)
	if err != nil {
		return report, err
	}
	if t.release.ServerSide {
		report.Conflicts = result.conflicts
	}
	change := Change{Ref: t.ref, Action: Update, Paths: paths, Before: result.before, After: result.after}
	switch {
	case len(paths) == 0:
		report.warnIfUnhealthy(t.ref, result.before)
	case result.refusal != nil && apierrors.IsInvalid(result.refusal):
		report.warn("%s, and a deploy cannot repair that: %s. Delete the object and run the task again.", change, result.why())
	case !t.release.ServerSide && !t.builtIn():
		report.warn("%s, and a deploy cannot repair that: Helm patches this release on the client side, which overlooks edits to custom resources. "+
			"Delete the object and run the task again.", change)
	default:
		report.Changes = []Change{change}
	}
	if result.refusal == nil {
		c.warnOfAdditions(&report, t.ref, result.after)
	} else if !apierrors.IsInvalid(result.refusal) {
		report.warn("%s was compared without the server's help, as it refused a dry run: %s", t.ref, result.why())
	}
	return report, nil
}

// expires reports whether the object is a Job that the cluster removes once it has finished.
func expires(t target) bool {
	ttl, _, err := unstructured.NestedFieldNoCopy(t.manifest.Object, "spec", "ttlSecondsAfterFinished")
	return t.ref.Group == "batch" && t.ref.Kind == "Job" && err == nil && ttl != nil
}

// drifted drops the differences that are not drift.
func (c *Checker) drifted(ctx context.Context, t target, result outcome) ([]string, error) {
	var paths []string
	for _, pointer := range result.paths {
		if c.Ignore.ignoreField(t.ref, pointer) || filledIn(result, pointer) {
			continue
		}
		if pointer == replicasPointer {
			scaled, err := c.isAutoscaled(ctx, t.ref, result.before)
			if err != nil {
				return nil, err
			}
			if scaled {
				continue
			}
		}
		paths = append(paths, pointer)
	}
	return paths, nil
}

// filledIn reports whether a controller has filled a field that the package leaves blank for it,
// such as an aggregated role's rules or a webhook's certificate.
func filledIn(result outcome, pointer string) bool {
	isController := func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager != fieldManager && !isKubectl(entry) }
	return isBlank(valueAt(result.after.Object, pointer)) && managedBy(isController, result.before).holds(result.before.Object, segments(pointer))
}

// kubectlNotes are the annotations that kubectl keeps for itself, which change nothing that the package says.
const kubectlNotes = "/annotations/kubectl.kubernetes.io~1"

func (c *Checker) warnOfAdditions(report *Report, ref kube.Ref, object *unstructured.Unstructured) {
	var added []string
	for _, field := range managedBy(isKubectl, object).beyond(managedBy(isZarf, object), object.Object, "") {
		switch {
		case strings.Contains(field.pointer, kubectlNotes), c.Ignore.ignoreField(ref, field.pointer):
		case field.name != "":
			added = append(added, field.pointer+" ("+field.name+")")
		default:
			added = append(added, field.pointer)
		}
	}
	if len(added) > 0 {
		report.warn("%s has fields that kubectl added and a deploy cannot remove: %s. Remove them by hand, or list them in ignore_drift.",
			ref, strings.Join(abridge(added), ", "))
	}
}

func (r *Report) warnIfUnhealthy(ref kube.Ref, live *unstructured.Unstructured) {
	isWorkload := ref.Group == "apps" || ref.Group == "batch" || (ref.Group == "" && ref.Kind == "Pod")
	if !isWorkload {
		return
	}
	if health, err := status.Compute(live); err == nil && health.Status != status.CurrentStatus {
		r.warn("%s matches the package but is not healthy (%s). A deploy would not help: look at its pods and their events.", ref, health.Message)
	}
}
