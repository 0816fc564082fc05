package imagelist

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/zarf-dev/zarf/src/pkg/state"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/versionskew"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfsecret"
)

const (
	// format is that of a list, and of a prune's unfinished work.
	format    = 1
	secretKey = "images.json.gz"
)

var errTooLarge = errors.New("it would exceed the 1 MiB that a Secret holds")

// read leaves into as it is if there is no such Secret.
func read(ctx context.Context, client kubernetes.Interface, name string, into any) error {
	secret, err := client.CoreV1().Secrets(state.ZarfNamespaceName).Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return fmt.Errorf("reading the Secret %s/%s: %w", state.ZarfNamespaceName, name, err)
	}
	return decode(secret, into)
}

func decode(secret *corev1.Secret, into any) error {
	var head struct{ Format int }
	text, err := versionskew.Inflate(secret.Data[secretKey])
	if err == nil {
		err = json.Unmarshal(text, &head)
	}
	if err == nil && head.Format > format {
		return fmt.Errorf("the Secret %s/%s has format %d, and this module reads format %d: "+
			"a newer airgap.zarf wrote it; upgrade the collection",
			secret.Namespace, secret.Name, head.Format, format)
	}
	if err != nil || head.Format != format || json.Unmarshal(text, into) != nil {
		return fmt.Errorf("the Secret %s/%s, a list of images for zarf_registry_prune, is damaged; delete it. "+
			"docs/reference/stored-formats.md says what is then forgotten", secret.Namespace, secret.Name)
	}
	return nil
}

func write(ctx context.Context, client kubernetes.Interface, name string, labels map[string]string, content any) error {
	data, err := json.Marshal(content)
	if err == nil {
		data, err = versionskew.Deflate(data)
	}
	if err == nil && !zarfsecret.Fits(data) {
		err = errTooLarge
	}
	if err == nil {
		secret := applycorev1.Secret(name, state.ZarfNamespaceName).WithType(corev1.SecretTypeOpaque).
			WithLabels(labels).WithData(map[string][]byte{secretKey: data})
		_, err = client.CoreV1().Secrets(state.ZarfNamespaceName).Apply(ctx, secret, metav1.ApplyOptions{
			FieldManager: "zarf-ansible", Force: true,
		})
	}
	if err != nil {
		return fmt.Errorf("saving the Secret %s/%s: %w", state.ZarfNamespaceName, name, err)
	}
	return nil
}
