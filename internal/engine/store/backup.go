package store

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"
	applymetav1 "k8s.io/client-go/applyconfigurations/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/versionskew"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfsecret"
)

const (
	backupFormat = 1
	backupPrefix = "zarf-ansible-backup."
	backupLabel  = "zarf-ansible/backup"
	backupKey    = "backup.json.gz"
)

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
	if s.secret, err = getSecret(ctx, zarf, name); err != nil {
		return nil, err
	}
	kept, err := getSecret(ctx, zarf, backupPrefix+name)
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

func getSecret(ctx context.Context, zarf *cluster.Cluster, name string) (*corev1.Secret, error) {
	secret, err := zarfsecret.In(zarf).Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return secret, nil
}

func openBackup(secret *corev1.Secret) ([]byte, error) {
	var kept backup
	text, err := versionskew.Inflate(secret.Data[backupKey])
	if err == nil {
		err = json.Unmarshal(text, &kept)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("the Secret zarf/%s is damaged (%w); delete it, "+
			"which loses only fields that a newer zarf had added", secret.Name, err)
	case kept.Format > backupFormat:
		return nil, fmt.Errorf("the Secret zarf/%s has format %d, and this module reads up to %d; "+
			"upgrade the collection", secret.Name, kept.Format, backupFormat)
	}
	return kept.Document, nil
}

// backUp does nothing where there is no unknown field to lose.
func (s *stored) backUp(ctx context.Context) error {
	if s.withUnknown == nil {
		return nil
	}
	text, err := json.Marshal(backup{Format: backupFormat, Document: s.withUnknown})
	if err != nil {
		return err
	}
	compressed, err := versionskew.Deflate(text)
	if err != nil {
		return err
	}
	secret := applycorev1.Secret(backupPrefix+s.name, s.secret.Namespace).WithType(corev1.SecretTypeOpaque).
		WithOwnerReferences(applymetav1.OwnerReference().WithAPIVersion("v1").WithKind("Secret").WithName(s.name).
			WithUID(s.secret.UID)).
		WithLabels(map[string]string{backupLabel: "true"}).WithData(map[string][]byte{backupKey: compressed})
	_, err = zarfsecret.In(s.zarf).Apply(ctx, secret, metav1.ApplyOptions{FieldManager: "zarf-ansible", Force: true})
	return err
}

func (s *stored) deleteBackup(ctx context.Context) error {
	if !s.hasBackup {
		return nil
	}
	err := zarfsecret.In(s.zarf).
		Delete(ctx, backupPrefix+s.name, metav1.DeleteOptions{})
	if !apierrors.IsNotFound(err) {
		return err
	}
	return nil
}
