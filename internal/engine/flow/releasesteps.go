package flow

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-dev/zarf/src/pkg/cluster"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
)

// RecoverStep marks a revision that was left pending or uninstalling as failed.
func RecoverStep(unsettled *kube.Release) Step {
	return Step{Kind: Recover, Targets: []string{unsettled.String()}, Work: markFailed{unsettled}}
}

type markFailed struct{ release *kube.Release }

func (w markFailed) Apply(ctx context.Context, client *kube.Client) error {
	return client.MarkFailed(ctx, w.release)
}

// UnsettledRefusal is for a release that somebody else's Helm may be working on.
func UnsettledRefusal(release *kube.Release) error {
	return fmt.Errorf("the Helm %s is %s (revision %d): another Helm or zarf is working on it, or was killed midway. "+
		"If none is working on it, set recover_pending: true, which marks it failed and uninstalls nothing",
		release, release.Status, release.Revision)
}

// AmendStep changes what Helm reads in a revision, until its clean-up.
func AmendStep(revision *kube.Release, amendment kube.Amendment) Step {
	return Step{
		Kind: Amend, Targets: []string{revision.String()}, Work: Amendment{revision, amendment},
		CleanUp: []Step{RestoreStep(revision)},
	}
}

// Amendment is the work of an AmendStep.
type Amendment struct {
	Revision *kube.Release
	kube.Amendment
}

// Apply implements Write.
func (w Amendment) Apply(ctx context.Context, client *kube.Client) error {
	return client.Amend(ctx, w.Revision, w.Amendment)
}

// RestoreStep undoes every amendment of a release, a killed run's too.
func RestoreStep(release *kube.Release) Step {
	return Step{Kind: RestoreRevisions, Targets: []string{release.String()}, Work: restoreRevisions{release}}
}

type restoreRevisions struct{ release *kube.Release }

func (w restoreRevisions) Apply(ctx context.Context, client *kube.Client) error {
	return client.RestoreRevisions(ctx, w.release.FullName())
}

// ApplyCRDsStep applies CRDs of the charts' crds folders.
func ApplyCRDsStep(crds []*unstructured.Unstructured) Step {
	step := Step{Kind: ApplyCRDs, Work: applyCRDs(crds)}
	for _, crd := range crds {
		step.Targets = append(step.Targets, kube.RefOf(crd).String())
	}
	return step
}

type applyCRDs []*unstructured.Unstructured

func (w applyCRDs) Apply(ctx context.Context, client *kube.Client) error {
	return drift.UpgradeCRDs(ctx, client, w)
}

// RepairSteps come just before Helm's operation, so that it waits for what they set off.
func RepairSteps(report *drift.Report) Sequence {
	var steps Sequence
	for i := 0; report != nil && i < len(report.Repairs); i++ {
		repair := report.Repairs[i]
		steps = append(steps, Step{Kind: Repair, Targets: []string{repair.Ref.String()}, Work: repair})
	}
	return steps
}

// CreateNamespaceStep comes just before zarf would take it. zarf looks first and creates then, and so fails if another
// task does the same at that moment.
func CreateNamespaceStep(namespace *unstructured.Unstructured) Step {
	targets := []string{kube.RefOf(namespace).String()}
	return Step{Kind: CreateNamespace, Targets: targets, Work: createNamespace{namespace}}
}

type createNamespace struct{ namespace *unstructured.Unstructured }

// Apply leaves any refusal to zarf, which then fails the component as it would have.
func (w createNamespace) Apply(ctx context.Context, client *kube.Client) error {
	namespaces := client.Dynamic.Resource(corev1.SchemeGroupVersion.WithResource("namespaces"))
	_, _ = namespaces.Create(ctx, w.namespace, metav1.CreateOptions{FieldManager: cluster.FieldManagerName})
	return nil
}

// ManagedFieldsSteps let Helm apply the bare Pods and the webhooks of some revisions of one release, if it has any.
func ManagedFieldsSteps(revisions ...*kube.Release) []Step {
	var steps []Step
	if slices.ContainsFunc(revisions, drift.HasBarePods) {
		targets := []string{revisions[0].String()}
		repair := Step{Kind: RepairPods, Targets: targets, Work: repairPods(revisions), IfFailed: true}
		steps = append(steps, Step{
			Kind: PreparePods, Targets: targets, Work: preparePods(revisions), CleanUp: []Step{repair},
		})
	}
	if slices.ContainsFunc(revisions, drift.HasWebhooks) {
		targets := []string{revisions[0].String()}
		steps = append(steps, Step{Kind: PrepareWebhooks, Targets: targets, Work: prepareWebhooks(revisions)})
	}
	return steps
}

type (
	preparePods     []*kube.Release
	repairPods      []*kube.Release
	prepareWebhooks []*kube.Release
)

func (w preparePods) Apply(ctx context.Context, client *kube.Client) error {
	return drift.PreparePods(ctx, client, w...)
}

func (w repairPods) Apply(ctx context.Context, client *kube.Client) error {
	return drift.RepairPods(ctx, client, w...)
}

func (w prepareWebhooks) Apply(ctx context.Context, client *kube.Client) error {
	return drift.PrepareWebhooks(ctx, client, w...)
}
