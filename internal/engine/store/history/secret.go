package history

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/versionskew"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfsecret"
)

const (
	format    = 1
	label     = "zarf-ansible/history"
	secretKey = "history.json.gz"
)

func secretName(subject receipt.Subject) string {
	return strings.Replace(subject.Name(), ".", "-history.", 1)
}

// Secrets names the history's own, as a step's targets.
func Secrets(subject receipt.Subject) []string { return flow.ZarfSecrets(secretName(subject)) }

// Load returns an empty history if none is stored.
func Load(ctx context.Context, client *kube.Client, subject receipt.Subject) (*History, error) {
	secret, err := zarfsecret.In(client.Zarf).Get(ctx, secretName(subject), metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return &History{Format: format, Package: subject.Package, Namespace: subject.Namespace}, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading the history of %s: %w", subject.Package, err)
	}
	return open(secret)
}

func open(secret *corev1.Secret) (*History, error) {
	h := &History{}
	text, err := versionskew.Inflate(secret.Data[secretKey])
	if err == nil {
		err = json.Unmarshal(text, h)
	}
	switch {
	case h.Format > format:
		return nil, fmt.Errorf("the history in the Secret zarf/%s has format %d, and this module reads format %d: "+
			"a newer airgap.zarf wrote it; upgrade the collection", secret.Name, h.Format, format)
	case err != nil, h.Format != format, slices.Contains(h.Entries, nil):
		return nil, fmt.Errorf("the history in the Secret zarf/%s is damaged; delete it, which starts a new one",
			secret.Name)
	}
	return h, nil
}

// Save makes zarf's record the Secret's owner, so that it also goes when the package is removed by hand.
func (h *History) Save(ctx context.Context, client *kube.Client) error {
	data, err := h.pack()
	if err != nil {
		return err
	}
	subject := receipt.Subject{Package: h.Package, Namespace: h.Namespace}
	secret := applycorev1.Secret(secretName(subject), "zarf").WithLabels(map[string]string{label: "true"}).
		WithData(map[string][]byte{secretKey: data})
	if err := zarfsecret.ApplyOwned(ctx, client.Zarf, secret, record.SecretName(subject)); err != nil {
		return fmt.Errorf("saving the history: %w", err)
	}
	return nil
}

// pack gives up the points, oldest first, until the history fits in a Secret.
func (h *History) pack() (data []byte, err error) {
	h.trim()
	for i := len(h.Entries); ; i-- {
		if data, err = json.Marshal(h); err == nil {
			data, err = versionskew.Deflate(data)
		}
		if err != nil || zarfsecret.Fits(data) || i == 0 {
			return data, err
		}
		h.Entries[i-1].Point, h.Entries[i-1].Origin = nil, nil
	}
}

// Delete is for a package that has been removed.
func Delete(ctx context.Context, client *kube.Client, subject receipt.Subject) error {
	// A user who may not delete it leaves that to Kubernetes, as the record owns it.
	if err := zarfsecret.In(client.Zarf).Delete(ctx, secretName(subject), metav1.DeleteOptions{}); err != nil &&
		!apierrors.IsNotFound(err) && !kube.Denied(err) {
		return fmt.Errorf("deleting the history: %w", err)
	}
	return nil
}
