package drift

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// initialNamespaces are those that zarf never adopts.
var initialNamespaces = []string{metav1.NamespaceDefault, metav1.NamespaceSystem, metav1.NamespacePublic, corev1.NamespaceNodeLease}

// NamespaceLabels returns, by namespace, the labels that rendered releases give it and that a receipt may hold.
func NamespaceLabels(secrets *redact.Set, rendered ...*kube.Release) map[string]map[string]string {
	all := map[string]map[string]string{}
	for _, release := range rendered {
		for _, namespace := range release.Namespaces {
			packaged := packagedLabels(namespace)
			maps.DeleteFunc(packaged, func(key, value string) bool { return secrets.Contains(key) || secrets.Contains(value) })
			if len(packaged) > 0 {
				all[namespace.GetName()] = packaged
			}
		}
	}
	return all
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

func (c *Checker) detectNamespace(_ context.Context, t target, live *unstructured.Unstructured) (report Report, _ error) {
	if live == nil {
		return t.creation(), nil
	}
	report.Warnings = t.lackingLabels(live, c.Ignore)
	return report, nil
}

// lackingLabels words a warning if a namespace is not labelled as the package says.
func (t target) lackingLabels(live *unstructured.Unstructured, ignore Rules) []string {
	packaged, have := packagedLabels(t.manifest), live.GetLabels()
	var lacking []string
	for _, key := range slices.Sorted(maps.Keys(packaged)) {
		value, isSet := have[key]
		if (!isSet || value != packaged[key]) && !strings.Contains(key+packaged[key], MarkerSuffix) &&
			!ignore.ignoreObject(t.ref) && !ignore.ignoreField(t.ref, below("/metadata/labels", key)) {
			lacking = append(lacking, key+"="+packaged[key])
		}
	}
	if len(lacking) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s does not have the labels that the package gives it, and zarf does not relabel a namespace that exists. "+
		"Run `kubectl label namespace %s --overwrite %s`.", t.ref, t.ref.Name, strings.Join(lacking, " "))}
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
	before, after = kube.Content(before), kube.Content(after)
	for _, namespace := range []*unstructured.Unstructured{before, after} {
		// Helm's note of a temporary file, which zarf leaves on a packaged Namespace, is new on every deploy.
		unstructured.RemoveNestedField(namespace.Object, "metadata", "annotations", "postrenderer.helm.sh/postrender-filename")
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

func (p *prediction) namespace(ctx context.Context, t target, live *unstructured.Unstructured) (report Report, _ error) {
	switch {
	case live == nil && t.resource != nil:
		_, err := t.resource.Create(ctx, t.placed(), metav1.CreateOptions{DryRun: dryRunAll, FieldManager: fieldManager})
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
	report.Unapplied = t.lackingLabels(live, p.Ignore)
	return report, nil
}
