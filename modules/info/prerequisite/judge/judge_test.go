package judge

import (
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
)

func deployment(namespace, name, version string) Workload {
	return Workload{Kind: document.Deployment, Namespace: namespace, Name: name, Version: version, Available: 1}
}

var (
	fluxShaped = []Workload{
		deployment("flux-system", "source-controller", "v2.4.0"),
		deployment("flux-system", "helm-controller", "v2.4.0"),
		deployment("flux-system", "dashboard", "9.0.0"),
	}
	argoShaped = []Workload{
		deployment("argocd", "argocd-server", "v2.13.1"),
		{Kind: document.StatefulSet, Namespace: "argocd", Name: "argocd-application-controller", Version: "v2.13.1", Available: 1},
		{Kind: document.Deployment, Namespace: "argocd", Name: "argocd-redis", Version: "7.4.0", PartOf: "argocd"},
	}
)

func TestJudge(t *testing.T) {
	withFlux, withArgo, withBoth := Facts{Workloads: fluxShaped}, Facts{Workloads: argoShaped}, Facts{Workloads: slices.Concat(fluxShaped, argoShaped)}
	packages := Facts{Packages: []Package{
		{Name: "init", Version: "v0.84.0"}, {Name: "local", Version: "0.3.0"}, {Name: "local", Version: "0.5.0", NamespaceOverride: "b"},
		{Name: "dev", Version: "latest"}, {Name: "broken", Version: "1.0.0", Unfinished: []string{"db"}},
	}}
	for _, c := range []struct {
		name, requires string
		facts          Facts
		options        Options
		checked        int
		unmet, skipped []string
	}{
		{name: "nothing", requires: `{}`},
		{name: "a distribution's suffix", requires: `{kubernetes: {version: ">=1.31.2 <1.33"}}`, facts: Facts{KubernetesVersion: "v1.31.2-eks-1"}, checked: 1},
		{name: "all faults in one pass", requires: `{kubernetes: {version: ">=1.32"}, crds: [a, b, c], storage: {defaultClass: true, classes: [fast, slow]}}`,
			facts: Facts{KubernetesVersion: "v1.31.2+k3s1", CRDs: map[string]bool{"a": true, "b": false}, StorageClasses: []StorageClass{{Name: "slow"}}}, checked: 2,
			unmet: []string{"Kubernetes is v1.31.2+k3s1, and >=1.32", "CRD b exists but is not established", "CRD c does not exist", "no default", "fast does not exist"}},
		{name: "Flux, not its neighbour", requires: `{fluxcd: {version: "2.x"}, controllers: [{name: helm-controller}]}`, facts: withFlux, checked: 2},
		{name: "Argo CD, not its cache", requires: `{argocd: {version: "~2.13"}, controllers: [{name: argocd-application-controller, kind: StatefulSet}]}`,
			facts: withArgo, checked: 2},
		{name: "a Flux range on Argo CD", requires: `{fluxcd: {version: ">=2.10"}}`, facts: withArgo, unmet: []string{"Flux is not installed"}},
		{name: "a Flux range beside a listed Argo CD", requires: `{fluxcd: {version: ">=2.10"}, controllers: [{name: argocd-server, namespace: argocd}]}`,
			facts: withBoth, checked: 1, unmet: []string{"Flux is v2.4.0, and >=2.10 is required"}},
		{name: "Argo CD in Flux's namespace", requires: `{fluxcd: {version: ">=2.10"}}`, facts: withArgo, options: Options{Namespaces: Namespaces{FluxCD: "argocd"}},
			unmet: []string{"Flux is not installed"}},
		{name: "an engine with no range", requires: `{argocd: }`, facts: withFlux, unmet: []string{"Argo CD is not installed"}},
		{name: "a half-finished upgrade", requires: `{fluxcd: {version: ">=2.4"}}`,
			facts: Facts{Workloads: append([]Workload{deployment("flux-system", "kustomize-controller", "v2.3.0")}, fluxShaped...)}, unmet: []string{"kustomize-controller"}},
		{name: "no label", requires: `{fluxcd: {version: "*"}, controllers: [{name: source-controller, version: "*"}]}`, checked: 1,
			facts: Facts{Workloads: []Workload{deployment("flux-system", "source-controller", "")}}, unmet: []string{"version cannot be read", "has no app.kubernetes.io/version"}},
		{name: "one without a label", requires: `{fluxcd: {version: "2.x"}}`, checked: 1,
			facts: Facts{Workloads: append([]Workload{deployment("flux-system", "kustomize-controller", "")}, fluxShaped...)}, skipped: []string{"kustomize-controller"}},
		{name: "the wrong kind", requires: `{argocd: {}, controllers: [{name: argocd-application-controller}]}`, facts: withArgo, checked: 1,
			unmet: []string{"Deployment argocd/argocd-application-controller does not exist (there is a StatefulSet"}},
		{name: "a controller's own range", requires: `{controllers: [{name: dashboard, minAvailable: 2, version: "<9"}]}`, facts: withFlux,
			unmet: []string{"has 1 available, and needs 2", "is 9.0.0, and <9"}},
		{name: "access modes", requires: `{storage: {accessModes: [ReadWriteMany]}}`, skipped: []string{"ReadWriteMany cannot be judged"}},
		{name: "aliases and alternatives", requires: `{packages: [{names: [slim, init]}, {id: d, name: gone}, {id: d, name: local, version: "<1"}]}`, facts: packages, checked: 2},
		{name: "every deployed copy", requires: `{packages: [{name: local, version: ">=0.4"}]}`, facts: packages, unmet: []string{"package local is 0.3.0"}},
		{name: "no alternative", requires: `{packages: [{id: d, name: gone}, {id: d, name: dev, version: ">=1"}, {name: lost}]}`, facts: packages,
			unmet: []string{`a provider of d (gone, or dev >=1) is needed: package dev has the version "latest", which cannot be read`, "package lost is not deployed"}},
		{name: "a failed deploy", requires: `{packages: [{name: broken}]}`, facts: packages, unmet: []string{"did not finish deploying (db)"}},
		{name: "packages skipped", requires: `{packages: [{name: lost}]}`, options: Options{SkipPackages: true}, skipped: []string{"package lost"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			parsed, err := document.Parse([]byte("apiVersion: colonel-byte.dev/v1alpha1\nkind: PackagePrerequisites\nmetadata: {package: a, version: 1}\nrequires: " + c.requires))
			assert.NilError(t, err)
			verdict := Judge(parsed.Requires, c.facts, c.options)
			assert.Equal(t, len(verdict.Checked), c.checked, verdict)
			assert.Assert(t, slices.EqualFunc(verdict.Unmet, c.unmet, strings.Contains), verdict.Unmet)
			assert.Assert(t, slices.EqualFunc(verdict.Skipped, c.skipped, strings.Contains), verdict.Skipped)
		})
	}
}
