package api

import (
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

func overriding(app *scenario.App, values ansible.Args) *scenario.App {
	return app.With(ansible.Args{"chart_overrides": ansible.Args{"web": ansible.Args{"shop-chart": values}}})
}

func TestChartOverrides(t *testing.T) {
	t.Parallel()
	app := newApp(t, "overrides", "overrides").With(ansible.Args{"components": "-db"})
	app.Deploy(t).Is(t, ansible.Changed)

	tuned := overriding(app, ansible.Args{"resources": ansible.Args{"limits": ansible.Args{"memory": "256Mi", "cpu": nil}}, "ratio": 0.5})
	run := tuned.Converges(t, "chart_overrides of shop-chart changed")
	assert.DeepEqual(t, app.Edits(t, run.Task(t, scenario.Check)), app.Edits(t, run.Task(t, scenario.Apply)))
	assert.Assert(t, cmp.Contains(run.Task(t, scenario.Check).Text("diff"), "256Mi"))
	assert.DeepEqual(t, app.ConfigMap(t, app.Name, "web"), map[string]string{"limits": `{"memory":"256Mi"}`, "ratio": "0.5"})
	tuned.ForgetReceipts(t)
	tuned.Deploy(t).Is(t, ansible.OK)

	for _, path := range []string{"login.dsn", "web.shop-chart.login.dsn"} {
		secret := overriding(app, ansible.Args{"login": ansible.Args{"password": "canary-by-name", "dsn": "hidden-" + path}})
		// The chart keeps only the start of each one's base64.
		scenario.Hides(t, secret.With(ansible.Args{"sensitive_values": []string{path}}).Converges(t), "canary-by-name", "hidden-"+path, "Y2FuYXJ5LWJ5", "aGlkZGVuL")
	}

	app.Converges(t, "chart_overrides of shop-chart is no longer set")
	assert.DeepEqual(t, app.ConfigMap(t, app.Name, "web"), map[string]string{"limits": `{"cpu":"100m","memory":"64Mi"}`, "ratio": "1"})
	overriding(app, ansible.Args{}).IsOK(t)

	for cure, overrides := range map[string]ansible.Args{
		"no component webb; did you mean web?":              {"webb": ansible.Args{"shop-chart": ansible.Args{"ratio": 2}}},
		"no chart shop_chart; did you mean shop-chart?":     {"web": ansible.Args{"shop_chart": nil}},
		"component db has no chart db, nor any other":       {"db": ansible.Args{"db": ansible.Args{"ratio": 2}}},
		"web.ratio is not a mapping; the shape is a compon": {"web": ansible.Args{"ratio": 2}},
	} {
		ansible.Direct(t, deployModule, app.With(ansible.Args{"chart_overrides": overrides}).Args, ansible.On(app)).Is(t, ansible.Failed, cure)
	}
}

func TestAnOverrideStaysInItsChart(t *testing.T) {
	t.Parallel()
	app := newApp(t, "overrides-apart", "overrides")
	const chart = "{name: NAME, version: 1.0.0, namespace: PKG, localPath: NAME, values: [{sourcePath: .app, targetPath: .}]}"
	files := fixture.Files{"values.yaml": "app: {limits: {memory: shared, cpu: shared}}", "zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: PKG}
values: {files: [values.yaml]}
components: [{name: web, required: true, charts: [` + strings.ReplaceAll(chart, "NAME", "shop-chart") + ", " + strings.ReplaceAll(chart, "NAME", "other") + "]}]"}
	for _, name := range []string{"shop-chart", "other"} {
		files[name+"/Chart.yaml"] = "{apiVersion: v2, version: 1.0.0, name: " + name + "}"
		files[name+"/templates/limits.yaml"] = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: " + name + "}\ndata: {{ toJson .Values.limits }}"
	}
	app.Args["package"] = fixture.FromFiles(t, files, fixture.Replace("PKG", app.Name))
	overriding(app, ansible.Args{"limits": ansible.Args{"memory": "own"}}).Converges(t)
	assert.DeepEqual(t, app.ConfigMap(t, app.Name, "shop-chart"), map[string]string{"memory": "own", "cpu": "shared"})
	assert.DeepEqual(t, app.ConfigMap(t, app.Name, "other"), map[string]string{"memory": "shared", "cpu": "shared"})
	assert.Assert(t, !strings.Contains(string(app.Secret(t, "zarf", "zarf-package-"+app.Name)["data"]), "zarf-ansible"))
}

func TestOutputs(t *testing.T) {
	t.Parallel()
	plain := newApp(t, "outputs", "overrides")
	plain.Deploy(t).Is(t, ansible.Changed)
	assert.Equal(t, plain.With(ansible.Args{"outputs": []string{"region"}}).IsOK(t).Text("zarf.outputs.REGION"), "north")

	app := plain.With(ansible.Args{"outputs": []string{"DB_HOST", "DB_LOGIN", "DB_OPTIONS", "DB_ACCESS", "REGION"}})
	run := app.Converges(t, "the output DB_HOST has not been stored")
	check := run.Task(t, scenario.Check)
	assert.DeepEqual(t, check.Strings("zarf.outputsUnknown"), []string{"DB_HOST", "DB_LOGIN", "DB_OPTIONS", "DB_ACCESS"})
	assert.Assert(t, strings.HasPrefix(check.Text("zarf.outputs.DB_HOST"), "unknown-") && check.Text("zarf.outputs.REGION") == "north")
	for _, name := range []string{scenario.Apply, scenario.Again} {
		assert.DeepEqual(t, run.Task(t, name).Get("zarf.outputs"), ansible.Args{
			"DB_HOST": "db-2.north", "DB_LOGIN": "********", "DB_OPTIONS": "********", "DB_ACCESS": "********", "REGION": "north",
		})
	}
	scenario.Hides(t, run, "made-by-an-action")
	assert.Equal(t, app.With(ansible.Args{"include_credentials": true}).IsOK(t).Text("zarf.outputs.DB_LOGIN"), "made-by-an-action")

	plain.With(ansible.Args{"force": true}).Deploy(t).Is(t, ansible.Changed)
	assert.Equal(t, app.IsOK(t).Text("zarf.outputs.DB_HOST"), "db-3.north", "a task that asks for none keeps them fresh")

	plain.With(ansible.Args{"outputs": []string{"DB_HOTS"}}).IsRefused(t, "neither declares nor sets a variable DB_HOTS; did you mean DB_HOST?")
	plain.With(ansible.Args{"outputs": []string{"PLACE"}}).IsRefused(t, "only component host sets PLACE")

	secret := "zarf-ansible-outputs." + app.Name
	assert.Assert(t, cmp.Contains(string(app.Secret(t, "zarf", secret)["outputs.json"]), `"format":1`))
	ansible.Direct(t, "zarf_package_remove", ansible.Args{"package": app.Name}, ansible.On(app)).Is(t, ansible.Changed)
	assert.Equal(t, app.Kubectl(t, "get", "secret", secret, "--namespace=zarf", "--ignore-not-found").OK(t), "")
}

func TestOutputsOfAPackageWithNoCluster(t *testing.T) {
	t.Parallel()
	state := t.TempDir()
	args := ansible.Args{"outputs": []string{"PLACE"}, "package": fixture.FromFiles(t, fixture.Files{"zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: host-outputs}
components: [{name: host, required: true, actions: {onDeploy: {before: [{cmd: echo local, setVariables: [{name: PLACE}]}]}}}]
`})}
	for _, status := range []ansible.Status{ansible.Changed, ansible.OK} {
		assert.Equal(t, ansible.Direct(t, deployModule, args, ansible.Env("XDG_STATE_HOME="+state)).Is(t, status).Text("zarf.outputs.PLACE"), "local")
	}
	ansible.Direct(t, "zarf_package_remove", ansible.Args{"package": args["package"]}, ansible.Env("XDG_STATE_HOME="+state)).Is(t, ansible.Changed)
	left, err := filepath.Glob(filepath.Join(state, "*", "*.outputs"))
	assert.Assert(t, err == nil && len(left) == 0, left)
}
