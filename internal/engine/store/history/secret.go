package history

import (
	"context"
	"errors"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/document"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
)

var format = document.Format[History]{
	Number: 1, Label: "zarf-ansible/history", Key: "history.json.gz", Cure: "delete it, which starts a new history",
}

func secretName(subject receipt.Subject) string {
	return strings.Replace(subject.Name(), ".", "-history.", 1)
}

func keyName(subject receipt.Subject) string {
	return strings.Replace(subject.Name(), ".", "-history-key.", 1)
}

func (h *History) subject() receipt.Subject {
	return receipt.Subject{Package: h.Package, Namespace: h.Namespace}
}

// Secrets names the history's own, as a step's targets.
func Secrets(subject receipt.Subject) []string {
	return flow.ZarfSecrets(secretName(subject), keyName(subject))
}

// Load returns an empty history if none is stored.
func Load(ctx context.Context, client *kube.Client, subject receipt.Subject) (*History, error) {
	h, err := format.Get(ctx, client.Typed, secretName(subject))
	if h == nil && err == nil {
		h = &History{Format: format.Number, Package: subject.Package, Namespace: subject.Namespace}
	}
	if err != nil || len(h.Sealed) == 0 {
		return h, err
	}
	key, err := keyFormat.Get(ctx, client.Typed, keyName(subject))
	if err != nil {
		return nil, err
	}
	return h, h.unseal(key)
}

// Save makes zarf's record the owner of both Secrets, so that they also go when the package is removed by hand.
func (h *History) Save(ctx context.Context, client *kube.Client) error {
	subject := h.subject()
	owner := record.SecretName(subject)
	return h.fitting(func(stored *History) error {
		if len(stored.Sealed) > 0 {
			if err := keyFormat.ApplyOwned(ctx, client.Typed, keyName(subject), h.key, owner); err != nil {
				return err
			}
		}
		return format.ApplyOwned(ctx, client.Typed, secretName(subject), stored, owner)
	})
}

// fitting gives up the points, oldest first, until write finds that the history fits in a Secret.
func (h *History) fitting(write func(stored *History) error) error {
	h.trim()
	for i := len(h.Entries); ; i-- {
		stored, err := h.sealed()
		if err == nil {
			err = write(stored)
		}
		if !errors.Is(err, document.ErrTooLarge) || i == 0 {
			return err
		}
		h.Entries[i-1].Point, h.Entries[i-1].Origin = nil, nil
	}
}

// Delete is for a package that has been removed.
func Delete(ctx context.Context, client *kube.Client, subject receipt.Subject) error {
	for _, name := range []string{secretName(subject), keyName(subject)} {
		// A user who may not delete it leaves that to Kubernetes, as the record owns it.
		if err := document.Delete(ctx, client.Typed, name); err != nil && !kube.Denied(err) {
			return err
		}
	}
	return nil
}
