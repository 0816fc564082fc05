package record

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/config"
	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/definitionedit"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/versionskew"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfsecret"
)

// SecretName names the Secret that holds a package's record.
func SecretName(subject receipt.Subject) string {
	return (&state.DeployedPackage{Name: subject.Package, NamespaceOverride: subject.Namespace}).GetSecretName()
}

// Load reads a package's record, compressed or not. It returns nil if the package is not deployed.
func Load(ctx context.Context, zarf *cluster.Cluster, subject receipt.Subject) (*state.DeployedPackage, error) {
	secret, err := zarfsecret.In(zarf).Get(ctx, SecretName(subject), metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	deployed := &state.DeployedPackage{Name: subject.Package, NamespaceOverride: subject.Namespace}
	if err == nil {
		err = decode(secret, deployed)
	}
	if err != nil {
		return nil, fmt.Errorf("reading zarf's record of %s: %w", subject.Package, err)
	}
	return deployed, nil
}

// List reads every package's record, compressed or not.
func List(ctx context.Context, zarf *cluster.Cluster) ([]state.DeployedPackage, error) {
	secrets, err := listSecrets(ctx, zarf)
	if err != nil {
		return nil, err
	}
	records := make([]state.DeployedPackage, len(secrets))
	for i := range secrets {
		if err := decode(&secrets[i], &records[i]); err != nil {
			return nil, err
		}
	}
	return records, nil
}

// DecompressAll stores each compressed record as the same JSON in plain, for a zarf that is about to list them.
// It needs no lock: a record that someone writes meanwhile is read again.
func DecompressAll(ctx context.Context, zarf *cluster.Cluster) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		secrets, err := listSecrets(ctx, zarf)
		if err != nil {
			return err
		}
		for _, secret := range slices.DeleteFunc(secrets, func(s corev1.Secret) bool {
			return !zarfsecret.IsCompressed(&s)
		}) {
			text, err := versionskew.Payload(&secret, versionskew.RecordKey)
			if err != nil {
				return err
			}
			if err := zarfsecret.Replace(ctx, zarf, &secret, versionskew.RecordKey, text); err != nil &&
				!apierrors.IsNotFound(err) {
				return err
			}
		}
		return nil
	})
}

// ByNewerZarf returns the version of the zarf that built or deployed a package, if that is newer than the linked one.
func ByNewerZarf(deployed *state.DeployedPackage) (version string, found bool) {
	for _, version := range []string{deployed.Data.Build.Version, deployed.CLIVersion} {
		if versionskew.IsNewer(version) {
			return version, true
		}
	}
	return "", false
}

func listSecrets(ctx context.Context, zarf *cluster.Cluster) ([]corev1.Secret, error) {
	list, err := zarfsecret.In(zarf).List(ctx, metav1.ListOptions{LabelSelector: state.ZarfPackageInfoLabel})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(list.Items,
		func(s corev1.Secret) bool { return !strings.HasPrefix(s.Name, config.ZarfPackagePrefix) }), nil
}

func decode(secret *corev1.Secret, into *state.DeployedPackage) error {
	text, err := versionskew.Payload(secret, versionskew.RecordKey)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fmt.Errorf("the Secret %s/%s is damaged, or in a form that only a newer zarf reads: %w",
			secret.Namespace, secret.Name, err)
	}
	definitionedit.Restore(&into.Data)
	return nil
}
