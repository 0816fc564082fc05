package ownership

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

const (
	hookAnnotation       = "helm.sh/hook"
	hookPolicyAnnotation = "helm.sh/hook-delete-policy"
)

// keep sets the keep policy, unless somebody has done so for good meanwhile.
type keep receipt.Hold

func (w keep) Apply(ctx context.Context, client *kube.Client) error {
	err := editMetadata(ctx, client, w.Object, func(live *unstructured.Unstructured) (map[string]any, error) {
		if kube.HasKeepPolicy(live) {
			return nil, nil
		}
		return annotations(map[string]any{
			kube.ResourcePolicyAnnotation: kube.KeepPolicy, kube.KeptForAnnotation: w.For,
		}), nil
	})
	if err != nil {
		return fmt.Errorf("keeping Helm from deleting %s: %w", w.Object, err)
	}
	return nil
}

// lift undoes keep.
type lift receipt.Hold

func (w lift) Apply(ctx context.Context, client *kube.Client) error {
	err := editMetadata(ctx, client, w.Object, func(live *unstructured.Unstructured) (map[string]any, error) {
		if _, isOurs := live.GetAnnotations()[kube.KeptForAnnotation]; !isOurs {
			return nil, nil
		}
		removed := map[string]any{kube.KeptForAnnotation: nil}
		if !w.KeepPolicy || !isGivenPolicy(ctx, client, w.Object, live) {
			removed[kube.ResourcePolicyAnnotation] = nil
		}
		return annotations(removed), nil
	})
	if err != nil {
		return fmt.Errorf("taking the temporary keep policy off %s: %w", w.Object, err)
	}
	return nil
}

// isGivenPolicy says that the manifest which sets a policy has been applied. When unsure, the object is kept.
func isGivenPolicy(ctx context.Context, client *kube.Client, ref kube.Ref, live *unstructured.Unstructured) bool {
	owner := kube.OwnerOf(live)
	if owner == "" {
		return false
	}
	latest, err := client.LastRelease(ctx, kube.ParseReleaseKey(owner))
	if latest == nil {
		return err != nil
	}
	return slices.Contains(withPolicy(latest), latest.Find(ref))
}

// handOver gives an object the marks by which Helm knows it as part of the release To.
type handOver struct {
	Ref kube.Ref
	To  string
	// From, if set, must still be its owner.
	From string
	// IfHeld waits for To to have it in its manifest, and IfLetGo for its owner to have dropped it.
	IfHeld, IfLetGo bool
}

func (w handOver) Apply(ctx context.Context, client *kube.Client) error {
	err := editMetadata(ctx, client, w.Ref, func(live *unstructured.Unstructured) (map[string]any, error) {
		isDue, err := w.isDue(ctx, &manifests{client: client}, live)
		if !isDue || err != nil {
			return nil, err
		}
		marked := kube.ParseReleaseKey(w.To).Mark(&unstructured.Unstructured{})
		// A client-side upgrade that adopts a former hook leaves its annotations.
		edits := map[string]any{hookAnnotation: nil, hookAnnotation + "-weight": nil, hookPolicyAnnotation: nil}
		for key, value := range marked.GetAnnotations() {
			edits[key] = value
		}
		return map[string]any{"annotations": edits, "labels": marked.GetLabels()}, nil
	})
	if err != nil {
		return fmt.Errorf("marking %s as part of Helm release %s: %w", w.Ref, w.To, err)
	}
	return nil
}

func (w handOver) isDue(ctx context.Context, stored *manifests, live *unstructured.Unstructured) (bool, error) {
	owner := kube.OwnerOf(live)
	_, wasHook := live.GetAnnotations()[hookAnnotation]
	switch {
	case owner == w.To && !wasHook, w.From != "" && owner != w.From:
		return false, nil
	case w.IfHeld:
		return stored.holds(ctx, w.To, w.Ref)
	case w.IfLetGo:
		isHeld, err := stored.holds(ctx, owner, w.Ref)
		return !isHeld, err
	}
	return true, nil
}

// deletion is one that was put off. With DroppedBy, it is only for an object that no release has taken since.
type deletion struct {
	Ref       kube.Ref
	DroppedBy string
}

func (w deletion) Apply(ctx context.Context, client *kube.Client) error {
	if err := w.delete(ctx, client); err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("deleting %s, which is no longer in the package: %w", w.Ref, err)
	}
	return nil
}

func (w deletion) delete(ctx context.Context, client *kube.Client) error {
	live, err := client.Get(ctx, w.Ref)
	if live == nil {
		return err
	}
	if w.DroppedBy != "" {
		isHeld, err := (&manifests{client: client}).holds(ctx, w.DroppedBy, w.Ref)
		if isHeld || err != nil || kube.OwnerOf(live) != w.DroppedBy {
			return err
		}
	}
	resource, err := client.Resource(w.Ref)
	if err != nil {
		return err
	}
	return resource.Delete(ctx, w.Ref.Name, metav1.DeleteOptions{
		PropagationPolicy: new(metav1.DeletePropagationBackground),
		Preconditions:     &metav1.Preconditions{UID: new(live.GetUID())},
	})
}

// limitUninstall takes out of a revision all but the objects that the plan deletes, and those too if they have changed
// hands since, as through the deploy before a prune.
type limitUninstall struct {
	Revision *kube.Release
	// Owners maps the objects that go to the releases whose marks the plan saw on them.
	Owners map[kube.Ref]string
}

func (w limitUninstall) Apply(ctx context.Context, client *kube.Client) error {
	var amendment kube.Amendment
	var mutex sync.Mutex
	group, reading := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for _, object := range w.Revision.Objects {
		group.Go(func() error {
			ref, _, _ := client.Locate(object, w.Revision.Namespace) // One with no API is not among those that go.
			goes, err := w.stillGoes(reading, client, ref)
			mutex.Lock()
			defer mutex.Unlock()
			if !goes {
				amendment.Omit = append(amendment.Omit, ref)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil || amendment.Empty() {
		return err
	}
	return client.Amend(ctx, w.Revision, amendment)
}

func (w limitUninstall) stillGoes(ctx context.Context, client *kube.Client, ref kube.Ref) (bool, error) {
	owner, isPlanned := w.Owners[ref]
	if !isPlanned {
		return false, nil
	}
	live, err := client.Get(ctx, ref)
	return live == nil || kube.OwnerOf(live) == owner, err
}

func annotations(changed map[string]any) map[string]any {
	return map[string]any{"annotations": changed}
}

// editMetadata merges in what edit returns, if the object exists and that is not nil.
func editMetadata(
	ctx context.Context, client *kube.Client, ref kube.Ref,
	edit func(*unstructured.Unstructured) (map[string]any, error),
) error {
	resource, err := client.Resource(ref)
	if meta.IsNoMatchError(err) {
		return nil
	} else if err != nil {
		return err
	}
	return kube.Edit(ctx, resource, ref.Name, kube.Anonymous,
		func(live *unstructured.Unstructured) (map[string]any, error) {
			metadata, err := edit(live)
			if metadata == nil {
				return nil, err
			}
			return map[string]any{"metadata": metadata}, err
		})
}
