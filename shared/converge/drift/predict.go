package drift

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
)

// Predict finds what deploying a rendered release would do, and what would stop it.
// Call it for a task's releases in the order in which they deploy.
// Ignore rules play no part: zarf applies every field.
func (c *Checker) Predict(ctx context.Context, next *kube.Release) (*Report, error) {
	base, previous, err := c.baseOf(ctx, next)
	if err != nil {
		return nil, err
	}
	report := &Report{}
	prerequisites := next.Namespaces
	if base == nil {
		prerequisites = slices.Concat(prerequisites, next.CRDs)
	}
	if err := report.inspectObjects(ctx, c.Client, next, prerequisites, createIfMissing); err != nil {
		return nil, err
	}

	targets, err := locate(c.Client, next, next.Objects)
	if err != nil {
		return nil, err
	}
	known := make(map[kube.Ref]target, len(previous))
	for _, t := range previous {
		known[t.ref] = t
	}
	err = report.inspect(ctx, targets, func(ctx context.Context, t target, live *unstructured.Unstructured) (Report, error) {
		if live == nil || c.deleted[t.ref] {
			return t.creation(), nil
		}
		return c.predictUpdate(ctx, t, known[t.ref], live)
	})
	if err != nil {
		return nil, err
	}

	for _, t := range targets {
		delete(known, t.ref)
	}
	dropped := slices.DeleteFunc(previous, func(t target) bool { return known[t.ref].manifest == nil })
	if err := report.inspect(ctx, dropped, predictDeletion); err != nil {
		return nil, err
	}
	c.rememberDeletions(report)
	report.Changes = append(report.Changes, hookChanges(base, next)...)
	return c.finish(report), nil
}

// baseOf reads the revision that the deploy would upgrade, which is nil for a first install.
func (c *Checker) baseOf(ctx context.Context, next *kube.Release) (*kube.Release, []target, error) {
	if c.Client == nil {
		return nil, nil, nil
	}
	base, err := c.Client.BaseRelease(ctx, next.Namespace, next.Name)
	if base == nil || err != nil {
		return nil, nil, err
	}
	targets, err := locate(c.Client, base, base.Objects)
	return base, targets, err
}

// predictUpdate judges an object that exists. Previous is zero if the release did not hold it.
func (c *Checker) predictUpdate(ctx context.Context, t, previous target, live *unstructured.Unstructured) (report Report, _ error) {
	isNew := previous.manifest == nil
	if isNew && !t.release.Owns(live) && !c.TakeOwnership {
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
	result, err := t.dryRun(ctx, live, patch)
	if err != nil {
		return report, err
	}
	// When a release turns to server-side apply, Helm first hands zarf's older fields over to it.
	handedOver := !isNew && !previous.release.ServerSide
	report.Conflicts = slices.DeleteFunc(result.conflicts, func(c Conflict) bool { return handedOver && c.Owner == fieldManager })
	if len(result.paths) > 0 {
		report.Changes = []Change{{Ref: t.ref, Action: Update, Paths: result.paths, Before: result.before, After: result.after}}
	}
	// Not an error: an earlier component, an action or a hook may yet clear the way.
	if result.refusal != nil && apierrors.IsInvalid(result.refusal) {
		report.warn("As the cluster stands, it would refuse the package's %s: %s. Correct the package, or delete the object first.", t.ref, result.why())
	}
	return report, nil
}

func predictDeletion(_ context.Context, t target, live *unstructured.Unstructured) (Report, error) {
	if live == nil || live.GetAnnotations()["helm.sh/resource-policy"] == "keep" {
		return Report{}, nil
	}
	return Report{Changes: []Change{{Ref: t.ref, Action: Delete, Before: live}}}, nil
}

// rememberDeletions lets an object move to a later release without being taken for a stranger's.
func (c *Checker) rememberDeletions(report *Report) {
	if c.deleted == nil {
		c.deleted = map[kube.Ref]bool{}
	}
	for _, change := range report.Changes {
		c.deleted[change.Ref] = change.Action == Delete
	}
}
