package cluster

import (
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
)

// Init deploys fixture.FullInit, with its git server, through zarf_init.
func (c *Cluster) Init(t suite.T) {
	t.Helper()
	c.initWith(t, fixture.FullInit(t), "git-server")
}

// InitInPhases deploys fixture.SlimInit with SeedWithClaim through zarf_init, in two phases: the injector and the seed,
// then the registry, the agent and the git server. It returns that package.
func (c *Cluster) InitInPhases(t suite.T) string {
	t.Helper()
	slim := fixture.SlimInit(t, fixture.SeedWithClaim)
	c.initWith(t, slim, "zarf-injector,zarf-seed-registry")
	c.initWith(t, slim, "zarf-registry,zarf-agent,git-server")
	return slim
}

func (c *Cluster) initWith(t suite.T, pkg, components string) {
	t.Helper()
	args := ansible.Args{"init_package": pkg, "components": components, "registry_mode": c.RegistryMode()}
	ansible.Module(t, "zarf_init", args, ansible.On(c)).Is(t, ansible.Changed)
}

// RegistryMode returns the mode of zarf's registry that suits this kind of cluster. Pushes to a node port are reported
// to time out on k3d.
func (c *Cluster) RegistryMode() string {
	if _, isK3d := c.kind.(k3d); isK3d {
		return "proxy"
	}
	return "nodeport"
}
