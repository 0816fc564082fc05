package drift

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// PreparePods lets the bare Pods of the releases survive an upgrade. Call it just before zarf runs.
//
// Helm applies a Pod's upstream image names again, and the agent, seeing its own mark, would let them through. So zarf
// is made the manager of that mark. Its next apply then removes the mark, and the agent rewrites the images within the
// same request.
func PreparePods(ctx context.Context, client *kube.Client, releases ...*kube.Release) error {
	return eachPatchedPod(ctx, client, releases, func(t target, live *unstructured.Unstructured) error {
		entries, err := withZarfManagingAgentLabel(live.GetManagedFields())
		if err != nil {
			return err
		}
		return t.setManagers(ctx, live, entries)
	})
}

// setManagers fails with a conflict if the object has changed since it was read.
func (t target) setManagers(
	ctx context.Context, live *unstructured.Unstructured, entries []metav1.ManagedFieldsEntry,
) error {
	patch, err := json.Marshal(map[string]any{
		"metadata": map[string]any{"resourceVersion": live.GetResourceVersion(), "managedFields": entries},
	})
	if err == nil {
		_, err = t.resource.Patch(ctx, t.ref.Name, types.MergePatchType,
			patch, metav1.PatchOptions{FieldManager: fieldManager})
	}
	return err
}

func withZarfManagingAgentLabel(entries []metav1.ManagedFieldsEntry) ([]metav1.ManagedFieldsEntry, error) {
	applied := metav1.ManagedFieldsEntry{
		Manager: fieldManager, Operation: metav1.ManagedFieldsOperationApply, APIVersion: "v1", FieldsType: "FieldsV1",
	}
	at := slices.IndexFunc(entries, func(entry metav1.ManagedFieldsEntry) bool {
		return isZarf(entry) && entry.Operation == applied.Operation
	})
	if at >= 0 {
		applied = entries[at]
		entries = slices.Delete(entries, at, at+1)
	}
	fields := fieldsOf(applied)
	fields.Insert(fieldpath.MakePathOrDie("metadata", "labels", agentLabel))
	text, err := fields.ToJSON()
	applied.FieldsV1 = metav1.NewFieldsV1(string(text))
	return append(entries, applied), err
}

// RepairPods has the agent rewrite each bare Pod of the releases whose upstream image names are back.
// Call it after a failed deploy: Helm's rollback restores those names.
func RepairPods(ctx context.Context, client *kube.Client, releases ...*kube.Release) error {
	unmark := fmt.Appendf(nil, `{"metadata":{"labels":{%q:null}}}`, agentLabel)
	return eachPatchedPod(ctx, client, releases, func(t target, live *unstructured.Unstructured) error {
		after, err := t.resource.Patch(ctx, t.ref.Name, types.MergePatchType, unmark, metav1.PatchOptions{
			FieldManager: fieldManager, DryRun: dryRunAll,
		})
		if err == nil && !reflect.DeepEqual(after.Object["spec"], live.Object["spec"]) {
			_, err = t.resource.Patch(ctx, t.ref.Name, types.MergePatchType,
				unmark, metav1.PatchOptions{FieldManager: fieldManager})
		}
		return err
	})
}

// HasBarePods reports whether PreparePods and RepairPods have anything to look at.
func HasBarePods(release *kube.Release) bool { return len(barePods(release)) > 0 }

func barePods(release *kube.Release) []*unstructured.Unstructured {
	return slices.DeleteFunc(slices.Clone(release.Objects), func(object *unstructured.Unstructured) bool {
		return !release.ServerSide || groupKind(kube.RefOf(object)) != "Pod"
	})
}

func eachPatchedPod(ctx context.Context, client *kube.Client, releases []*kube.Release, write func(
	target, *unstructured.Unstructured,
) error) error {
	for _, release := range releases {
		targets, err := locate(client, release, barePods(release))
		if err != nil {
			return err
		}
		for _, t := range targets {
			err := retry.RetryOnConflict(retry.DefaultBackoff, func() error {
				live, err := t.live(ctx)
				if err != nil || !t.patchedByAgent(live) {
					return err
				}
				return write(t, live)
			})
			if err != nil {
				return fmt.Errorf("keeping the images of %s pointed at zarf's registry: %w", t.ref, err)
			}
		}
	}
	return nil
}
