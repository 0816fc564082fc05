package e2e

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

const deployModule = "zarf_package_deploy"

func TestDeployRepeatWritesNothing(t *testing.T) {
	t.Parallel()
	c, name := cluster.Shared(t), cluster.Unique("deploy-app")
	args := ansible.Args{"package": fixture.App(t, name)}
	t.Cleanup(func() { c.Kubectl(t, "delete", "deployment", name, "--namespace="+name, "--wait=false") })
	watched := c.NewUser(t)

	ansible.Module(t, deployModule, args, ansible.On(watched), ansible.Check()).Is(t, ansible.Changed, "would deploy")
	first := ansible.Module(t, deployModule, args, ansible.On(c)).Is(t, ansible.Changed, "it was not deployed before")
	assert.DeepEqual(t, first.Strings("zarf.componentsRan"), []string{name})
	image := c.ReadyPods(t, name, "app="+name)[0].Spec.Containers[0].Image
	assert.Assert(t, strings.HasPrefix(image, c.State(t).Registry.Address+"/"), image)

	second := ansible.Module(t, deployModule, args, ansible.On(watched)).Is(t, ansible.OK, "is converged")
	assert.Check(t, cmp.Len(watched.Writes(t), 0))
	assert.DeepEqual(t, second.Get("zarf.package"), first.Get("zarf.package"))
	assert.Equal(t, second.Text("zarf.changedSignal"), "complete")
}

func TestDeployFollowsItsInputs(t *testing.T) {
	t.Parallel()
	c, name, folder := cluster.Shared(t), cluster.Unique("deploy-inputs"), t.TempDir()
	build := func(options ...fixture.Option) string {
		return fixture.Package(t, "testdata/deploy/inputs", append(options, fixture.Replace("PACKAGE", name))...)
	}
	const awkward = "-----BEGIN X-----\nYQ==,b=c \"quoted\" $(false) é\n-----END X-----\n\""
	tools.WriteFiles(t, folder, map[string]string{"banner": "open", "site.json": "\ufeff{\"shop\": {\"tag\": 1.30}}\r\n"})

	run := ansible.Tasks(t, `
- module_defaults:
    airgap.zarf.zarf_package_deploy:
      package: "{{ package }}"
      directory: "{{ folder }}"
      values: [site.json]
      set_variables: {message: true, BANNER: banner, AWKWARD: "{{ awkward }}"}
  block:
    - {name: first, airgap.zarf.zarf_package_deploy: }
    - {name: repeat, airgap.zarf.zarf_package_deploy: }
    - ansible.builtin.raw: printf closed > {{ folder }}/banner
    - {name: file, airgap.zarf.zarf_package_deploy: }
    - {name: value, airgap.zarf.zarf_package_deploy: {set_values: {shop: {colour: red}, shop.seats: "2"}}}
    - name: same value
      airgap.zarf.zarf_package_deploy: {set_values: {shop: {colour: red, seats: 2}}, timeout: 600}
`, ansible.On(c), ansible.Vars(ansible.Args{"package": build(), "folder": folder, "awkward": awkward})).OK(t)
	run.Task(t, "first").Is(t, ansible.Changed)
	assert.Equal(t, run.Task(t, "repeat").Is(t, ansible.OK).Text("zarf.changedSignal"), "partial")
	run.Task(t, "file").Is(t, ansible.Changed, "variable BANNER changed")
	run.Task(t, "value").Is(t, ansible.Changed, "values changed")
	run.Task(t, "same value").Is(t, ansible.OK)
	assert.DeepEqual(t, c.ConfigMap(t, name, "settings"), map[string]string{"message": "true", "banner": "closed", "shop": "red 2 1.30"})

	// The actions ran with no zarf installed, got the variable byte for byte, and could not read the private config.
	for file, want := range map[string]string{
		"awkward": awkward, "found": "configmap/settings\n", "version": tools.ZarfVersion(t) + "\n", "config": "{}\n",
	} {
		assert.Check(t, cmp.Equal(tools.ReadFile(t, folder, file), want), file)
	}

	// A task's own config file counts as input and loses to parameters; the ambient ones have no effect.
	tools.WriteFiles(t, folder, map[string]string{
		"own.toml":         "[package.deploy.set]\nmessage = 'from the file'\nbanner = 'nowhere'\n",
		"zarf-config.yaml": "package: {deploy: {namespace: elsewhere}}\n",
	})
	args := ansible.Args{"package": build(), "directory": folder, "zarf_config": "own.toml", "set_variables": ansible.Args{"BANNER": "banner"}}
	configured := ansible.Direct(t, deployModule, args, ansible.On(c), ansible.Env("ZARF_PACKAGE_DEPLOY_NAMESPACE=elsewhere"))
	configured.Is(t, ansible.Changed, "variable MESSAGE changed")
	assert.Check(t, cmp.Contains(configured.Text("warnings.0"), "ZARF_PACKAGE_DEPLOY_NAMESPACE has no effect"))
	assert.Equal(t, c.ConfigMap(t, name, "settings")["message"], "from the file")

	args["package"] = build(fixture.Rebuild("again"))
	ansible.Direct(t, deployModule, args, ansible.On(c), ansible.Check()).Is(t, ansible.Changed, "the package was rebuilt")
	args["package"], args["force"] = build(), true
	ansible.Direct(t, deployModule, args, ansible.On(c), ansible.Check()).Is(t, ansible.Changed, "force is set")
}
