package rollingback

import (
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/restore"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// Removal is one that is about to begin.
type Removal struct {
	// Store is the cluster's, and Contents what it holds.
	Store    store.Store
	Contents store.Contents
	// Components are those that go, and ActionsRun those of them whose removal runs commands.
	Components, ActionsRun []string
	Releases               []*kube.Release
	Params                 Params
}

// removed is what a removal deletes and no package file could bring back.
type removed struct {
	// revisions are Helm's Secrets, by the Key of their release.
	revisions map[string][]corev1.Secret
	past      *history.History
	marks     receipt.Marks
}

// Reversal reads what the removal's undo would need. Call it under the package's lock, before the first write.
func (r Removal) Reversal(ctx context.Context) (*Reversal, error) {
	client := r.Store.Client
	point, err := restore.Capture(ctx, client, r.Contents, nil)
	if err != nil {
		return nil, err
	}
	saved := &removed{revisions: map[string][]corev1.Secret{}, marks: r.Contents.Receipts.Marks}
	if saved.past, err = history.Load(ctx, client, r.Store.Subject); err != nil {
		return nil, err
	}
	reversal := &Reversal{
		Params: r.Params, InCluster: true, Outputs: r.Contents.Outputs.Clone(), removed: saved,
		Known: stackitem.Undone{ActionsRan: r.ActionsRun, Unfinished: r.ActionsRun},
	}
	undo := &restore.Undo{
		Components: r.Components, Started: r.Components, Existed: func(kube.Ref) bool { return true },
	}
	// What their actions have taken away, only a deploy brings back.
	for _, name := range r.ActionsRun {
		undo.Unfinished = append(undo.Unfinished, receipt.Key(name, ""))
	}
	for _, release := range r.Releases {
		if point.Revisions()[release.Key()] == 0 {
			reversal.Known.Stranded = append(reversal.Known.Stranded, release.Key())
			continue
		}
		options := metav1.ListOptions{LabelSelector: "owner=helm,name=" + release.Name}
		secrets, err := client.Typed.CoreV1().Secrets(release.Namespace).List(ctx, options)
		if err != nil {
			return nil, fmt.Errorf("reading the revisions of Helm %s: %w", release, err)
		}
		saved.revisions[release.Key()] = secrets.Items
		undo.Uninstalled = append(undo.Uninstalled, release.Key())
	}
	point.Releases = slices.DeleteFunc(point.Releases, func(release history.Release) bool {
		return !slices.Contains(undo.Uninstalled, release.Key())
	})
	reversal.Request = restore.Request{
		Subject: r.Store.Subject, Point: point, Undo: undo,
		Timeout: r.Params.Timeout, KeepData: true, TakeOwnership: true, RecoverPending: true,
	}
	return reversal, nil
}

// reinstate gives Helm back the revisions that it has deleted, so that it can roll back to one.
func (r *removed) reinstate(ctx context.Context, run *restore.Run) error {
	run.Seen.Receipts.Marks = run.Seen.Receipts.Marks.With(r.marks)
	var steps flow.Sequence
	for _, release := range slices.Sorted(maps.Keys(r.revisions)) {
		steps = append(steps, flow.Step{
			Kind: flow.RestoreRevisions, Targets: []string{flow.OfRelease(release)},
			Work: revisions(r.revisions[release]),
		})
	}
	return (&flow.Runner{Task: run.Task, Lock: run.Lock, Client: run.Store.Client}).Run(ctx, steps...)
}

// revisions are created where they are missing.
type revisions []corev1.Secret

func (w revisions) Apply(ctx context.Context, client *kube.Client) error {
	for _, earlier := range w {
		secret := &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Name: earlier.Name, Labels: earlier.Labels, Annotations: earlier.Annotations},
			Type:       earlier.Type, Data: earlier.Data,
		}
		_, err := client.Typed.CoreV1().Secrets(earlier.Namespace).Create(ctx, secret, metav1.CreateOptions{})
		if err != nil && !apierrors.IsAlreadyExists(err) {
			return fmt.Errorf("putting back Helm's Secret %s/%s: %w", earlier.Namespace, earlier.Name, err)
		}
	}
	return nil
}
