package kube

import (
	"context"
	"encoding/json"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/util/retry"
)

// Anonymous is the field manager of an Edit after which nobody owns the fields,
// since zarf's next apply would conflict with their owner.
const Anonymous = "zarf-ansible"

// Edit applies the merge patch that patchFor returns, if the object exists and that is not nil.
func Edit(
	ctx context.Context, resource dynamic.ResourceInterface, name, manager string,
	patchFor func(live *unstructured.Unstructured) (map[string]any, error),
) error {
	isAnonymous := func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == Anonymous }
	options := metav1.PatchOptions{FieldManager: manager}
	err := retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		live, err := resource.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		patch, err := patchFor(live)
		if err == nil && patch != nil {
			live, err = patchVersion(ctx, resource, live, patch, options)
		}
		if err != nil || !slices.ContainsFunc(live.GetManagedFields(), isAnonymous) {
			return err
		}
		others := slices.DeleteFunc(live.GetManagedFields(), isAnonymous)
		if len(others) == 0 {
			others = []metav1.ManagedFieldsEntry{{}} // An empty list would be ignored.
		}
		patch = map[string]any{"metadata": map[string]any{"managedFields": others}}
		_, err = patchVersion(ctx, resource, live, patch, options)
		return err
	})
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

// patchVersion meets a conflict if the object has changed since live was read.
func patchVersion(
	ctx context.Context, resource dynamic.ResourceInterface, live *unstructured.Unstructured,
	patch map[string]any, options metav1.PatchOptions,
) (*unstructured.Unstructured, error) {
	(&unstructured.Unstructured{Object: patch}).SetResourceVersion(live.GetResourceVersion())
	body, err := json.Marshal(patch)
	if err != nil {
		return nil, err
	}
	return resource.Patch(ctx, live.GetName(), types.MergePatchType, body, options)
}

// Unmark takes off an object the annotations that name its release.
func (c *Client) Unmark(ctx context.Context, ref Ref) error {
	resource, err := c.Resource(ref)
	if err != nil {
		return err
	}
	return Edit(ctx, resource, ref.Name, Anonymous, func(live *unstructured.Unstructured) (map[string]any, error) {
		if OwnerOf(live) == "" {
			return nil, nil
		}
		marks := map[string]any{ReleaseNameAnnotation: nil, releaseNamespaceAnnotation: nil}
		return map[string]any{"metadata": map[string]any{"annotations": marks}}, nil
	})
}
