package e2e

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
)

// pullSecretsOutliveTheStatesToken plays ECR on a cluster with an external registry, and leaves it as it was.
// play runs the tasks that have deployed the init package and the app.
func pullSecretsOutliveTheStatesToken(t *testing.T, c *cluster.Cluster, registry *server.Registry, app string, play func(ansible.Option) ansible.Run) {
	t.Helper()
	const tenant = "external-tenant"
	stored, renewed := registry.Password, registry.Username+":renewed-token"
	registry.SetPassword(t, "renewed-token")
	c.SetPullLogin(t, renewed, "zarf", app)
	initUntouched(t, c, func(on ansible.Option) { play(on).Unchanged(t) })

	// zarf writes the stale token to the new namespace, and then waits for a pod that pulls the app's image.
	borrower := fixture.App(t, tenant, fixture.Replace("    images: ["+fixture.ImageHost+"/apps/"+tenant+":1]\n", ""), fixture.Replace("apps/"+tenant, "apps/"+app))
	args := ansible.Args{"package": borrower, "plain_http": true, "timeout": "90s"}
	ansible.Module(t, "zarf_package_deploy", args, ansible.On(c)).Is(t, ansible.Changed)
	c.ReadyPods(t, tenant, "app="+tenant)
	assert.Equal(t, c.PullLogin(t, tenant), renewed)

	registry.SetPassword(t, stored)
	play(ansible.On(c)).OK(t)
	assert.Equal(t, c.PullLogin(t, app), registry.Username+":"+stored)
}
