package imagelist

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/state"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// label marks the Secrets that hold lists. Nothing owns them, so they outlive their packages.
const label = "zarf-ansible/images"

// Of returns the empty list of a package's deploys.
func Of(subject receipt.Subject) *List {
	return &List{Format: format, Package: subject.Package, Namespace: subject.Namespace}
}

// OfMirrored returns the empty list of what is mirrored of a package.
func OfMirrored(name string) *List { return &List{Format: format, Package: name, Mirrored: true} }

// Subject is the package that the list is about.
func (l *List) Subject() receipt.Subject {
	return receipt.Subject{Package: l.Package, Namespace: l.Namespace}
}

func (l *List) secretName() string {
	_, subject, _ := strings.Cut(l.Subject().Name(), ".")
	if l.Mirrored {
		return "zarf-ansible-mirrored." + subject
	}
	return "zarf-ansible-images." + subject
}

// Empty says that the list has no image. It is then not stored.
func (l *List) Empty() bool {
	return !slices.ContainsFunc(l.Versions, func(v Version) bool { return len(v.Images) > 0 })
}

// Update fills an empty list with what is stored, edits it, and stores it if that made a difference.
// The caller holds the package's Lease, or a prune's.
func (l *List) Update(ctx context.Context, client kubernetes.Interface, edit func(*List)) error {
	if err := read(ctx, client, l.secretName(), l); err != nil {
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
		return client.CoreV1().Secrets(state.ZarfNamespaceName).Delete(ctx, l.secretName(), metav1.DeleteOptions{})
	}
	for {
		err := write(ctx, client, l.secretName(), map[string]string{label: "true"}, l)
		if !errors.Is(err, errTooLarge) || len(l.Versions) == 1 {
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
	secrets, err := client.CoreV1().Secrets(state.ZarfNamespaceName).List(ctx, metav1.ListOptions{LabelSelector: label})
	if err != nil {
		return nil, fmt.Errorf("listing the packages' images: %w", err)
	}
	imageLists := make([]*List, len(secrets.Items))
	for i := range secrets.Items {
		imageLists[i] = &List{}
		if err := decode(&secrets.Items[i], imageLists[i]); err != nil {
			return nil, err
		}
	}
	return imageLists, nil
}
