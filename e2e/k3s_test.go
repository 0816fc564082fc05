package e2e

import (
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
)

func TestK3sMakesTheClusterThatIsInitialised(t *testing.T) {
	t.Parallel()
	shared, pkg, state := cluster.Shared(t), fixture.K3sInit(t), ansible.Env("XDG_STATE_HOME="+t.TempDir())
	other, host := shared.NewUser(t), &cluster.K3s{Root: t.TempDir(), Start: func() *cluster.Cluster { return cluster.Fresh(t) }}
	run := func(module string, args ansible.Args) ansible.Task {
		return host.Serve(t, func() ansible.Task { return ansible.Module(t, module, args, ansible.On(other), state) })
	}
	args := initWith(host.InitArgs(pkg), ansible.Args{"registry_mode": shared.RegistryMode()})

	run("zarf_init", args).Is(t, ansible.Changed)
	host.Cluster.ReadyPods(t, "zarf", "app=agent-hook")
	run("zarf_init", args).Is(t, ansible.OK)
	run("zarf_package_remove", ansible.Args{"package": pkg, "components": "k3s", "directory": host.Root}).Is(t, ansible.Changed)
	assert.Assert(t, host.Cluster == nil)
	assert.Check(t, cmp.Len(other.Requests(t), 0))
}
