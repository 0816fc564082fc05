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
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
	"github.com/zarf-ansible/zarf-ansible/shared/shell"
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
				all[namespace.GetName()] = packaged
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

func (c *Checker) detectNamespace(
	_ context.Context, t target, live *unstructured.Unstructured,
) (report Report, _ error) {
	if live == nil {
		return t.creation(), nil
	}
	report.Warnings = t.lackingMetadata(live, c.Ignore)
	return report, nil
}

// lackingMetadata words the warnings for a namespace that is not labelled or annotated as the package says.
func (t target) lackingMetadata(live *unstructured.Unstructured, ignore Rules) (warnings []string) {
	for _, part := range []struct {
		name, verb     string
		packaged, have map[string]string
	}{
		{"labels", "label", packagedLabels(t.manifest), live.GetLabels()},
		{"annotations", "annotate", packagedAnnotations(t.manifest), live.GetAnnotations()},
	} {
		var lacking []string
		for _, key := range slices.Sorted(maps.Keys(labels.Merge(part.packaged, part.have))) {
			want, isPackaged := part.packaged[key]
			switch value, isSet := part.have[key]; {
			case ignore.ignoreObject(t.ref), ignore.ignoreField(t.ref, below("/metadata/"+part.name, key)):
			case !isPackaged && t.dropped(live, part.name, key):
				lacking = append(lacking, key+"-")
			case isPackaged && (!isSet || value != want) &&
				want != redact.Placeholder && !strings.Contains(key+want, MarkerSuffix):
				lacking = append(lacking, shell.Quote(key+"="+want))
			}
		}
		if len(lacking) > 0 {
			warnings = append(warnings, fmt.Sprintf("%s%s. Run `kubectl %s namespace %s --overwrite %s`.",
				t.ref, lackingPart(part.name, part.verb).Says, part.verb, t.ref.Name, strings.Join(lacking, " ")))
		}
	}
	return warnings
}

// dropped says of a label or an annotation that the package lacks that an earlier build of it put it there.
func (t target) dropped(live *unstructured.Unstructured, part, key string) bool {
	name := t.manifest.GetLabels()[cluster.PackageLabel]
	isOwn := slices.Contains([]string{state.ZarfManagedByLabel, corev1.LabelMetadataName, helmFileNote}, key) ||
		strings.HasPrefix(key, "zarf.dev/")
	return name != "" && name == live.GetLabels()[cluster.PackageLabel] && !isOwn &&
		managedBy(isZarf, live).Has(fieldpath.MakePathOrDie("metadata", part, key))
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
	report.Unapplied = t.lackingMetadata(live, p.Ignore)
	return report, nil
}
