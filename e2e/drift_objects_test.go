package e2e

import (
	"maps"
	"slices"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
)

func (a *driftApp) widget() string { return "widgets." + a.name + ".example.test/main" }

func TestDriftInObjectsIsRepaired(t *testing.T) {
	t.Parallel()
	app := newDriftApp(t, "drift-objects", "objects")
	app.inAnsible = true
	run := app.converges(t)
	for _, name := range []string{driftApply, driftAgain} {
		pkg := run.Task(t, name)
		assert.Equal(t, pkg.Text("zarf.package.name")+" "+pkg.Text("zarf.package.version"), app.name+" 1.0.0")
		assert.Assert(t, cmp.Regexp("^[0-9a-f]{64}$", pkg.Text("zarf.package.identity")))
		assert.Equal(t, pkg.Text("zarf.package.connectStrings."+app.name), `{"description":"The shop","url":"/shop"}`)
		assert.DeepEqual(t, driftRevisions(t, pkg), app.Revisions(t, app.name))
	}

	t.Log("a deleted object")
	app.kubectl(t, "delete", "configmap/settings")
	app.converges(t, "ConfigMap "+app.name+"/settings is missing")
	assert.Equal(t, app.ConfigMap(t, app.name, "settings")["message"], "hello")

	t.Log("a removed key, and an edited Secret")
	app.kubectl(t, "patch", "configmap/settings", `--patch={"data":{"level":null}}`)
	app.kubectl(t, "patch", "secret/login", `--patch={"stringData":{"password":"edited-password"}}`)
	run = app.converges(t, "settings differs at /data/level", "login differs at /data/password")
	assert.Equal(t, app.ConfigMap(t, app.name, "settings")["level"], "info")
	assert.Equal(t, string(app.Secret(t, app.name, "login")["password"]), "packaged-password")
	assert.Equal(t, run.Task(t, driftAgain).Text("warnings"), "")

	t.Log("an edited custom resource, and a deleted Deployment")
	app.kubectl(t, "patch", app.widget(), "--type=merge", `--patch={"spec":{"size":2}}`)
	app.kubectl(t, "delete", "deployment/web")
	app.isRefused(t, "Widget "+app.name+"/main", ".spec.size", `"kubectl-patch"`, "force_conflicts")
	run = app.with(ansible.Args{"force_conflicts": true}).converges(t, "main differs at /spec/size", "web is missing")
	for _, name := range []string{driftCheck, driftApply} {
		assert.DeepEqual(t, app.edits(t, run.Task(t, name)), map[string][]string{
			"Deployment PKG/web (created)": {}, "Widget PKG/main (updated)": {"-size: 2", "+size: 1"},
		})
	}
	assert.Equal(t, app.field(t, app.widget(), ".spec.size")+" "+app.field(t, "deployment/web", ".spec.replicas"), "1 0")

	t.Log("a deleted CRD, and a deleted namespace that holds nothing")
	app.kubectl(t, "delete", "crd/widgets."+app.name+".example.test", "namespace/"+app.name+"-spare")
	app.converges(t, "CustomResourceDefinition widgets."+app.name, "Widget "+app.name+"/main is missing", "Namespace "+app.name+"-spare is missing")
	app.kubectl(t, "get", app.widget(), "namespace/"+app.name+"-spare")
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
	app.kubectl(t, "create", "namespace", app.name)
	app.kubectl(t, "create", "configmap", "settings", "--from-literal=level=info")
	app.isRefused(t, "ConfigMap "+app.name+"/settings", "take_ownership")
	app.with(ansible.Args{"take_ownership": true}).converges(t)

	t.Log("a field that agrees with the cluster, until the task changes it")
	app.Apply(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: "+app.name+"}}")
	app.kubectl(t, "patch", "configmap/settings", `--patch={"data":{"message":"edited"}}`)
	app.kubectl(t, "patch", "configmap/settings", `--patch={"data":{"message":"hello"}}`)
	app.with(ansible.Args{"set_variables": ansible.Args{"MESSAGE": "other"}}).isRefused(t, ".data.message", "force_conflicts")

	t.Log("a scaled Deployment")
	app.kubectl(t, "scale", "deployment/web", "--replicas=1")
	app.kubectl(t, "delete", "service/web")
	app.isRefused(t, "Deployment "+app.name+"/web", ".spec.replicas", `"kubectl"`, "force_conflicts")
	replicas, service := ansible.Args{"kind": "Deployment", "paths": []string{"/spec/replicas"}}, ansible.Args{"kind": "Service", "name": "w*"}
	app.with(ansible.Args{"ignore_drift": []ansible.Args{replicas, service}}).isOK(t, "not healthy")
	app.with(ansible.Args{"ignore_drift": []ansible.Args{replicas}}).isRefused(t, ".spec.replicas")
	app.with(ansible.Args{"ignore_drift": []ansible.Args{{"paths": []string{"spec.replicas"}}}}).apply(t).Is(t, ansible.Failed, "not a JSON pointer")
	app.with(ansible.Args{"force_conflicts": true}).converges(t, "web differs at /spec/replicas")
	assert.Equal(t, app.field(t, "deployment/web", ".spec.replicas"), "0")

	t.Log("an edit that no deploy can undo")
	app.kubectl(t, "patch", "secret/login", `--patch={"immutable":true,"stringData":{"password":"edited-password"}}`)
	app.isOK(t, "Secret "+app.name+"/login differs at /data/password, and a deploy cannot repair that")
}

func TestDriftInClientSideReleases(t *testing.T) {
	t.Parallel()
	app := newDriftApp(t, "drift-client-side", "objects", fixture.Replace("serverSideApply: auto", `serverSideApply: "false"`))
	app.apply(t).Is(t, ansible.Changed)
	app.kubectl(t, "patch", "configmap/settings", `--patch={"data":{"level":"debug"}}`)
	app.kubectl(t, "patch", app.widget(), "--type=merge", `--patch={"spec":{"size":2}}`)

	run := app.converges(t, "settings differs at /data/level")
	assert.DeepEqual(t, slices.Collect(maps.Keys(app.edits(t, run.Task(t, driftCheck)))), []string{"ConfigMap PKG/settings (updated)"})
	assert.Assert(t, cmp.Contains(run.Task(t, driftAgain).Text("warnings"), "main differs at /spec/size, and a deploy cannot repair that"))
	assert.Equal(t, app.ConfigMap(t, app.name, "settings")["level"]+" "+app.field(t, app.widget(), ".spec.size"), "info 2")
}
