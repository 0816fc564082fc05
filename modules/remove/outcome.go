package remove

import (
	"context"
	"fmt"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
)

// survivor reads an object that was to be deleted. It returns nil if that very object is gone.
func survivor(ctx context.Context, client *kube.Client, planned deletion) (*unstructured.Unstructured, error) {
	_, resource, err := client.Locate(planned.Before, planned.Ref.Namespace)
	var live *unstructured.Unstructured
	if err == nil {
		live, err = resource.Get(ctx, planned.Ref.Name, metav1.GetOptions{})
	}
	switch {
	case apierrors.IsNotFound(err), meta.IsNoMatchError(err), err == nil && live.GetUID() != planned.Before.GetUID():
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("reading %s: %w", planned.Ref, err)
	}
	return live, nil
}

// happened keeps the deletions that did happen.
func happened(ctx context.Context, client *kube.Client, deletions []deletion) ([]deletion, error) {
	var done []deletion
	for _, planned := range deletions {
		live, err := survivor(ctx, client, planned)
		if err != nil {
			return deletions, err
		}
		if live == nil || live.GetDeletionTimestamp() != nil {
			done = append(done, planned)
		}
	}
	return done, nil
}

// timedOut names the objects that Helm was still waiting for.
func timedOut(ctx context.Context, client *kube.Client, timeout time.Duration, deletions []deletion) error {
	const shown = 10
	var waiting []string
	for _, planned := range deletions {
		// What cannot be read is simply not named.
		if live, _ := survivor(ctx, client, planned); live != nil && live.GetDeletionTimestamp() != nil && len(waiting) < shown {
			waiting = append(waiting, fmt.Sprintf("\n- %s is still being deleted, with the finalizers %v", planned.Ref, live.GetFinalizers()))
		}
	}
	return fmt.Errorf("its removal took longer than the timeout of %s, and was stopped; raise timeout, or see to what holds it up%s",
		timeout, strings.Join(waiting, ""))
}
