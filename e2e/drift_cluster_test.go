package e2e

import (
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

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
