package e2e

import (
	"maps"
	"os"
	"slices"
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

const (
	movedClaim = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, " +
		"spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}}"
	movedSettings = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}"
	widgetCRD     = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.PKG.test}, " +
		"spec: {group: PKG.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, " +
		"versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}"
	widget = "{apiVersion: PKG.test/v1, kind: Widget, metadata: {name: one}}"
	// listedNamespace is in a list, where zarf does not take it out of the release.
	listedNamespace = "{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Namespace, metadata: {name: PKG-listed}}]}"
)

// holdings maps each component to the objects of its one chart, beside a ConfigMap of its own name.
type holdings map[string][]string

func newOwnershipApp(t *testing.T, name string) *driftApp {
	t.Helper()
	c := cluster.Shared(t)
	return &driftApp{&scenario.App{Cluster: c, Name: cluster.Unique(name), Auditor: c.NewUser(t), Args: ansible.Args{"directory": t.TempDir()}}}
}

// packaging builds the package pkg in the app's namespace. Its components are in the order of their names, and each
// ends by running the script of its name in the task's directory, if there is one.
func (a *driftApp) packaging(t *testing.T, pkg string, components holdings) *driftApp {
	t.Helper()
	files := fixture.Files{"zarf.yaml": "kind: ZarfPackageConfig\nmetadata: {name: " + pkg + "}\ncomponents:\n"}
	for _, name := range slices.Sorted(maps.Keys(components)) {
		files["zarf.yaml"] += strings.ReplaceAll("  - {name: NAME, required: true, charts: [{name: NAME, version: 1.0.0, localPath: NAME, namespace: PKG}], "+
			"actions: {onDeploy: {after: [{cmd: 'test ! -e NAME.sh || sh NAME.sh'}]}}}\n", "NAME", name)
		files[name+"/Chart.yaml"] = "{apiVersion: v2, name: " + name + ", version: 1.0.0}"
		own := "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}}"
		files[name+"/templates/all.yaml"] = "# objects\n" + strings.Join(append([]string{own}, components[name]...), "\n---\n# next\n")
	}
	return a.with(ansible.Args{"package": fixture.FromFiles(t, files, fixture.Replace("PKG", a.Name))})
}

func (a *driftApp) taking() *driftApp { return a.with(ansible.Args{"take_ownership": true}) }

// identities lists the objects' UIDs, and fails if one is gone. A deletion that is held up shows too.
func (a *driftApp) identities(t *testing.T, objects ...string) string {
	t.Helper()
	return a.InNamespace(t, append([]string{"get", "--output=custom-columns=UID:.metadata.uid,DELETED:.metadata.deletionTimestamp"}, objects...)...)
}

// removes requires check mode and the real run to show the same deletions and warnings, and the next run to be ok.
func (a *driftApp) removes(t *testing.T, args ansible.Args, deleted ...string) ansible.Task {
	t.Helper()
	task := ansible.Args{"airgap.zarf." + removeModule: args}
	tasks := []ansible.Args{initWith(task, ansible.Args{"name": "check", "check_mode": true}), initWith(task, ansible.Args{"name": "real"}), task}
	run := ansible.Tasks(t, scenario.JSON(t, tasks), ansible.On(a), ansible.Diff()).OK(t)
	assert.DeepEqual(t, run.Statuses(), []ansible.Status{ansible.Changed, ansible.Changed, ansible.OK})
	for _, name := range []string{"check", "real"} {
		headers := slices.Sorted(maps.Keys(a.Edits(t, run.Task(t, name))))
		assert.Assert(t, cmp.Len(headers, len(deleted)), headers)
		for i, object := range deleted {
			assert.Assert(t, cmp.Contains(headers[i], object))
		}
	}
	assert.DeepEqual(t, run.Task(t, "check").Get("warnings"), run.Task(t, "real").Get("warnings"))
	return run.Task(t, "real")
}

func TestOwnershipSurvivesRemovals(t *testing.T) {
	t.Parallel()
	app := newOwnershipApp(t, "owner-remove")
	other := app.Name + "-other"
	app.packaging(t, app.Name, holdings{"old": {movedClaim, movedSettings, widgetCRD, listedNamespace}}).Deploy(t).Is(t, ansible.Changed)
	app.packaging(t, other, holdings{"user": {movedSettings, widget}}).taking().Deploy(t).Is(t, ansible.Changed)
	survivors := []string{"pvc/data", "configmap/settings", "widgets." + app.Name + ".test/one", "namespace/" + app.Name + "-listed"}
	before := app.identities(t, survivors...)

	renamed := app.packaging(t, app.Name, holdings{"new": {movedClaim}})
	renamed.taking().Deploy(t).Is(t, ansible.Changed)
	warnings := app.removes(t, ansible.Args{"package": app.Name, "components": "old"}, "ConfigMap PKG/old").Text("warnings")
	for _, phrase := range []string{"data stays, because it now belongs to Helm release " + app.Name + "/new", "settings stays", "/user would go with it"} {
		assert.Assert(t, cmp.Contains(warnings, phrase))
	}
	assert.Equal(t, app.identities(t, survivors...), before)
	renamed.IsOK(t)

	ansible.Direct(t, removeModule, ansible.Args{"package": app.Name, "keep_data": false}, ansible.On(app)).Is(t, ansible.Changed)
	assert.Equal(t, app.InNamespace(t, "get", "pvc", "--output=name"), "")
}

// convergesAsPredicted also requires check mode's diff to be the real run's, and returns its headers.
func (a *driftApp) convergesAsPredicted(t *testing.T) (headers, warnings string) {
	t.Helper()
	run := a.Converges(t)
	check, apply := run.Task(t, scenario.Check), run.Task(t, scenario.Apply)
	assert.DeepEqual(t, a.Edits(t, check), a.Edits(t, apply))
	assert.Assert(t, !strings.Contains(a.InNamespace(t, "get", "pvc,configmaps", "--output=yaml"), "resource-policy"))
	return strings.Join(slices.Sorted(maps.Keys(a.Edits(t, apply))), "\n"), apply.Text("warnings")
}

func TestOwnershipSurvivesMoves(t *testing.T) {
	t.Parallel()
	app := newOwnershipApp(t, "owner-move")
	first := app.packaging(t, app.Name, holdings{"a": {movedClaim}, "b": {movedSettings}})
	first.Deploy(t).Is(t, ansible.Changed)
	before := app.identities(t, "pvc/data", "configmap/settings")

	// The claim moves to a later component, and the ConfigMap to an earlier one.
	swapped := app.packaging(t, app.Name, holdings{"a": {movedSettings}, "b": {movedClaim}})
	swapped.IsRefused(t, "data from "+app.Name+"/a to "+app.Name+"/b", "take_ownership: true")
	swapped.InAnsible = true
	headers, _ := swapped.taking().convergesAsPredicted(t)
	assert.Assert(t, cmp.Contains(headers, "PersistentVolumeClaim PKG/data"))
	assert.Equal(t, app.identities(t, "pvc/data", "configmap/settings"), before)

	// On the way back the run is killed between the two components, while no release lists the ConfigMap.
	tools.WriteFiles(t, app.Path(""), map[string]string{"a.sh": "rm a.sh; touch hanging; sleep 600"})
	killed := tools.Start(t, ansible.DirectCommand(t, "zarf_package_deploy", first.taking().Args, ansible.On(app)))
	suite.Eventually(t, "the first component", func() error { _, err := os.Stat(app.Path("hanging")); return err })
	killHolder(t, app.Cluster, killed, app.Name)
	first.taking().Converges(t)
	assert.Equal(t, app.identities(t, "pvc/data", "configmap/settings"), before)
	assert.Assert(t, !strings.Contains(app.InNamespace(t, "get", "pvc,configmaps", "--output=yaml"), "resource-policy"))
}

func TestOwnershipSurvivesUpgradesAndRollbacks(t *testing.T) {
	t.Parallel()
	const failingHook = "{apiVersion: v1, kind: Pod, metadata: {name: hook, annotations: {helm.sh/hook: post-upgrade}}, " +
		"spec: {restartPolicy: Never, containers: [{name: never, image: registry.test/absent:1}]}}"
	app := newOwnershipApp(t, "owner-upgrade")
	other := app.Name + "-other"
	giver := app.packaging(t, app.Name, holdings{"giver": {movedSettings, widgetCRD}})
	giver.Deploy(t).Is(t, ansible.Changed)
	app.packaging(t, other, holdings{"taker": {widget}}).Deploy(t).Is(t, ansible.Changed)
	survivors := []string{"configmap/settings", "widgets." + app.Name + ".test/one"}
	before := app.identities(t, survivors...)

	// zarf rolls a failed upgrade back, which deletes what the upgrade had adopted.
	failing := app.packaging(t, other, holdings{"taker": {widget, movedSettings, failingHook}}).taking()
	failing.with(ansible.Args{"timeout": 8}).Deploy(t).Is(t, ansible.Failed)
	assert.Equal(t, app.Field(t, "configmap/settings", `.metadata.annotations.meta\.helm\.sh/release-name`), "taker")
	app.packaging(t, other, holdings{"taker": {widget, movedSettings}}).Deploy(t).Is(t, ansible.Changed)

	giver.IsRefused(t, "settings, now of "+app.Name+"/taker", "take them back")
	headers, warnings := app.packaging(t, app.Name, holdings{"giver": nil}).convergesAsPredicted(t)
	assert.Equal(t, headers, "")
	assert.Assert(t, cmp.Contains(warnings, "settings stays, because it now belongs to Helm release "+app.Name+"/taker"))
	assert.Assert(t, cmp.Contains(warnings, "/taker would go with it"))
	assert.Equal(t, app.identities(t, survivors...), before)
}
