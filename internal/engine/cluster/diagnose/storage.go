package diagnose

import (
	"context"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// storage is what a cluster can satisfy a claim from.
type storage struct {
	classes []storagev1.StorageClass
	volumes []corev1.PersistentVolume
}

func observeStorage(ctx context.Context, client kubernetes.Interface) (storage, error) {
	classes, err := client.StorageV1().StorageClasses().List(ctx, metav1.ListOptions{})
	if err != nil {
		return storage{}, fmt.Errorf("listing storage classes: %w", err)
	}
	volumes, err := client.CoreV1().PersistentVolumes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return storage{}, fmt.Errorf("listing persistent volumes: %w", err)
	}
	return storage{classes: classes.Items, volumes: volumes.Items}, nil
}

// explain is empty unless the claim lacks a StorageClass, and no free volume could serve it without one.
func (s storage) explain(subject string, claim corev1.PersistentVolumeClaimSpec) string {
	var wanted string
	if claim.StorageClassName != nil {
		wanted = *claim.StorageClassName
	}
	hasVolume := slices.ContainsFunc(s.volumes, func(volume corev1.PersistentVolume) bool {
		return volume.Spec.StorageClassName == wanted &&
			(volume.Spec.ClaimRef == nil || volume.Status.Phase == corev1.VolumeAvailable)
	})
	hasClass := slices.ContainsFunc(s.classes, func(class storagev1.StorageClass) bool {
		return class.Name == wanted || (claim.StorageClassName == nil && isDefault(class))
	})
	if hasVolume || hasClass || claim.VolumeName != "" {
		return ""
	}
	cure := "The cluster has no StorageClass: deploy a storage provider first."
	if len(s.classes) > 0 {
		var names []string
		for _, class := range s.classes {
			names = append(names, class.Name)
		}
		cure = fmt.Sprintf("Use one that the cluster has (%s), "+
			"through zarf_init's storage_class or the package's own setting, or make one the default.",
			strings.Join(names, ", "))
	}
	if wanted == "" {
		return fmt.Sprintf("%s cannot get a volume: it names no StorageClass, and no default applies. %s",
			subject, cure)
	}
	return fmt.Sprintf("%s cannot get a volume: its StorageClass %q does not exist. %s", subject, wanted, cure)
}

func isDefault(class storagev1.StorageClass) bool {
	return class.Annotations["storageclass.kubernetes.io/is-default-class"] == "true" ||
		class.Annotations["storageclass.beta.kubernetes.io/is-default-class"] == "true"
}

// Storage returns a warning for each new claim of the rendered releases that neither the cluster,
// nor the releases themselves, have a StorageClass for.
func Storage(ctx context.Context, client kubernetes.Interface, releases ...*kube.Release) ([]string, error) {
	var planned storage
	var claims []corev1.PersistentVolumeClaim
	for _, release := range releases {
		for _, object := range release.Objects {
			claims = append(claims, planned.collect(object, release.Namespace)...)
		}
	}
	if len(claims) == 0 {
		return nil, nil
	}
	available, err := observeStorage(ctx, client)
	if err != nil {
		return nil, err
	}
	available.classes = append(available.classes, planned.classes...)
	available.volumes = append(available.volumes, planned.volumes...)

	var warnings []string
	for _, claim := range claims {
		warning := available.explain(fmt.Sprintf("PersistentVolumeClaim %s/%s", claim.Namespace, claim.Name),
			claim.Spec)
		if warning == "" || slices.Contains(warnings, warning) {
			continue
		}
		live, err := client.CoreV1().PersistentVolumeClaims(claim.Namespace).Get(ctx, claim.Name, metav1.GetOptions{})
		if err != nil && !apierrors.IsNotFound(err) {
			return nil, fmt.Errorf("reading claim %s/%s: %w", claim.Namespace, claim.Name, err)
		}
		if err != nil || live.Status.Phase != corev1.ClaimBound {
			warnings = append(warnings, warning)
		}
	}
	return warnings, nil
}

// collect keeps an object that provides storage, and returns the claims of one that needs it.
func (s *storage) collect(object *unstructured.Unstructured, namespace string) []corev1.PersistentVolumeClaim {
	ref := kube.GuessRef(object, namespace)
	var claims []corev1.PersistentVolumeClaim
	switch object.GroupVersionKind().GroupKind().String() {
	case "StorageClass.storage.k8s.io":
		s.classes = appendTyped(s.classes, object)
	case "PersistentVolume":
		s.volumes = appendTyped(s.volumes, object)
	case "PersistentVolumeClaim":
		claims = appendTyped(claims, object)
	case "StatefulSet.apps":
		for _, set := range appendTyped[appsv1.StatefulSet](nil, object) {
			for _, claim := range set.Spec.VolumeClaimTemplates {
				claim.Name += "-" + set.Name + "-0"
				claims = append(claims, claim)
			}
		}
	}
	for i := range claims {
		claims[i].Namespace = ref.Namespace
	}
	return claims
}

// appendTyped passes over a malformed object, which the deploy itself will report.
func appendTyped[T any](list []T, object *unstructured.Unstructured) []T {
	var typed T
	if runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &typed) != nil {
		return list
	}
	return append(list, typed)
}
