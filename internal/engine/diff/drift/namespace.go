package drift

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// initialNamespaces are those that zarf never adopts.
var initialNamespaces = []string{
	metav1.NamespaceDefault, metav1.NamespaceSystem, metav1.NamespacePublic, corev1.NamespaceNodeLease,
}

// helmFileNote names a temporary file. zarf leaves it on a packaged Namespace, and it is new on every deploy.
const helmFileNote = "postrenderer.helm.sh/postrender-filename"

// NamespaceLabels returns, by namespace, the labels that rendered releases give it, with secrets masked for a receipt.
func NamespaceLabels(secrets *redact.Set, rendered ...*kube.Release) map[string]map[string]string {
	return byNamespace(func(namespace *unstructured.Unstructured) map[string]string {
		packaged := packagedLabels(namespace)
		// This label tells a Namespace that the package describes from one that it only uses.
		if name, isPackaged := namespace.GetLabels()[cluster.PackageLabel]; isPackaged {
			packaged[cluster.PackageLabel] = name
		}
		return packaged
	}, secrets, rendered)
}

// NamespaceAnnotations is NamespaceLabels for annotations.
func NamespaceAnnotations(secrets *redact.Set, rendered ...*kube.Release) map[string]map[string]string {
	return byNamespace(packagedAnnotations, secrets, rendered)
}

func byNamespace(read func(
	*unstructured.Unstructured,
) map[string]string, secrets *redact.Set, rendered []*kube.Release) map[string]map[string]string {
	all := map[string]map[string]string{}
	for _, release := range rendered {
		for _, namespace := range release.Namespaces {
			packaged := read(namespace)
			for key, value := range packaged {
				if secrets.Contains(key) {
					delete(packaged, key)
				} else if secrets.Contains(value) {
					packaged[key] = redact.Placeholder
				}
			}
			if len(packaged) > 0 {
				// As in zarf, the first to describe it has its way.
				all[namespace.GetName()] = labels.Merge(packaged, all[namespace.GetName()])
			}
		}
	}
	return all
}

func packagedAnnotations(namespace *unstructured.Unstructured) map[string]string {
	packaged := namespace.GetAnnotations()
	delete(packaged, helmFileNote)
	return packaged
}

// packagedLabels leaves out the labels that zarf adds.
func packagedLabels(namespace *unstructured.Unstructured) map[string]string {
	packaged := namespace.GetLabels()
	for _, key := range []string{state.ZarfManagedByLabel, cluster.PackageLabel, cluster.NamespaceOverrideLabel} {
		delete(packaged, key)
	}
	if packaged[cluster.AgentLabel] == "mutate" {
		delete(packaged, cluster.AgentLabel)
	}
	return packaged
}

// BareNamespace has only its name.
func BareNamespace(name string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "v1", "kind": "Namespace", "metadata": map[string]any{"name": name},
	}}
}

func detectNamespace(_ context.Context, t target, live *unstructured.Unstructured) (Report, error) {
	if live == nil {
		return t.creation(), nil
	}
	return Report{}, nil
}

// adoptedNamespace is what zarf makes of a namespace under take_ownership. It replaces the labels and annotations of
// every one but the release's own, and of that too if the package describes it.
func adoptedNamespace(t target, live *unstructured.Unstructured) *unstructured.Unstructured {
	adopted := live.DeepCopy()
	if _, isPackaged := t.manifest.GetLabels()[cluster.PackageLabel]; t.ref.Name == t.release.Namespace && !isPackaged {
		kept := live.GetLabels()
		delete(kept, cluster.AgentLabel)
		adopted.SetLabels(cluster.AdoptZarfManagedLabels(kept))
		return adopted
	}
	adopted.SetLabels(labels.Merge(t.manifest.GetLabels(), labels.Set{corev1.LabelMetadataName: t.ref.Name}))
	adopted.SetAnnotations(t.manifest.GetAnnotations())
	return adopted
}

// relabelling is the change between two states of a namespace, whoever manages its fields.
func relabelling(ref kube.Ref, before, after *unstructured.Unstructured) Report {
	before = kube.Content(before)
	after = kube.Content(after)
	for _, namespace := range []*unstructured.Unstructured{before, after} {
		unstructured.RemoveNestedField(namespace.Object, "metadata", "annotations", helmFileNote)
		if len(namespace.GetAnnotations()) == 0 {
			namespace.SetAnnotations(nil)
		}
	}
	paths := differences(before.Object["metadata"], after.Object["metadata"], "/metadata")
	if len(paths) == 0 {
		return Report{}
	}
	return Report{Changes: []Change{{Ref: ref, Action: Update, Paths: paths, Before: before, After: after}}}
}

func (p *prediction) namespace(
	ctx context.Context, t target, live *unstructured.Unstructured,
) (report Report, _ error) {
	switch {
	case live == nil && t.resource != nil:
		_, err := t.resource.Create(ctx, t.placed(), metav1.CreateOptions{
			DryRun: dryRunAll, FieldManager: fieldManager,
		})
		if refusal := refusalIn(err); refusal != nil && !apierrors.IsAlreadyExists(err) {
			p.reject(rejection{target: t, refusal: refusal})
		} else if refusal == nil && err != nil && !kube.Denied(err) {
			return report, fmt.Errorf("dry run of %s: %w", t.ref, err)
		}
		return t.creation(), nil
	case live == nil:
		return t.creation(), nil
	case p.TakeOwnership && !slices.Contains(initialNamespaces, t.ref.Name):
		return relabelling(t.ref, live, adoptedNamespace(t, live)), nil
	}
	return report, nil
}
