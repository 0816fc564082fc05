package e2e

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/crane"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// initKeepsWorkloads fails unless the cluster has the same pods and Helm revisions after do.
func initKeepsWorkloads(t *testing.T, c *cluster.Cluster, do func()) {
	t.Helper()
	pods := func() map[string]types.UID {
		uids := map[string]types.UID{}
		for _, pod := range c.Pods(t, "", "") {
			uids[pod.Namespace+"/"+pod.Name] = pod.UID
		}
		return uids
	}
	podsBefore, revisionsBefore := pods(), c.Revisions(t, "")
	do()
	assert.DeepEqual(t, pods(), podsBefore)
	assert.DeepEqual(t, c.Revisions(t, ""), revisionsBefore)
}

// initUntouched is initKeepsWorkloads for tasks that must not write anything at all.
func initUntouched(t *testing.T, c *cluster.Cluster, do func(on ansible.Option)) {
	t.Helper()
	user := c.NewUser(t)
	initKeepsWorkloads(t, c, func() { do(ansible.On(user)) })
	assert.Assert(t, cmp.Len(user.Writes(t), 0))
}

// initAppPulls replaces the pod of a fixture.App, which proves that zarf's registry serves its image now.
func initAppPulls(t *testing.T, c *cluster.Cluster, app string) {
	t.Helper()
	assert.NilError(t, c.Client.CoreV1().Pods(app).DeleteCollection(context.Background(), metav1.DeleteOptions{}, metav1.ListOptions{}))
	image := c.ReadyPods(t, app, "app="+app)[0].Spec.Containers[0].Image
	assert.Assert(t, strings.HasPrefix(image, c.State(t).Registry.Address+"/"), image)
}

// initClaims describes zarf's volume claims, with the identity and the volume of each.
func initClaims(t *testing.T, c *cluster.Cluster) string {
	t.Helper()
	return c.Kubectl(t, "get", "persistentvolumeclaims", "--namespace=zarf",
		`--output=jsonpath={range .items[*]}{.metadata.name} {.metadata.uid} {.spec.volumeName}{"\n"}{end}`).OK(t)
}

func initWith(base, more ansible.Args) ansible.Args {
	args := maps.Clone(base)
	maps.Copy(args, more)
	return args
}

func TestInitOverTheCommandLine(t *testing.T) {
	t.Parallel()
	full := fixture.FullInit(t)
	c := cluster.Fresh(t)
	c.Zarf(t, "init", full, "--confirm", "--components=git-server", "--registry-mode="+c.RegistryMode(),
		"--storage-class="+cluster.StorageClass, "--agent-mutation-policy=labeled",
		"--registry-push-username=courier", "--registry-push-password=first-password", "--git-push-username=author").OK(t)
	state := c.State(t)
	assert.Equal(t, state.MutationPolicy, "labeled")
	bare := ansible.Args{"init_package": full, "components": "git-server"}

	t.Run("a wrong htpasswd is not adopted", func(t *testing.T) {
		const secret = "zarf-state"
		right := c.Secret(t, "zarf", secret)["state"]
		store := func(text string) {
			stored, err := c.Client.CoreV1().Secrets("zarf").Get(t.Context(), secret, metav1.GetOptions{})
			assert.NilError(t, err)
			stored.Data["state"] = []byte(text)
			_, err = c.Client.CoreV1().Secrets("zarf").Update(t.Context(), stored, metav1.UpdateOptions{FieldManager: "zarf"})
			assert.NilError(t, err)
		}
		store(strings.ReplaceAll(string(right), state.Registry.PullPassword, "never-reached-the-registry"))
		defer store(string(right))
		task := ansible.Module(t, "zarf_init", bare, ansible.On(c), ansible.Check()).Is(t, ansible.Changed)
		assert.Assert(t, cmp.Contains(task.Text("zarf.reasons"), "zarf/zarf-docker-registry holds other objects"))
	})

	t.Run("it is adopted", func(t *testing.T) {
		initUntouched(t, c, func(on ansible.Option) { ansible.Module(t, "zarf_init", bare, on, ansible.Check()).Is(t, ansible.OK) })
		initKeepsWorkloads(t, c, func() { ansible.Module(t, "zarf_init", bare, ansible.On(c)).Is(t, ansible.OK) })
		initUntouched(t, c, func(on ansible.Option) {
			same := ansible.Args{"registry_push_username": "courier", "registry_push_password": "first-password"}
			assert.Assert(t, cmp.Len(ansible.Module(t, "zarf_init", initWith(bare, same), on).Is(t, ansible.OK).Strings("warnings"), 0))
		})
	})

	t.Run("a changed credential is refused before any write", func(t *testing.T) {
		initUntouched(t, c, func(on ansible.Option) {
			for _, name := range []string{"registry_push_password", "registry_pull_username", "git_push_password", "git_push_username"} {
				task := ansible.Module(t, "zarf_init", initWith(bare, ansible.Args{name: "another-value", "force": true}), on)
				task.Is(t, ansible.Failed, name, "zarf_update_creds")
			}
		})
	})

	t.Run("omitted settings survive a deploy", func(t *testing.T) {
		claims := initClaims(t, c)
		args := initWith(bare, ansible.Args{"set_variables": ansible.Args{"REGISTRY_HPA_MAX": 3}})
		ansible.Module(t, "zarf_init", args, ansible.On(c)).Is(t, ansible.Changed)
		assert.Equal(t, c.Kubectl(t, "get", "hpa", "--namespace=zarf", "--output=jsonpath={..maxReplicas}").OK(t), "3")
		assert.Equal(t, c.State(t), state)
		assert.Equal(t, initClaims(t, c), claims)
		initUntouched(t, c, func(on ansible.Option) { ansible.Module(t, "zarf_init", args, on).Is(t, ansible.OK) })
	})

	t.Run("a new mode keeps the images, though its first run is killed", func(t *testing.T) { initRewires(t, c, bare) })
}

// initRewires moves the registry behind the proxy, or to another port if it is there already.
func initRewires(t *testing.T, c *cluster.Cluster, args ansible.Args) {
	t.Helper()
	const port = 5002
	images, claims := ansible.Args{"package": sourcePackage(t, "init-rewired")}, initClaims(t, c)
	ansible.Direct(t, mirrorModule, images, ansible.On(c)).Is(t, ansible.Changed)
	args = initWith(args, ansible.Args{"registry_mode": "proxy", "registry_port": port, "injector_image": fixture.BaseImage})

	killed := tools.Start(t, ansible.DirectCommand(t, "zarf_init", args, ansible.On(c)))
	suite.Eventually(t, "the new address in zarf's state", func() error {
		if address := c.State(t).Registry.Address; !strings.HasSuffix(address, fmt.Sprint(":", port)) {
			return errors.New("it is " + address)
		}
		return nil
	})
	killHolder(t, c, killed, "init")

	ansible.Direct(t, "zarf_init", args, ansible.On(c)).Is(t, ansible.Changed)
	c.ReadyPods(t, "zarf", "app=zarf-registry-proxy")
	assert.Equal(t, initClaims(t, c), claims)
	ansible.Direct(t, mirrorModule, images, ansible.On(c)).Is(t, ansible.OK)
	ansible.Direct(t, "zarf_init", args, ansible.On(c)).Is(t, ansible.OK)
}

func TestInitWithExternalServices(t *testing.T) {
	t.Parallel()
	const app = "external-app"
	full, appPackage := fixture.FullInit(t), fixture.App(t, app)
	repos := fixture.FromFiles(t, fixture.Files{"zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: external-repos}
components:
  - {name: repos, required: true, repos: ["` + fixture.Repo(t, "gitops", fixture.Files{"README": "text"}) + `"]}
`})
	c := cluster.Fresh(t, cluster.NoStorageClass())
	registry, git := server.NewRegistry(t, server.Login("courier", "registry-password")), server.NewGitea(t)
	bare := ansible.Args{"init_package": full, "plain_http": true, "chart_overrides": ansible.Args{
		"zarf-agent": ansible.Args{"zarf-agent": ansible.Args{"resources": ansible.Args{"limits": ansible.Args{"memory": "321Mi"}}}},
	}}
	args := initWith(bare, ansible.Args{
		"registry_url": registry.Address + "/mirror", "registry_push_username": registry.Username, "registry_push_password": registry.Password,
		"git_url": git.URL, "git_push_username": git.Username, "git_push_password": git.Password,
	})
	play := func(initArgs ansible.Args, on ansible.Option) ansible.Run {
		return ansible.Tasks(t, `
- airgap.zarf.zarf_init: "{{ init }}"
- airgap.zarf.zarf_package_deploy: {package: "{{ app }}", plain_http: true}
- airgap.zarf.zarf_package_deploy: {package: "{{ repos }}"}
`, on, ansible.Vars(ansible.Args{"init": initArgs, "app": appPackage, "repos": repos}))
	}

	// The node cannot reach the registry yet.
	ansible.Module(t, "zarf_init", initWith(args, ansible.Args{"timeout": "30s"}), ansible.On(c)).
		Is(t, ansible.Failed, "cannot pull the image "+registry.Address+"/mirror/zarf/agent")

	c.Expose(t, registry.Address)
	assert.Equal(t, play(args, ansible.On(c)).OK(t).Recap.Changed, 3)
	initAppPulls(t, c, app)
	assert.Assert(t, cmp.Len(c.Pods(t, "zarf", "app!=agent-hook"), 0))
	assert.Equal(t, c.Kubectl(t, "get", "deployment/agent-hook", "--namespace=zarf", "--output=jsonpath={..limits.memory}").OK(t), "321Mi")
	repositories, err := crane.Catalog(registry.Address, registry.Crane()...)
	assert.NilError(t, err)
	assert.DeepEqual(t, repositories, []string{"mirror/apps/" + app, "mirror/zarf/agent"})
	assert.Assert(t, cmp.Len(git.Repositories(t), 1))

	initUntouched(t, c, func(on ansible.Option) {
		play(args, on).Unchanged(t)
		play(bare, on).Unchanged(t)
		ansible.Module(t, "zarf_init", initWith(args, ansible.Args{"git_push_password": "another"}), on).Is(t, ansible.Failed, "zarf_update_creds")
	})

	t.Run("the state's token expires", func(t *testing.T) {
		pullSecretsOutliveTheStatesToken(t, c, registry, app, func(on ansible.Option) ansible.Run { return play(args, on) })
	})
	t.Run("credentials are updated", func(t *testing.T) { credsWithExternalServices(t, c, app, bare) })
	t.Run("also during a deploy", func(t *testing.T) { receiptsMissNoUpdateOfCredentials(t, c) })
}

const initInfraAffinity = `nodeAffinity:
  requiredDuringSchedulingIgnoredDuringExecution:
    nodeSelectorTerms:
      - matchExpressions:
          - {key: ` + cluster.InfraLabel + `, operator: In, values: ["true"]}
`

func TestInitDiagnosesPodsThatCannotStart(t *testing.T) {
	t.Parallel()
	claiming, claimless := fixture.SlimInit(t, fixture.SeedWithClaim), fixture.SlimInit(t, fixture.SeedWithoutClaim)
	stuck := fixture.Package(t, "testdata/init/stuck")
	c := cluster.Fresh(t, cluster.NoStorageClass(), cluster.NoInfraLabel())
	seed := ansible.Args{
		"init_package": claiming, "components": "zarf-injector,zarf-seed-registry",
		"registry_mode": c.RegistryMode(), "registry_push_username": "courier",
	}
	deploy, impatient := ansible.Args{"package": stuck, "connected": true}, ansible.Args{"timeout": "20s"}

	initUntouched(t, c, func(on ansible.Option) {
		for module, args := range map[string]ansible.Args{"zarf_init": seed, "zarf_package_deploy": deploy} {
			task := ansible.Module(t, module, args, on, ansible.Check()).Is(t, ansible.Changed)
			assert.Assert(t, cmp.Contains(task.Text("warnings"), "StorageClass"), module)
		}
	})

	ansible.Module(t, "zarf_package_deploy", initWith(deploy, impatient), ansible.On(c)).
		Is(t, ansible.Failed, "stuck/data", "StorageClass", "disk=fast", "cannot pull the image 127.0.0.1:1/absent:1")
	ansible.Module(t, "zarf_init", initWith(seed, impatient), ansible.On(c)).
		Is(t, ansible.Failed, "zarf/zarf-docker-registry", "StorageClass")

	seed = initWith(seed, ansible.Args{"init_package": claimless, "set_variables": ansible.Args{"REGISTRY_AFFINITY_CUSTOM": initInfraAffinity}})
	ansible.Module(t, "zarf_init", initWith(seed, impatient), ansible.On(c)).Is(t, ansible.Failed, cluster.InfraLabel+"=true", "kubectl label node")

	c.Kubectl(t, "label", "nodes", "--all", cluster.InfraLabel+"=true").OK(t)
	ansible.Module(t, "zarf_init", seed, ansible.On(c)).Is(t, ansible.Changed)
	c.ReadyPods(t, "zarf", "app=docker-registry")

	assert.Equal(t, c.State(t).Registry.PushUsername, "courier")
	delete(seed, "registry_push_username")
	initUntouched(t, c, func(on ansible.Option) {
		ansible.Module(t, "zarf_init", seed, on).Is(t, ansible.OK)
		ansible.Module(t, "zarf_init", initWith(seed, ansible.Args{"registry_push_password": "another"}), on).Is(t, ansible.Failed, "zarf_update_creds")
	})
}
