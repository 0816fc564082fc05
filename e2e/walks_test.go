package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

const walkApp = "walk-app"

// walk is one of the playbooks in examples/phased-init, on a cluster of its own.
type walk struct {
	*cluster.Cluster
	playbook string
	vars     ansible.Args
}

func newWalk(t *testing.T, playbook, initPackage, provider string, options ...cluster.Option) walk {
	t.Helper()
	vars := ansible.Args{"init_package": initPackage, "provider_package": provider, "app_package": fixture.App(t, walkApp)}
	c := cluster.Fresh(t, options...)
	vars["registry_mode"] = c.RegistryMode()
	return walk{c, tools.Root("examples/phased-init", playbook), vars}
}

// settles runs the playbook, expecting these statuses, and again, expecting it to leave everything alone.
func (w walk) settles(t *testing.T, want ...ansible.Status) {
	t.Helper()
	first := ansible.Playbook(t, w.playbook, ansible.On(w), ansible.Vars(w.vars)).OK(t)
	assert.Equal(t, len(first.Tasks), len(want))
	for i, task := range first.Tasks {
		task.Is(t, want[i])
	}
	initAppPulls(t, w.Cluster, walkApp)
	w.ReadyPods(t, fixture.ProviderClass, "app="+fixture.ProviderClass)

	initUntouched(t, w.Cluster, func(on ansible.Option) {
		ansible.Playbook(t, w.playbook, on, ansible.Vars(w.vars)).Unchanged(t)
	})
	assert.DeepEqual(t, walkListed(t, w.Cluster), map[string][]string{
		"init":                {"zarf-injector", "zarf-seed-registry", "zarf-registry", "zarf-agent", "git-server"},
		fixture.ProviderClass: {fixture.ProviderClass},
		walkApp:               {walkApp},
	})
}

// walkListed returns each package's components, as the plain command line lists them.
func walkListed(t *testing.T, c *cluster.Cluster) map[string][]string {
	t.Helper()
	var packages []struct {
		Package    string   `json:"package"`
		Components []string `json:"components"`
	}
	assert.NilError(t, json.Unmarshal([]byte(c.Zarf(t, "package", "list", "--output-format=json").OK(t)), &packages))
	listed := map[string][]string{}
	for _, pkg := range packages {
		listed[pkg.Package] = pkg.Components
	}
	return listed
}

func walkAllChanged(tasks int) []ansible.Status {
	return slices.Repeat([]ansible.Status{ansible.Changed}, tasks)
}

// upgrades walks the bundle order again with a newer init package, which must keep the volumes and the images in them.
func (w walk) upgrades(t *testing.T) {
	claims := initClaims(t, w.Cluster)
	w.vars["init_package"] = fixture.SlimInit(t, fixture.SeedWithoutClaim, fixture.Newer())
	w.settles(t, ansible.OK, ansible.OK, ansible.Changed, ansible.OK, ansible.OK, ansible.OK)
	assert.Equal(t, initClaims(t, w.Cluster), claims)
	for _, app := range []string{"docker-registry", "agent-hook", "gitea"} {
		image := w.ReadyPods(t, "zarf", "app="+app)[0].Spec.Containers[0].Image
		assert.Assert(t, strings.HasSuffix(image, ":2"), image)
	}
}

func TestWalkBundleOrder(t *testing.T) {
	t.Parallel()
	slim := fixture.SlimInit(t, fixture.SeedWithoutClaim)
	w := newWalk(t, "bundle-order.yml", slim, fixture.Provider(t))
	const password = "given-in-the-second-phase"
	w.vars["git_push_password"] = password
	w.settles(t, walkAllChanged(6)...)

	t.Run("git credentials from a later phase log in", func(t *testing.T) {
		git := w.State(t).Git
		assert.Equal(t, git.PushPassword, password)
		w.Kubectl(t, "exec", "--namespace=zarf", "deployment/zarf-gitea", "--",
			"wget", "-qO-", "http://"+git.PushUsername+":"+password+"@127.0.0.1:3000/api/v1/user").OK(t)
	})

	t.Run("the early phase leaves the registry alone, even with force", func(t *testing.T) {
		initUntouched(t, w.Cluster, func(on ansible.Option) {
			args := ansible.Args{"init_package": slim, "components": "zarf-injector,zarf-seed-registry", "force": true}
			ansible.Module(t, "zarf_init", args, on).Is(t, ansible.OK)
		})
	})

	t.Run("a newer init package walks the same phases", w.upgrades)
}

func TestWalkBundleOrderWithNoStorageClass(t *testing.T) {
	t.Parallel()
	w := newWalk(t, "bundle-order.yml", fixture.SlimInit(t, fixture.SeedWithoutClaim), fixture.Provider(t), cluster.NoStorageClass())
	w.vars["registry_mode"] = "proxy"
	w.settles(t, walkAllChanged(6)...)

	// Only the first phase names the mode.
	assert.Equal(t, w.State(t).Registry.Mode, "proxy")
	assert.Equal(t, strings.Count(initClaims(t, w.Cluster), " "+fixture.ProviderClass+"-"), 2)

	t.Run("a newer init package reaches the injector that stays", w.upgrades)
	t.Run("a new password keeps the proxy working", w.rotatesBehindTheProxy)
}

func TestWalkProviderFirst(t *testing.T) {
	t.Parallel()
	w := newWalk(t, "provider-first.yml", fixture.SlimInit(t, fixture.SeedWithClaim), fixture.ConnectedProvider(t), cluster.NoStorageClass())
	w.settles(t, walkAllChanged(5)...)

	provider := w.ReadyPods(t, fixture.ProviderClass, "app="+fixture.ProviderClass)[0]
	assert.Equal(t, provider.Labels["zarf.dev/agent"], "ignore")
	assert.Equal(t, provider.Spec.Containers[0].Image, fixture.BaseImage)

	t.Run("every credential rotates", w.rotatesEverything)
	t.Run("every phase is removed", func(t *testing.T) { removePhasedInit(t, w.Cluster) })
}
