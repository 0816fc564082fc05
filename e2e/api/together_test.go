package api

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

func TestWhatNoDryRunOfOneObjectShowsIsRefused(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "together")
	app.InNamespace(t, "create", "namespace", app.Name)
	app.InNamespace(t, "create", "quota", "few", "--hard=configmaps=2")
	app.InNamespace(t, "patch", "quota/few", "--subresource=status", `--patch={"status":{"hard":{"configmaps":"2"},"used":{"configmaps":"0"}}}`)
	onPort := func(name string) string {
		return "{apiVersion: v1, kind: Service, metadata: {name: " + name + "}, spec: {type: NodePort, ports: [{port: 80, nodePort: 32617}]}}"
	}
	const item = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"
	for cause, manifests := range map[string][]string{
		"zarf cannot deploy a ConfigMapList":                                     {"{apiVersion: v1, kind: ConfigMapList, items: [" + item + "]}"},
		"node port 32617 is already allocated to Service " + app.Name + "/first": {onPort("first"), onPort("second")},
		"exceeds the quota few, which limits configmaps to 2":                    {scenario.ConfigMap("a", "1") + scenario.ConfigMap("b", "1"), scenario.ConfigMap("c", "1")},
	} {
		app.With(ansible.Args{"package": fixture.Manifests(t, app.Name, manifests...)}).IsRefused(t, cause)
	}

	buildChart(t, app, `, serverSideApply: "false"`, fixture.Files{"chart/templates/a.yaml": strings.Repeat(scenario.ConfigMap("a", "1"), 2)})
	app.IsRefused(t, "holds ConfigMap "+app.Name+"/a twice")

	buildChart(t, app, "", fixture.Files{
		"chart/templates/a.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: PKG-absent, annotations: {helm.sh/hook: pre-install}}}",
	})
	run := app.Play(t, scenario.Check, scenario.Again)
	assert.Check(t, cmp.Contains(run.Task(t, scenario.Check).Text("warnings"), "zarf creates none for a hook"))
	run.Task(t, scenario.Again).Is(t, ansible.Failed, "zarf creates none for a hook")

	t.Log("a plain list deploys, and an object that comes twice settles")
	app.Args["package"] = fixture.Manifests(t, app.Name, "{apiVersion: v1, kind: List, items: ["+item+"]}")
	app.Deploy(t).Is(t, ansible.Changed)
	app.Args["package"] = fixture.Manifests(t, app.Name, scenario.ConfigMap("a", "first")+scenario.ConfigMap("a", "last"))
	app.Converges(t)
	assert.Equal(t, app.Texts(t), "a=last")
}
