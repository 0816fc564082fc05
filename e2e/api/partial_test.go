package api

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// partialPackage has the optional components "one" and "two", a ConfigMap each, followed by the given ones.
func partialPackage(t *testing.T, name, more string, options ...fixture.Option) string {
	t.Helper()
	files := fixture.Files{"address": "###ZARF_REGISTRY###\n", "zarf.yaml": "kind: ZarfPackageConfig\nmetadata: {name: " + name + "}\ncomponents:\n"}
	for _, component := range []string{"one", "two"} {
		files[component+".yaml"] = "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + component + "}}\n"
		files["zarf.yaml"] += strings.NewReplacer("PART", component, "NAME", name).Replace(
			"  - name: PART\n    manifests: [{name: PART, namespace: NAME, files: [PART.yaml]}]\n")
	}
	files["zarf.yaml"] += more
	return fixture.FromFiles(t, files, options...)
}

func TestDeployOfAHostComponentAloneStillSeesZarfsState(t *testing.T) {
	t.Parallel()
	c, name, folder := cluster.SharedBare(t), cluster.Unique("partial-state"), t.TempDir()
	pkg := partialPackage(t, name, "  - name: host\n    files: [{source: address, target: address}]\n")
	args := ansible.Args{"package": pkg, "directory": folder, "components": "one,two,host"}
	ansible.Direct(t, deployModule, args, ansible.On(c)).Is(t, ansible.Changed)

	assert.NilError(t, os.Remove(filepath.Join(folder, "address")))
	repair := ansible.Direct(t, deployModule, args, ansible.On(c)).Is(t, ansible.Changed, "address is missing")
	assert.DeepEqual(t, repair.Strings("zarf.componentsRan"), []string{"host"})
	assert.Equal(t, tools.ReadFile(t, folder, "address"), c.State(t).Registry.Address+"\n")
}

func TestDeployOfOnePhaseDoesNotPassOffAnothersOldBuild(t *testing.T) {
	t.Parallel()
	c, name, folder := cluster.SharedBare(t), cluster.Unique("partial-build"), t.TempDir()
	c.Zarf(t, "package", "deploy", partialPackage(t, name, "", fixture.Version("1")), "--components=one,two", "--confirm").OK(t)
	newer := partialPackage(t, name, "    actions: {onDeploy: {after: [{cmd: echo done > migrated}]}}\n", fixture.Version("2"))

	for _, component := range []string{"one", "two"} {
		ansible.Direct(t, deployModule, ansible.Args{"package": newer, "directory": folder, "components": component}, ansible.On(c)).Is(t, ansible.Changed)
	}
	assert.Equal(t, tools.ReadFile(t, folder, "migrated"), "done\n")
}

func TestPackagesThatCreateACluster(t *testing.T) {
	t.Parallel()
	c, name, folder := cluster.SharedBare(t), cluster.Unique("partial-creates"), t.TempDir()
	link := c.NewLink(t)
	const creator = "  - name: k3s\n    required: true\n    actions: {onDeploy: {before: [{cmd: 'echo \"# new\" >> \"$KUBECONFIG\"'}]}}\n"
	build := func(kind, more string) string {
		return fixture.FromFiles(t, fixture.Files{"zarf.yaml": "kind: " + kind + "\nmetadata: {name: " + name + "}\ncomponents:\n" + creator + more})
	}

	ansible.Direct(t, deployModule, ansible.Args{"package": build("ZarfPackageConfig", "")}, ansible.On(link), ansible.Env("XDG_STATE_HOME="+folder)).
		Is(t, ansible.Changed)
	assert.Check(t, cmp.Contains(tools.ReadFile(t, link.Kubeconfig()), "# new"), "what the action added must outlast the run")

	// A cluster that is only down is not taken for one that has yet to be made.
	link.Cut()
	pkg := build("ZarfInitConfig", "  - name: later\n    required: true\n    images: ["+fixture.ImageHost+"/apps/later:1]\n")
	down := ansible.Direct(t, "zarf_init", ansible.Args{"init_package": pkg}, ansible.On(link)).Is(t, ansible.Failed, "cannot be reached")
	assert.Equal(t, down.Get("changed"), false)
}

// zarf records the second component as succeeded before its last action fails.
func TestDeployResumesAfterAFailure(t *testing.T) {
	t.Parallel()
	c, name, folder := cluster.SharedBare(t), cluster.Unique("deploy-stages"), t.TempDir()
	pkg := fixture.Package(t, "../testdata/deploy/stages", fixture.Replace("PACKAGE", name))
	deploy := func(components string) ansible.Task {
		return ansible.Direct(t, deployModule, ansible.Args{"package": pkg, "directory": folder, "components": components}, ansible.On(c))
	}

	deploy("secnod").Is(t, ansible.Failed, "secnod", "second")
	failed := deploy("second").Is(t, ansible.Failed, "the gate is shut")
	assert.Equal(t, failed.Get("changed"), true)

	tools.WriteFiles(t, folder, map[string]string{"gate": ""})
	resumed := deploy("second").Is(t, ansible.Changed, "did not finish")
	assert.DeepEqual(t, resumed.Strings("zarf.componentsRan"), []string{"second"})
	deploy("second").Is(t, ansible.OK)
	deploy("first").Is(t, ansible.OK)

	// The record holds both runs, so the zarf command line removes both.
	c.Zarf(t, "package", "remove", name, "--confirm").OK(t)
	assert.Check(t, cmp.Len(c.Revisions(t, name), 0))
	deploy("first").Is(t, ansible.Changed, "does not list it")
}

func TestReceiptsOnTheHostDoNotStandInForAClusterThatIsDown(t *testing.T) {
	t.Parallel()
	c, name := cluster.SharedBare(t), cluster.Unique("partial-down")
	pkg := partialPackage(t, name, "  - name: host\n    files: [{source: address, target: address}]\n")
	args, link := ansible.Args{"package": pkg, "components": "host", "directory": t.TempDir()}, c.NewLink(t)
	link.Cut()

	earlier := ansible.Env("XDG_STATE_HOME=" + t.TempDir())
	ansible.Direct(t, deployModule, args, earlier).Is(t, ansible.Changed)
	ansible.Direct(t, deployModule, args, earlier, ansible.On(link)).Is(t, ansible.Failed, "cannot be reached", "force: true")

	// With no receipt here it deploys, since such a component may be what starts the cluster.
	none := ansible.Env("XDG_STATE_HOME=" + t.TempDir())
	ansible.Direct(t, deployModule, args, none, ansible.On(link)).Is(t, ansible.Changed, "the cluster cannot be asked")
	again := ansible.Direct(t, deployModule, args, none, ansible.On(link)).Is(t, ansible.OK)
	assert.Check(t, cmp.Contains(again.Text("warnings"), "only this host's receipts"))
}
