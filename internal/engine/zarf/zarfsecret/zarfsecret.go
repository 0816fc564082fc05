// Package zarfsecret writes the Secrets of zarf's records and state, so that annotation and payload always agree.
package zarfsecret

import (
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/versionskew"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// In returns the client for the Secrets in zarf's namespace.
func In(zarf *cluster.Cluster) typedcorev1.SecretInterface {
	return zarf.Clientset.CoreV1().Secrets(state.ZarfNamespaceName)
}

// IsCompressed says that the linked zarf cannot read a Secret, which may be nil.
func IsCompressed(secret *corev1.Secret) bool {
	return secret != nil && secret.Annotations[versionskew.CompressionAnnotation] != ""
}

// Fits says that a Secret can hold the text uncompressed.
func Fits(text []byte) bool { return len(text) <= corev1.MaxSecretSize }

// Replace stores plain text in a Secret, unless that has changed since it was read. Unlike an apply, it removes
// the annotation whichever field manager owns it.
func Replace(ctx context.Context, zarf *cluster.Cluster, secret *corev1.Secret, key string, text []byte) error {
	if !Fits(text) {
		return fmt.Errorf("this module's zarf %s reads the Secret %s/%s only uncompressed, "+
			"and it would then exceed the 1 MiB that a Secret holds; "+
			"use the newer zarf that wrote it, or upgrade the collection",
			module.ZarfVersion, secret.Namespace, secret.Name)
	}
	patch, err := json.Marshal(map[string]any{
		"metadata": map[string]any{"resourceVersion": secret.ResourceVersion, "annotations": map[string]any{
			versionskew.CompressionAnnotation: nil,
		}},
		"data": map[string][]byte{key: text},
	})
	if err != nil {
		return err
	}
	_, err = In(zarf).Patch(ctx, secret.Name, types.MergePatchType, patch, metav1.PatchOptions{
		FieldManager: cluster.FieldManagerName,
	})
	return err
}

// ApplyRecord stores a record, compressed only if it must be. It applies as zarf, so that a later write by a zarf
// that knows no compression takes the annotation away too.
func ApplyRecord(ctx context.Context, zarf *cluster.Cluster, deployed *state.DeployedPackage, text []byte) (err error) {
	secret := applycorev1.Secret(deployed.GetSecretName(), state.ZarfNamespaceName).WithType(corev1.SecretTypeOpaque).
		WithLabels(map[string]string{state.ZarfManagedByLabel: "zarf", state.ZarfPackageInfoLabel: deployed.Name})
	if !Fits(text) {
		if text, err = versionskew.Deflate(text); err != nil {
			return err
		}
		secret.WithAnnotations(map[string]string{versionskew.CompressionAnnotation: versionskew.Gzip})
	}
	_, err = In(zarf).Apply(ctx, secret.WithData(map[string][]byte{versionskew.RecordKey: text}), metav1.ApplyOptions{
		FieldManager: cluster.FieldManagerName, Force: true,
	})
	return err
}
