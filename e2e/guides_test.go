package e2e

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/guide"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// These pages need a real init. The other guides run on a bare API server.
func TestGuidesOnAFreshCluster(t *testing.T) {
	t.Parallel()
	c := cluster.Fresh(t)
	open := func(name string) *guide.Page {
		page := guide.Open(t, name, ansible.On(c), ansible.Vars(ansible.Args{"registry_mode": c.RegistryMode()}))
		page.Place("zarf-init-amd64-v0.84.0.tar.zst", fixture.FullInit(t))
		page.Place("shop-1.0.0.tar.zst", fixture.App(t, "shop"))
		page.Place("shop-1.1.0.tar.zst", fixture.App(t, "shop", fixture.Version("1.1.0"), fixture.Replace("hello", "welcome")))
		return page
	}

	first := open("docs/guides/first-cluster.md")
	first.Next().OK(t)
	c.ReadyPods(t, "shop", "app=shop")
	first.Again().Unchanged(t)

	open("README.md").Next().OK(t)
	assert.Equal(t, c.ConfigMap(t, "shop", "shop")["message"], "hello")

	credentials, before := open("docs/guides/credentials.md"), c.State(t).Registry
	tools.WriteFiles(t, credentials.Folder, fixture.Files{"secrets.yml": "registry_password: a-new-pull-password"})
	credentials.Next().OK(t)
	before.PullPassword = "a-new-pull-password"
	assert.Equal(t, c.State(t).Registry, before)
	credentials.Again().Unchanged(t)
	first.Again().Unchanged(t)

	followUpgradeGuide(t, c)
	first.Again().Unchanged(t)
}

// followUpgradeGuide starts from shop 1.0.0, and ends there.
func followUpgradeGuide(t *testing.T, c *cluster.Cluster) {
	t.Helper()
	page, welcome := guide.Open(t, "docs/guides/upgrade.md", ansible.On(c)), fixture.Replace("hello", "welcome")
	page.Place("shop-1.1.0.tar.zst", fixture.App(t, "shop", fixture.Version("1.1.0"), fixture.Replace("shop:1", "shop:1.1"), welcome))
	page.Place("shop-2.0.0.tar.zst", fixture.App(t, "shop", fixture.Version("2.0.0"), fixture.Replace("shop:1", "shop:2"),
		fixture.Replace("    required: true\n", "    required: true\n    actions: {onDeploy: {after: [{cmd: 'echo no such table; exit 1', description: migrate}]}}\n")))
	page.Next().OK(t)
	page.Next().Task(t, "Deploy all or nothing").Is(t, ansible.Failed)
	assert.Equal(t, c.ConfigMap(t, "shop", "shop")["message"], "welcome")
	page.Next().Unchanged(t)
	page.Next().OK(t)
	assert.Equal(t, c.ConfigMap(t, "shop", "shop")["message"], "hello")
	assert.DeepEqual(t, page.Next().OK(t).Task(t, "Delete old images").Strings("zarf.deleted"), []string{"registry.test/apps/shop:2"})
}
