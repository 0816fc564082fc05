// Package maintenance makes zarf's registry read-only for a garbage collection, and writable again.
//
// Every acting module must be able to finish that for a prune that was killed, so this package does not import zarf.
package maintenance

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

const (
	// Namespace holds the registry.
	Namespace = "zarf"
	// Deployment runs it.
	Deployment = "zarf-docker-registry"
	// Prune names both the Lease of a prune and the Secret in which it notes what it has yet to finish.
	Prune = "zarf-ansible-registry-prune"
	// Variable makes a registry read-only.
	Variable = "REGISTRY_STORAGE_MAINTENANCE_READONLY"

	// annotation is on the Secret from before the registry is made read-only until its last such pod has gone.
	annotation   = "zarf-ansible/read-only"
	fieldManager = "zarf-ansible"
	recoveryTime = 3 * time.Minute
	restartTime  = time.Minute
)

// Mark is what prunes have left in a cluster.
type Mark struct {
	// ReadOnly says that a prune has made the registry read-only, and has not yet undone that.
	ReadOnly bool
	// Version changes with every prune that deletes or collects anything.
	Version string
}

// Find reads the mark, in one request.
func Find(ctx context.Context, client kubernetes.Interface) (Mark, error) {
	secret, err := client.CoreV1().Secrets(Namespace).Get(ctx, Prune, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return Mark{}, nil
	} else if err != nil {
		return Mark{}, err
	}
	return Mark{ReadOnly: secret.Annotations[annotation] != "", Version: secret.ResourceVersion}, nil
}

// Begin makes the registry read-only, and waits until no pod is left that takes writes. The prune's Secret must exist.
// With onOneNode, the new pods start on the node of the old ones.
func Begin(ctx context.Context, client kubernetes.Interface, onOneNode bool, timeout time.Duration) error {
	if err := annotate(ctx, client, map[string]any{"annotations": map[string]any{annotation: "true"}}); err != nil {
		return err
	}
	return restart(ctx, client, mode{readOnly: true, pinned: onOneNode}, timeout)
}

// End makes the registry writable, and waits until no read-only pod is left: a collection may still be running in one.
// The new pods also start with empty caches, which would otherwise vouch for blobs that are gone.
func End(ctx context.Context, client kubernetes.Interface, timeout time.Duration) error {
	mark, err := Find(ctx, client)
	if err != nil || !mark.ReadOnly {
		return err
	}
	if err := restart(ctx, client, mode{}, timeout); err != nil && !apierrors.IsNotFound(err) {
		return err
	}
	err = annotate(ctx, client, map[string]any{
		"resourceVersion": mark.Version, "annotations": map[string]any{annotation: nil},
	})
	if apierrors.IsConflict(err) {
		return nil // Another run got there first, and the mark may by now be a new prune's.
	}
	return err
}

// Recover is End for a task that finds the mark of a prune which is no longer running. A failure is only a warning,
// since the task may be the very one that mends the registry.
func Recover(ctx context.Context, task *module.Task, client kubernetes.Interface) (recovered bool) {
	if !task.CheckMode {
		task.Progress.Step("making zarf's registry writable again")
		if err := End(ctx, client, recoveryTime); err != nil {
			task.Warn("an unfinished zarf_registry_prune left zarf's registry read-only, "+
				"and this task could not undo that: %v. "+
				"Pushes fail until a task can, such as zarf_registry_prune run by an administrator", err)
			task.Changed = task.Changed || !apierrors.IsForbidden(err)
			return false
		}
	}
	task.Changed = true
	return true
}

// Reason is why a task that has called Recover is changed.
var Reason = module.Reason{
	Reason: "registry-read-only", Detail: "an unfinished zarf_registry_prune left zarf's registry read-only",
}

// Report adds a recovery to the result of a task that has otherwise ended.
func Report(task *module.Task, report *module.Report) {
	said := "made zarf's registry writable again after an unfinished prune"
	if task.CheckMode {
		said = "would make zarf's registry writable again after an unfinished prune"
	}
	report.Reasons = append(report.Reasons, Reason)
	if task.Msg != "" {
		said += "; " + task.Msg
	}
	task.Msg = said
	task.AddDiff(module.Diff{
		BeforeHeader: "zarf's registry", AfterHeader: "zarf's registry", Before: "read-only\n", After: "writable\n",
	})
}

func annotate(ctx context.Context, client kubernetes.Interface, metadata map[string]any) error {
	patch, err := json.Marshal(map[string]any{"metadata": metadata})
	if err == nil {
		_, err = client.CoreV1().Secrets(Namespace).
			Patch(ctx, Prune, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: fieldManager})
	}
	if err != nil {
		return fmt.Errorf("noting the registry's mode in the Secret %s/%s: %w", Namespace, Prune, err)
	}
	return nil
}
