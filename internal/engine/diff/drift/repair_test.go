package drift

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

func TestWhatWasAddedByHand(t *testing.T) {
	const app, packaged = `spec containers k:{"name":"app"}`, "spec: {containers: [{name: app, ports: [{containerPort: 80}]}]}"
	inApp := func(more string) string { return "spec: {containers: [{name: app, " + more + "}]}" }
	const twoKeys = "data: {a: x, b: x}"
	for name, c := range map[string]struct {
		live     string
		managers []string
		ignore   string
		removed  string
	}{
		"a container": {
			live:     "spec: {containers: [{name: spy, image: x}, {name: app}]}",
			managers: []string{`kubectl-patch spec containers k:{"name":"spy"} image`}, removed: "/spec/containers/0",
		},
		"a mapping goes whole": {
			live: inApp("livenessProbe: {httpGet: {port: 80}, periodSeconds: 10}"), removed: "/spec/containers/0/livenessProbe",
			managers: []string{"k9s " + app + " livenessProbe httpGet port"},
		},
		"unless a controller has a part in it": {
			live: twoKeys, managers: []string{"kubectl-edit data a", "operator data b"}, removed: "/data/a",
		},
		"or an ignored field": {
			live: twoKeys, managers: []string{"kubectl-edit data a", "kubectl-patch data b"}, ignore: "/data/b", removed: "/data/a",
		},
		"or the package's own action": {
			live: "data: {a: x, own: x}", managers: []string{"kubectl-edit data a", "kubectl-patch data own"}, removed: "/data/a",
		},
		"from a browser":     {live: "data: {a: x}", managers: []string{"Mozilla data a"}, removed: "/data"},
		"by a controller":    {live: twoKeys, managers: []string{"operator data a"}},
		"shared with one":    {live: twoKeys, managers: []string{"kubectl data a", "operator data a"}},
		"a rollout restart":  {live: "spec: {template: {metadata: {annotations: {at: now}}}}", managers: []string{"kubectl-rollout spec template metadata annotations at"}},
		"a template's label": {live: "spec: {template: {metadata: {labels: {team: a}}}}", managers: []string{"kubectl-patch spec template metadata labels team"}},
		"a selector":         {live: "spec: {nodeSelector: {team: a}}", managers: []string{"kubectl-patch spec nodeSelector team"}, removed: "/spec/nodeSelector"},
		"what the package sets too, on the client side": {
			live:     inApp("ports: [{containerPort: 80, protocol: TCP}]"),
			managers: []string{"kubectl-edit " + app + ` ports k:{"containerPort":80,"protocol":"TCP"} containerPort`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			live := object(t, "v1 Thing", c.live, append(c.managers, "zarf "+app+" name")...)
			stored := target{ref: kube.RefOf(live), manifest: object(t, "v1 Thing", packaged)}
			checker := &Checker{Own: OwnAdditions{Known: []string{additionName(stored.ref, fieldpath.MakePathOrDie("data", "own"))}}}
			if c.ignore != "" {
				checker.Ignore = Rules{{Paths: []string{c.ignore}}}
			}
			removals := checker.additions(stored, live)
			assert.Equal(t, strings.Join(pointersOf(live, removals), " "), c.removed)
			assert.Equal(t, len(checker.additions(stored, withEdits(live, removals))), 0)
		})
	}
}

func TestFieldsThatGuardData(t *testing.T) {
	const deleting = "spec: {persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}}"
	for _, c := range []struct {
		kind, live, pointer string
		guards              bool
	}{
		{"v1 PersistentVolume", "", "/spec/persistentVolumeReclaimPolicy", true},
		{"apiextensions.k8s.io/v1 CustomResourceDefinition", "", "/spec/conversion", true},
		{"apps/v1 StatefulSet", deleting, replicasPointer, true},
		{"apps/v1 StatefulSet", "", replicasPointer, false},
		{"apps/v1 StatefulSet", deleting, "/spec/template/spec/hostPID", false},
	} {
		live := object(t, c.kind, c.live)
		assert.Equal(t, guardsData(difference{ref: kube.RefOf(live), live: live, pointer: c.pointer}), c.guards, c)
	}
}

func TestWhichLabelsOfANamespaceAreRepaired(t *testing.T) {
	for name, c := range map[string]struct {
		namespace, owner, manager, live, described string
		force                                      bool
		safe, unsafe                               int
	}{
		"a missing one":                     {described: "gold", safe: 1},
		"the same":                          {manager: "kubectl-label", live: "gold", described: "gold"},
		"an earlier build's":                {owner: "shop", manager: "zarf", live: "old", described: "gold", safe: 1},
		"an earlier repair's":               {owner: "other", manager: "zarf-ansible/shop", live: "old", described: "gold", safe: 1},
		"a dropped one":                     {owner: "shop", manager: "zarf", live: "old", safe: 1},
		"one that another package added":    {owner: "shop", manager: "zarf-ansible/other", live: "old"},
		"one that was added by hand":        {owner: "shop", manager: "kubectl-label", live: "old"},
		"one whose value is not known":      {owner: "shop", manager: "zarf", live: "old", described: redact.Placeholder},
		"an operator's value":               {owner: "shop", manager: "kubectl-label", live: "old", described: "gold", unsafe: 1},
		"an operator's value, by force":     {manager: "kubectl-label", live: "old", described: "gold", force: true, safe: 1},
		"another package's, even so":        {owner: "other", manager: "zarf", live: "old", described: "gold", force: true, unsafe: 1},
		"a missing one of Kubernetes's own": {namespace: "kube-system", described: "gold", unsafe: 1},
	} {
		t.Run(name, func(t *testing.T) {
			live := parse(t, fmt.Sprintf(`{apiVersion: v1, kind: Namespace, metadata: {managedFields: `+
				`[{manager: %q, fieldsV1: {"f:metadata": {"f:labels": {"f:tier": {}}}}}]}}`, c.manager))
			have, described := map[string]string{"zarf.dev/package": c.owner}, DescribedNamespace{}
			if c.live != "" {
				have["tier"] = c.live
			}
			live.SetLabels(have)
			if c.described != "" {
				described.Labels = map[string]string{"tier": c.described}
			}
			checker := &Checker{ForceConflicts: c.force}
			safe, unsafe := checker.labelEdits(kube.Ref{Kind: "Namespace", Name: c.namespace}, live, "shop", described)
			assert.DeepEqual(t, []int{len(safe), len(unsafe)}, []int{c.safe, c.unsafe})
		})
	}
}

func TestQuotasCountObjectsTogether(t *testing.T) {
	claim := object(t, "v1 PersistentVolumeClaim", "spec: {storageClassName: fast, resources: {requests: {storage: 2Gi}}}")
	for limit, fitting := range map[string]int{
		"persistentvolumeclaims=2": 2, "count/persistentvolumeclaims=1": 1, "requests.storage=5Gi": 2,
		"fast.storageclass.storage.k8s.io/requests.storage=2Gi": 1, "slow.storageclass.storage.k8s.io/requests.storage=0": 4,
		"configmaps=0": 4,
	} {
		name, amount, _ := strings.Cut(limit, "=")
		quotas := []corev1.ResourceQuota{{Status: corev1.ResourceQuotaStatus{
			Hard: corev1.ResourceList{corev1.ResourceName(name): resource.MustParse(amount)},
			Used: corev1.ResourceList{corev1.ResourceName(name): resource.MustParse("0")},
		}}}
		fit := 0
		for fit < 4 && chargeQuotas(quotas, usageOf(schema.GroupResource{Resource: "persistentvolumeclaims"}, claim)) == "" {
			fit++
		}
		assert.Equal(t, fit, fitting, limit)
	}
}
