package document

import (
	"context"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"
	applymetav1 "k8s.io/client-go/applyconfigurations/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/versionskew"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfsecret"
)

const namespace = state.ZarfNamespaceName

// ErrTooLarge tells a writer to give something up, and try again.
var ErrTooLarge = errors.New("it would exceed the 1 MiB that a Secret holds")

// Where names a Secret in an error.
func Where(name string) string { return "the Secret " + namespace + "/" + name }

func (f Format[T]) isGzipped() bool { return strings.HasSuffix(f.Key, ".gz") }

// Open reads the document in a Secret.
func (f Format[T]) Open(secret *corev1.Secret) (*T, error) {
	if !f.isGzipped() {
		return f.Parse(secret.Data[f.Key], Where(secret.Name))
	}
	text, err := versionskew.Inflate(secret.Data[f.Key])
	if err != nil {
		return nil, f.Damaged(Where(secret.Name))
	}
	return f.Parse(text, Where(secret.Name))
}

// GetSecret reads a Secret in zarf's namespace. It returns nil if there is none.
func GetSecret(ctx context.Context, client kubernetes.Interface, name string) (*corev1.Secret, error) {
	secret, err := client.CoreV1().Secrets(namespace).Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading %s: %w", Where(name), err)
	}
	return secret, nil
}

// Get returns nil if there is no such Secret.
func (f Format[T]) Get(ctx context.Context, client kubernetes.Interface, name string) (*T, error) {
	secret, err := GetSecret(ctx, client, name)
	if secret == nil {
		return nil, err
	}
	return f.Open(secret)
}

// Pack returns the data of a document's Secret.
func (f Format[T]) Pack(content *T) (map[string][]byte, error) {
	data, err := Marshal(content)
	if err == nil && f.isGzipped() {
		data, err = versionskew.Deflate(data)
	}
	if err == nil && !zarfsecret.Fits(data) {
		err = ErrTooLarge
	}
	return map[string][]byte{f.Key: data}, err
}

// Apply stores a document. Kubernetes deletes it together with the owner, if that is not nil.
func (f Format[T]) Apply(
	ctx context.Context, client kubernetes.Interface, name string, content *T, owner *corev1.Secret,
) error {
	secret := applycorev1.Secret(name, namespace).WithType(corev1.SecretTypeOpaque)
	if f.Label != "" {
		secret.WithLabels(map[string]string{f.Label: "true"})
	}
	if owner != nil {
		reference := applymetav1.OwnerReference().WithAPIVersion("v1").WithKind("Secret")
		secret.WithOwnerReferences(reference.WithName(owner.Name).WithUID(owner.UID))
	}
	data, err := f.Pack(content)
	if err == nil {
		options := metav1.ApplyOptions{FieldManager: "zarf-ansible", Force: true}
		_, err = client.CoreV1().Secrets(namespace).Apply(ctx, secret.WithData(data), options)
	}
	if err != nil {
		return fmt.Errorf("saving %s: %w", Where(name), err)
	}
	return nil
}

// ApplyOwned is Apply with the named Secret as the owner, if that exists.
func (f Format[T]) ApplyOwned(
	ctx context.Context, client kubernetes.Interface, name string, content *T, ownerName string,
) error {
	owner, err := GetSecret(ctx, client, ownerName)
	if err != nil {
		return err
	}
	return f.Apply(ctx, client, name, content, owner)
}

// Delete succeeds if there is no such Secret.
func Delete(ctx context.Context, client kubernetes.Interface, name string) error {
	err := client.CoreV1().Secrets(namespace).Delete(ctx, name, metav1.DeleteOptions{})
	if err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("deleting %s: %w", Where(name), err)
	}
	return nil
}
