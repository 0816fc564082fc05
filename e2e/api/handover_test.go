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

func TestTwoReleasesThatHoldOneObject(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "held-twice")
	build := func(version string) *scenario.App {
		return app.Assembled(t, version,
			chartOf("early", scenario.ConfigMap("both", "early "+version)), chartOf("late", scenario.ConfigMap("both", "late "+version)))
	}
	build("1.0.0").IsRefused(t, "ConfigMap "+app.Name+"/both", "take_ownership")
	for _, version := range []string{"1.0.0", "2.0.0"} {
		build(version).With(ansible.Args{"take_ownership": true}).Deploy(t).Is(t, ansible.Changed)
	}
	rollsBack(t, app, ansible.Args{"to_version": "1.0.0"})
	assert.Equal(t, app.Texts(t), "both=late 1.0.0")
}

func TestAnUndoGivesAMovedObjectBackToItsRelease(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "moved-back").With(allOrNothing)
	first := app.Assembled(t, "1.0.0", chartOf("web", scenario.ConfigMap("web", "1")+scenario.ConfigMap("moves", "1")))
	first.Deploy(t).Is(t, ansible.Changed)
	before := app.Field(t, "configmap/moves", ".metadata['uid','annotations']")

	second := app.Assembled(t, "2.0.0", chartOf("new", scenario.ConfigMap("moves", "1")), failing(single("web", "2")))
	second.With(ansible.Args{"take_ownership": true}).Deploy(t).Is(t, ansible.Failed, "rolled back to")
	assert.Equal(t, app.Field(t, "configmap/moves", ".metadata['uid','annotations']"), before)
	first.IsOK(t)
}

func TestAnUndoRestoresWhatItTookFromAReleaseThatItDoesNotRollBack(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "taken-back").With(allOrNothing)
	first := app.Assembled(t, "1.0.0", chartOf("old", scenario.ConfigMap("moves", "1")))
	first.Deploy(t).Is(t, ansible.Changed)
	app.InNamespace(t, "create", "configmap", "mine")

	second := app.Assembled(t, "2.0.0", failing(chartOf("new", scenario.ConfigMap("moves", "2")+scenario.ConfigMap("mine", "2"))))
	second.With(ansible.Args{"take_ownership": true}).Deploy(t).Is(t, ansible.Failed, "rolled back to")
	assert.Equal(t, app.Field(t, "configmap/moves", ".data.text"), "1")
	assert.Equal(t, app.Field(t, "configmap/mine", ".metadata.annotations"), "")
	first.IsOK(t)
}

func TestAFormerHookBecomesAnOrdinaryObjectOnTheClientSide(t *testing.T) {
	t.Parallel()
	app := newChartApp(t, "former-hook")
	build := func(annotations string) {
		buildChart(t, app, `, serverSideApply: "false"`, fixture.Files{
			"chart/templates/a.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: seed, annotations: {" + annotations + "}}}",
		})
	}
	build("helm.sh/hook: pre-install")
	app.Deploy(t).Is(t, ansible.Changed)
	build("")
	app.With(ansible.Args{"take_ownership": true}).Converges(t)
	assert.Equal(t, app.Field(t, "configmap/seed", `.metadata.annotations.helm\.sh/hook`), "")
}

func TestAKeptCRDThatReturnsInACRDsFolderIsPreviewedAsItChanges(t *testing.T) {
	t.Parallel()
	app := newChartApp(t, "crd-returns")
	buildChart(t, app, "", fixture.Files{"chart/templates/crd.yaml": widgetCRD(t)})
	app.Deploy(t).Is(t, ansible.Changed)
	ansible.Direct(t, "zarf_package_remove", ansible.Args{"package": app.Name}, ansible.On(app)).Is(t, ansible.Changed)

	buildChart(t, app, "", fixture.Files{"chart/crds/crd.yaml": widgetCRD(t), "chart/templates/a.yaml": settingsHeader})
	run := app.Converges(t)
	previewed := app.Edits(t, run.Task(t, scenario.Check))
	assert.Check(t, cmp.Contains(previewed, "CustomResourceDefinition widgets.PKG.example.test (updated)"))
	assert.DeepEqual(t, previewed, app.Edits(t, run.Task(t, scenario.Apply)))
}
