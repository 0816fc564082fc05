package history

import (
	"context"
	"errors"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/document"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
)

var format = document.Format[History]{
	Number: 1, Label: "zarf-ansible/history", Key: document.History.Key,
	Cure: "delete it, which starts a new history",
}

func secretName(subject receipt.Subject) string { return subject.NameAt(document.History) }

// Secrets names the history's own, as a step's targets.
func Secrets(subject receipt.Subject) []string { return flow.ZarfSecrets(secretName(subject)) }

// Load returns an empty history if none is stored.
func Load(ctx context.Context, client *kube.Client, subject receipt.Subject) (*History, error) {
	h, err := format.Get(ctx, client.Typed, secretName(subject))
	if h == nil && err == nil {
		h = &History{Format: format.Number, Package: subject.Package, Namespace: subject.Namespace}
	}
	return h, err
}

// Save makes zarf's record the Secret's owner, so that it also goes when the package is removed by hand.
// marks are those of the package's receipts, and listed is the task's own word.
func (h *History) Save(ctx context.Context, client *kube.Client, marks receipt.Marks, listed inputs.Sensitive) error {
	subject := receipt.Subject{Package: h.Package, Namespace: h.Namespace}
	h.spareForStacks(ctx, client.Typed)
	return h.fitting(func() error {
		stored, err := h.scrubbed(marks.With(receipt.MarksOf(listed)).Sensitive(), marks)
		if err != nil {
			return err
		}
		return format.ApplyOwned(ctx, client.Typed, secretName(subject), stored, record.SecretName(subject))
	})
}

// fitting gives up the points, oldest first, until write finds that the history fits in a Secret.
func (h *History) fitting(write func() error) error {
	h.trim()
	for i := len(h.Entries); ; i-- {
		err := write()
		if !errors.Is(err, document.ErrTooLarge) || i == 0 {
			return err
		}
		h.Entries[i-1].Point, h.Entries[i-1].Origin = nil, nil
	}
}

// Delete is for a package that has been removed.
func Delete(ctx context.Context, client *kube.Client, subject receipt.Subject) error {
	// A user who may not delete it leaves that to Kubernetes, as the record owns it.
	if err := document.Delete(ctx, client.Typed, secretName(subject)); !kube.Denied(err) {
		return err
	}
	return nil
}
