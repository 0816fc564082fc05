package e2e

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

func driftVariables(pairs ...string) ansible.Args {
	variables := ansible.Args{}
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		variables[name] = value
	}
	return ansible.Args{"set_variables": variables}
}

func TestDriftIsNotTheAgentsRewriteOfAPod(t *testing.T) {
	t.Parallel()
	app := newDriftApp(t, "drift-pod", "pod")
	t.Cleanup(func() { app.InNamespace(t, "delete", "namespace", app.Name, "--wait=false", "--ignore-not-found") })
	pod := func() string {
		return app.Field(t, "pod/web", ".metadata.uid}{.spec.initContainers[0].image}{.spec.containers[0].image}{.status.containerStatuses[0].restartCount")
	}
	app.InAnsible = true
	app.Converges(t)
	app.InAnsible = false
	healthy := pod()
	assert.Assert(t, cmp.Contains(healthy, "apps/pod:1-zarf-"))

	t.Log("a redeploy for another reason leaves the pod running")
	run := app.with(driftVariables("NOTE=other")).Converges(t)
	for _, name := range []string{scenario.Check, scenario.Apply} {
		assert.DeepEqual(t, app.Edits(t, run.Task(t, name)), map[string][]string{"Pod PKG/web (updated)": {"-note: first", "+note: other"}})
	}
	assert.Equal(t, pod(), healthy)

	t.Log("a new image is rewritten too")
	app = app.with(driftVariables("TAG=2"))
	app.Converges(t)
	image := app.Field(t, "pod/web", ".spec.containers[0].image")
	assert.Assert(t, cmp.Contains(image, "apps/pod:2-zarf-"))

	t.Log("an edit of the same field is drift")
	app.InNamespace(t, "set", "image", "pod/web", "web="+strings.Replace(image, ":2-", ":1-", 1))
	app.with(ansible.Args{"force_conflicts": true}).Converges(t, "web differs at /spec/containers/0/image")
	assert.Equal(t, app.Field(t, "pod/web", ".spec.containers[0].image"), image)
}

const driftFailingHook = `apiVersion: batch/v1
kind: Job
metadata: {name: hook, annotations: {helm.sh/hook: post-upgrade}}
spec:
  activeDeadlineSeconds: 1
  template:
    spec: {restartPolicy: Never, schedulerName: none, containers: [{name: hook, image: unused}]}
---
`

func TestDriftInAPodThatHelmCannotKeep(t *testing.T) {
	t.Parallel()
	bare := []fixture.Option{fixture.Replace("imagePullSecrets: [{name: upstream}]", ""), fixture.Replace("noWait: false", "noWait: true")}
	t.Run("a client-side patch is refused", func(t *testing.T) {
		t.Parallel()
		app := newDriftApp(t, "drift-pod-patched", "pod", append(bare, fixture.Replace("serverSideApply: auto", `serverSideApply: "false"`))...)
		t.Cleanup(func() { app.InNamespace(t, "delete", "namespace", app.Name, "--wait=false", "--ignore-not-found") })
		app.Converges(t)
		app.with(ansible.Args{"force": true}).IsRefused(t, "would break Pod "+app.Name+"/web", "/spec/containers/0/image", "Delete it first")
	})
	t.Run("a rollback is repaired", func(t *testing.T) {
		t.Parallel()
		app := newDriftApp(t, "drift-pod-rollback", "pod", bare[0], fixture.Replace("apiVersion: v1\nkind: Pod\n", driftFailingHook+"apiVersion: v1\nkind: Pod\n"))
		t.Cleanup(func() { app.InNamespace(t, "delete", "namespace", app.Name, "--wait=false", "--ignore-not-found") })
		app.Deploy(t).Is(t, ansible.Changed)
		app.with(driftVariables("TAG=2")).with(ansible.Args{"timeout": "20s"}).Deploy(t).Is(t, ansible.Failed, "post-upgrade", "nothing needs removing first")
		assert.Assert(t, cmp.Contains(app.Field(t, "pod/web", ".spec.containers[0].image"), "apps/pod:1-zarf-"))
	})
}

const driftSourceCRD = `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[2]s.%[1]s}
spec:
  group: %[1]s
  scope: Namespaced
  names: {kind: %[3]s, plural: %[2]s}
  versions: [{name: %[4]s, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
`

func TestDriftIsNotTheAgentsRewriteOfASource(t *testing.T) {
	t.Parallel()
	app := newDriftApp(t, "drift-sources", "sources")
	const flux = "source.toolkit.fluxcd.io"
	app.Apply(t, fmt.Sprintf(driftSourceCRD, flux, "ocirepositories", "OCIRepository", "v1")+
		fmt.Sprintf(driftSourceCRD, flux, "helmrepositories", "HelmRepository", "v1")+
		fmt.Sprintf(driftSourceCRD, "argoproj.io", "applications", "Application", "v1alpha1"))
	app.InNamespace(t, "wait", "--for=condition=Established", "crd/ocirepositories."+flux, "crd/helmrepositories."+flux, "crd/applications.argoproj.io")
	app.Converges(t)
	assert.Assert(t, cmp.Contains(app.Field(t, "ocirepository/web", ".spec.ref.tag"), "v1-zarf-"))
	assert.Assert(t, !strings.Contains(string(app.Secret(t, app.Name, "web")["url"]), "registry.test"))

	app.InNamespace(t, "patch", "helmrepository/web", "--type=merge", `--patch={"spec":{"url":"oci://registry.test/edited"}}`)
	app.with(ansible.Args{"force_conflicts": true}).with(driftVariables("TAG=v1")).Converges(t)
	assert.Assert(t, cmp.Contains(app.Field(t, "helmrepository/web", ".spec.url"), "/charts"))

	t.Log("a client-side patch would send the new tag without the upstream URL")
	app.Build(t, "sources", fixture.Replace("serverSideApply: auto", `serverSideApply: "false"`))
	app.with(driftVariables("TAG=v2")).IsRefused(t, "would break OCIRepository", "/spec/ref/tag")
}
