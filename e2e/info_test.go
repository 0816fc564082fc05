package e2e

import (
	"archive/tar"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// infoReadsABareCluster also has the engines in their usual namespaces, which the shared cluster cannot offer.
func infoReadsABareCluster(t *testing.T, c *cluster.Cluster) {
	t.Helper()
	user := c.NewUser(t)
	judge := func(requires string, wait int) ansible.Task {
		return ansible.Direct(t, "zarf_prerequisites", ansible.Args{"document": stackDocument("requires: " + requires), "wait": wait}, ansible.On(user))
	}
	const patience = 300

	c.Apply(t, stackWorkload("StatefulSet", "argocd", "argocd-application-controller", "v2.13.1")+stackCRD("argo.example"))
	judge(`{argocd: {version: ">=2.10 <3"}, controllers: [{name: argocd-application-controller, kind: StatefulSet}], crds: [widgets.argo.example]}`, patience).
		Is(t, ansible.OK, "3 requirements met")
	judge(`{fluxcd: {version: ">=2.10"}}`, 1).Is(t, ansible.Failed, "after waiting 1s", "Flux is not installed")

	asked := len(user.Requests(t))
	waiting := tools.Start(t, ansible.DirectCommand(t, "zarf_prerequisites", ansible.Args{
		"document": stackDocument(`requires: {fluxcd: {version: 2.4}, controllers: [{name: source-controller}], crds: [widgets.flux.example]}`), "wait": patience,
	}, ansible.On(user)))
	suite.Eventually(t, "the module to have looked", func() error {
		if len(user.Requests(t)) < asked+3 {
			return errors.New("it has not read both kinds of workload and the CRD")
		}
		return nil
	})
	c.Apply(t, stackWorkload("Deployment", "flux-system", "source-controller", "v2.4.0")+stackCRD("flux.example"))
	ansible.Answer(t, waiting.Wait()).Is(t, ansible.OK, "3 requirements met")
	judge(`{fluxcd: {version: ">=2.10"}, kubernetes: {version: "<1.20"}, storage: {defaultClass: true}, packages: [{name: init}],
  controllers: [{name: argocd-application-controller, namespace: argocd}]}`, patience).
		Is(t, ansible.Failed, "5 unmet", "Flux is v2.4.0", "<1.20", "no default StorageClass", "init is not deployed", "there is a StatefulSet")

	run := ansible.Tasks(t, `
- {name: cluster, airgap.zarf.zarf_cluster_info: }
- {name: state, airgap.zarf.zarf_state_info: }
- {name: packages, airgap.zarf.zarf_package_info: }
`, ansible.On(user), ansible.Check()).Unchanged(t)
	found := run.Task(t, "cluster")
	server, err := c.Client.Discovery().ServerVersion()
	assert.NilError(t, err)
	assert.Equal(t, found.Text("kubernetes_version"), server.GitVersion)
	assert.Assert(t, strings.HasPrefix(server.GitVersion, "v"+found.Text("kubernetes_semver")))
	assert.Assert(t, cmp.Contains(found.Strings("crds"), "widgets.flux.example"))
	assert.Equal(t, found.Text("statefulsets"), `[{"available":1,"name":"argocd-application-controller","namespace":"argocd","ready":1,"version":"v2.13.1"}]`)
	assert.Assert(t, cmp.Contains(found.Strings("deployments"), `{"available":1,"name":"source-controller","namespace":"flux-system","ready":1,"version":"v2.4.0"}`))
	assert.Equal(t, found.Text("storage_classes")+found.Text("default_storage_class"), "[]")
	assert.Equal(t, run.Task(t, "state").Text("state")+run.Task(t, "state").Text("initialized"), "{}false")
	assert.Equal(t, run.Task(t, "packages").Text("packages"), "[]")
	assert.Assert(t, cmp.Len(user.Writes(t), 0))
}

func TestInfoRolesSetTheirFacts(t *testing.T) {
	t.Parallel()
	stackOnEachCore(t, func(t *testing.T, core ansible.Option, _ string) {
		c := cluster.Shared(t)
		pkg := stackPackage(t, "info-roles", `requires: {kubernetes: {version: 1.20}, packages: [{name: init}], storage: {defaultClass: true, accessModes: [ReadWriteMany]}}`, "")
		run := ansible.Playbook(t, tools.Root("e2e", "testdata", "stack", "read.yml"), core, ansible.Check(), ansible.Verbosity(3), ansible.Vars(ansible.Args{
			"zarf_kubeconfig": c.Kubeconfig(), "zarf_package": pkg, "zarf_plan_directory": stackFolder(t, pkg),
			"registry": c.State(t).Registry.Address,
		})).Unchanged(t)
		assert.Assert(t, cmp.Contains(run.Output, "ReadWriteMany cannot be judged"))
		assert.Assert(t, !strings.Contains(run.Output, c.State(t).Registry.PushPassword))
		assert.Equal(t, run.Task(t, "Measure the password").Text("msg"), fmt.Sprintf("%x", sha256.Sum256([]byte(c.State(t).Registry.PushPassword))))
	})
}

func TestInfoNamesAMissingPermission(t *testing.T) {
	t.Parallel()
	user := cluster.Shared(t).NewUser(t, rbacv1.PolicyRule{APIGroups: []string{"storage.k8s.io"}, Resources: []string{"storageclasses"}, Verbs: []string{"list"}})
	denied := ansible.Direct(t, "zarf_cluster_info", nil, ansible.On(user)).Is(t, ansible.Failed, "lacks a permission")
	assert.Equal(t, denied.Text("query"), "crds")
	ansible.Direct(t, "zarf_state_info", nil, ansible.On(user)).Is(t, ansible.Failed, "lacks a permission")
	judge := func(requires string) ansible.Task {
		return ansible.Direct(t, "zarf_prerequisites", ansible.Args{"document": stackDocument("requires: " + requires), "enforce": false, "wait": "1h"}, ansible.On(user))
	}
	judge("{storage: {defaultClass: true}}").Is(t, ansible.OK, "1 requirement met")
	judge("{packages: [{name: init}]}").Is(t, ansible.Failed, "lacks a permission")
}

func TestInfoInspectsBothSchemasAlike(t *testing.T) {
	t.Parallel()
	alpha := fixture.FromFiles(t, fixture.Files{"zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: info-alpha, version: "1.30"}
variables: [{name: TOKEN, default: shipped-token, sensitive: true}]
components:
  - {name: core, required: true}
  - {name: extra}
  - {name: usual, default: true}
  - {name: windows, required: true, only: {localOS: windows}}
`})
	beta := fixture.FromFiles(t, fixture.Files{"zarf.yaml": `apiVersion: zarf.dev/v1beta1
kind: ZarfPackageConfig
metadata: {name: info-beta, version: "1.30"}
components:
  - {name: core}
  - {name: extra, optional: true}
`})
	inspect := func(pkg string, components ...string) ansible.Task {
		return ansible.Direct(t, "zarf_package_inspect", ansible.Args{"package": pkg, "components": components}, ansible.Check())
	}
	for pkg, selected := range map[string]string{alpha: "core usual", beta: "core"} {
		found := inspect(pkg).Is(t, ansible.OK)
		assert.Equal(t, strings.Join(found.Strings("selected_components"), " "), selected)
		assert.Equal(t, found.Text("definition.components.0.required")+" "+found.Text("definition.components.1.required"), "true false")
		assert.Equal(t, found.Text("components.0.required")+" "+found.Text("components.1.required"), "true false")
		assert.Equal(t, found.Text("package_version"), "1.30")
		assert.Assert(t, !strings.Contains(found.Text(""), "shipped-token"))
	}
	assert.DeepEqual(t, inspect(alpha, "ex*", "-usual").Strings("selected_components"), []string{"core", "extra"})
	inspect(alpha, "extre").Is(t, ansible.Failed, "extre", "extra")

	on := ansible.On(cluster.Shared(t))
	assert.Equal(t, ansible.Direct(t, "zarf_package_inspect", ansible.Args{"package": "init"}, on).Is(t, ansible.OK).Text("package_type"), "init")
	ansible.Direct(t, "zarf_package_inspect", ansible.Args{"package": "info-absent"}, on).Is(t, ansible.Failed, "neither a file nor a deployed package")
}

func TestInfoReadsDocuments(t *testing.T) {
	t.Parallel()
	pkg := fixture.FromFiles(t, fixture.Files{
		"zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: info-documents}
documentation: {readme: README.md, sizes: sizes.json, two: two.yml, broken: broken.yaml, logo: logo.png, prerequisites: needs.md}
components: [{name: web, images: ["` + fixture.ImageHost + `/info/web:1"]}]
`,
		"README.md": "\ufeff# {{ title }}\r\n", "sizes.json": `[{"small": 1}]`, "two.yml": "a: 1\n---\n- b\n", "broken.yaml": "a: [", "logo.png": "\x89PNG\x00", "needs.md": "Bring a cluster.",
	})
	destination := t.TempDir()
	arguments := ansible.Args{"package": pkg, "destination": destination}
	ansible.Direct(t, "zarf_package_documentation", arguments, ansible.Check()).Is(t, ansible.Changed, "would save 6")
	saved, err := os.ReadDir(destination)
	assert.NilError(t, err)
	assert.Assert(t, cmp.Len(saved, 0))

	read := ansible.Module(t, "zarf_package_documentation", arguments).Is(t, ansible.Changed, "6 documents")
	assert.Equal(t, read.Text("documents.readme")+read.Text("documents.README"), "# {{ title }}\n# {{ title }}\n")
	assert.Equal(t, read.Text("parsed"), `{"sizes":[{"small":1}],"two":[{"a":1},["b"]]}`)
	assert.Assert(t, strings.Contains(read.Text("unparsed.broken"), "line 1") && strings.Contains(read.Text("unparsed.logo"), "not UTF-8"))
	assert.Equal(t, tools.ReadFile(t, read.Text("files.logo")), "\x89PNG\x00")
	assert.Equal(t, read.Text("directory"), filepath.Join(destination, "info-documents-documentation"))
	ansible.Direct(t, "zarf_package_documentation", arguments).Is(t, ansible.OK)
	assert.NilError(t, os.WriteFile(read.Text("files.logo"), []byte("edited"), 0o600))
	ansible.Direct(t, "zarf_package_documentation", arguments, ansible.Check()).Is(t, ansible.Changed, "would save 1")
	assert.Equal(t, tools.ReadFile(t, read.Text("files.logo")), "edited")
	ansible.Direct(t, "zarf_package_documentation", arguments).Is(t, ansible.Changed, "saved 1")
	ansible.Direct(t, "zarf_package_documentation", arguments, ansible.Check()).Is(t, ansible.OK)
	ansible.Direct(t, "zarf_package_documentation", ansible.Args{"package": pkg, "keys": "readme, licence"}).Is(t, ansible.Failed, `no document "licence"`)

	prose := ansible.Direct(t, "zarf_prerequisites", ansible.Args{"package": pkg}).Is(t, ansible.OK)
	assert.Assert(t, strings.Contains(prose.Text("warnings"), "needs.md") && len(prose.Strings("skipped_checks")) == 1)
}

func TestInfoPlanNamesEveryUnsoundPackage(t *testing.T) {
	t.Parallel()
	key := fixture.Key(t, "publisher")
	signed := stackPackage(t, "info-signed", "requires: {packages: [{name: info-split}]}", "", fixture.Signed(key))
	split := fixture.Copy(t, fixture.App(t, "info-split", fixture.Split()))
	older := stackPackage(t, "info-older", "requires: {gitops: {engine: fluxcd}}", "", fixture.Signed(key))
	folder := filepath.Dir(split)
	var stray strings.Builder
	archive := tar.NewWriter(&stray)
	assert.NilError(t, errors.Join(archive.WriteHeader(&tar.Header{Name: "manifest.json"}), archive.Close()))
	tools.WriteFiles(t, folder, map[string]string{"._" + filepath.Base(signed): "\x00\x05", "images.tar": stray.String()})
	plan := func(arguments ansible.Args) ansible.Task {
		arguments["use_cluster"] = false
		return ansible.Direct(t, "zarf_stack_plan", arguments)
	}

	good := plan(ansible.Args{"packages": []string{signed, folder, fixture.FullInit(t)}}).Is(t, ansible.OK)
	assert.DeepEqual(t, good.Strings("order"), []string{"init", "info-split", "info-signed"})
	assert.Equal(t, good.Text("packages.0.package_type")+" "+good.Text("packages.1.path"), "init "+split)
	assert.Assert(t, cmp.Contains(good.Text("mermaid"), "p2 --> p3"))
	assert.Assert(t, slices.ContainsFunc(good.Strings("warnings"), func(warning string) bool { return strings.Contains(warning, "images.tar is not a zarf package") }))

	plan(ansible.Args{"packages": []string{signed, split, older}, "public_key": key.Public}).
		Is(t, ansible.Failed, split+": it has no signature", older, "requires.gitops (line 6): belongs to an older shape")
	whole := tools.ReadFile(t, signed)
	tools.WriteFiles(t, folder, map[string]string{"cut.tar.zst": whole[:len(whole)/2]})
	plan(ansible.Args{"directory": folder}).Is(t, ansible.Failed, "cut.tar.zst")
	plan(ansible.Args{"directory": t.TempDir()}).Is(t, ansible.Failed, "no file in")
}
