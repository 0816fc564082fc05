package api

import (
	"fmt"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

const (
	webDeployment = `---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: web}]}
`
	extraContainer = `--patch={"spec":{"template":{"spec":{"containers":[{"name":"spy","image":"spy","securityContext":{"runAsUser":0}}]}}}}`
)

var forcing = ansible.Args{"force_conflicts": true}

func chartOf(name, manifests string) scenario.Component {
	return scenario.Component{Name: name, Charts: charts{name: manifests}}
}

func TestAFieldAddedByHandIsDrift(t *testing.T) {
	t.Parallel()
	empty := scenario.Empty(t, cluster.SharedBare(t), "added")
	app := empty.Assembled(t, "1.0.0", chartOf("web", webDeployment+scenario.ConfigMap("settings", "1")))
	app.Deploy(t).Is(t, ansible.Changed)
	containers := func() string { return app.Field(t, "deployment/web", ".spec.template.spec.containers[*].name") }

	app.InNamespace(t, "rollout", "restart", "deployment/web")
	app.InNamespace(t, "label", "deployment/web", "team=ops")
	assert.Equal(t, app.IsOK(t, "not healthy").Text("zarf.unrepaired"), "[]")

	app.InNamespace(t, "patch", "deployment/web", extraContainer)
	app.InNamespace(t, "patch", "configmap/settings", `--patch={"data":{"mine":"yes"}}`)
	app.IsRefused(t, `containers[name="spy"]`, "is not in the package", "force_conflicts", `paths: ["/data/mine"]`)
	keeping := ansible.Args{"ignore_drift": []ansible.Args{{"kind": "ConfigMap", "paths": []string{"/data/mine"}}}}
	forced := app.With(forcing).With(keeping)
	forced.InAnsible = true
	run := forced.Converges(t, "web differs at /spec/template/spec/containers/0")
	for _, name := range []string{scenario.Check, scenario.Apply} {
		assert.Check(t, cmp.Contains(app.Edits(t, run.Task(t, name))["Deployment PKG/web (updated)"], "-runAsUser: 0"), name)
	}
	assert.Equal(t, containers()+" "+app.Field(t, "configmap/settings", ".data.mine"), "web yes")
	assert.Assert(t, cmp.Contains(app.Field(t, "deployment/web", ".spec.template.metadata.annotations"), "restartedAt"))

	t.Log("a rollback meets it too")
	empty.Assembled(t, "2.0.0", chartOf("web", webDeployment+scenario.ConfigMap("settings", "2"))).With(keeping).Deploy(t).Is(t, ansible.Changed)
	app.InNamespace(t, "patch", "deployment/web", extraContainer)
	rollbackIsRefused(t, app, ansible.Args{"to_version": "1.0.0"}, `containers[name="spy"]`)
	rollsBack(t, app, ansible.Args{"to_version": "1.0.0", "force_conflicts": true})
	assert.Equal(t, containers(), "web")
}

func TestWhatAnActionAddsOrAnAdoptedObjectHasIsNoDrift(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "own-additions")
	app.InNamespace(t, "create", "namespace", app.Name)
	app.InNamespace(t, "create", "configmap", "adopted", "--from-literal=mine=yes")
	patching := fmt.Sprintf(`{onDeploy: {after: [{cmd: './zarf tools kubectl patch configmap patched -n %s -p "data: {later: x}"'}]}}`, app.Name)
	app = app.Assembled(t, "1.0.0", single("adopted", "1"), doing(single("patched", "1"), patching))
	app.With(ansible.Args{"take_ownership": true}).Deploy(t).Is(t, ansible.Changed)
	app.IsOK(t)

	app.InNamespace(t, "patch", "configmap/patched", `--patch={"data":{"stray":"x"}}`)
	ignoring := ansible.Args{"force": true, "ignore_drift": []ansible.Args{{"paths": []string{"/data/stray"}}}}
	app.With(ignoring).Deploy(t).Is(t, ansible.Changed) // A deploy does not take it for its own.
	run := app.With(forcing).Converges(t, "patched differs at /data/stray")
	assert.Assert(t, cmp.Len(run.Task(t, scenario.Again).Strings("warnings"), 0))
	assert.DeepEqual(t, app.ConfigMap(t, app.Name, "patched"), map[string]string{"text": "1", "later": "x"})
	assert.Equal(t, app.Field(t, "configmap/adopted", ".data.mine"), "yes")
}
