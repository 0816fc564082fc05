package membership

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/retry"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/document"
)

const namespace = state.ZarfNamespaceName

var format = document.Format[Stack]{
	Number: 1, Label: "zarf-ansible/stack", Key: document.Stack.Key,
	Cure: "delete it, and run its stack again before any other prunes",
}

// SecretName names the Secret of a stack.
func SecretName(stack string) string { return document.Stack.NameFor(stack) }

// Update stores what next makes of the cluster, if that differs, and starts over if another run has written meanwhile.
func (o *Observer) Update(
	ctx context.Context, client *kube.Client, listing Listing, next func(Snapshot) (_ Stack, differs bool),
) error {
	err := retry.OnError(retry.DefaultBackoff, IsOvertaken, func() error {
		seen, err := o.Observe(ctx, client, listing)
		if err != nil {
			return err
		}
		if stack, differs := next(seen); differs {
			return Save(ctx, client.Typed, stack)
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("cannot store which packages the stack has deployed, in %s: %w",
			document.Where(SecretName(o.Name)), err)
	}
	return nil
}

func loadStacks(ctx context.Context, client kubernetes.Interface) ([]Stack, error) {
	secrets, err := client.CoreV1().Secrets(namespace).List(ctx, metav1.ListOptions{LabelSelector: format.Label})
	if err != nil {
		return nil, err
	}
	stacks := make([]Stack, len(secrets.Items))
	for i, secret := range secrets.Items {
		if stacks[i], err = parse(secret.Data[format.Key], secret.Name); err != nil {
			return nil, err
		}
		stacks[i].resourceVersion = secret.ResourceVersion
	}
	return stacks, nil
}

func parse(text []byte, secret string) (Stack, error) {
	stack, err := format.Parse(text, document.Where(secret))
	if err != nil {
		return Stack{}, err
	}
	if SecretName(stack.Name) != secret {
		return Stack{}, format.Damaged(document.Where(secret))
	}
	return *stack, nil
}

// Save stores a stack in one request, or deletes one that has no members. If another run has written since the stack
// was read, it stores nothing, and the error satisfies IsOvertaken.
func Save(ctx context.Context, client kubernetes.Interface, stack Stack) error {
	secrets, name := client.CoreV1().Secrets(namespace), SecretName(stack.Name)
	if len(stack.Members) == 0 {
		return secrets.Delete(ctx, name, metav1.DeleteOptions{
			Preconditions: &metav1.Preconditions{ResourceVersion: &stack.resourceVersion},
		})
	}
	stack.Format = format.Number
	data, err := format.Pack(&stack)
	if err != nil {
		return err
	}
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Name: name, Labels: map[string]string{format.Label: "true"}, ResourceVersion: stack.resourceVersion,
		},
		Data: data,
	}
	if stack.resourceVersion != "" {
		_, err = secrets.Update(ctx, secret, metav1.UpdateOptions{})
		return err
	}
	if _, err = secrets.Create(ctx, secret, metav1.CreateOptions{}); !apierrors.IsNotFound(err) {
		return err
	}
	// A connected package may come before any init. zarf adopts a bare namespace.
	bare := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}
	if _, err = client.CoreV1().Namespaces().Create(ctx, bare, metav1.CreateOptions{}); err == nil {
		_, err = secrets.Create(ctx, secret, metav1.CreateOptions{})
	}
	return err
}

// IsOvertaken says that a Save is worth repeating from a new snapshot.
func IsOvertaken(err error) bool {
	return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || apierrors.IsNotFound(err)
}
