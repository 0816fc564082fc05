package e2e

import (
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
)

func TestARestartingPodFailsTheSoak(t *testing.T) {
	t.Parallel()
	c, name := cluster.Shared(t), cluster.Unique("soaked")
	rollOut := func(pkg, soak string) ansible.Run {
		return ansible.Playbook(t, "airgap.zarf.rollout", ansible.On(c), ansible.Inventory("[clusters]\nedge ansible_connection=local\n"),
			ansible.Vars(ansible.Args{"zarf_stack_name": name, "zarf_packages_to_deploy": []string{pkg}, "zarf_rollout_soak": soak}))
	}
	steady := fixture.App(t, name)
	rollOut(steady, "5s").OK(t)

	// It outlasts its deploy, which therefore succeeds.
	crashing := fixture.App(t, name, fixture.Version("1.1.0"), fixture.Replace("hello", "welcome"),
		fixture.Replace("imagePullPolicy: Always\n", "imagePullPolicy: Always\n          command: [sh, -c, 'sleep 30; exit 3']\n"))
	halt := rollOut(crashing, "3m").Task(t, "Report the halt").Is(t, ansible.Failed, "edge (wave 1) failed its soak, and was rolled back")
	t.Log(halt.Output)
	assert.Assert(t, cmp.Regexp(`Pod \S+ (restarted|stopped being ready) \(container app: Error, exit code 3\)`, halt.Text("msg")))
	assert.Equal(t, c.ConfigMap(t, name, name)["message"], "hello")
	rollOut(steady, "3m").Unchanged(t)
}
