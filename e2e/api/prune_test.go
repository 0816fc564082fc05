package api

import (
	"fmt"
	"os"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

type charts = map[string]string

var pruning = ansible.Args{"prune": true}

// single is a component with one release and one ConfigMap, all of one name.
func single(name, text string) scenario.Component {
	return scenario.Component{Name: name, Charts: charts{name: scenario.ConfigMap(name, text)}}
}

func doing(component scenario.Component, actions string) scenario.Component {
	component.More = "actions: " + actions
	return component
}

func fileText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	assert.NilError(t, err)
	return string(text)
}

func TestPruneRemovesWhatABuildDroppedAndKeepsTheData(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "prune").With(ansible.Args{"set_variables": ansible.Args{"PASSWORD": "hunter2-of-old"}})
	crd := fmt.Sprintf(`---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: spans.%[1]s.test}
spec: {group: %[1]s.test, scope: Namespaced, names: {kind: Span, plural: spans}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}
`, app.Name)
	web := scenario.Component{Name: "web", Charts: charts{
		"web":   scenario.ConfigMap("web", "1"),
		"cache": scenario.ConfigMap("cache", "###ZARF_VAR_PASSWORD###") + scenario.ConfigMap("moves", "1") + scenario.Claim("data"),
	}}
	tracing := doing(scenario.Component{Name: "tracing", Charts: charts{"tracing": scenario.ConfigMap("tracing", "1") + crd}},
		"{onRemove: {before: [{cmd: 'test ! -e stuck && echo before >>removed'}], after: [{cmd: 'echo after >>removed'}]}}")
	app.Assembled(t, "1.0.0", web, tracing).Deploy(t).Is(t, ansible.Changed)

	web.Charts = charts{"web": scenario.ConfigMap("web", "2") + scenario.ConfigMap("moves", "2")}
	next := app.Assembled(t, "2.0.0", web).With(ansible.Args{"prune": true, "take_ownership": true, "set_variables": ansible.Args{"PASSWORD": "hunter2-of-new"}})
	uid := app.Field(t, "configmap/moves", ".metadata.uid")
	check := next.Play(t, scenario.Check)
	scenario.Hides(t, check, "hunter2-of-old")
	edits := app.Edits(t, check.Task(t, scenario.Check).Is(t, ansible.Changed, "would prune component tracing, release "+app.Name+"/cache"))
	assert.Assert(t, cmp.Contains(edits, "ConfigMap PKG/cache (deleted)"))
	assert.Assert(t, cmp.Contains(edits, "ConfigMap PKG/tracing (deleted)"))
	assert.Assert(t, cmp.Len(edits, 4), "the claim, the CRD and the object that moves do not go")

	assert.NilError(t, os.WriteFile(app.Path("stuck"), nil, 0o600))
	failed := next.Deploy(t).Is(t, ansible.Failed, "the package is deployed, but component tracing could not be pruned")
	kept := []string{"CustomResourceDefinition spans." + app.Name + ".test", "PersistentVolumeClaim " + app.Name + "/data"}
	assert.DeepEqual(t, failed.Strings("zarf.package.kept"), kept)
	assert.NilError(t, os.Remove(app.Path("stuck")))

	run := next.Converges(t, "component tracing is no longer in the package")
	scenario.Hides(t, run, "hunter2-of-old")
	applied := run.Task(t, scenario.Apply)
	assert.DeepEqual(t, app.Edits(t, applied), app.Edits(t, run.Task(t, scenario.Check)))
	assert.Assert(t, cmp.Contains(applied.Text("warnings"), "volume claims and CRDs are kept"))
	assert.DeepEqual(t, applied.Strings("zarf.package.kept"), kept)
	assert.Equal(t, fileText(t, app.Path("removed")), "before\nafter\n")
	assert.Equal(t, app.Texts(t), "moves=2 web=2")
	assert.Equal(t, app.Releases(t), "web")
	assert.Equal(t, app.Field(t, "configmap/moves", ".metadata.uid"), uid)
	assert.Equal(t, app.Field(t, "pvc/data", ".metadata.deletionTimestamp"), "")
	assert.Equal(t, app.Field(t, "crd/spans."+app.Name+".test", ".metadata.deletionTimestamp"), "")
	next.With(ansible.Args{"prune": false}).IsOK(t)
}

func TestPruneTakesAnExcludedComponentAndLeavesAnotherPhase(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "exclude").Assembled(t, "1.0.0", single("web", "1"), single("jobs", "1"), single("tracing", "1"))
	app.Deploy(t).Is(t, ansible.Changed)
	app.With(pruning).With(ansible.Args{"components": []string{"web"}}).IsOK(t)
	app.With(pruning).With(ansible.Args{"components": []string{"web", "-tracing"}}).Converges(t, "component tracing is excluded")
	assert.Equal(t, app.Texts(t), "jobs=1 web=1")
	app.Converges(t, "it is not deployed")
	assert.Equal(t, app.Texts(t), "jobs=1 tracing=1 web=1")
}

func TestNothingIsPrunedAfterAFailedDeploy(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "unpruned")
	app.Assembled(t, "1.0.0", single("web", "1"), single("old", "1")).Deploy(t).Is(t, ansible.Changed)
	failed := app.Assembled(t, "2.0.0", doing(single("web", "2"), "{onDeploy: {after: [{cmd: 'exit 1'}]}}")).With(pruning).Deploy(t).Is(t, ansible.Failed)
	assert.Assert(t, cmp.Len(failed.Strings("zarf.package.pruned"), 0))
	assert.Equal(t, app.Texts(t), "old=1 web=2")
}

func TestPruneRunsTheRemovalActionsOfAPackageWithNoCluster(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "host-prune")
	stays := doing(scenario.Component{Name: "stays"}, "{onDeploy: {before: [{cmd: 'true'}]}}")
	goes := doing(scenario.Component{Name: "goes"}, "{onDeploy: {before: [{cmd: 'true'}]}, onRemove: {before: [{cmd: 'echo gone >>removed'}]}}")
	home := []ansible.Option{ansible.Env("XDG_STATE_HOME=" + t.TempDir())}
	ansible.Direct(t, deployModule, app.Assembled(t, "1.0.0", stays, goes).Args, home...).Is(t, ansible.Changed)
	next := app.Assembled(t, "2.0.0", stays).With(pruning)
	ansible.Direct(t, deployModule, next.Args, home...).Is(t, ansible.Changed, "pruned component goes")
	ansible.Direct(t, deployModule, next.Args, home...).Is(t, ansible.OK)
	assert.Equal(t, fileText(t, app.Path("removed")), "gone\n")

	t.Log("so does a removal by name, beside a cluster that knows nothing of it")
	home = append(home, ansible.On(app.Auditor))
	ansible.Direct(t, deployModule, app.Assembled(t, "1.0.0", stays, goes).Args, home...).Is(t, ansible.Changed)
	byName := ansible.Args{"package": app.Name, "directory": app.Path("")}
	ansible.Direct(t, "zarf_package_remove", byName, home...).Is(t, ansible.Changed)
	ansible.Direct(t, "zarf_package_remove", byName, home...).Is(t, ansible.OK)
	assert.Equal(t, fileText(t, app.Path("removed")), "gone\ngone\n")
	assert.Assert(t, cmp.Len(app.Auditor.Writes(t), 0))
}

func TestARemovalThatFailedStillNamesTheDataThatItKeeps(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "keep-data")
	db := scenario.Component{Name: "db", Charts: charts{"db": scenario.ConfigMap("db", "1") + scenario.Claim("data")}}
	app.Assembled(t, "1.0.0", doing(db, "{onRemove: {before: [{cmd: 'test -e tried || { touch tried; exit 1; }'}]}}")).Deploy(t).Is(t, ansible.Changed)
	args := ansible.Args{"package": app.Name, "directory": app.Args["directory"]}
	ansible.Direct(t, "zarf_package_remove", args, ansible.On(app)).Is(t, ansible.Failed)
	removed := ansible.Direct(t, "zarf_package_remove", args, ansible.On(app)).Is(t, ansible.Changed)
	assert.DeepEqual(t, removed.Strings("zarf.package.kept"), []string{"PersistentVolumeClaim " + app.Name + "/data"})
	assert.Equal(t, app.Texts(t)+app.Releases(t)+app.Field(t, "pvc/data", ".metadata.deletionTimestamp"), "")
}
