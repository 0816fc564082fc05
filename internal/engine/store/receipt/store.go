package receipt

import (
	"context"

	"k8s.io/client-go/kubernetes"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/document"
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
func (s Subject) Name() string { return s.NameAt(document.Receipts) }

// NameAt names the Secret of another of the subject's documents.
func (s Subject) NameAt(place document.Place) string {
	if s.Namespace == "" {
		return place.Prefix + s.Package
	}
	return place.Prefix + s.Package + "." + s.Namespace
}

func (s Subject) emptySet() *Set {
	return &Set{Format: format.Number, Package: s.Package, Namespace: s.Namespace, Receipts: map[string]*Receipt{}}
}

func (s *Set) empty() bool {
	return len(s.Receipts) == 0 && len(s.EarlierRecord) == 0 && len(s.Unknown) == 0
}

type secretStore struct {
	Subject
	client kubernetes.Interface
}

// InCluster keeps the receipts in a Secret in the zarf namespace.
func InCluster(client kubernetes.Interface, subject Subject) Store {
	return secretStore{subject, client}
}

func (s secretStore) Load(ctx context.Context) (*Set, error) {
	set, err := format.Get(ctx, s.client, s.Name())
	switch {
	case err != nil:
		return nil, err
	case set == nil:
		return s.emptySet(), nil
	}
	return set.usable(document.Where(s.Name()))
}

func (s secretStore) Save(ctx context.Context, set *Set) error {
	if set.empty() {
		return document.Delete(ctx, s.client, s.Name())
	}
	return s.apply(ctx, set)
}
