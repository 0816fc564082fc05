package updatecreds

import (
	"context"
	"fmt"

	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/document"
)

var journalFormat = document.Format[journal]{
	Number: 1, Label: "zarf-ansible/rotation", Key: "rotation.json",
	Cure: "it describes an unfinished update, so delete it, and run the task with force: true",
}

// journal is stored from before an update's first write until after its last, since zarf saves its state last of all.
// docs/contributing/stored-formats.md defines the format.
type journal struct {
	Format int `json:"format"`
	intent
	Claims []store.Claim `json:"claims,omitempty"`

	Unknown document.Unknown `json:"-"`
}

func (u *update) secrets() typedcorev1.SecretInterface {
	return u.client.Typed.CoreV1().Secrets(state.ZarfNamespaceName)
}

func (u *update) journalName() string { return "zarf-ansible-rotation." + u.service }

// loadJournal returns nil if no update is unfinished.
func (u *update) loadJournal(ctx context.Context) (*journal, error) {
	loaded, err := journalFormat.Get(ctx, u.client.Typed, u.journalName())
	if loaded == nil {
		return nil, err
	}
	if u.service != agent && loaded.Login.Address == "" {
		return nil, journalFormat.Damaged(document.Where(u.journalName()))
	}
	u.task.Secrets.Add(loaded.secrets()...)
	return loaded, nil
}

// saveJournal replaces the earlier one, which may be nil.
func (u *update) saveJournal(ctx context.Context, entry journal, earlier *journal) error {
	entry.Format = journalFormat.Number
	if earlier != nil {
		entry.Unknown = earlier.Unknown
	}
	if err := journalFormat.Apply(ctx, u.client.Typed, u.journalName(), &entry, nil); err != nil {
		return fmt.Errorf("the new credentials must be stored before they are applied: %w", err)
	}
	return nil
}

func (u *update) closeJournal(ctx context.Context) error {
	if err := document.Delete(ctx, u.client.Typed, u.journalName()); err != nil {
		return fmt.Errorf("marking the update as finished: %w", err)
	}
	return nil
}
