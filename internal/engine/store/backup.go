package store

import (
	"context"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"

	"github.com/zarf-dev/zarf/src/pkg/cluster"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/document"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/versionskew"
)

var backupPrefix = document.Backup.Prefix

var backupFormat = document.Format[backup]{
	Number: 1, Label: "zarf-ansible/backup", Key: document.Backup.Key,
	Cure: "delete it, which loses only fields that a newer zarf had added",
}

// backup is a record or a state from before the linked zarf dropped the fields that it does not know. It holds
// secrets, so it has a Secret of its own, which the original owns, and is never among the receipts.
type backup struct {
	Format   int             `json:"format"`
	Document json.RawMessage `json:"document"`
}

// stored is one of zarf's Secrets, with its backup.
type stored struct {
	zarf *cluster.Cluster
	name string
	// secret is nil if there is none, and text is its JSON.
	secret *corev1.Secret
	text   []byte
	// withUnknown is the latest version of it that has unknown fields, or nil.
	withUnknown []byte
	hasBackup   bool
}

func loadStored[T any](ctx context.Context, zarf *cluster.Cluster, name, key string) (_ *stored, err error) {
	s := &stored{zarf: zarf, name: name}
	if s.secret, err = document.GetSecret(ctx, zarf.Clientset, name); err != nil {
		return nil, err
	}
	kept, err := document.GetSecret(ctx, zarf.Clientset, backupPrefix+name)
	s.hasBackup = kept != nil
	if err != nil || s.secret == nil {
		return s, err
	}
	if s.text, err = versionskew.Payload(s.secret, key); err != nil {
		return nil, err
	}
	switch {
	case versionskew.HasUnknownFields[T](s.text):
		s.withUnknown = s.text
	case kept != nil && (len(kept.OwnerReferences) == 0 || kept.OwnerReferences[0].UID == s.secret.UID):
		s.withUnknown, err = openBackup(kept)
	}
	return s, err
}

func openBackup(secret *corev1.Secret) ([]byte, error) {
	kept, err := backupFormat.Open(secret)
	if err != nil {
		return nil, err
	}
	return kept.Document, nil
}

// backUp does nothing where there is no unknown field to lose.
func (s *stored) backUp(ctx context.Context) error {
	if s.withUnknown == nil {
		return nil
	}
	content := &backup{Format: backupFormat.Number, Document: s.withUnknown}
	return backupFormat.Apply(ctx, s.zarf.Clientset, backupPrefix+s.name, content, s.secret)
}

func (s *stored) deleteBackup(ctx context.Context) error {
	if !s.hasBackup {
		return nil
	}
	return document.Delete(ctx, s.zarf.Clientset, backupPrefix+s.name)
}
