package drift

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

var crdKind = apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition")

// ChartCRD is what a deploy makes of one CRD in a chart's crds folder, which Helm reads on the first install only.
type ChartCRD struct {
	Name        string
	Fingerprint Fingerprint
	// Upgrade is the object for UpgradeCRDs to apply before zarf runs, or nil.
	Upgrade *unstructured.Unstructured
	// Stale says that the cluster's CRD differs or is missing, and will stay so.
	Stale bool
}

// DetectCRDs holds the cluster's CRDs against those of a release's chart. A missing one is drift, and one that
// differs is drift only under UpgradeCRDs.
func (c *Checker) DetectCRDs(ctx context.Context, release *kube.Release, packaged Fingerprints) (*Report, error) {
	var objects []*unstructured.Unstructured
	for _, name := range slices.Sorted(maps.Keys(packaged)) {
		object := &unstructured.Unstructured{}
		object.SetGroupVersionKind(crdKind)
		object.SetName(name)
		objects = append(objects, object)
	}
	report := &Report{}
	err := report.inspectObjects(ctx, c.Client, release, objects,
		func(ctx context.Context, t target, live *unstructured.Unstructured) (Report, error) {
			return c.judgeCRD(t, packaged[t.ref.Name], live, c.mayApply(ctx, t, live)), nil
		})
	if kube.Denied(err) && !c.UpgradeCRDs {
		return &Report{Warnings: []string{
			"the CRDs in the chart of " + release.String() + " were not compared: " + err.Error(),
		}}, nil
	}
	return c.finish(report), err
}

// mayApply says that the task applies a chart's CRD where Helm would not. Creating one loses nothing, and so needs only
// the right to do it, which the server checks before it looks at the object.
func (c *Checker) mayApply(ctx context.Context, t target, live *unstructured.Unstructured) bool {
	if c.UpgradeCRDs || live != nil || c.Ignore.ignoreObject(t.ref) {
		return c.UpgradeCRDs
	}
	_, err := t.apply(ctx, t.placed(), true)
	return !kube.Denied(err)
}

func (c *Checker) judgeCRD(
	t target, packaged Fingerprint, live *unstructured.Unstructured, mayApply bool,
) (report Report) {
	change := Change{Ref: t.ref, Action: Create}
	if live != nil {
		change.Action, change.Before = Update, live
		change.Paths = slices.DeleteFunc(packaged.differences(live), func(pointer string) bool {
			return c.Ignore.ignoreField(t.ref, pointer)
		})
	}
	switch owner := otherOwner(t, live); {
	case c.Ignore.ignoreObject(t.ref), live != nil && len(change.Paths) == 0:
	case owner != "":
		report.leave("%s%s, but it belongs to Helm release %s and is left alone. %s",
			change, othersCRD.Says, owner, othersCRD.Cure)
	case mayApply:
		report.Changes = []Change{change}
	case live == nil:
		report.leave("%s, and this user may not create it. Run the task once as a user who may.", change)
	default:
		report.leave("%s%s. %s", change, outdatedCRD.Says, outdatedCRD.Cure)
	}
	return report
}

func otherOwner(t target, live *unstructured.Unstructured) string {
	if live == nil || t.release.Owns(live) {
		return ""
	}
	return kube.OwnerOf(live)
}

// PredictCRDs is Predict for the crds folder alone, in the upgrade of a release that cannot be rendered.
func (c *Checker) PredictCRDs(ctx context.Context, next *kube.Release) (*Report, error) {
	report := &Report{}
	return report, (&prediction{Checker: c}).chartCRDs(ctx, report, next, false)
}

// chartCRDs predicts a release's crds folder.
func (p *prediction) chartCRDs(ctx context.Context, report *Report, next *kube.Release, isInstall bool) error {
	objects := slices.DeleteFunc(slices.Clone(next.CRDs), func(object *unstructured.Unstructured) bool {
		return !isInstall && object.GroupVersionKind() != crdKind
	})
	err := report.inspectObjects(ctx, p.Client, next, objects,
		func(ctx context.Context, t target, live *unstructured.Unstructured) (Report, error) {
			switch {
			case isCRD(t.ref) && t.resource != nil:
				return p.chartCRD(ctx, t, live, isInstall)
			case live == nil:
				return p.creation(ctx, t, nil)
			}
			return Report{}, nil
		})
	if kube.Denied(err) && !isInstall && !p.UpgradeCRDs {
		return nil
	}
	return err
}

func (p *prediction) chartCRD(
	ctx context.Context, t target, live *unstructured.Unstructured, isInstall bool,
) (report Report, _ error) {
	crd := ChartCRD{Name: t.ref.Name, Fingerprint: fingerprintOf(t.manifest)}
	byHelm := isInstall && (live == nil || t.release.ServerSide)
	isSame := live != nil && len(crd.Fingerprint) > 0 && len(crd.Fingerprint.differences(live)) == 0
	// Helm's apply takes its marks off a CRD that was once among a release's own objects.
	if isSame && (!byHelm || kube.OwnerOf(live) == "") {
		return Report{CRDs: []ChartCRD{crd}}, nil
	}
	byUs := (live != nil || !isInstall) && otherOwner(t, live) == "" && p.mayApply(ctx, t, live)
	desired := t.placed()
	if byUs {
		desired = keepingMarks(t, live)
	}
	// Helm's own apply is not forced.
	after, err := t.apply(ctx, desired, byUs || !byHelm)
	if apierrors.IsConflict(err) && live != nil {
		report.Conflicts = t.conflictsIn(err, live)
		after, err = t.apply(ctx, desired, true)
	}
	if err == nil {
		crd.Fingerprint = crd.Fingerprint.asStored(after)
	}
	switch refusal, dropped := refusalIn(err), droppedVersions(t.manifest, live); {
	case !byHelm && !byUs:
		report.Unrepaired = p.judgeCRD(t, crd.Fingerprint, live, false).Unrepaired
		crd.Stale = live == nil || (len(report.Unrepaired) > 0 && otherOwner(t, live) == "")
	case len(dropped) > 0:
		report.refuse("the package's %s lacks version %s, "+
			"in which the cluster may still store objects. Deploy a build that has both versions, "+
			"rewrite every such object, and then take the old version out of the CRD's status.storedVersions.",
			t.ref, strings.Join(dropped, ", "))
	case refusal != nil:
		report.refuse("the cluster would refuse %s from the chart's crds folder: %s. Correct the package.",
			t.ref, why(t.ref, refusal))
	case err != nil:
		return report, fmt.Errorf("dry run of %s: %w", t.ref, err)
	case live == nil:
		report.Changes = t.creation().Changes
	case len(changedFields(live, after)) > 0:
		report.Changes = []Change{
			{Ref: t.ref, Action: Update, Paths: changedFields(live, after), Before: live, After: after},
		}
	}
	if len(report.Changes) > 0 {
		report.Losses = p.fieldLosses(ctx, t, live)
	}
	if byUs && len(report.Changes) > 0 {
		crd.Upgrade = desired
		for i := range report.Losses {
			report.Losses[i].BeforeZarf = true
		}
	}
	report.CRDs = []ChartCRD{crd}
	return report, nil
}

// refuseWithoutCRDs names the cure for the objects that a stale CRD stands in the way of.
func (p *prediction) refuseWithoutCRDs(report *Report, next *kube.Release, targets []target) {
	stale := definitions{}
	for _, object := range next.CRDs {
		if slices.ContainsFunc(report.CRDs, func(crd ChartCRD) bool {
			return crd.Stale && crd.Name == object.GetName()
		}) {
			stale.add(object)
		}
	}
	for _, t := range targets {
		if t.resource == nil && !t.apiDown && stale.has(t.manifest) && !p.defined.has(t.manifest) {
			report.refuse("%s needs a CRD from the chart's crds folder, "+
				"which Helm applies on the first install only. Set upgrade_crds: true.", t.ref)
		}
	}
	for _, rejected := range p.rejections {
		if stale.has(rejected.manifest) && !p.defined.has(rejected.manifest) && len(report.Refusals) > 0 {
			report.refuse("The CRD of %s is not the one in the chart's crds folder. "+
				"Set upgrade_crds: true to apply that first.", rejected.ref)
		}
	}
}

func droppedVersions(packaged, live *unstructured.Unstructured) []string {
	if live == nil {
		return nil
	}
	stored, _, _ := unstructured.NestedStringSlice(live.Object, "status", "storedVersions")
	versions, _ := valueAt(packaged.Object, "/spec/versions").([]any)
	return slices.DeleteFunc(stored, func(name string) bool {
		return slices.ContainsFunc(versions, func(version any) bool { return valueAt(version, "/name") == name })
	})
}

// keepingMarks carries over what an apply must not take from a live CRD: the CA that an injector has given it, and,
// if it was once among the templates, Helm's marks and the policy that keeps Helm from deleting it.
func keepingMarks(t target, live *unstructured.Unstructured) *unstructured.Unstructured {
	desired := t.placed()
	if live == nil {
		return desired
	}
	if t.release.Owns(live) {
		t.release.FullName().Mark(desired)
	}
	if kube.HasKeepPolicy(live) {
		desired.SetAnnotations(labels.Merge(desired.GetAnnotations(), labels.Set{
			kube.ResourcePolicyAnnotation: kube.KeepPolicy,
		}))
	}
	const clientConfig = "/spec/conversion/webhook/clientConfig"
	if config, found := valueAt(desired.Object, clientConfig).(map[string]any); found && config["caBundle"] != nil {
		if injected := valueAt(live.Object, clientConfig+"/caBundle"); injected != nil {
			config["caBundle"] = injected
		}
	}
	return desired
}

// UpgradeCRDs applies CRDs as Helm's install does, but by force, and waits until the cluster serves them.
func UpgradeCRDs(ctx context.Context, client *kube.Client, crds []*unstructured.Unstructured) error {
	if len(crds) == 0 {
		return nil
	}
	resource := client.Dynamic.Resource(apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions"))
	served := definitions{}
	for _, crd := range crds {
		_, err := resource.Apply(ctx, crd.GetName(), crd,
			metav1.ApplyOptions{FieldManager: fieldManager, Force: true})
		if err != nil {
			return fmt.Errorf("applying %s: %w", kube.RefOf(crd), err)
		}
		served.add(crd)
	}
	for kind := range served {
		err := wait.PollUntilContextTimeout(ctx, 200*time.Millisecond,
			time.Minute, true, func(context.Context) (bool, error) {
				_, err := client.Mapper.RESTMapping(kind.GroupKind(), kind.Version)
				if err != nil {
					client.Refresh()
				}
				return err == nil, nil
			})
		if err != nil {
			return fmt.Errorf("the cluster does not serve %s after its CRD was applied; "+
				"see that CRD's status.conditions: %w", kind, err)
		}
	}
	return nil
}
