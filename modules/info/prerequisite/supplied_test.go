package prerequisite

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/judge"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/order"
)

func cluster() judge.Facts {
	return judge.Facts{
		KubernetesVersion: "v1.31.2",
		Workloads:         []judge.Workload{{Kind: document.Deployment, Namespace: "ops", Name: "old", Version: "1.0.0", Available: 3}},
		CRDs:              map[string]bool{"pending.example.com": false},
		StorageClasses:    []judge.StorageClass{{Name: "slow", Default: true}},
		Packages:          []judge.Package{{Name: "db", Version: "1.0.0"}, {Name: "broken", Version: "1.0.0", Unfinished: []string{"a"}}},
	}
}

func TestAPreviewIsJudgedWithWhatEarlierItemsSupply(t *testing.T) {
	object := func(apiVersion, kind, metadata, spec string) Supplied {
		parsed := &unstructured.Unstructured{}
		assert.NilError(t, parsed.UnmarshalJSON(fmt.Appendf(nil, `{"apiVersion": %q, "kind": %q, "metadata": {%s}, "spec": {%s}}`, apiVersion, kind, metadata, spec)))
		return Supplied{Objects: []*unstructured.Unstructured{parsed}}
	}
	const oldAtTwo = `"name": "old", "namespace": "ops", "labels": {"app.kubernetes.io/version": "2.0.0"}`
	newDB := []order.Deployed{{Name: "db", Version: "2.0.0"}}
	for _, c := range []struct {
		name, requires  string
		supplied        Supplied
		unmet, warnings []string
	}{
		{name: "nothing supplied", requires: `{crds: [a], packages: [{name: db}, {name: cache}]}`, unmet: []string{"CRD a", "cache is not deployed"}},
		{name: "a new package", requires: `{packages: [{name: cache, version: "1.x"}]}`, supplied: Supplied{Packages: []order.Deployed{{Name: "cache", Version: "1.2.0"}}}},
		{name: "an upgrade into the range", requires: `{packages: [{name: db, version: ">=2"}]}`, supplied: Supplied{Packages: newDB}},
		{name: "an upgrade out of the range", requires: `{packages: [{name: db, version: "<2"}]}`, supplied: Supplied{Packages: newDB}, unmet: []string{"db is 2.0.0"}},
		{name: "a deploy that finishes", requires: `{packages: [{name: broken}]}`, supplied: Supplied{Packages: []order.Deployed{{Name: "broken"}}}},
		{name: "a removal", requires: `{packages: [{name: db}]}`, supplied: Supplied{Removed: []string{"db"}}, unmet: []string{"db is not deployed"}},
		{name: "a removal and a deploy", requires: `{packages: [{name: db}]}`, supplied: Supplied{Removed: []string{"db"}, Packages: newDB}},
		{name: "provided CRDs", requires: `{crds: [a, pending.example.com]}`, supplied: Supplied{CRDs: []string{"a", "pending.example.com"}}},
		{name: "a rendered CRD", requires: `{crds: [a, b]}`, supplied: object("apiextensions.k8s.io/v1", "CustomResourceDefinition", `"name": "a"`, ""), unmet: []string{"CRD b"}},
		{name: "a new class", requires: `{storage: {defaultClass: true, classes: [fast]}}`, supplied: object("storage.k8s.io/v1", "StorageClass", `"name": "fast"`, "")},
		{name: "a class that stops being the default", requires: `{storage: {defaultClass: true}}`,
			supplied: object("storage.k8s.io/v1", "StorageClass", `"name": "slow"`, ""), unmet: []string{"no default"}},
		{name: "a class that stays the default", requires: `{storage: {defaultClass: true}}`,
			supplied: object("storage.k8s.io/v1", "StorageClass", `"name": "slow", "annotations": {"storageclass.kubernetes.io/is-default-class": "true"}`, "")},
		{name: "a new controller", requires: `{controllers: [{name: new, namespace: ops, kind: StatefulSet}]}`,
			supplied: object("apps/v1", "StatefulSet", `"name": "new", "namespace": "ops"`, "")},
		{name: "another group's kind", requires: `{controllers: [{name: new, namespace: ops, kind: StatefulSet}]}`,
			supplied: object("apps.kruise.io/v1", "StatefulSet", `"name": "new", "namespace": "ops"`, ""), unmet: []string{"does not exist"}},
		{name: "an autoscaled controller's upgrade", requires: `{controllers: [{name: old, namespace: ops, minAvailable: 3, version: ">=2"}]}`,
			supplied: object("apps/v1", "Deployment", oldAtTwo, "")},
		{name: "too few replicas", requires: `{controllers: [{name: old, namespace: ops, minAvailable: 3}]}`,
			supplied: object("apps/v1", "Deployment", oldAtTwo, `"replicas": 2`), unmet: []string{"has 2 available"}},
		{name: "an engine", requires: `{fluxcd: {version: "2.x"}}`,
			supplied: object("apps/v1", "Deployment", `"name": "helm-controller", "namespace": "flux-system", "labels": {"app.kubernetes.io/version": "v2.4.0"}`, "")},
		{name: "what an action may supply", supplied: Supplied{Opaque: true},
			requires: `{kubernetes: {version: ">=1.32"}, argocd: {}, controllers: [{name: new}], crds: [a], storage: {classes: [fast]}, packages: [{name: cache}]}`,
			unmet:    []string{"Kubernetes is v1.31.2", "cache is not deployed"}, warnings: []string{"Argo CD", "argocd/new", "CRD a", "StorageClass fast"}},
		{name: "an action, and nothing missing", requires: `{packages: [{name: db}], storage: {classes: [slow]}}`, supplied: Supplied{Opaque: true}},
	} {
		t.Run(c.name, func(t *testing.T) {
			doc, err := document.Parse([]byte("apiVersion: colonel-byte.dev/v1alpha1\nkind: PackagePrerequisites\nmetadata: {package: a, version: 1}\nrequires: " + c.requires))
			assert.NilError(t, err)
			facts := cluster()
			verdict := c.supplied.judge(doc.Requires, facts, judge.Options{})
			assert.Assert(t, slices.EqualFunc(verdict.Unmet, c.unmet, strings.Contains), verdict.Unmet)
			assert.Assert(t, slices.EqualFunc(verdict.Unjudgeable, c.warnings, strings.Contains), verdict.Unjudgeable)
			assert.DeepEqual(t, facts, cluster())
		})
	}
}
