package stackhistory

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/retry"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/document"
)

var format = document.Format[History]{
	Number: 1, Label: "zarf-ansible/stack-history", Key: document.StackHistory.Key,
	Cure: "delete it, which starts a new history",
}

func secretName(stack string) string { return document.StackHistory.NameFor(stack) }

// Steps are the writes of a run that changes a stack.
func Steps(stack string) flow.Sequence {
	targets := flow.ZarfSecrets(secretName(stack))
	closing := flow.Step{Kind: flow.CloseHistory, Targets: targets}
	return flow.Sequence{{Kind: flow.OpenHistory, Targets: targets, CleanUp: flow.Sequence{closing}}}
}

// Load returns an empty history if none is stored.
func Load(ctx context.Context, client kubernetes.Interface, stack string) (*History, error) {
	h, _, err := load(ctx, client, stack)
	return h, err
}

func load(ctx context.Context, client kubernetes.Interface, stack string) (*History, *corev1.Secret, error) {
	secret, err := document.GetSecret(ctx, client, secretName(stack))
	if err != nil {
		return nil, nil, err
	}
	if secret == nil {
		return &History{Format: format.Number, Name: stack}, nil, nil
	}
	h, err := format.Open(secret)
	return h, secret, err
}

// All reads every stack's. Beside the error for one that cannot be opened, it returns the rest.
func All(ctx context.Context, client kubernetes.Interface) ([]*History, error) {
	secrets, err := client.CoreV1().Secrets(state.ZarfNamespaceName).
		List(ctx, metav1.ListOptions{LabelSelector: format.Label})
	if err != nil {
		return nil, fmt.Errorf("listing the stacks' histories: %w", err)
	}
	var all []*History
	var problems []error
	for i := range secrets.Items {
		h, err := format.Open(&secrets.Items[i])
		if err != nil {
			problems = append(problems, err)
			continue
		}
		all = append(all, h)
	}
	return all, errors.Join(problems...)
}

// Update edits what is stored, and starts over if another run has written in between. It returns what is stored then.
func Update(ctx context.Context, client kubernetes.Interface, stack string, edit func(*History)) (*History, error) {
	var edited *History
	isOvertaken := func(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }
	err := retry.OnError(retry.DefaultBackoff, isOvertaken, func() error {
		h, secret, err := load(ctx, client, stack)
		if err != nil {
			return err
		}
		edit(h)
		edited = h
		if err := h.save(ctx, client, secret); err != nil {
			return fmt.Errorf("saving %s: %w", document.Where(secretName(stack)), err)
		}
		return nil
	})
	return edited, err
}

// save replaces a Secret, which is nil if there was none.
func (h *History) save(ctx context.Context, client kubernetes.Interface, stored *corev1.Secret) error {
	secrets := client.CoreV1().Secrets(state.ZarfNamespaceName)
	data, err := h.packed()
	switch {
	case err != nil, len(h.Runs) == 0 && stored == nil:
	case len(h.Runs) == 0:
		err = secrets.Delete(ctx, stored.Name, *metav1.NewRVDeletionPrecondition(stored.ResourceVersion))
	case stored == nil:
		meta := metav1.ObjectMeta{Name: secretName(h.Name), Labels: map[string]string{format.Label: "true"}}
		_, err = secrets.Create(ctx, &corev1.Secret{ObjectMeta: meta, Data: data}, metav1.CreateOptions{})
	case !reflect.DeepEqual(stored.Data, data):
		maps.Copy(stored.Data, data)
		_, err = secrets.Update(ctx, stored, metav1.UpdateOptions{})
	}
	return err
}

// packed gives up the oldest runs until the rest fit in a Secret.
func (h *History) packed() (map[string][]byte, error) {
	for {
		data, err := format.Pack(h)
		if !errors.Is(err, document.ErrTooLarge) || len(h.Runs) <= 1 {
			return data, err
		}
		h.Runs = h.Runs[:len(h.Runs)-1]
	}
}
