package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

const removeModule = "zarf_package_remove"

// removeSite is a package of two cluster components and a host's, and the folder in which its actions run.
type removeSite struct {
	*cluster.Cluster
	name, file, dir string
}

func newRemoveSite(t *testing.T, name string) removeSite {
	t.Helper()
	name = cluster.Unique(name)
	return removeSite{cluster.Shared(t), name, fixture.Package(t, "testdata/remove/parts", fixture.Replace("PACKAGE", name)), t.TempDir()}
}

func (s removeSite) deploy(t *testing.T, args ansible.Args) ansible.Task {
	t.Helper()
	return ansible.Direct(t, "zarf_package_deploy", initWith(ansible.Args{"package": s.file, "directory": s.dir}, args), ansible.On(s))
}

func (s removeSite) args(more ansible.Args) ansible.Args {
	return initWith(ansible.Args{"package": s.name, "directory": s.dir}, more)
}

func (s removeSite) remove(t *testing.T, args ansible.Args, options ...ansible.Option) ansible.Task {
	t.Helper()
	return ansible.Direct(t, removeModule, s.args(args), append([]ansible.Option{ansible.On(s)}, options...)...)
}

func (s removeSite) configMaps(t *testing.T, namespace string) string {
	t.Helper()
	found, err := s.Client.CoreV1().ConfigMaps(namespace).List(t.Context(), metav1.ListOptions{LabelSelector: "zarf.dev/package"})
	assert.NilError(t, err)
	var names []string
	for _, item := range found.Items {
		names = append(names, item.Name)
	}
	return strings.Join(names, " ")
}

// removeTraces lists a package's records and receipts.
func removeTraces(t *testing.T, c *cluster.Cluster, name string) []string {
	t.Helper()
	found, err := c.Client.CoreV1().Secrets("zarf").List(t.Context(), metav1.ListOptions{FieldSelector: "type=Opaque"})
	assert.NilError(t, err)
	var traces []string
	for _, secret := range found.Items {
		if strings.HasPrefix(secret.Name, "zarf-package-"+name) || strings.HasPrefix(secret.Name, "zarf-ansible."+name) {
			traces = append(traces, secret.Name)
		}
	}
	return traces
}

// removeLease spares a test the wait for a killed run's Lease to lapse.
func removeLease(t *testing.T, c *cluster.Cluster, name string) {
	t.Helper()
	assert.NilError(t, c.Client.CoordinationV1().Leases("zarf").Delete(t.Context(), "zarf-ansible."+name, metav1.DeleteOptions{}))
}

// killHolder ends a run as an async timeout does, and removes the Lease that it leaves.
func killHolder(t *testing.T, c *cluster.Cluster, run *tools.Process, lease string) {
	t.Helper()
	assert.NilError(t, run.KillGroup())
	run.Wait()
	removeLease(t, c, lease)
}

func TestRemovePhasesAndComponents(t *testing.T) {
	t.Parallel()
	s := newRemoveSite(t, "remove-phases")
	s.deploy(t, ansible.Args{"components": "base"}).Is(t, ansible.Changed)
	s.deploy(t, ansible.Args{"components": "extra,host"}).Is(t, ansible.Changed)

	user := s.NewUser(t)
	s.remove(t, ansible.Args{"components": "extra,bsae"}, ansible.On(user)).Is(t, ansible.Failed, `"bsae"`, "base, extra, host")
	predicted := s.remove(t, nil, ansible.On(user), ansible.Check(), ansible.Diff()).Is(t, ansible.Changed, "would remove")
	assert.Assert(t, cmp.Len(user.Writes(t), 0))
	assert.DeepEqual(t, predicted.Strings("zarf.package.components"), []string{"host", "extra", "base"})
	assert.DeepEqual(t, predicted.Strings("zarf.changedUndeclared"), []string{"host", "extra"})
	assert.Assert(t, cmp.Len(predicted.Strings("diff"), 2))
	assert.Assert(t, cmp.Contains(predicted.Text("diff.1.before"), "plain: readable"))
	assert.Assert(t, !strings.Contains(predicted.Output, "remove-canary"), predicted.Output)

	astray := s.remove(t, ansible.Args{"package": s.file, "components": "host", "kubeconfig": "/absent"})
	assert.Assert(t, cmp.Contains(astray.Text("warnings"), "may be recorded in a cluster: no kubeconfig found at /absent"))

	// zarf alone would delete the whole record here, and a kill must not lose it either.
	tools.WriteFiles(t, s.dir, map[string]string{"hang": ""})
	killed := tools.Start(t, ansible.DirectCommand(t, removeModule, s.args(ansible.Args{"components": "host"}), ansible.On(s)))
	suite.Eventually(t, "the removal action", func() error { _, err := os.Stat(filepath.Join(s.dir, "hanging")); return err })
	killHolder(t, s.Cluster, killed, s.name)
	s.remove(t, ansible.Args{"components": "host"}).Is(t, ansible.Changed)
	s.remove(t, ansible.Args{"components": "host"}, ansible.On(user)).Is(t, ansible.OK)
	assert.DeepEqual(t, walkListed(t, s.Cluster)[s.name], []string{"base", "extra"})
	s.deploy(t, ansible.Args{"components": "base,extra"}).Is(t, ansible.OK)

	// It fails once the release is gone, which leaves a blank in zarf's record.
	tools.WriteFiles(t, s.dir, map[string]string{"blocked": ""})
	failed := s.remove(t, nil).Is(t, ansible.Failed, "component extra", "run the task again")
	assert.Equal(t, failed.Get("changed"), true)
	assert.Equal(t, s.configMaps(t, s.name), "base kept")
	assert.NilError(t, os.Remove(filepath.Join(s.dir, "blocked")))
	finished := s.remove(t, ansible.Args{"package": s.file}, ansible.Diff()).Is(t, ansible.Changed)
	assert.DeepEqual(t, finished.Strings("zarf.componentsRan"), []string{"extra", "base"})
	assert.DeepEqual(t, finished.Strings("diff"), predicted.Strings("diff")[1:])
	assert.Equal(t, tools.ReadFile(t, s.dir, "removed"), "host\nextra\n")
	assert.Equal(t, s.configMaps(t, s.name), "kept")
	assert.Assert(t, cmp.Len(removeTraces(t, s.Cluster, s.name), 0))

	s.remove(t, nil, ansible.On(user)).Is(t, ansible.OK, "not deployed")
	s.remove(t, ansible.Args{"package": s.file, "components": "bsae"}, ansible.On(user)).Is(t, ansible.Failed, "bsae")
	assert.Assert(t, cmp.Len(user.Writes(t), 0))
	link := s.NewLink(t)
	link.Cut()
	s.remove(t, nil, ansible.On(link)).Is(t, ansible.Failed, "reading zarf's record")
}

func TestRemoveOneNamespaceOfTwo(t *testing.T) {
	t.Parallel()
	s := newRemoveSite(t, "remove-twice")
	other := s.name + "-other"
	s.deploy(t, ansible.Args{"components": "base"}).Is(t, ansible.Changed)
	s.deploy(t, ansible.Args{"components": "extra,host", "namespace": other}).Is(t, ansible.Changed)

	vars := ansible.Args{"shop": s.name, "staging": other}
	run := ansible.Tasks(t, tools.Examples(t, "reference/removing.md", 1)[0], ansible.On(s), ansible.Vars(vars), ansible.Diff()).OK(t)
	assert.DeepEqual(t, run.Statuses(), []ansible.Status{ansible.Changed, ansible.Changed})
	assert.Assert(t, cmp.Contains(run.Output, "-kind: ConfigMap"))
	assert.Equal(t, s.configMaps(t, other), "")
	assert.DeepEqual(t, removeTraces(t, s.Cluster, s.name), []string{"zarf-ansible." + s.name, "zarf-package-" + s.name})
	s.deploy(t, ansible.Args{"components": "base"}).Is(t, ansible.OK)

	// The command line leaves the receipts, which are then no reason to act.
	s.Zarf(t, "package", "remove", s.name, "--confirm").OK(t)
	s.remove(t, nil).Is(t, ansible.OK)
}

func TestRemoveWhatTheCommandLineForgot(t *testing.T) {
	t.Parallel()
	s := newRemoveSite(t, "remove-by-hand")
	for _, phase := range []string{"base", "extra"} {
		s.Zarf(t, "package", "deploy", s.file, "--components="+phase, "--confirm").OK(t)
	}
	removed := s.remove(t, ansible.Args{"package": s.file}, ansible.Diff()).Is(t, ansible.Changed)
	assert.DeepEqual(t, removed.Strings("zarf.componentsRan"), []string{"extra", "base"})
	assert.Assert(t, !strings.Contains(removed.Output, "remove-canary"), removed.Output)
	assert.Assert(t, cmp.Len(s.Revisions(t, s.name), 0))
	assert.Assert(t, cmp.Len(removeTraces(t, s.Cluster, s.name), 0))
}

func TestRemoveLeftoverWhoseReleaseMoved(t *testing.T) {
	t.Parallel()
	c, name := cluster.Shared(t), cluster.Unique("remove-moved")
	build := func(component, more string) string {
		return fixture.FromFiles(t, fixture.Files{
			"zarf.yaml": "kind: ZarfPackageConfig\nmetadata: {name: " + name + "}\ncomponents:\n  - name: " + component + "\n    required: true\n" +
				"    charts: [{name: web, version: 1.0.0, localPath: web, namespace: " + name + "}]\n" + more,
			"web/Chart.yaml":         "{apiVersion: v2, name: web, version: 1.0.0}",
			"web/templates/web.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: web}}",
			"dropped.yaml":           "{apiVersion: v1, kind: ConfigMap, metadata: {name: dropped}}",
		})
	}
	s := removeSite{c, name, build("old", "    manifests: [{name: dropped, namespace: "+name+", files: [dropped.yaml]}]\n"), t.TempDir()}
	s.deploy(t, nil).Is(t, ansible.Changed)
	s.file = build("new", "")
	s.deploy(t, nil).Is(t, ansible.Changed)

	leftover := ansible.Args{"package": s.file, "components": "old"}
	assert.Assert(t, cmp.Contains(s.remove(t, leftover).Is(t, ansible.Changed).Text("warnings"), "component new deploys it too"))
	assert.Equal(t, s.configMaps(t, name), "web")
	s.deploy(t, nil).Is(t, ansible.OK)
	s.remove(t, leftover).Is(t, ansible.OK)
}

func TestRemoveWithNoCluster(t *testing.T) {
	t.Parallel()
	pkg := fixture.FromFiles(t, fixture.Files{"zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: remove-local}
components:
  - name: tools
    required: true
    actions:
      onDeploy: {after: [{cmd: "true"}]}
      onRemove: {before: [{cmd: "echo {{ .Values.word }} >>removed", template: true}]}
`})
	dir, home := t.TempDir(), t.TempDir()
	run := func(module string, more ansible.Args) ansible.Task {
		return ansible.Direct(t, module, initWith(ansible.Args{"package": pkg, "directory": dir}, more), ansible.Env("XDG_STATE_HOME="+home))
	}
	run(removeModule, nil).Is(t, ansible.OK)
	run("zarf_package_deploy", nil).Is(t, ansible.Changed)
	run(removeModule, ansible.Args{"package": "remove-local"}).Is(t, ansible.Failed, "Give what it reads in values")
	run(removeModule, ansible.Args{"package": "remove-local", "set_values": ansible.Args{"word": "named"}}).Is(t, ansible.Changed)
	// With its receipt gone, a name could as well mean a package in a cluster that is out of reach.
	run(removeModule, ansible.Args{"package": "remove-local"}).Is(t, ansible.Failed, "no kubeconfig found")
	run("zarf_package_deploy", nil).Is(t, ansible.Changed)
	run(removeModule, ansible.Args{"set_values": ansible.Args{"word": "first"}}).Is(t, ansible.Changed)
	run(removeModule, nil).Is(t, ansible.OK)
	run(removeModule, ansible.Args{"set_values": ansible.Args{"word": "forced"}, "force": true}).Is(t, ansible.Changed)
	assert.Equal(t, tools.ReadFile(t, dir, "removed"), "named\nfirst\nforced\n")
	books, err := filepath.Glob(filepath.Join(home, "*", "*.json"))
	assert.NilError(t, err)
	assert.Assert(t, cmp.Len(books, 0))
}

func TestRemoveTimeout(t *testing.T) {
	t.Parallel()
	app := newOwnershipApp(t, "remove-timeout")
	app.packaging(t, app.Name, holdings{"web": nil}).Deploy(t).Is(t, ansible.Changed)
	app.InNamespace(t, "patch", "configmap/web", `--patch={"metadata": {"finalizers": ["lab.test/held"]}}`)
	args := ansible.Args{"package": app.Name, "timeout": 12}
	ansible.Direct(t, removeModule, args, ansible.On(app)).Is(t, ansible.Failed, "timeout of 12s", "ConfigMap "+app.Name+"/web", "lab.test/held")
	app.InNamespace(t, "patch", "configmap/web", `--patch={"metadata": {"finalizers": null}}`)
	ansible.Direct(t, removeModule, ansible.Args{"package": app.Name}, ansible.On(app)).Is(t, ansible.Changed)
	assert.Assert(t, cmp.Len(app.Revisions(t, app.Name), 0))
}

func TestRemoveActionReadsDefaultValues(t *testing.T) {
	t.Parallel()
	c, name := cluster.Shared(t), cluster.Unique("remove-values")
	s := removeSite{c, name, fixture.FromFiles(t, fixture.Files{
		"zarf.yaml": "kind: ZarfPackageConfig\nmetadata: {name: " + name + "}\nvalues: {files: [values.yaml]}\ncomponents:\n" +
			"  - name: web\n    required: true\n    manifests: [{name: web, namespace: " + name + ", files: [web.yaml]}]\n" +
			"    actions: {onRemove: {before: [{cmd: 'echo {{ .Values.site.name }} {{ .Values.site.zone }} >removed', template: true}]}}\n",
		"values.yaml": "site: {name: lab, zone: east}",
		"web.yaml":    movedSettings,
	}), t.TempDir()}
	s.deploy(t, nil).Is(t, ansible.Changed)

	user := s.NewUser(t)
	s.remove(t, nil, ansible.On(user), ansible.Check()).Is(t, ansible.Failed, ".Values.site.name", "default values")
	s.remove(t, nil, ansible.On(user)).Is(t, ansible.Failed, ".Values.site.name", "default values")
	bySource := ansible.Args{"package": s.file, "set_values": ansible.Args{"site.zone": "west"}}
	s.remove(t, bySource, ansible.On(user), ansible.Check()).Is(t, ansible.Changed)
	assert.Assert(t, cmp.Len(user.Writes(t), 0))
	s.remove(t, bySource).Is(t, ansible.Changed)
	assert.Equal(t, tools.ReadFile(t, s.dir, "removed"), "lab west\n")
}

func TestRemovePackageOfANewerZarf(t *testing.T) {
	t.Parallel()
	s := newRemoveSite(t, "remove-newer")
	s.deploy(t, ansible.Args{"components": "base"}).Is(t, ansible.Changed)
	secrets := s.Client.CoreV1().Secrets("zarf")
	stored, err := secrets.Get(t.Context(), "zarf-package-"+s.name, metav1.GetOptions{})
	assert.NilError(t, err)
	stored.Data["data"] = []byte(strings.Replace(string(stored.Data["data"]), `"build":{`, `"build":{"versionRequirements":[{"version":"v9.0.0"}],`, 1))
	_, err = secrets.Update(t.Context(), stored, metav1.UpdateOptions{})
	assert.NilError(t, err)

	user := s.NewUser(t)
	s.remove(t, nil, ansible.On(user), ansible.Check()).Is(t, ansible.Failed, "needs zarf v9.0.0", "skip_version_check")
	s.remove(t, nil, ansible.On(user)).Is(t, ansible.Failed, "needs zarf v9.0.0", "skip_version_check")
	assert.Assert(t, cmp.Len(user.Writes(t), 0))
	s.remove(t, ansible.Args{"skip_version_check": true}).Is(t, ansible.Changed)
}

// removePhasedInit ends a walk: it takes the init package away, with every phase.
func removePhasedInit(t *testing.T, c *cluster.Cluster) {
	t.Helper()
	initKeepsWorkloads(t, c, func() {
		seed := ansible.Args{"package": "init", "components": "zarf-seed-registry"}
		assert.Assert(t, cmp.Contains(ansible.Direct(t, removeModule, seed, ansible.On(c)).Is(t, ansible.Changed).Text("warnings"), "stays"))
	})
	whole := ansible.Args{"package": "init"}
	removed := ansible.Direct(t, removeModule, whole, ansible.On(c)).Is(t, ansible.Changed)
	assert.DeepEqual(t, removed.Strings("zarf.componentsRan"), []string{"git-server", "zarf-agent", "zarf-registry", "zarf-injector"})
	assert.Assert(t, cmp.Len(c.Revisions(t, "zarf"), 0))
	assert.Equal(t, c.Kubectl(t, "get", "deployments,mutatingwebhookconfigurations", "--namespace=zarf", "--output=name").OK(t), "")
	assert.Assert(t, cmp.Len(removeTraces(t, c, "init"), 0))
	ansible.Direct(t, removeModule, whole, ansible.On(c)).Is(t, ansible.OK)
}
