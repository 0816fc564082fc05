package drift

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// An earlier build can set what the API server keeps once the package has dropped it.
// No dry run shows that, since applying the package leaves it as it is.

// droppedKeys removes the keys of a Secret that a revision of the release had in its stringData, which still holds
// their values. It warns of any other that nobody manages, and of one that a chart may have written once for good.
func (c *Checker) droppedKeys(
	ctx context.Context, report *Report, t target, applied *unstructured.Unstructured,
) (removals []edit, _ error) {
	keys := t.unclaimedKeys(applied, c.Ignore)
	if len(keys) == 0 {
		return nil, nil
	}
	revision, err := c.Client.LastRelease(ctx, t.release.FullName())
	for revision != nil && len(keys) > 0 {
		earlier := cmp.Or(revision.Find(t.ref), &unstructured.Unstructured{Object: map[string]any{}})
		keys = slices.DeleteFunc(keys, func(key string) bool {
			path := fieldpath.MakePathOrDie("data", key)
			wasPackaged := !revision.MayWriteOnce && valueOn(kube.Content(earlier), path) == valueOn(applied, path)
			if wasPackaged {
				removals = append(removals, edit{path: path})
			}
			return wasPackaged
		})
		revision, err = c.Client.Revision(ctx, t.release.FullName(), revision.Revision-1)
	}
	if len(keys) > 0 {
		report.leave("%s%s: %s. Run `kubectl patch secret %s --namespace %s --patch '%s'`, "+
			"or list them in ignore_drift.",
			t.ref, staleKeys.Says, strings.Join(abridge(keys), ", "), t.ref.Name, t.ref.Namespace, removalPatch(keys))
	}
	return removals, err
}

// unclaimedKeys lists the keys of a Secret that neither the package nor any other field manager sets.
func (t target) unclaimedKeys(secret *unstructured.Unstructured, ignore Rules) []string {
	if !t.ref.IsSecret() || ignore.ignoreObject(t.ref) {
		return nil
	}
	packaged, _ := kube.Content(t.manifest).Object["data"].(map[string]any)
	data, _ := secret.Object["data"].(map[string]any)
	others := managedBy(negate(isZarf), secret)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(data)), func(key string) bool {
		_, isPackaged := packaged[key]
		return isPackaged || others.Has(fieldpath.MakePathOrDie("data", key)) ||
			ignore.ignoreField(t.ref, below("/data", key))
	})
}

func removalPatch(keys []string) string {
	entries := make([]string, len(keys))
	for i, key := range keys {
		entries[i] = fmt.Sprintf("%q: null", key)
	}
	return `{"data": {` + strings.Join(entries, ", ") + `}}`
}

func (r *Report) noteHeadless(t target, applied *unstructured.Unstructured, ignore Rules) {
	const clusterIP = "/spec/clusterIP"
	if groupKind(t.ref) == "Service" && valueAt(applied.Object, clusterIP) == corev1.ClusterIPNone &&
		!ignore.ignoreField(t.ref, clusterIP) &&
		isBlank(valueAt(t.manifest.Object, clusterIP)) && isBlank(valueAt(t.manifest.Object, "/spec/clusterIPs")) {
		r.leave("%s%s. %s", t.ref, headless.Says, howToReplace(t.ref))
	}
}
