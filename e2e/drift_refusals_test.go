package e2e

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

func (a *driftApp) withManifests(t *testing.T, manifests ...string) *driftApp {
	t.Helper()
	return a.with(ansible.Args{"package": fixture.Manifests(t, a.Name, manifests...)})
}

func TestDriftIsNotAnExpandedClaim(t *testing.T) {
	t.Parallel()
	app := newDriftApp(t, "drift-claims", "claims")
	app.Deploy(t).Is(t, ansible.Changed)
	app.InNamespace(t, "wait", "--for=jsonpath={.status.phase}=Bound", "pvc/data", "--timeout=1m")
	app.InNamespace(t, "patch", "pvc/data", `--patch={"spec":{"resources":{"requests":{"storage":"2Gi"}}}}`)
	app.IsOK(t)
	app.with(ansible.Args{"force": true}).IsRefused(t, "was expanded to 2Gi", "Set the size to 2Gi")

	app = app.with(driftVariables("CLAIM=2Gi", "TEMPLATE=2Gi"))
	app.IsRefused(t, "StatefulSet "+app.Name+"/db", "/spec/volumeClaimTemplates/0", "kubectl delete statefulset db --namespace="+app.Name+" --cascade=orphan")
	app.InNamespace(t, "delete", "statefulset", "db", "--cascade=orphan")
	app.Converges(t)
}

const (
	driftRepeatedEnv = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: unused, env: [{name: A, value: x}, {name: A, value: z}]}]}`
	driftBadName      = "apiVersion: v1\nkind: Service\nmetadata: {name: app-1.2}\nspec: {ports: [{port: 80}]}"
	driftBadHook      = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: hook, annotations: {helm.sh/hook: 'pre-install,pre-upgrade'}}\ndata: {a b: c}"
	driftRemovedAPI   = "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata: {name: web}"
	driftWidget       = "apiVersion: PKG.example.test/v1\nkind: Widget\nmetadata: {name: main}\nspec: {size: 1}"
	driftUnknownField = "apiVersion: PKG.example.test/v1\nkind: Widget\nmetadata: {name: main}\nspec: {sise: 1}"
	// Admission refuses this Pod until its account exists.
	driftPodWithAccount = `
apiVersion: v1
kind: ServiceAccount
metadata: {name: runner}
---
apiVersion: v1
kind: Pod
metadata: {name: web}
spec: {serviceAccountName: runner, schedulerName: none, containers: [{name: web, image: unused}]}`
)

func TestDriftRefusalsComeBeforeAnyWrite(t *testing.T) {
	t.Parallel()
	app, crd := newDriftApp(t, "drift-refusals", "objects"), tools.ReadFile(t, "testdata/drift/objects/crd.yaml")
	faulty := app.withManifests(t, crd, driftUnknownField, driftRepeatedEnv, driftBadName, driftBadHook, driftRemovedAPI)
	causes := []string{"spec.sise: field not declared", `duplicate entries for key [name="A"]`, "app-1.2: metadata.name", "hook: data[a b]", "policy/v1beta1"}

	t.Log("with neither the namespace nor the CRD")
	faulty.InAnsible = true
	faulty.IsRefused(t, causes...)
	app.withManifests(t, crd+"---\n"+driftWidget).IsRefused(t, "Move the CRD")

	t.Log("what an earlier part of the package supplies is no fault")
	app.InNamespace(t, "create", "namespace", app.Name)
	run := app.withManifests(t, crd, driftWidget, driftPodWithAccount).Converges(t)
	assert.Equal(t, run.Task(t, scenario.Check).Text("warnings"), "")

	t.Log("with both")
	faulty.InAnsible = false
	faulty.IsRefused(t, causes...)
}
