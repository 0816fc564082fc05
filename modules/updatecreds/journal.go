package updatecreds

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/zarf-dev/zarf/src/pkg/state"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
)

const (
	journalFormat = 1
	journalKey    = "rotation.json"
)

// journal is stored from before an update's first write until after its last, since zarf saves its state last of all.
// docs/reference/stored-formats.md defines the format.
type journal struct {
	Format int `json:"format"`
	intent
	Claims []store.Claim `json:"claims,omitempty"`
}

func (u *update) secrets() typedcorev1.SecretInterface {
	return u.client.Typed.CoreV1().Secrets(state.ZarfNamespaceName)
}

func (u *update) journalName() string { return "zarf-ansible-rotation." + u.service }

// loadJournal returns nil if no update is unfinished.
func (u *update) loadJournal(ctx context.Context) (*journal, error) {
	where := "the Secret " + state.ZarfNamespaceName + "/" + u.journalName()
	secret, err := u.secrets().Get(ctx, u.journalName(), metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading %s: %w", where, err)
	}
	loaded := &journal{}
	err = json.Unmarshal(secret.Data[journalKey], loaded)
	switch {
	case loaded.Format > journalFormat:
		return nil, fmt.Errorf("%s has format %d, and this module reads format %d: "+
			"a newer airgap.zarf wrote it; upgrade the collection",
			where, loaded.Format, journalFormat)
	case err != nil, loaded.Format != journalFormat, u.service != agent && loaded.Login.Address == "":
		return nil, fmt.Errorf("%s, which describes an unfinished update, "+
			"is damaged; delete it, and run the task with force: true", where)
	}
	u.task.Secrets.Add(loaded.secrets()...)
	return loaded, nil
}

func (u *update) saveJournal(ctx context.Context, entry journal) error {
	entry.Format = journalFormat
	data, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	secret := applycorev1.Secret(u.journalName(), state.ZarfNamespaceName).WithType(corev1.SecretTypeOpaque).
		WithLabels(map[string]string{"zarf-ansible/rotation": "true"}).WithData(map[string][]byte{journalKey: data})
	if _, err := u.secrets().
		Apply(ctx, secret, metav1.ApplyOptions{FieldManager: "zarf-ansible", Force: true}); err != nil {
		return fmt.Errorf("saving the new credentials before they are applied: %w", err)
	}
	return nil
}

func (u *update) closeJournal(ctx context.Context) error {
	if err := u.secrets().Delete(ctx, u.journalName(), metav1.DeleteOptions{}); err != nil &&
		!apierrors.IsNotFound(err) {
		return fmt.Errorf("marking the update as finished: %w", err)
	}
	return nil
}
