package drift

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes/scheme"
)

// hook validates a hook as a creation, since Helm deletes the last one first.
func (p *prediction) hook(ctx context.Context, t target, live *unstructured.Unstructured) (Report, error) {
	report, err := p.creation(ctx, t, live)
	report.Changes = nil
	report.refuseUnknownFields(t, p.defined)
	// Helm applies a CRD over the live one, where it would delete any other hook first.
	report.Losses = p.fieldLosses(ctx, t, live)
	if err == nil && live == nil {
		err = p.hookNamespace(ctx, &report, t)
	}
	return report, err
}

// creation judges an object that Helm would create. If there is a live one, it is deleted before then.
func (p *prediction) creation(ctx context.Context, t target, live *unstructured.Unstructured) (Report, error) {
	report := t.creation()
	switch {
	case p.Client == nil:
	case t.ref.Name == "" && t.release.ServerSide:
		report.refuse("a %s of the package has no name, which Helm needs to apply it on the server. "+
			`Give it one, or set serverSideApply: "false" on its chart or manifest.`, t.ref.Kind)
	case p.defined.has(t.manifest), t.resource == nil && p.isPromised(t.ref):
		// The server does not have the CRD by which it will be judged.
	case t.resource == nil:
		report.judgeUnserved(t, p.defining, p.first && slices.Contains(t.release.Objects, t.manifest))
	case live == nil && p.passesElsewhere(ctx, t):
	default:
		refusal, err := p.dryRunCreation(ctx, t, live != nil)
		if refusal != nil {
			p.reject(rejection{target: t, refusal: refusal, inexact: live != nil})
		}
		return report, err
	}
	return report, nil
}

func (r *Report) refuseUnknownFields(t target, defined definitions) {
	if fields := defined.unknownFields(t.manifest); len(fields) > 0 &&
		t.release.ServerSide && !holdsMarker(t.manifest) {
		r.refuse("the cluster would refuse %s: %s: field not declared in schema. "+
			"Correct the package, or the variables and values that it is given.",
			t.ref, strings.Join(abridge(fields), ", "))
	}
}

// judgeUnserved judges an object of a kind that the cluster does not serve, and that no earlier release defines.
// Helm looks up the kinds of a release's objects before it does anything, and those of a hook only when it runs it.
func (r *Report) judgeUnserved(t target, defining definitions, lookedUpFirst bool) {
	missing := t.ref.String() + " needs the API " +
		t.manifest.GetAPIVersion() + ", where the cluster serves no such kind"
	switch {
	case defining.has(t.manifest):
		r.refuse("%s. Its CRD is in the same release, but Helm looks up every kind before it creates anything. "+
			"Move the CRD to the chart's crds folder, or to an earlier manifest or chart.", missing)
	case scheme.Scheme.IsGroupRegistered(t.ref.Group) && !holdsMarker(t.manifest):
		r.refuse("%s. Correct its apiVersion and kind, or use a package made for this version of Kubernetes.", missing)
	case lookedUpFirst:
		r.refuse("%s. Deploy the package that brings its CRD first, and if an operator installs that, wait for it.",
			missing)
	default:
		r.warn("%s%s", missing, unknownKind.Says)
	}
}

// dryRunCreation returns the server's refusal to create the object, if any.
// One that exists is taken to be deleted first.
func (c *Checker) dryRunCreation(ctx context.Context, t target, exists bool) (*apierrors.StatusError, error) {
	options := metav1.CreateOptions{DryRun: dryRunAll, FieldManager: fieldManager}
	var err error
	if t.release.ServerSide {
		_, err = t.apply(ctx, t.desired(), true)
	}
	// An apply checks the schema before all else. Its other answers about an object that exists are those to an update.
	if refusal := refusalIn(err); !t.release.ServerSide ||
		(exists && (refusal == nil || groundOf(refusal) != malformed)) {
		_, err = t.resource.Create(ctx, t.desired(), options)
	}
	if lacksNamespace(err) {
		c.homeless.Store(t.kindInNamespace(), true)
		err = t.dryRunElsewhere(ctx, c.Client, options)
	}
	if err == nil || apierrors.IsAlreadyExists(err) {
		return nil, nil
	}
	if refusal := refusalIn(err); refusal != nil {
		return refusal, nil
	}
	return nil, fmt.Errorf("dry run of %s: %w", t.ref, err)
}
