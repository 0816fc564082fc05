package e2e

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// driftStored is a release as Helm keeps it.
type driftStored struct {
	Manifest string
	Hooks    []struct{ Manifest string }
	Info     struct{ Status string }
}

func (a *driftApp) stored(t *testing.T, namespace string) []driftStored {
	t.Helper()
	var releases []driftStored
	for release, revision := range a.Revisions(t, namespace) {
		secret := fmt.Sprintf("sh.helm.release.v1.%s.v%d", strings.TrimPrefix(release, namespace+"/"), revision)
		text, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(a.Secret(t, namespace, secret)["release"])))
		assert.NilError(t, err)
		var stored driftStored
		assert.NilError(t, json.NewDecoder(text).Decode(&stored))
		releases = append(releases, stored)
	}
	return releases
}

func (a *driftApp) helm(t *testing.T, args ...string) tools.Output {
	t.Helper()
	return a.Zarf(t, slices.Concat([]string{"tools", "helm"}, args, []string{"--namespace=" + a.name})...)
}

func TestDriftInReleasesIsRepaired(t *testing.T) {
	t.Parallel()
	app := newDriftApp(t, "drift-releases", "leftovers")
	message := func() string { return app.ConfigMap(t, app.name, "kept")["message"] }

	t.Log("what the command line deployed is adopted")
	app.byHand(t)
	revisions := app.Revisions(t, app.name)
	run := app.play(t, driftCheck, driftApply, driftAgain)
	assert.DeepEqual(t, run.Statuses(), []ansible.Status{ansible.OK, ansible.OK, ansible.OK})
	assert.DeepEqual(t, app.Revisions(t, app.name), revisions)

	t.Log("a deploy by hand with the same inputs, then with others")
	app.byHand(t)
	app.isOK(t)
	app.byHand(t, "--set-variables=MESSAGE=by-hand")
	app.converges(t, app.name+"/kept")
	assert.Equal(t, message(), "hello")

	t.Log("a rollback by hand")
	app.helm(t, "rollback", "kept", "--force-conflicts").OK(t)
	assert.Equal(t, message(), "by-hand")
	app.isRefused(t, ".data.message", "force_conflicts")
	app.with(ansible.Args{"force_conflicts": true}).converges(t, app.name+"/kept was rolled back")
	assert.Equal(t, message(), "hello")

	t.Log("a failed upgrade")
	chart := t.TempDir()
	tools.WriteFiles(t, chart, map[string]string{
		"Chart.yaml":         "{apiVersion: v2, name: kept, version: 2.0.0}",
		"templates/bad.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: Not_A_Name}}",
	})
	assert.Assert(t, cmp.Contains(app.helm(t, "upgrade", "kept", chart).Stderr, "UPGRADE FAILED"))
	app.converges(t, app.name+"/kept is failed")
	for _, release := range app.stored(t, app.name) {
		assert.Equal(t, release.Info.Status, "deployed")
	}

	t.Log("an uninstall by hand")
	app.helm(t, "uninstall", "kept").OK(t)
	app.converges(t, app.name+"/kept is missing")
	assert.Equal(t, message(), "hello")
}

func TestDriftAdoptionDeploysUnlessAllAgrees(t *testing.T) {
	t.Parallel()
	for name, disagree := range map[string]func(*testing.T, *driftApp){
		"variable": func(_ *testing.T, a *driftApp) { a.args["set_variables"] = ansible.Args{"MESSAGE": "other"} },
		"live":     func(t *testing.T, a *driftApp) { a.kubectl(t, "delete", "configmap/kept") },
		"package":  func(t *testing.T, a *driftApp) { a.build(t, "leftovers", fixture.Version("2.0.0")) },
	} {
		t.Run(name, func(t *testing.T) {
			app := newDriftApp(t, "drift-adopt-"+name, "leftovers")
			app.byHand(t)
			disagree(t, app)
			app.converges(t)
		})
	}
	t.Run("unknowable", func(t *testing.T) {
		app := newDriftApp(t, "drift-adopt-unknowable", "actions", fixture.Replace("cat token", "echo fixed"))
		app.byHand(t)
		app.converges(t, "unverified")
	})
}

func TestDriftLeftoversStayRemovable(t *testing.T) {
	t.Parallel()
	app := newDriftApp(t, "drift-leftovers", "leftovers")
	app.apply(t).Is(t, ansible.Changed)
	app.build(t, "leftovers", fixture.Version("2.0.0"),
		fixture.Replace("      - {name: dropped, version: 1.0.0, namespace: PKG, localPath: chart}\n", ""),
		fixture.Replace("  - name: extra\n    default: true\n    charts: [{name: extra, version: 1.0.0, namespace: PKG, localPath: chart}]\n", ""))

	run := app.converges(t, "version 1.0.0 to 2.0.0")
	for _, task := range run.Tasks {
		assert.DeepEqual(t, task.Strings("zarf.package.leftovers"), []string{"component extra", "release " + app.name + "/dropped"})
	}
	assert.Assert(t, cmp.Contains(run.Output, "component extra is deployed, but"))

	app.Zarf(t, "package", "remove", app.name, "--components=extra", "--confirm").OK(t)
	assert.DeepEqual(t, slices.Sorted(maps.Keys(app.Revisions(t, app.name))), []string{app.name + "/dropped", app.name + "/kept"})
	app.isOK(t, "release "+app.name+"/dropped")
	app.Zarf(t, "package", "remove", app.name, "--confirm").OK(t)
	assert.Equal(t, len(app.Revisions(t, app.name)), 0)
}

func TestDriftNoticesADeployByHandThatOnlyActionsSaw(t *testing.T) {
	t.Parallel()
	app := newDriftApp(t, "drift-by-hand", "actions",
		fixture.Replace("cat token", "echo fixed"), fixture.Replace("components:", "variables: [{name: MODE, default: safe}]\ncomponents:"))
	app.apply(t).Is(t, ansible.Changed)
	app.byHand(t, "--set-variables=MODE=fast")
	app.converges(t, "was deployed by hand")
}

func TestDriftNoticesADeployByHandOfAComponentWithNoRelease(t *testing.T) {
	t.Parallel()
	app := newDriftApp(t, "drift-no-release", "no-release")
	mode := func() string { return app.field(t, "configmap/app", ".metadata.annotations.mode") }
	app.converges(t, "it is not deployed")
	app.byHand(t, "--set-variables=MODE=fast")
	assert.Equal(t, mode(), "fast")
	app.converges(t, "was deployed by hand")
	assert.Equal(t, mode(), "safe")
}

func TestDriftAFailedDeployIsNeverOK(t *testing.T) {
	t.Parallel()
	app := newDriftApp(t, "drift-failed", "leftovers", fixture.Replace("    required: true\n", "    required: true\n    actions: {onDeploy: {onSuccess: [{cmd: cat ready}]}}\n"))
	app.apply(t).Is(t, ansible.Failed)
	tools.WriteFiles(t, app.path(""), map[string]string{"ready": ""})
	app.converges(t, "unfinished")
}
