package drift

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// staleFields warns of what an earlier build set and the API server keeps, although the package has dropped it.
// No dry run shows these, since applying the package leaves them as they are.
func (t target) staleFields(applied *unstructured.Unstructured, ignore Rules) []string {
	var r Report
	const clusterIP = "/spec/clusterIP"
	switch {
	case t.ref.IsSecret():
		keys := slices.DeleteFunc(unclaimedKeys(t.manifest, applied), func(key string) bool {
			return ignore.ignoreField(t.ref, below("/data", key))
		})
		if len(keys) > 0 {
			r.warn("%s%s: %s. Run `kubectl patch secret %s --namespace %s --patch '%s'`, or list them in ignore_drift.",
				t.ref, staleKeys.Says, strings.Join(abridge(keys), ", "),
				t.ref.Name, t.ref.Namespace, removalPatch(keys))
		}
	case groupKind(t.ref) == "Service" && valueAt(applied.Object, clusterIP) == corev1.ClusterIPNone &&
		!ignore.ignoreField(t.ref, clusterIP) &&
		isBlank(valueAt(t.manifest.Object, clusterIP)) && isBlank(valueAt(t.manifest.Object, "/spec/clusterIPs")):
		r.warn("%s%s. %s", t.ref, headless.Says, howToReplace(t.ref))
	}
	return r.Warnings
}

// unclaimedKeys lists the keys of a Secret that neither the package nor any other field manager sets.
func unclaimedKeys(manifest, secret *unstructured.Unstructured) []string {
	packaged, _ := kube.Content(manifest).Object["data"].(map[string]any)
	data, _ := secret.Object["data"].(map[string]any)
	others := managedBy(func(entry metav1.ManagedFieldsEntry) bool { return !isZarf(entry) }, secret)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(data)), func(key string) bool {
		_, isPackaged := packaged[key]
		return isPackaged || others.Has(fieldpath.MakePathOrDie("data", key))
	})
}

func removalPatch(keys []string) string {
	entries := make([]string, len(keys))
	for i, key := range keys {
		entries[i] = fmt.Sprintf("%q: null", key)
	}
	return `{"data": {` + strings.Join(entries, ", ") + `}}`
}
