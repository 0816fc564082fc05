package drift

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// object takes a type such as "apps/v1 Deployment", and managers such as "kubectl/scale spec replicas": a name, then a path.
func object(t *testing.T, apiVersionKind, body string, managers ...string) *unstructured.Unstructured {
	t.Helper()
	var entries []string
	for _, manager := range managers {
		words, fields := strings.Fields(manager), "{}"
		for i := len(words) - 1; i > 0; i-- {
			if !strings.HasPrefix(words[i], "k:") {
				words[i] = "f:" + words[i]
			}
			fields = fmt.Sprintf("{%q: %s}", words[i], fields)
		}
		name, subresource, _ := strings.Cut(words[0], "/")
		entries = append(entries, fmt.Sprintf("{manager: %s, subresource: %q, fieldsV1: %s}", name, subresource, fields))
	}
	apiVersion, kind, _ := strings.Cut(apiVersionKind, " ")
	return parse(t, fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: web, namespace: shop, managedFields: [%s]}\n%s",
		apiVersion, kind, strings.Join(entries, ", "), body))
}

type ruleCase struct {
	kind, pointer, live, applied, manager string
	autoscaler                            presence
	agentSilent, excused                  bool
}

// checkRule also holds the whole list to each verdict, so that a rule is listed, and no other excuses what it should not.
func checkRule(t *testing.T, rule func(difference) bool, cases map[string]ruleCase) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			d := difference{pointer: c.pointer, applied: object(t, c.kind, c.applied), autoscaler: c.autoscaler, agentSilent: c.agentSilent}
			d.ref, d.ignore = kube.RefOf(d.applied), Rules{{Kind: "ConfigMap", Paths: []string{"/data/ignored"}}}
			if c.live != "" {
				d.live = object(t, c.kind, c.live, c.manager)
			}
			assert.Equal(t, rule(d), c.excused)
			assert.Equal(t, d.isDrift(), !c.excused)
		})
	}
}

func TestIgnoredByTask(t *testing.T) {
	checkRule(t, ignoredByTask, map[string]ruleCase{
		"a listed field": {kind: "v1 ConfigMap", pointer: "/data/ignored", live: "data: {ignored: a}", manager: "kubectl data ignored", excused: true},
		"another field":  {kind: "v1 ConfigMap", pointer: "/data/other", live: "data: {other: a}", manager: "kubectl data other"},
		"a missing one":  {kind: "v1 ConfigMap"},
	})
}

func TestExpiredJob(t *testing.T) {
	const ttl = "spec: {ttlSecondsAfterFinished: 0}"
	checkRule(t, expiredJob, map[string]ruleCase{
		"gone":         {kind: "batch/v1 Job", applied: ttl, excused: true},
		"with no TTL":  {kind: "batch/v1 Job", applied: "spec: {}"},
		"another kind": {kind: "example.test/v1 Job", applied: ttl},
		"edited":       {kind: "batch/v1 Job", pointer: "/spec/suspend", applied: ttl, live: "spec: {suspend: true}", manager: "kubectl spec suspend"},
	})
}

func TestReplicasUnderAutoscaler(t *testing.T) {
	scaled := func(replicas, manager string, autoscaler presence, excused bool) ruleCase {
		return ruleCase{
			kind: "apps/v1 Deployment", pointer: replicasPointer, live: "spec: {replicas: " + replicas + "}", applied: "spec: {replicas: 1}",
			manager: manager + " spec replicas", autoscaler: autoscaler, excused: excused,
		}
	}
	checkRule(t, replicasUnderAutoscaler, map[string]ruleCase{
		"by an autoscaler":              scaled("3", "kube-controller-manager/scale", present, true),
		"by one that is deleted":        scaled("3", "kube-controller-manager/scale", absent, false),
		"by hand, under one":            scaled("3", "kubectl/scale", present, true),
		"by hand":                       scaled("3", "kubectl/scale", absent, false),
		"to zero by hand, under one":    scaled("0", "kubectl/scale", present, false),
		"to zero by KEDA":               scaled("0", "keda/scale", present, true),
		"by KEDA, whose object is gone": scaled("0", "keda/scale", absent, false),
		"by one that has no object":     scaled("3", "cluster-proportional-autoscaler", absent, true),
		"by one that we may not list":   scaled("3", "k3s/scale", unknown, true),
		"by hand, and we may not list":  scaled("3", "kubectl/scale", unknown, false),
	})
}

func TestExpandedClaim(t *testing.T) {
	const request = "{resources: {requests: {storage: %s}}}"
	claim := func(live, applied string, excused bool) ruleCase {
		return ruleCase{
			kind: "v1 PersistentVolumeClaim", pointer: "/spec/resources/requests/storage", manager: "kubectl-patch spec resources",
			live: fmt.Sprintf("spec: "+request, live), applied: fmt.Sprintf("spec: "+request, applied), excused: excused,
		}
	}
	const template = "spec: {volumeClaimTemplates: [{spec: " + request + "}]}"
	checkRule(t, expandedClaim, map[string]ruleCase{
		"larger":                 claim("2Gi", "1Gi", true),
		"larger, in other units": claim("1Ti", "900Gi", true),
		"larger than a number":   claim("1Gi", "1000000", true),
		"smaller":                claim("900Mi", "1Gi", false),
		"a StatefulSet made anew": {
			kind: "apps/v1 StatefulSet", pointer: "/spec/volumeClaimTemplates/0/spec/resources/requests/storage", manager: "kubectl-create spec",
			live: fmt.Sprintf(template, "2Gi"), applied: fmt.Sprintf(template, "1Gi"), excused: true,
		},
	})
}

func TestFilledByController(t *testing.T) {
	const role, webhook = "rbac.authorization.k8s.io/v1 ClusterRole", "admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration"
	bundle := func(applied, manager string, excused bool) ruleCase {
		return ruleCase{
			kind: webhook, pointer: "/webhooks/0/clientConfig/caBundle", manager: manager + ` webhooks k:{"name":"a"} clientConfig caBundle`,
			live: "webhooks: [{name: a, clientConfig: {caBundle: Y2E=}}]", applied: "webhooks: [{name: a, clientConfig: {caBundle: " + applied + "}}]", excused: excused,
		}
	}
	secret := func(key string, excused bool) ruleCase {
		return ruleCase{
			kind: "v1 Secret", pointer: "/data/" + key, live: "data: {" + key + ": eA==}", applied: "data: {" + key + ": ''}", manager: "operator data " + key, excused: excused,
		}
	}
	policy := func(manager string) ruleCase {
		return ruleCase{
			kind: "networking.k8s.io/v1 NetworkPolicy", pointer: "/spec/ingress", live: "spec: {ingress: [{}]}", applied: "spec: {}", manager: manager + " spec ingress",
		}
	}
	checkRule(t, filledByController, map[string]ruleCase{
		"an aggregated role":           {kind: role, pointer: "/rules", live: "rules: [{}]", applied: "aggregationRule: {}", manager: "aggregator rules", excused: true},
		"a plain role":                 {kind: role, pointer: "/rules", live: "rules: [{}]", applied: "rules: []", manager: "operator rules"},
		"an injected bundle":           bundle("''", "cainjector", true),
		"a bundle set by hand":         bundle("''", "kubectl-edit", false),
		"a bundle that is not blank":   bundle("Cg==", "cainjector", false),
		"a certificate":                secret("tls.crt", true),
		"a password":                   secret("password", false),
		"a policy opened from Python":  policy("OpenAPI-Generator"),
		"a policy opened by a program": policy("operator"),
	})
}

func TestRewrittenByAgent(t *testing.T) {
	const flux, argo = "source.toolkit.fluxcd.io/v1 ", "argoproj.io/v1alpha1 "
	cases := map[string]ruleCase{}
	for _, field := range []struct{ kind, pointer, live, path string }{
		{"v1 Pod", "/spec/containers/0/image", "spec: {containers: [{name: a, image: x}]}", `spec containers k:{"name":"a"} image`},
		{"v1 Pod", "/spec/initContainers/0/image", "spec: {initContainers: [{name: a, image: x}]}", `spec initContainers k:{"name":"a"} image`},
		{"v1 Pod", "/spec/volumes/0/image/reference", "spec: {volumes: [{name: a, image: {reference: x}}]}", `spec volumes k:{"name":"a"} image reference`},
		{"v1 Pod", "/spec/imagePullSecrets/0/name", "spec: {imagePullSecrets: [{name: x}]}", `spec imagePullSecrets k:{"name":"x"}`},
		{"v1 Secret", "/data/password", "data: {password: eA==}", "data password"},
		{flux + "GitRepository", "/spec/secretRef/name", "spec: {secretRef: {name: x}}", "spec secretRef name"},
		{flux + "HelmRepository", "/spec/url", "spec: {url: x}", "spec url"},
		{flux + "OCIRepository", "/spec/ref/tag", "spec: {ref: {tag: x}}", "spec ref tag"},
		{argo + "Application", "/spec/sources/0/repoURL", "spec: {sources: [{repoURL: x}]}", "spec sources"},
		{argo + "ApplicationSet", "/spec/generators/0/git/repoURL", "spec: {generators: [{git: {repoURL: x}}]}", "spec generators"},
		{argo + "AppProject", "/spec/sourceRepos/0", "spec: {sourceRepos: [x]}", "spec sourceRepos"},
	} {
		c, name := ruleCase{kind: field.kind, pointer: field.pointer, live: field.live, manager: "zarf " + field.path}, field.kind+field.pointer
		cases[name+" that the agent would now write otherwise"] = c
		c.agentSilent, c.excused = true, true
		cases[name] = c
		c.manager, c.excused = "kubectl-edit "+field.path, false
		cases[name+" edited by hand"] = c
	}
	cases["another field"] = ruleCase{kind: flux + "GitRepository", pointer: "/spec/interval", live: "spec: {interval: 1m}", manager: "zarf spec interval", agentSilent: true}
	checkRule(t, rewrittenByAgent, cases)
}

func TestAddedByHand(t *testing.T) {
	pod := object(t, "v1 Pod", "spec: {hostname: a, subdomain: b, ephemeralContainers: [{name: debug}], containers: [{name: a, env: [{name: A, value: x}]}]}",
		`zarf spec containers k:{"name":"a"} name`, "zarf spec subdomain", "kubectl-edit spec subdomain", "OpenAPI-Generator spec hostname",
		`kubectl-set spec containers k:{"name":"a"} env k:{"name":"A"} value`, `kubectl-debug/ephemeralcontainers spec ephemeralContainers k:{"name":"debug"}`)
	removals := new(Checker).additions(target{manifest: object(t, "v1 Pod", "")}, pod)
	assert.DeepEqual(t, pointersOf(pod, removals), []string{"/spec/containers/0/env", "/spec/hostname"})
}

func TestExtendedByPlatform(t *testing.T) {
	const ours, theirs = "{key: team, operator: Exists}", "{key: control-plane, operator: DoesNotExist}"
	selecting := func(kind, selector, live, manager string, excused bool) ruleCase {
		webhook := "webhooks: [{name: a, " + selector + ": {matchExpressions: [%s]}}]"
		return ruleCase{
			kind: kind, pointer: "/webhooks/0/" + selector + "/matchExpressions", excused: excused,
			applied: fmt.Sprintf(webhook, ours), live: fmt.Sprintf(webhook, live), manager: manager + ` webhooks k:{"name":"a"} ` + selector,
		}
	}
	const mutating, validating = "admissionregistration.k8s.io/v1 MutatingWebhookConfiguration", "admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration"
	checkRule(t, extendedByPlatform, map[string]ruleCase{
		"added by AKS":        selecting(mutating, "namespaceSelector", ours+", "+theirs, "admissionsenforcer", true),
		"to another selector": selecting(validating, "objectSelector", theirs+", "+ours, "admissionsenforcer", true),
		"in place of ours":    selecting(mutating, "namespaceSelector", theirs, "admissionsenforcer", false),
		"added by hand":       selecting(mutating, "namespaceSelector", ours+", "+theirs, "kubectl-edit", false),
		"added by a stranger": selecting(mutating, "namespaceSelector", ours+", "+theirs, "terraform", false),
		"another kind":        selecting("example.test/v1 Hook", "namespaceSelector", ours+", "+theirs, "admissionsenforcer", false),
	})
}
