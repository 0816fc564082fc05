package drift

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
	"github.com/zarf-ansible/zarf-ansible/shared/shell"
)

// DescribedNamespace is what a package says of a namespace. zarf applies that only to one that it creates.
// A value of redact.Placeholder is not known, so the namespace's own stands.
type DescribedNamespace struct {
	Name                string
	Labels, Annotations map[string]string
}

// Onto adds it to a namespace that is yet to be created.
func (d DescribedNamespace) Onto(namespace *unstructured.Unstructured) *unstructured.Unstructured {
	var edits []edit
	for part, described := range d.parts() {
		for key, value := range described {
			path := fieldpath.MakePathOrDie("metadata", part, key)
			if isKnown(key, value) && valueOn(namespace, path) == nil {
				edits = append(edits, edit{path: path, value: value})
			}
		}
	}
	return withEdits(namespace, edits)
}

func (d DescribedNamespace) parts() map[string]map[string]string {
	return map[string]map[string]string{"labels": d.Labels, "annotations": d.Annotations}
}

func isKnown(key, value string) bool {
	return value != redact.Placeholder && !strings.Contains(key+value, MarkerSuffix)
}

// Relabel finds how the namespaces that exist can get the labels and annotations that a package gives them.
func (c *Checker) Relabel(ctx context.Context, pkg string, namespaces []DescribedNamespace) (*Report, error) {
	described := map[string]DescribedNamespace{}
	var objects []*unstructured.Unstructured
	for _, namespace := range namespaces {
		described[namespace.Name] = namespace
		objects = append(objects, BareNamespace(namespace.Name))
	}
	report := &Report{}
	return report, report.inspectObjects(ctx, c.Client, &kube.Release{}, objects,
		func(ctx context.Context, t target, live *unstructured.Unstructured) (Report, error) {
			if live == nil || c.Ignore.ignoreObject(t.ref) {
				return Report{}, nil
			}
			return c.relabel(ctx, t, live, pkg, described[t.ref.Name])
		})
}

func (c *Checker) relabel(
	ctx context.Context, t target, live *unstructured.Unstructured, pkg string, described DescribedNamespace,
) (report Report, _ error) {
	safe, unsafe := c.labelEdits(t.ref, live, pkg, described)
	if len(safe) > 0 {
		repair := Repair{Ref: t.ref, object: t.manifest, edits: safe, manager: labelManager(pkg)}
		effective, err := repair.dryRun(ctx, t.resource, live)
		switch {
		case kube.Denied(err), refusalIn(err) != nil:
			unsafe = slices.Concat(safe, unsafe)
		case err != nil:
			return report, err
		case len(effective) > 0:
			report.addRepair(repair, effective, live, live)
		}
	}
	report.leaveLabels(t.ref, unsafe)
	return report, nil
}

// labelManager tells a package's labels from those of another that describes the same namespace.
func labelManager(pkg string) string {
	return fmt.Sprintf("%.128s", kube.Anonymous+"/"+pkg)
}

// labelEdits is pure. An edit is safe if it adds a key, or replaces what this package has written.
func (c *Checker) labelEdits(
	ref kube.Ref, live *unstructured.Unstructured, pkg string, described DescribedNamespace,
) (safe, unsafe []edit) {
	ours := managedBy(func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Manager == labelManager(pkg) || (isZarf(entry) && live.GetLabels()[cluster.PackageLabel] == pkg)
	}, live)
	anyPackages := managedBy(func(entry metav1.ManagedFieldsEntry) bool {
		return isZarf(entry) || strings.HasPrefix(entry.Manager, labelManager(""))
	}, live)
	have := DescribedNamespace{Labels: live.GetLabels(), Annotations: live.GetAnnotations()}.parts()
	for _, part := range []string{"labels", "annotations"} {
		for _, key := range slices.Sorted(maps.Keys(labels.Merge(described.parts()[part], have[part]))) {
			want, isDescribed := described.parts()[part][key]
			value, isSet := have[part][key]
			e := edit{path: fieldpath.MakePathOrDie("metadata", part, key)}
			switch {
			case key == cluster.PackageLabel, c.Ignore.ignoreField(ref, below("/metadata/"+part, key)):
				continue
			case isDescribed && isKnown(key, want) && (!isSet || value != want):
				e.value = want
			case isDescribed, isZarfsKey(key), !ours.Has(e.path):
				continue
			}
			mayReplace := ours.Has(e.path) || (c.ForceConflicts && !anyPackages.Has(e.path))
			if (!isSet || mayReplace) && !slices.Contains(initialNamespaces, ref.Name) {
				safe = append(safe, e)
			} else {
				unsafe = append(unsafe, e)
			}
		}
	}
	return safe, unsafe
}

func isZarfsKey(key string) bool {
	return slices.Contains([]string{state.ZarfManagedByLabel, corev1.LabelMetadataName, helmFileNote}, key) ||
		strings.HasPrefix(key, "zarf.dev/")
}

func (r *Report) leaveLabels(ref kube.Ref, edits []edit) {
	for _, part := range []struct{ name, verb string }{{"labels", "label"}, {"annotations", "annotate"}} {
		var arguments []string
		for _, e := range edits {
			switch key := *e.path[2].FieldName; {
			case *e.path[1].FieldName != part.name:
			case e.value == nil:
				arguments = append(arguments, key+"-")
			default:
				arguments = append(arguments, shell.Quote(fmt.Sprint(key, "=", e.value)))
			}
		}
		if len(arguments) > 0 {
			r.leave("%s%s. Run `kubectl %s namespace %s --overwrite %s`.",
				ref, lackingPart(part.name).Says, part.verb, ref.Name, strings.Join(arguments, " "))
		}
	}
}
