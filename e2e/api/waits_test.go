package api

import (
	"fmt"
	"strconv"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

// gizmoCRD defines a kind in a group of the app's own. Its objects are stored in the first of the versions.
func gizmoCRD(app *scenario.App, versions ...string) string {
	manifest := fmt.Sprintf(`---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gizmos.%s.test}
spec:
  group: %[1]s.test
  scope: Namespaced
  names: {kind: Gizmo, plural: gizmos}
  versions:
`, app.Name)
	for i, version := range versions {
		manifest += fmt.Sprintf("    - {name: %s, served: true, storage: %t, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}\n", version, i == 0)
	}
	return manifest
}

func gizmo(app *scenario.App, version, name, size string) string {
	return fmt.Sprintf("---\napiVersion: %s.test/%s\nkind: Gizmo\nmetadata: {name: %s, namespace: %[1]s}\nspec: {size: %[4]q}\n", app.Name, version, name, size)
}

func TestARollbackWaitsAsADeployDoes(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "rollback-waits")
	app.Kubectl(t, "create", "namespace", app.Name).OK(t)
	app.Apply(t, gizmoCRD(app, "v1"))
	app.Kubectl(t, "wait", "--for=condition=Established", "crd/gizmos."+app.Name+".test").OK(t)
	app.Apply(t, gizmo(app, "v1", "checked", "0"))
	setReady := func(name, status string) {
		app.InNamespace(t, "patch", "gizmos."+app.Name+".test/"+name, "--type=merge", `--patch={"status":{"conditions":[{"type":"Ready","status":"`+status+`"}]}}`)
	}
	web := func(size string) scenario.Component { return holding("web", gizmo(app, "v1", "own", size)) }
	waiting := web("1")
	waiting.Waits = true
	waiting.More = fmt.Sprintf("healthChecks: [{apiVersion: %s.test/v1, kind: Gizmo, namespace: %[1]s, name: checked}]", app.Name)
	first := app.Assembled(t, "1.0.0", waiting)
	first.Deploy(t).Is(t, ansible.Changed)

	setReady("own", "False")
	setReady("checked", "False")
	failed := app.Assembled(t, "2.0.0", failing(web("2"))).With(allOrNothing).With(ansible.Args{"timeout": "5s"}).Deploy(t)
	failed.Is(t, ansible.Failed, "The rollback failed too", "Gizmo "+app.Name+"/own is not ready")
	assert.Equal(t, failed.Get("zarf.rollback.complete"), false)

	// The release is back by now, which must not pass for the rollback's success.
	back := ansible.Args{"package": app.Name, "to_version": "1.0.0", "timeout": "1s"}
	ansible.Direct(t, rollbackModule, back, ansible.On(app)).Is(t, ansible.Failed, "Gizmo "+app.Name+"/own is not ready", "timeout of 1s")
	setReady("own", "True")
	ansible.Direct(t, rollbackModule, back, ansible.On(app)).Is(t, ansible.Failed, "health checks failed", "Gizmo "+app.Name+"/checked is not ready")
	setReady("checked", "True")
	rollsBack(t, app, back)
	first.Deploy(t).Is(t, ansible.OK)
}

func TestARollbackTakesAwayNoVersionThatIsStillNeeded(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "rollback-crd")
	build := func(version, used string, served ...string) *scenario.App {
		definer := holding("crd", gizmoCRD(app, served...)+scenario.ConfigMap("built", version))
		definer.Waits = true
		user := doing(holding("user", gizmo(app, used, "own", version)), "{onDeploy: {after: [{cmd: 'test "+version+" != 3'}]}}")
		return app.Assembled(t, version, definer, user)
	}
	state := func() string {
		return app.Field(t, "crd/gizmos."+app.Name+".test", ".spec.versions[*].name") + ", " +
			app.Field(t, "gizmos.v1."+app.Name+".test/own", ".spec.size") + ", " + app.Texts(t)
	}
	first := build("1", "v1", "v1")
	first.Deploy(t).Is(t, ansible.Changed)
	build("2", "v2", "v1", "v2").Deploy(t).Is(t, ansible.Changed)
	rollsBack(t, app, ansible.Args{"to_version": "1"})
	assert.Equal(t, state(), "v1, 1, built=1 crd=1 user=1")

	undone := build("3", "v2", "v2", "v1").With(allOrNothing).Deploy(t).Is(t, ansible.Failed, "rolled back to "+app.Name+" 1")
	assert.Check(t, cmp.Contains(undone.Text("warnings"), "stays as the later build left it, since the earlier one lacks version v2"))
	assert.Equal(t, state(), "v2 v1, 1, built=1 crd=1 user=1")
	first.Deploy(t).Is(t, ansible.OK)

	build("4", "v2", "v2", "v1").Deploy(t).Is(t, ansible.Changed)
	rollsBack(t, app, ansible.Args{"to_version": "1"})
	assert.Equal(t, state(), "v2 v1, 1, built=1 crd=1 user=1")
}

func TestARollbackToTheOldestDeployIsOKTheSecondTime(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "oldest").Assembled(t, "1.0.0", single("web", "###ZARF_VAR_GREETING###"))
	for number := 1; number <= 10; number++ {
		app.With(ansible.Args{"set_variables": ansible.Args{"GREETING": strconv.Itoa(number)}}).Deploy(t).Is(t, ansible.Changed)
	}
	rollsBack(t, app, ansible.Args{"to_number": 1})
	assert.Equal(t, app.Texts(t), "web=1")
}

func TestAnActionEndsWithItsTimeout(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "endless").With(ansible.Args{"timeout": "3s"})
	// The second action's shell ends at once, but zarf reads on until the last process has closed its output.
	actions := "{onDeploy: {after: [{cmd: 'sleep 6', maxTotalSeconds: 600}, {cmd: 'echo serving; sleep 6000 &', description: serve}]}}"
	app.Assembled(t, "1.0.0", doing(single("web", "1"), actions), single("next", "1")).Deploy(t).
		Is(t, ansible.Failed, `component web: the action "serve" did not end within the timeout of 3s`, "Its last output:\nserving")
	assert.Equal(t, app.Texts(t), "web=1")
}

func TestAnInitWaitsForTheJobOfAHealthCheck(t *testing.T) {
	t.Parallel()
	i := newInit(t, "zarf-agent", fixture.Replace("import: {path: packages/zarf-agent}",
		"import: {path: packages/zarf-agent}, healthChecks: [{apiVersion: batch/v1, kind: Job, namespace: default, name: probe}]"))
	i.Kubectl(t, "create", "job", "probe", "--image=none").OK(t)
	setStatus := func(more string) {
		i.Kubectl(t, "patch", "job/probe", "--subresource=status", `--patch={"status":{"startTime":"2026-01-01T00:00:00Z"`+more+`}}`).OK(t)
	}
	setStatus("")
	ansible.Direct(t, "zarf_init", i.with(ansible.Args{"timeout": "8s"}).args, ansible.On(i)).Is(t, ansible.Failed, "Job default/probe has not finished")
	setStatus(`,"completionTime":"2026-01-01T00:00:00Z","succeeded":1,"conditions":[{"type":"SuccessCriteriaMet","status":"True"},{"type":"Complete","status":"True"}]`)
	i.converges(t)
	record := string(i.Secret(t, "zarf", "zarf-package-init")["data"])
	assert.Check(t, cmp.Contains(record, `"kind":"Job"`))
}
