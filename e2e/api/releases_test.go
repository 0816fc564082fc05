package api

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
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// storedRelease is a release as Helm keeps it.
type storedRelease struct {
	Manifest string
	Hooks    []struct{ Manifest string }
	Info     struct{ Status string }
}

func storedReleases(t *testing.T, a *scenario.App, namespace string) []storedRelease {
	t.Helper()
	var releases []storedRelease
	for release, revision := range a.Revisions(t, namespace) {
		secret := fmt.Sprintf("sh.helm.release.v1.%s.v%d", strings.TrimPrefix(release, namespace+"/"), revision)
		text, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(a.Secret(t, namespace, secret)["release"])))
		assert.NilError(t, err)
		var stored storedRelease
		assert.NilError(t, json.NewDecoder(text).Decode(&stored))
		releases = append(releases, stored)
	}
	return releases
}

func helm(t *testing.T, a *scenario.App, args ...string) tools.Output {
	t.Helper()
	return a.Zarf(t, slices.Concat([]string{"tools", "helm"}, args, []string{"--namespace=" + a.Name})...)
}

func TestDriftInReleasesIsRepaired(t *testing.T) {
	t.Parallel()
	app := newApp(t, "drift-releases", "leftovers")
	message := func() string { return app.ConfigMap(t, app.Name, "kept")["message"] }

	t.Log("what the command line deployed is adopted")
	app.ByHand(t)
	revisions := app.Revisions(t, app.Name)
	run := app.Play(t, scenario.Check, scenario.Apply, scenario.Again)
	assert.DeepEqual(t, run.Statuses(), []ansible.Status{ansible.OK, ansible.OK, ansible.OK})
	assert.DeepEqual(t, app.Revisions(t, app.Name), revisions)

	t.Log("a deploy by hand with the same inputs, then with others")
	app.ByHand(t)
	app.IsOK(t)
	app.ByHand(t, "--set-variables=MESSAGE=by-hand")
	app.Converges(t, app.Name+"/kept")
	assert.Equal(t, message(), "hello")

	t.Log("a rollback by hand")
	helm(t, app, "rollback", "kept", "--force-conflicts").OK(t)
	assert.Equal(t, message(), "by-hand")
	app.IsRefused(t, ".data.message", "force_conflicts")
	app.With(ansible.Args{"force_conflicts": true}).Converges(t, app.Name+"/kept was rolled back")
	assert.Equal(t, message(), "hello")

	t.Log("a failed upgrade")
	chart := t.TempDir()
	tools.WriteFiles(t, chart, map[string]string{
		"Chart.yaml":         "{apiVersion: v2, name: kept, version: 2.0.0}",
		"templates/bad.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: Not_A_Name}}",
	})
	assert.Assert(t, cmp.Contains(helm(t, app, "upgrade", "kept", chart).Stderr, "UPGRADE FAILED"))
	app.Converges(t, app.Name+"/kept is failed")
	for _, release := range storedReleases(t, app, app.Name) {
		assert.Equal(t, release.Info.Status, "deployed")
	}

	t.Log("an uninstall by hand")
	helm(t, app, "uninstall", "kept").OK(t)
	app.Converges(t, app.Name+"/kept is missing")
	assert.Equal(t, message(), "hello")
}

func TestDriftAdoptionDeploysUnlessAllAgrees(t *testing.T) {
	t.Parallel()
	for name, disagree := range map[string]func(*testing.T, *scenario.App){
		"variable": func(_ *testing.T, a *scenario.App) { a.Args["set_variables"] = ansible.Args{"MESSAGE": "other"} },
		"live":     func(t *testing.T, a *scenario.App) { a.InNamespace(t, "delete", "configmap/kept") },
		"package":  func(t *testing.T, a *scenario.App) { a.Build(t, "leftovers", fixture.Version("2.0.0")) },
	} {
		t.Run(name, func(t *testing.T) {
			app := newApp(t, "drift-adopt-"+name, "leftovers")
			app.ByHand(t)
			disagree(t, app)
			app.Converges(t)
		})
	}
	t.Run("unknowable", func(t *testing.T) {
		app := newApp(t, "drift-adopt-unknowable", "actions", fixture.Replace("cat token", "echo fixed"))
		app.ByHand(t)
		app.Converges(t, "unverified")
	})
}

func TestDriftLeftoversStayRemovable(t *testing.T) {
	t.Parallel()
	app := newApp(t, "drift-leftovers", "leftovers")
	app.Deploy(t).Is(t, ansible.Changed)
	app.Build(t, "leftovers", fixture.Version("2.0.0"),
		fixture.Replace("      - {name: dropped, version: 1.0.0, namespace: PKG, localPath: chart}\n", ""),
		fixture.Replace("  - name: extra\n    default: true\n    charts: [{name: extra, version: 1.0.0, namespace: PKG, localPath: chart}]\n", ""))

	run := app.Converges(t, "version 1.0.0 to 2.0.0")
	for _, task := range run.Tasks {
		assert.DeepEqual(t, task.Strings("zarf.package.leftovers"), []string{"component extra", "release " + app.Name + "/dropped"})
	}
	assert.Assert(t, cmp.Contains(run.Output, "component extra, Helm release "+app.Name+"/dropped are deployed, but"))

	app.Zarf(t, "package", "remove", app.Name, "--components=extra", "--confirm").OK(t)
	assert.DeepEqual(t, slices.Sorted(maps.Keys(app.Revisions(t, app.Name))), []string{app.Name + "/dropped", app.Name + "/kept"})
	app.IsOK(t, "release "+app.Name+"/dropped")
	app.Zarf(t, "package", "remove", app.Name, "--confirm").OK(t)
	assert.Equal(t, len(app.Revisions(t, app.Name)), 0)
}

func TestDriftNoticesADeployByHandThatOnlyActionsSaw(t *testing.T) {
	t.Parallel()
	app := newApp(t, "drift-by-hand", "actions",
		fixture.Replace("cat token", "echo fixed"), fixture.Replace("components:", "variables: [{name: MODE, default: safe}]\ncomponents:"))
	app.Deploy(t).Is(t, ansible.Changed)
	app.ByHand(t, "--set-variables=MODE=fast")
	app.Converges(t, "was deployed by hand")
}

func TestDriftNoticesADeployByHandOfAComponentWithNoRelease(t *testing.T) {
	t.Parallel()
	app := newApp(t, "drift-no-release", "no-release")
	mode := func() string { return app.Field(t, "configmap/app", ".metadata.annotations.mode") }
	app.Converges(t, "it is not deployed")
	app.ByHand(t, "--set-variables=MODE=fast")
	assert.Equal(t, mode(), "fast")
	app.Converges(t, "was deployed by hand")
	assert.Equal(t, mode(), "safe")
}

func TestDriftAFailedDeployIsNeverOK(t *testing.T) {
	t.Parallel()
	app := newApp(t, "drift-failed", "leftovers", fixture.Replace("    required: true\n", "    required: true\n    actions: {onDeploy: {onSuccess: [{cmd: cat ready}]}}\n"))
	app.Deploy(t).Is(t, ansible.Failed)
	tools.WriteFiles(t, app.Path(""), map[string]string{"ready": ""})
	app.Converges(t, "unfinished")
}

func TestAnObjectInTwoReleasesSettles(t *testing.T) {
	t.Parallel()
	app := newApp(t, "twice", "leftovers").With(ansible.Args{"take_ownership": true})
	const both = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: both}\ndata: {from: %s}\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: %[1]s}\n"
	app.Args["package"] = fixture.FromFiles(t, fixture.Files{"first.yaml": fmt.Sprintf(both, "first"), "last.yaml": fmt.Sprintf(both, "last"), "zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: PKG}
components:
  - {name: first, default: true, manifests: [{name: first, namespace: PKG, files: [first.yaml]}]}
  - {name: last, default: true, manifests: [{name: last, namespace: PKG, files: [last.yaml]}]}
`}, fixture.Replace("PKG", app.Name))
	app.Converges(t)
	app.IsOK(t, "whose version counts")

	app.InNamespace(t, "delete", "configmap/first")
	run := app.Converges(t, "first needs last in the same run")
	assert.DeepEqual(t, app.Edits(t, run.Task(t, scenario.Check)), app.Edits(t, run.Task(t, scenario.Apply)))
	assert.Equal(t, app.Field(t, "configmap/both", ".data.from"), "last")
}

func TestAClientSideUpgradeAdoptsACustomResource(t *testing.T) {
	t.Parallel()
	app := newApp(t, "adopts", "leftovers").With(ansible.Args{"take_ownership": true})
	build := func(first, last string) {
		app.Args["package"] = fixture.FromFiles(t, fixture.Files{
			"crd.yaml": `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: parts.adopts.example}, spec: {
  group: adopts.example, scope: Namespaced, names: {plural: parts, kind: Part},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`,
			"part.yaml": "apiVersion: adopts.example/v1\nkind: Part\nmetadata: {name: moved}\n",
			"a.yaml":    "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n", "b.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: b}\n",
			"zarf.yaml": fmt.Sprintf(`kind: ZarfPackageConfig
metadata: {name: PKG}
components:
  - name: all
    required: true
    manifests:
      - {name: crd, namespace: PKG, files: [crd.yaml]}
      - {name: first, namespace: PKG, files: [%s]}
      - {name: last, namespace: PKG, serverSideApply: "false", files: [%s]}
`, first, last)}, fixture.Replace("PKG", app.Name))
	}
	const owner = `.metadata.annotations.meta\.helm\.sh/release-name`
	build("a.yaml, part.yaml", "b.yaml")
	app.Deploy(t).Is(t, ansible.Changed)
	build("a.yaml", "b.yaml, part.yaml")
	app.Converges(t)
	assert.Equal(t, app.Field(t, "parts.adopts.example/moved", owner), app.Field(t, "configmap/b", owner))
}
