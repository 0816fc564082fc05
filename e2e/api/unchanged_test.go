package api

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// requiredCharts is a build with a required component for each "name=text": a chart of one ConfigMap that holds the text.
// A values file gives the package's version to a chart that reads it. A component in braces is a definition.
func requiredCharts(t *testing.T, app *scenario.App, version string, components ...string) *scenario.App {
	t.Helper()
	files := fixture.Files{"version.yaml": "version: '{{ .Pkg.Metadata.Version }}'", "zarf.yaml": fmt.Sprintf(`kind: ZarfPackageConfig
metadata: {name: %s, version: %q}
variables: [{name: GREETING, default: hello}, {name: UNREAD, default: x}]
components:
`, app.Name, version)}
	for _, component := range components {
		if strings.HasPrefix(component, "{") {
			files["zarf.yaml"] += "  - " + component + "\n"
			continue
		}
		name, text, _ := strings.Cut(component, "=")
		files[name+"/Chart.yaml"] = "{apiVersion: v2, version: 0.1.0, name: " + name + "}"
		files[name+"/templates/text.yaml"] = strings.ReplaceAll(scenario.ConfigMap(name, text), `\"`, `"`)
		values := ""
		if strings.Contains(text, ".Values.version") {
			values = ", templatedValuesFiles: [version.yaml]"
		}
		files["zarf.yaml"] += fmt.Sprintf("  - {name: %s, required: true, charts: [{name: %[1]s, version: 0.1.0, localPath: %[1]s, namespace: %s%s}]}\n",
			name, app.Name, values)
	}
	return app.With(ansible.Args{"package": fixture.FromFiles(t, files)})
}

const failingComponent = `{name: new, required: true, actions: {onDeploy: {before: [{cmd: "false"}]}}}`

func ranIn(t *testing.T, run ansible.Run) string {
	t.Helper()
	return strings.Join(run.Task(t, scenario.Apply).Strings("zarf.componentsRan"), " ")
}

// isOnRecord requires zarf's record, every component and the history's newest entry to have this version.
func isOnRecord(t *testing.T, app *scenario.App, version string) {
	t.Helper()
	info := ansible.Direct(t, "zarf_package_info", ansible.Args{"package": app.Name}, ansible.On(app)).Is(t, ansible.OK)
	var components map[string]string
	info.Decode(t, "packages.0.component_versions", &components)
	assert.Assert(t, len(components) > 1)
	for _, got := range append(slices.Collect(maps.Values(components)), info.Text("packages.0.version"), info.Text("history.0.version")) {
		assert.Equal(t, got, version, info.Output)
	}
	assert.Equal(t, info.Text("history.0.outcome"), "succeeded")
}

func TestAnUpgradeDeploysOnlyWhatChanged(t *testing.T) {
	t.Parallel()
	empty := scenario.Empty(t, cluster.SharedBare(t), "unchanged")
	const greets = "greets=###ZARF_VAR_GREETING###"
	first := requiredCharts(t, empty, "1.0.0", "db=1", greets, "web=1")
	first.Deploy(t).Is(t, ansible.Changed)

	second := requiredCharts(t, empty, "2.0.0", "db=1", greets, "web=2")
	second.InAnsible = true
	assert.Equal(t, ranIn(t, second.Converges(t, "from version 1.0.0 to 2.0.0")), "web")

	t.Log("a version in which nothing else is new")
	third := requiredCharts(t, empty, "3.0.0", "db=1", greets, "web=2")
	revisions := third.Revisions(t, third.Name)
	scenario.WritesAsPlanned(t, third.Cluster, &scenario.RegistryWrites{}, deployModule, third.Args).Is(t, ansible.Changed, "no component needed a deploy")
	third.IsOK(t)
	assert.DeepEqual(t, third.Revisions(t, third.Name), revisions)
	isOnRecord(t, third, "3.0.0")

	t.Log("variables")
	third.With(ansible.Args{"set_variables": ansible.Args{"UNREAD": "y", "GRETING": "hi"}}).IsOK(t, "GREETING")
	assert.Equal(t, ranIn(t, third.With(ansible.Args{"set_variables": ansible.Args{"GREETING": "hi"}}).Converges(t)), "greets")

	t.Log("back, and forth to the version that deployed nothing")
	rollBack := func(version string) {
		ansible.Direct(t, "zarf_package_rollback", ansible.Args{"package": empty.Name, "to_version": version}, ansible.On(empty)).Is(t, ansible.Changed)
		isOnRecord(t, empty, version)
	}
	rollBack("1.0.0")
	first.IsOK(t)
	rollBack("3.0.0")
	assert.Equal(t, third.Texts(t), "db=1 greets=hi web=2")

	third.Zarf(t, "package", "remove", third.Name, "--confirm").OK(t)
	assert.Equal(t, third.Releases(t), "")
}

func TestAnUpgradeStillRunsWhatOthersRelyOn(t *testing.T) {
	t.Parallel()
	empty := scenario.Empty(t, cluster.SharedBare(t), "relied-on")
	build := func(version string) *scenario.App {
		return requiredCharts(t, empty, version, "plain=1",
			`{name: setter, required: true, actions: {onDeploy: {before: [{cmd: 'env >seen; echo >>runs; wc -l <runs', setVariables: [{name: RUNS}]}]}}}`,
			"handed=###ZARF_VAR_RUNS###", "label={{ .Values.version }}",
			`peer={{ dig "data" "text" "none" (lookup "v1" "ConfigMap" .Release.Namespace "label") }}`, "rest=1")
	}
	build("1.0.0").Deploy(t).Is(t, ansible.Changed)

	next := build("2.0.0")
	assert.Equal(t, ranIn(t, next.Converges(t)), "setter handed label peer")
	assert.Equal(t, next.Texts(t), "handed=2 label=2.0.0 peer=2.0.0 plain=1 rest=1")
	assert.Check(t, cmp.Contains(tools.ReadFile(t, next.Path("seen")), "ZARF_REGISTRY="+next.State(t).Registry.Address))
	isOnRecord(t, next, "2.0.0")

	assert.Equal(t, ranIn(t, next.With(ansible.Args{"set_variables": ansible.Args{"UNREAD": "y"}}).Play(t, scenario.Apply)), "setter handed")
}

func TestTheEarlierTaskPutsTheRecordRightAfterAFailedUpgrade(t *testing.T) {
	t.Parallel()
	empty := scenario.Empty(t, cluster.SharedBare(t), "failed-addition")
	first := requiredCharts(t, empty, "1.0.0", "db=1", "web=1")
	first.Deploy(t).Is(t, ansible.Changed)
	failing := requiredCharts(t, empty, "2.0.0", "db=1", "web=1", failingComponent)

	failing.With(ansible.Args{"rollback_on_failure": true}).Deploy(t).Is(t, ansible.Failed, "rolled back")
	first.IsOK(t)

	failing.Deploy(t).Is(t, ansible.Failed)
	assert.Equal(t, ranIn(t, first.With(ansible.Args{"prune": true}).Converges(t, "another build")), "")
	isOnRecord(t, first, "1.0.0")
}

func TestTheImagesOfAVersionThatDeployedNothingAreKept(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	empty := scenario.Empty(t, s.Cluster, "kept-images").With(ansible.Args{"plain_http": true})
	for _, build := range [][2]string{{"1", "old"}, {"2", "new"}, {"3", "new"}} {
		images := "{name: images, required: true, images: ['registry.test/web:" + build[1] + "']}"
		requiredCharts(t, empty, build[0], images).Deploy(t).Is(t, ansible.Changed)
	}
	// Only the last two versions keep their images.
	s.prunes(t, nil, "registry.test/web:old")
}

func TestAStacksVariableDeploysThePackageThatReadsIt(t *testing.T) {
	t.Parallel()
	c := cluster.SharedBare(t)
	unread := scenario.Empty(t, c, "shared-unread")
	first := requiredCharts(t, unread, "1.0.0", "web=1", "db=1")
	reader := requiredCharts(t, scenario.Empty(t, c, "shared-read"), "1.0.0", "web=###ZARF_VAR_GREETING###")
	s := newStack(t, c, ansible.Args{"path": first.Args["package"]}, ansible.Args{"path": reader.Args["package"]})
	s.apply(t).Is(t, ansible.Changed)
	s.with(ansible.Args{"set_variables": ansible.Args{"GREETING": "hi", "UNDECLARED": "x"}}).converges(t, "ok changed")

	t.Log("a version that was only recorded is undone with its stack")
	broken := requiredCharts(t, scenario.Empty(t, c, "shared-broken"), "1.0.0", "web=1", failingComponent).Args["package"]
	same := requiredCharts(t, unread, "2.0.0", "web=1", "db=1").Args["package"]
	undone := s.listing(ansible.Args{"path": same}, ansible.Args{"path": broken}).with(ansible.Args{"rollback_on_failure": true}).apply(t)
	assert.Equal(t, undone.Is(t, ansible.Failed).Text("zarf.packages.0.status"), "rolled-back")
	first.IsOK(t)
	assert.Equal(t, packageInfo(t, unread).Text("packages.0.version"), "1.0.0")
}

func TestAFailureActionMakesNoFieldThePackagesOwn(t *testing.T) {
	t.Parallel()
	empty := scenario.Empty(t, cluster.SharedBare(t), "on-failure-only")
	empty.Assembled(t, "1.0.0", single("web", "1")).Deploy(t).Is(t, ansible.Changed)
	empty.InNamespace(t, "patch", "configmap/web", `--patch={"data":{"added":"by hand"}}`)

	next := empty.Assembled(t, "2.0.0", doing(single("web", "2"), "{onDeploy: {onFailure: [{cmd: date}]}}"))
	next.With(ansible.Args{"ignore_drift": []ansible.Args{{"paths": []string{"/data/added"}}}}).Deploy(t).Is(t, ansible.Changed)
	next.IsRefused(t, "is not in the package")
}
