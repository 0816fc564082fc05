package e2e

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

const driftWholePlay = `
- {name: init, airgap.zarf.zarf_init: {init_package: "{{ init }}", components: git-server}}
- {name: crd, airgap.zarf.zarf_package_deploy: {package: "{{ crd }}"}}
- {name: user, airgap.zarf.zarf_package_deploy: {package: "{{ user }}"}}
- {name: app, airgap.zarf.zarf_package_deploy: {package: "{{ app }}"}}
- {name: charts, airgap.zarf.zarf_package_deploy: {package: "{{ charts }}"}}`

func TestDriftWholePlayChecksOnAnEmptyCluster(t *testing.T) {
	t.Parallel()
	part := func(name, without string) string {
		line := "      - {name: " + without + ", namespace: PKG, files: [" + without + ".yaml], serverSideApply: auto}\n"
		return fixture.Package(t, "testdata/drift/objects", fixture.Replace(line, ""), fixture.Replace("{name: PKG,", "{name: "+name+","), fixture.Replace("PKG", "shop"))
	}
	vars := ansible.Vars(ansible.Args{
		"init": fixture.FullInit(t), "crd": part("crd", "objects"), "user": part("user", "crd"), "app": fixture.App(t, "app"),
		"charts": fixture.Package(t, "testdata/drift/range", fixture.Replace("PKG", "range")),
	})
	auditor := cluster.Fresh(t, cluster.NoStorageClass()).NewUser(t)

	run := ansible.Tasks(t, driftWholePlay, vars, ansible.On(auditor), ansible.Check(), ansible.Diff()).OK(t)
	for name, object := range map[string]string{
		"init": "Deployment zarf/agent-hook", "crd": "Namespace shop", "user": "Widget shop/main", "app": "Deployment app/app", "charts": "ConfigMap range/renamed",
	} {
		assert.Assert(t, cmp.Contains(run.Task(t, name).Is(t, ansible.Changed).Text("diff"), object+" (created)"))
	}
	assert.Assert(t, cmp.Contains(run.Task(t, "init").Text("warnings"), "The cluster has no StorageClass"))
	assert.Assert(t, strings.Contains(run.Task(t, "charts").Text("diff"), "incomplete"))
	assert.Equal(t, len(auditor.Writes(t)), 0)
}

func TestDriftInInitIsRepaired(t *testing.T) {
	t.Parallel()
	c, pkg := cluster.Fresh(t), fixture.FullInit(t)
	c.Zarf(t, "init", pkg, "--registry-mode="+c.RegistryMode(), "--confirm").OK(t)
	play := func() ansible.Run {
		return ansible.Tasks(t, `
- {name: check, check_mode: true, airgap.zarf.zarf_init: &task {init_package: "{{ pkg }}"}}
- {name: apply, airgap.zarf.zarf_init: *task}
- {name: again, airgap.zarf.zarf_init: *task}`, ansible.On(c), ansible.Vars(ansible.Args{"pkg": pkg}), ansible.Diff())
	}
	revisions := c.Revisions(t, "zarf")
	play().Unchanged(t)
	assert.DeepEqual(t, c.Revisions(t, "zarf"), revisions)

	c.Kubectl(t, "delete", "--namespace=zarf", "service/agent-hook").OK(t)
	run := play()
	for _, name := range []string{"check", "apply"} {
		task := run.Task(t, name).Is(t, ansible.Changed, "Service zarf/agent-hook is missing")
		assert.Assert(t, cmp.Contains(task.Text("diff"), "Service zarf/agent-hook (created)"))
	}
	run.Task(t, "again").Is(t, ansible.OK)
	state := c.State(t).Registry
	scenario.Hides(t, run, state.PushPassword, state.PullPassword, "PRIVATE KEY")
	c.Kubectl(t, "get", "--namespace=zarf", "service/agent-hook").OK(t)
}
