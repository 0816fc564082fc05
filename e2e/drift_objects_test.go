package e2e

import (
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

func (a *driftApp) widget() string { return "widgets." + a.Name + ".example.test/main" }

func TestDriftInObjectsIsRepaired(t *testing.T) {
	t.Parallel()
	app := newDriftApp(t, "drift-objects", "objects")
	app.InAnsible = true
	run := app.Converges(t)
	for _, name := range []string{scenario.Apply, scenario.Again} {
		pkg := run.Task(t, name)
		assert.Equal(t, pkg.Text("zarf.package.name")+" "+pkg.Text("zarf.package.version"), app.Name+" 1.0.0")
		assert.Assert(t, cmp.Regexp("^[0-9a-f]{64}$", pkg.Text("zarf.package.identity")))
		assert.Equal(t, pkg.Text("zarf.package.connectStrings."+app.Name), `{"description":"The shop","url":"/shop"}`)
		assert.DeepEqual(t, driftRevisions(t, pkg), app.Revisions(t, app.Name))
	}

	t.Log("a deleted object")
	app.InNamespace(t, "delete", "configmap/settings")
	app.Converges(t, "ConfigMap "+app.Name+"/settings is missing")
	assert.Equal(t, app.ConfigMap(t, app.Name, "settings")["message"], "hello")

	t.Log("a removed key, and an edited Secret")
	app.InNamespace(t, "patch", "configmap/settings", `--patch={"data":{"level":null}}`)
	app.InNamespace(t, "patch", "secret/login", `--patch={"stringData":{"password":"edited-password"}}`)
	run = app.Converges(t, "settings differs at /data/level", "login differs at /data/password")
	assert.Equal(t, app.ConfigMap(t, app.Name, "settings")["level"], "info")
	assert.Equal(t, string(app.Secret(t, app.Name, "login")["password"]), "packaged-password")
	assert.Equal(t, run.Task(t, scenario.Again).Text("warnings"), "")

	t.Log("an edited custom resource, and a deleted Deployment")
	app.InNamespace(t, "patch", app.widget(), "--type=merge", `--patch={"spec":{"size":2}}`)
	app.InNamespace(t, "delete", "deployment/web")
	app.IsRefused(t, "Widget "+app.Name+"/main", ".spec.size", `"kubectl-patch"`, "force_conflicts")
	run = app.with(ansible.Args{"force_conflicts": true}).Converges(t, "main differs at /spec/size", "web is missing")
	for _, name := range []string{scenario.Check, scenario.Apply} {
		assert.DeepEqual(t, app.Edits(t, run.Task(t, name)), map[string][]string{
			"Deployment PKG/web (created)": {}, "Widget PKG/main (updated)": {"-size: 2", "+size: 1"},
		})
	}
	assert.Equal(t, app.Field(t, app.widget(), ".spec.size")+" "+app.Field(t, "deployment/web", ".spec.replicas"), "1 0")

	t.Log("a deleted CRD, and a deleted namespace that holds nothing")
	app.InNamespace(t, "delete", "crd/widgets."+app.Name+".example.test", "namespace/"+app.Name+"-spare")
	app.Converges(t, "CustomResourceDefinition widgets."+app.Name, "Widget "+app.Name+"/main is missing", "Namespace "+app.Name+"-spare is missing")
	app.InNamespace(t, "get", app.widget(), "namespace/"+app.Name+"-spare")
}

func driftRevisions(t *testing.T, task ansible.Task) map[string]int {
	t.Helper()
	var releases []struct {
		Name, Namespace string
		Revision        int
	}
	task.Decode(t, "zarf.package.releases", &releases)
	revisions := map[string]int{}
	for _, release := range releases {
		revisions[release.Namespace+"/"+release.Name] = release.Revision
	}
	return revisions
}

func TestDriftConflictsAndIgnoreRules(t *testing.T) {
	t.Parallel()
	app := newDriftApp(t, "drift-conflicts", "objects")

	t.Log("an object that was there first")
	app.InNamespace(t, "create", "namespace", app.Name)
	app.InNamespace(t, "create", "configmap", "settings", "--from-literal=level=info")
	app.IsRefused(t, "ConfigMap "+app.Name+"/settings", "take_ownership")
	app.with(ansible.Args{"take_ownership": true}).Converges(t)

	t.Log("a field that agrees with the cluster, until the task changes it")
	app.Apply(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: "+app.Name+"}}")
	app.InNamespace(t, "patch", "configmap/settings", `--patch={"data":{"message":"edited"}}`)
	app.InNamespace(t, "patch", "configmap/settings", `--patch={"data":{"message":"hello"}}`)
	app.with(ansible.Args{"set_variables": ansible.Args{"MESSAGE": "other"}}).IsRefused(t, ".data.message", "force_conflicts")

	t.Log("a scaled Deployment")
	app.InNamespace(t, "scale", "deployment/web", "--replicas=1")
	app.InNamespace(t, "delete", "service/web")
	app.IsRefused(t, "Deployment "+app.Name+"/web", ".spec.replicas", `"kubectl"`, "force_conflicts")
	replicas, service := ansible.Args{"kind": "Deployment", "paths": []string{"/spec/replicas"}}, ansible.Args{"kind": "Service", "name": "w*"}
	app.with(ansible.Args{"ignore_drift": []ansible.Args{replicas, service}}).IsOK(t, "not healthy")
	app.with(ansible.Args{"ignore_drift": []ansible.Args{replicas}}).IsRefused(t, ".spec.replicas")
	app.with(ansible.Args{"ignore_drift": []ansible.Args{{"paths": []string{"spec.replicas"}}}}).Deploy(t).Is(t, ansible.Failed, "not a JSON pointer")
	app.with(ansible.Args{"force_conflicts": true}).Converges(t, "web differs at /spec/replicas")
	assert.Equal(t, app.Field(t, "deployment/web", ".spec.replicas"), "0")

	t.Log("an edit that no deploy can undo")
	app.InNamespace(t, "patch", "secret/login", `--patch={"immutable":true,"stringData":{"password":"edited-password"}}`)
	app.IsOK(t, "Secret "+app.Name+"/login differs at /data/password, and a deploy cannot repair that")
}

func TestDriftInClientSideReleases(t *testing.T) {
	t.Parallel()
	app := newDriftApp(t, "drift-client-side", "objects", fixture.Replace("serverSideApply: auto", `serverSideApply: "false"`))
	app.Deploy(t).Is(t, ansible.Changed)
	app.InNamespace(t, "patch", "configmap/settings", `--patch={"data":{"level":"debug"}}`)
	app.InNamespace(t, "patch", app.widget(), "--type=merge", `--patch={"spec":{"size":2}}`)

	run := app.Converges(t, "settings differs at /data/level", "main differs at /spec/size")
	for _, name := range []string{scenario.Check, scenario.Apply} {
		assert.DeepEqual(t, app.Edits(t, run.Task(t, name)), map[string][]string{
			"ConfigMap PKG/settings (updated)": {"-level: debug", "+level: info"}, "Widget PKG/main (updated)": {"-size: 2", "+size: 1"},
		})
	}
	assert.Equal(t, app.ConfigMap(t, app.Name, "settings")["level"]+" "+app.Field(t, app.widget(), ".spec.size"), "info 1")

	app.InNamespace(t, "patch", app.widget(), "--type=merge", "--field-manager=operator", `--patch={"spec":{"size":2}}`)
	app.IsOK(t, "main differs at /spec/size, and a deploy cannot repair that")
}
