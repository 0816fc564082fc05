package api

import (
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

func newChartApp(t *testing.T, name string) *scenario.App {
	t.Helper()
	c := cluster.SharedBare(t)
	return &scenario.App{Cluster: c, Name: cluster.Unique(name), Auditor: c.NewUser(t), Args: ansible.Args{"directory": t.TempDir()}}
}

// buildChart makes the app a package of one chart, web, with more keys in its entry of zarf.yaml.
func buildChart(t *testing.T, app *scenario.App, keys string, files fixture.Files) {
	t.Helper()
	all := fixture.Files{
		"zarf.yaml": "{kind: ZarfPackageConfig, metadata: {name: PKG}, variables: [{name: CASE}], components: " +
			"[{name: chart, required: true, charts: [{name: web, version: 1.0.0, namespace: PKG, localPath: chart" + keys + "}]}]}",
		"chart/Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0}",
	}
	maps.Copy(all, files)
	app.Args["package"] = fixture.FromFiles(t, all, fixture.Replace("PKG", app.Name))
}

const (
	settingsHeader = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\n"
	widgetHeader   = "apiVersion: PKG.example.test/v1\nkind: Widget\nmetadata: {name: w}\n"
)

func widgetCRD(t *testing.T) string { return tools.ReadFile(t, "../testdata/drift/objects/crd.yaml") }

func TestWhatHelmWouldRefuse(t *testing.T) {
	t.Parallel()
	app := newChartApp(t, "chart-refusals")
	noise := make([]byte, 400_000)
	_, err := rand.NewChaCha8([32]byte{}).Read(noise)
	assert.NilError(t, err)
	buildChart(t, app, ", variables: [{name: CASE, path: case, description: d}]", fixture.Files{
		"chart/noise":              base64.StdEncoding.EncodeToString(noise),
		"chart/values.schema.json": `{"properties": {"case": {"maxLength": 8}}}`,
		"chart/templates/a.yaml": settingsHeader + `data:
  optional: "{{ .Capabilities.APIVersions.Has "optional.test/v1" }} {{ .Capabilities.KubeVersion.Minor }}"
  case: {{ required "a case is needed" .Values.case }}
{{- if eq .Values.case "yaml" }}
 a: [
{{- else if eq .Values.case "large" }}
  a: {{ .Files.Get "noise" }}
{{- else if eq .Values.case "lookup" }}
  a: {{ required "a key is needed" (lookup "v1" "Secret" "PKG" "key").data }}
{{- else if not (.Capabilities.APIVersions.Has "needed.test/v1") }}{{ fail "an operator is needed" }}
{{- end }}`,
	})
	with := func(name string) *scenario.App {
		return app.With(ansible.Args{"set_variables": ansible.Args{"CASE": name}})
	}
	app.IsRefused(t, "a case is needed", "set_variables")
	with("much-too-long").IsRefused(t, "schema")
	with("yaml").IsRefused(t, "templates/a.yaml", "Correct the package")
	with("large").IsRefused(t, "the release is too large", "Split it")
	for name, missing := range map[string]string{"lookup": "Secret " + app.Name + "/key", "api": "needed.test/v1"} {
		run := with(name).Play(t, scenario.Check, scenario.Again)
		assert.Assert(t, cmp.Contains(run.Task(t, scenario.Check).Is(t, ansible.Changed).Text("warnings"), missing))
		run.Task(t, scenario.Again).Is(t, ansible.Failed, "is needed", missing)
	}

	buildChart(t, app, "", fixture.Files{"chart/Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0, kubeVersion: '<1.20.0'}"})
	app.IsRefused(t, "requires kubeVersion <1.20.0")

	buildChart(t, app, ", releaseName: "+strings.Repeat("a", 54), nil)
	app.IsRefused(t, "at most 53")

	t.Log("a chart with no templates is fine, until it is uninstalled with its history kept")
	buildChart(t, app, "", nil)
	app.Converges(t)
	helm(t, app, "uninstall", "web", "--keep-history").OK(t)
	app.IsRefused(t, "is uninstalled and still has its history")
	helm(t, app, "uninstall", "web").OK(t)
	app.Deploy(t).Is(t, ansible.Changed)
}

func TestAChartsDefaultReturns(t *testing.T) {
	t.Parallel()
	app := newChartApp(t, "chart-default")
	files := fixture.Files{"chart/values.yaml": "colour: grey", "chart/templates/a.yaml": settingsHeader + "data: {colour: {{ .Values.colour }} }"}
	holds := func(colour, values string) {
		t.Helper()
		assert.Equal(t, app.ConfigMap(t, app.Name, "settings")["colour"], colour)
		assert.Equal(t, strings.TrimSpace(helm(t, app, "get", "values", "web", "--output=json").OK(t)), values)
	}
	const mapping = ", values: [{sourcePath: ., targetPath: .}]"
	buildChart(t, app, mapping, files)
	app.With(ansible.Args{"set_values": ansible.Args{"colour": "red"}}).Deploy(t).Is(t, ansible.Changed)
	run := app.Converges(t, "values changed")
	for _, name := range []string{scenario.Check, scenario.Apply} {
		assert.DeepEqual(t, app.Edits(t, run.Task(t, name)), map[string][]string{"ConfigMap PKG/settings (updated)": {"-colour: red", "+colour: grey"}})
	}
	holds("grey", "null")
	helm(t, app, "rollback", "web", "--force-conflicts").OK(t)
	holds("red", `{"colour":"red"}`)

	t.Log("zarf's rollback after a failure has the old values too")
	files["chart/templates/hook.yaml"] = "{apiVersion: v1, kind: Pod, metadata: {name: never, annotations: {helm.sh/hook: post-upgrade}}, spec: {containers: [{name: a, image: a}]}}"
	buildChart(t, app, "", files)
	app.Args["force_conflicts"] = true
	app.With(ansible.Args{"timeout": "5s"}).Deploy(t).Is(t, ansible.Failed, "zarf failed")
	holds("red", `{"colour":"red"}`)

	t.Log("a kill loses no values")
	rolledBack := app.Revisions(t, app.Name)[app.Name+"/web"]
	killed := tools.Start(t, ansible.DirectCommand(t, deployModule, app.Args, ansible.On(app)))
	suite.Eventually(t, "the upgrade", func() error {
		if app.ConfigMap(t, app.Name, "settings")["colour"] != "grey" {
			return errors.New("it has not begun")
		}
		return nil
	})
	assert.NilError(t, killed.KillGroup())
	killed.Wait()
	app.Kubectl(t, "delete", "lease", "zarf-ansible."+app.Name, "--namespace=zarf").OK(t)
	delete(files, "chart/templates/hook.yaml")
	buildChart(t, app, "", files)
	app.Converges(t)
	holds("grey", "null")
	helm(t, app, "rollback", "web", fmt.Sprint(rolledBack), "--force-conflicts").OK(t)
	holds("red", `{"colour":"red"}`)
	assert.Equal(t, app.InNamespace(t, "get", "secrets", "--selector=zarf-ansible/values-set-aside", "--output=name"), "")
}

func TestASubchartsCRDsAreUpgradedOnRequest(t *testing.T) {
	t.Parallel()
	app := newChartApp(t, "chart-crds")
	name := "widgets." + app.Name + ".example.test"
	build := func(crd, spec string) {
		buildChart(t, app, ", noWait: true", fixture.Files{
			"chart/charts/sub/Chart.yaml":    "{apiVersion: v2, name: sub, version: 1.0.0}",
			"chart/charts/sub/crds/crd.yaml": crd,
			"chart/templates/widget.yaml":    widgetHeader + "spec: " + spec,
		})
	}
	upgrading := func() *scenario.App { return app.With(ansible.Args{"upgrade_crds": true}) }
	build(widgetCRD(t), "{size: 1}")
	upgrading().Converges(t)

	newer := strings.Replace(widgetCRD(t), "size: {type: integer}", "size: {type: integer}\n                shape: {type: string}", 1)
	build(newer, "{size: 1}")
	for _, task := range app.Converges(t).Tasks {
		assert.Assert(t, cmp.Contains(task.Text("warnings"), name+" differs at /spec/versions"))
	}
	assert.Assert(t, cmp.Contains(upgrading().Play(t, scenario.Check).Task(t, scenario.Check).Is(t, ansible.Changed).Text("zarf.reasons"), name))

	t.Log("a custom resource that needs the new CRD, and a CRD that is added")
	build(newer+"---\n"+strings.NewReplacer("widget", "gadget", "Widget", "Gadget").Replace(newer), "{shape: round}\n---\n"+strings.Replace(widgetHeader, "Widget", "Gadget", 1))
	app.IsRefused(t, "field not declared", "upgrade_crds: true")
	run := upgrading().Converges(t)
	for _, task := range []string{scenario.Check, scenario.Apply} {
		assert.Assert(t, cmp.Contains(app.Edits(t, run.Task(t, task))["CustomResourceDefinition widgets.PKG.example.test (updated)"], "+shape:"))
	}
	assert.Equal(t, app.Field(t, name+"/w", ".spec.shape"), "round")
	app.IsOK(t)

	build(strings.Replace(newer, "name: v1", "name: v2", 1), "{}")
	upgrading().IsRefused(t, "lacks version v1", "storedVersions")
}

func TestTheAPIsThatAChartAsksAboutAreInputs(t *testing.T) {
	t.Parallel()
	app := newChartApp(t, "chart-apis")
	crdOf := func(group string) string { return strings.ReplaceAll(widgetCRD(t), "PKG", group) }
	install := func(group string) {
		tools.WriteFiles(t, app.Path(""), map[string]string{"crd.yaml": crdOf(group)})
		app.InNamespace(t, "apply", "--filename="+app.Path("crd.yaml"))
		app.InNamespace(t, "wait", "--for=condition=Established", "crd/widgets."+group+".example.test")
	}
	buildChart(t, app, ", noWait: true", fixture.Files{
		"chart/templates/a.yaml": settingsHeader + `data: {random: "{{ randAlpha 9 }}"}` +
			`{{ $_ := .Capabilities.APIVersions.Has "own-PKG.example.test/v1" }}{{ $_ := .Capabilities.APIVersions.Has "idle-PKG.example.test/v1" }}`,
		"chart/templates/own.yaml":    crdOf("own-PKG"),
		"chart/templates/unless.yaml": `{{ if not (.Capabilities.APIVersions.Has "once-PKG.example.test/v1") }}` + crdOf("once-PKG") + "{{ end }}",
		"chart/templates/widget.yaml": `{{ if .Capabilities.APIVersions.Has "PKG.example.test/v1" }}` + widgetHeader + "{{ end }}",
	})
	app.Converges(t)

	t.Log("an API that changes nothing is noted once")
	install("idle-" + app.Name)
	assert.DeepEqual(t, app.Play(t, scenario.Check, scenario.Apply, scenario.Again).Statuses(), []ansible.Status{ansible.OK, ansible.OK, ansible.OK})

	buildChart(t, app, ", noWait: true", fixture.Files{
		"chart/templates/widget.yaml": `{{ if .Capabilities.APIVersions.Has "PKG.example.test/v1" }}` + widgetHeader + "{{ end }}",
	})
	app.Deploy(t).Is(t, ansible.Changed)
	install(app.Name)
	app.Converges(t, "now serves "+app.Name+".example.test/v1")
	app.InNamespace(t, "get", "widgets."+app.Name+".example.test/w")
	app.InNamespace(t, "delete", "crd", "widgets."+app.Name+".example.test")
	app.Converges(t, "no longer serves")
}

func TestOnlyCheckModeHopesForAMissingCRD(t *testing.T) {
	t.Parallel()
	app := newChartApp(t, "chart-no-crd")
	buildChart(t, app, "", fixture.Files{"chart/templates/widget.yaml": widgetHeader})
	run := app.Play(t, scenario.Check, scenario.Again)
	assert.Check(t, cmp.Contains(run.Task(t, scenario.Check).Is(t, ansible.Changed).Text("warnings"), "Unless an earlier task"))
	run.Task(t, scenario.Again).Is(t, ansible.Failed, "Deploy the package that brings its CRD first")
}

func TestAnInvalidUpdateIsToldFromAnInvalidMerge(t *testing.T) {
	t.Parallel()
	app := newChartApp(t, "chart-merge")
	build := func(label, strategy string) {
		buildChart(t, app, ", noWait: true", fixture.Files{"chart/templates/web.yaml": `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {tier: ` + label + `}}
spec:
  strategy: {type: ` + strategy + `}
  selector: {matchLabels: {app: web}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web}]}}
`})
	}
	build("front", "RollingUpdate")
	app.Deploy(t).Is(t, ansible.Changed)
	build("front", "Recreate")
	app.IsRefused(t, "spec.strategy.rollingUpdate", "The package's object is valid")

	// Helm hands over the fields that zarf has patched before it applies, which cures no invalid label.
	app.InNamespace(t, "label", "deployment/web", "patched=yes", "--field-manager=zarf")
	build("not a label", "RollingUpdate")
	app.IsRefused(t, "metadata.labels", "Correct the package")
}
