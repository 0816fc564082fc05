package api

import (
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

const driftRewritten = `
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: closed}
spec: {podSelector: {}, ingress: []}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: PKG}
webhooks:
  - {name: idle.example.test, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {caBundle: Cg==, service: {name: none, namespace: PKG}}}`

func TestDriftInFieldsThatOthersFill(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "drift-filled")
	app.Args["package"] = fixture.Manifests(t, app.Name, driftRewritten)
	app.Deploy(t).Is(t, ansible.Changed)
	app.InNamespace(t, "patch", "networkpolicy/closed", "--field-manager=OpenAPI-Generator", `--patch={"spec":{"ingress":[{}]}}`)
	app.With(ansible.Args{"force_conflicts": true}).Converges(t, "closed differs at /spec/ingress")
	assert.Equal(t, app.Field(t, "networkpolicy/closed", ".spec.ingress[*]"), "")

	const bundle = "/webhooks/0/clientConfig/caBundle"
	app.InNamespace(t, "patch", "validatingwebhookconfiguration/"+app.Name, "--field-manager=injector", "--type=json",
		`--patch=[{"op":"replace","path":"`+bundle+`","value":"Y2E="}]`)
	app.IsRefused(t, "ignore_drift: [{kind: ValidatingWebhookConfiguration", bundle, "The next real change")
	check := app.With(ansible.Args{"force_conflicts": true}).Play(t, scenario.Check).Task(t, scenario.Check)
	assert.Assert(t, cmp.Contains(check.Text("warnings"), "never settles"))
	app.With(ansible.Args{"ignore_drift": []ansible.Args{{"kind": "ValidatingWebhookConfiguration", "name": app.Name, "paths": []string{bundle}}}}).IsOK(t)
}

func TestDriftInANamespacesLabels(t *testing.T) {
	t.Parallel()
	const label = "pod-security.kubernetes.io/enforce"
	const manifest = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\n---\napiVersion: v1\nkind: Namespace\nmetadata:\n  name: PKG\n  labels:\n    " + label + ": "
	app := scenario.Empty(t, cluster.SharedBare(t), "drift-labels")
	app.Args["package"] = fixture.Manifests(t, app.Name, scenario.ConfigMap("first", "1"), manifest+"baseline")
	app.Converges(t)
	level := func() string {
		return app.Field(t, "namespace/"+app.Name, `.metadata.labels.pod-security\.kubernetes\.io/enforce`)
	}
	assert.Equal(t, level(), "baseline")

	app.Args["package"] = fixture.Manifests(t, app.Name, scenario.ConfigMap("first", "1"), manifest+"restricted")
	app.Converges(t, "Namespace "+app.Name+" differs at")
	assert.Equal(t, level(), "restricted")

	t.Log("a missing label needs no deploy")
	app.InNamespace(t, "label", "namespace", app.Name, label+"-")
	assert.Equal(t, app.Converges(t).Task(t, scenario.Apply).Text("zarf.componentsRan"), "[]")

	app.InNamespace(t, "label", "namespace", app.Name, "--overwrite", label+"=baseline")
	app.IsOK(t, "kubectl label namespace "+app.Name+" --overwrite "+label+"=restricted")
	run := app.With(ansible.Args{"force": true, "take_ownership": true}).Play(t, scenario.Check, scenario.Apply)
	for _, name := range []string{scenario.Check, scenario.Apply} {
		assert.DeepEqual(t, app.Edits(t, run.Task(t, name)), map[string][]string{"Namespace PKG (updated)": {"-" + label + ": baseline", "+" + label + ": restricted"}})
	}
	app.IsOK(t)
}
