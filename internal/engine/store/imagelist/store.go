package imagelist

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/zarf-dev/zarf/src/pkg/state"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/document"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

const cure = "delete it. docs/reference/stored-formats.md says what is then forgotten"

// Nothing owns a list's Secret, so it outlives its package.
var format = document.Format[List]{Number: 1, Label: "zarf-ansible/images", Key: document.Images.Key, Cure: cure}

// Of returns the empty list of a package's deploys.
func Of(subject receipt.Subject) *List {
	return &List{Format: format.Number, Package: subject.Package, Namespace: subject.Namespace}
}

// OfMirrored returns the empty list of what is mirrored of a package.
func OfMirrored(name string) *List {
	return &List{Format: format.Number, Package: name, Mirrored: true}
}

// Subject is the package that the list is about.
func (l *List) Subject() receipt.Subject {
	return receipt.Subject{Package: l.Package, Namespace: l.Namespace}
}

func (l *List) secretName() string {
	if l.Mirrored {
		return l.Subject().NameAt(document.Mirrored)
	}
	return l.Subject().NameAt(document.Images)
}

// Empty says that the list has no image. It is then not stored.
func (l *List) Empty() bool {
	return !slices.ContainsFunc(l.Versions, func(v Version) bool { return len(v.Images) > 0 })
}

// Load fills an empty list with what is stored.
func (l *List) Load(ctx context.Context, client kubernetes.Interface) error {
	stored, err := format.Get(ctx, client, l.secretName())
	if stored != nil {
		*l = *stored
	}
	return err
}

// Update fills an empty list with what is stored, edits it, and stores it if that made a difference.
// The caller holds the package's Lease, or a prune's.
func (l *List) Update(ctx context.Context, client kubernetes.Interface, edit func(*List)) error {
	if err := l.Load(ctx, client); err != nil {
		return err
	}
	wasEmpty := l.Empty()
	before, errBefore := json.Marshal(l)
	edit(l)
	after, errAfter := json.Marshal(l)
	if err := errors.Join(errBefore, errAfter); err != nil || bytes.Equal(before, after) || (wasEmpty && l.Empty()) {
		return err
	}
	if l.Empty() {
		return document.Delete(ctx, client, l.secretName())
	}
	for {
		err := format.Apply(ctx, client, l.secretName(), l, nil)
		if !errors.Is(err, document.ErrTooLarge) || len(l.Versions) == 1 {
			return err
		}
		l.Versions = l.Versions[1:]
	}
}

// Learn stores what zarf's record says of a package's images. Call it before replacing or deleting the record.
func Learn(ctx context.Context, in store.Store, contents store.Contents) error {
	if in.Client == nil || contents.Record == nil {
		return nil
	}
	return Of(in.Subject).Update(ctx, in.Client.Typed, func(l *List) { l.Learn(contents) })
}

// All reads every list.
func All(ctx context.Context, client kubernetes.Interface) ([]*List, error) {
	secrets, err := client.CoreV1().Secrets(state.ZarfNamespaceName).
		List(ctx, metav1.ListOptions{LabelSelector: format.Label})
	if err != nil {
		return nil, fmt.Errorf("listing the packages' images: %w", err)
	}
	imageLists := make([]*List, len(secrets.Items))
	for i := range secrets.Items {
		if imageLists[i], err = format.Open(&secrets.Items[i]); err != nil {
			return nil, err
		}
	}
	return imageLists, nil
}
