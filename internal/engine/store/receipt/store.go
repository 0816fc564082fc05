package receipt

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/client-go/kubernetes"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
)

// Store keeps one package's receipts.
type Store interface {
	// Load returns an empty set if none is stored.
	Load(ctx context.Context) (*Set, error)
	// Save removes a set that holds nothing.
	Save(ctx context.Context, set *Set) error
}

// Subject is what receipts are about: a package, under a namespace override or none.
type Subject struct {
	Package, Namespace string
}

// Name names the subject's Secret, Lease and local file. Neither of its parts can hold a dot.
func (s Subject) Name() string {
	if s.Namespace == "" {
		return "zarf-ansible." + s.Package
	}
	return "zarf-ansible." + s.Package + "." + s.Namespace
}

func (s Subject) emptySet() *Set {
	return &Set{Format: Format, Package: s.Package, Namespace: s.Namespace, Receipts: map[string]*Receipt{}}
}

func (s *Set) empty() bool {
	return len(s.Receipts) == 0 && len(s.EarlierRecord) == 0 && len(s.unknown) == 0
}

const (
	namespace = "zarf"
	secretKey = "receipts.json.gz"
	// Label marks the Secrets that hold receipts.
	Label = "zarf-ansible/receipts"
	// maxInflated bounds what a Secret may inflate to.
	maxInflated = 64 << 20
)

type secretStore struct {
	Subject
	secrets typedcorev1.SecretInterface
}

// InCluster keeps the receipts in a Secret in the zarf namespace.
func InCluster(client kubernetes.Interface, subject Subject) Store {
	return secretStore{subject, client.CoreV1().Secrets(namespace)}
}

func (s secretStore) Load(ctx context.Context) (*Set, error) {
	secret, err := s.secrets.Get(ctx, s.Name(), metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return s.emptySet(), nil
	} else if err != nil {
		return nil, fmt.Errorf("reading the receipts: %w", err)
	}
	return parse(inflate(secret.Data[secretKey]), "the receipts Secret "+namespace+"/"+s.Name())
}

// inflate returns nothing for damaged data, which parse then reports.
func inflate(compressed []byte) []byte {
	reader, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil
	}
	data, err := io.ReadAll(io.LimitReader(reader, maxInflated))
	if err != nil {
		return nil
	}
	return data
}

func (s secretStore) Save(ctx context.Context, set *Set) error {
	if set.empty() {
		if err := s.secrets.Delete(ctx, s.Name(), metav1.DeleteOptions{}); err != nil && !apierrors.IsNotFound(err) {
			return fmt.Errorf("deleting the receipts: %w", err)
		}
		return nil
	}
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	if err := errors.Join(json.NewEncoder(writer).Encode(set), writer.Close()); err != nil {
		return err
	}
	secret := applycorev1.Secret(s.Name(), namespace).WithType(corev1.SecretTypeOpaque).
		WithLabels(map[string]string{Label: "true"}).WithData(map[string][]byte{secretKey: compressed.Bytes()})
	if _, err := s.secrets.Apply(ctx, secret,
		metav1.ApplyOptions{FieldManager: "zarf-ansible", Force: true}); err != nil {
		return fmt.Errorf("saving the receipts: %w", err)
	}
	return nil
}
