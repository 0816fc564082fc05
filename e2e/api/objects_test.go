package api

import (
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

func TestAChartsMissingCRDIsRestoredOnRequest(t *testing.T) {
	t.Parallel()
	app := newApp(t, "drift-crds", "leftovers")
	app.Args["package"] = fixture.FromFiles(t, fixture.Files{
		"zarf.yaml": "{kind: ZarfPackageConfig, metadata: {name: PKG}, components: " +
			"[{name: chart, required: true, charts: [{name: crds, version: 1.0.0, namespace: PKG, localPath: chart}]}]}",
		"chart/Chart.yaml":    "{apiVersion: v2, name: crds, version: 1.0.0}",
		"chart/crds/crd.yaml": tools.ReadFile(t, "../testdata/drift/objects/crd.yaml"),
		"chart/templates/settings.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\n" +
			`data: {served: "{{ .Capabilities.APIVersions.Has "PKG.example.test/v1" }}"}`,
	}, fixture.Replace("PKG", app.Name))
	crd := "widgets." + app.Name + ".example.test"

	run := app.Converges(t)
	assert.Assert(t, cmp.Contains(run.Task(t, scenario.Check).Text("diff"), "CustomResourceDefinition "+crd+" (created)"))
	assert.DeepEqual(t, scenario.Diffs(t, run.Task(t, scenario.Check)), scenario.Diffs(t, run.Task(t, scenario.Apply)))
	app.InNamespace(t, "delete", "crd", crd)
	app.InAnsible = true
	app.Converges(t, crd+" is missing")
}
