package api

import (
	"maps"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/otherzarf"
)

// initTask is a task of zarf_init for fixture.BareInit, on a server of its own.
type initTask struct {
	*cluster.Cluster
	auditor *cluster.User
	args    ansible.Args
}

// newInit starts from a state that names no git server.
func newInit(t *testing.T, components string, options ...fixture.Option) initTask {
	t.Helper()
	c := initialisedBare(t)
	state := otherzarf.StateOf(c).Read(t)
	delete(state, "gitServer")
	otherzarf.StateOf(c).Write(t, state, "")
	return initTask{c, c.NewUser(t), ansible.Args{"init_package": fixture.BareInit(t, options...), "components": components}}
}

func (i initTask) with(more ansible.Args) initTask {
	i.args = maps.Clone(i.args)
	maps.Copy(i.args, more)
	return i
}

// audited runs the task, which must write nothing.
func (i initTask) audited(t *testing.T, options ...ansible.Option) ansible.Task {
	t.Helper()
	task := ansible.Direct(t, "zarf_init", i.args, append(options, ansible.On(i.auditor), ansible.Diff())...)
	assert.Assert(t, cmp.Len(i.auditor.Writes(t), 0), task.Output)
	return task
}

// converges returns the run in check mode.
func (i initTask) converges(t *testing.T) ansible.Task {
	t.Helper()
	predicted := i.audited(t, ansible.Check()).Is(t, ansible.Changed)
	ansible.Direct(t, "zarf_init", i.args, ansible.On(i)).Is(t, ansible.Changed)
	i.audited(t).Is(t, ansible.OK)
	return predicted
}

func (i initTask) isRefused(t *testing.T, phrases ...string) {
	t.Helper()
	i.audited(t, ansible.Check()).Is(t, ansible.Failed, phrases...)
	i.audited(t).Is(t, ansible.Failed, phrases...)
}

func (i initTask) inZarf(t *testing.T, args ...string) string {
	t.Helper()
	return i.Kubectl(t, append(args, "--namespace=zarf")...).OK(t)
}

func (i initTask) claims(t *testing.T) string {
	t.Helper()
	return i.inZarf(t, "get", "persistentvolumeclaims", "--output=jsonpath={range .items[*]}{.metadata.name} {.metadata.uid}{.metadata.deletionTimestamp};{end}")
}

func TestGitServerMakesItsClaimOnceAndKeepsIt(t *testing.T) {
	t.Parallel()
	task := newInit(t, "git-server")
	assert.Check(t, cmp.Contains(task.converges(t).Text("diff"), "PersistentVolumeClaim"))
	claims := task.claims(t)
	assert.Assert(t, strings.HasPrefix(claims, "data-zarf-gitea-0 "), claims)

	// zarf leaves the claim out of every later release, so a size that could not be applied is no obstacle.
	upgrade := task.with(ansible.Args{"init_package": fixture.BareInit(t, fixture.Newer()), "set_variables": ansible.Args{"GIT_SERVER_PVC_SIZE": "1Gi"}})
	task.inZarf(t, "annotate", "persistentvolumeclaim/data-zarf-gitea-0", "helm.sh/resource-policy-")
	upgrade.isRefused(t, "would delete data-zarf-gitea-0", "helm.sh/resource-policy=keep")
	task.inZarf(t, "annotate", "persistentvolumeclaim/data-zarf-gitea-0", "helm.sh/resource-policy=keep")
	predicted := upgrade.converges(t)
	assert.Check(t, !strings.Contains(predicted.Text("diff"), "PersistentVolumeClaim") && predicted.Get("warnings") == nil, predicted.Output)
	assert.Equal(t, task.claims(t), claims)

	// The state still names a server that was removed, and the claim still has its accounts.
	ansible.Direct(t, "zarf_package_remove", ansible.Args{"package": "init", "components": "git-server"}, ansible.On(task)).Is(t, ansible.Changed)
	upgrade.with(ansible.Args{"git_pull_password": "a-new-password"}).isRefused(t, "accounts of an earlier git server", "leave them out")
	upgrade.converges(t)
	assert.Equal(t, task.claims(t), claims)
}

func TestGitServerTakesAnExistingClaim(t *testing.T) {
	t.Parallel()
	task := newInit(t, "git-server").with(ansible.Args{"set_variables": ansible.Args{"git_server_existing_pvc": "repositories"}})
	task.Apply(t, `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: repositories, namespace: zarf},
  spec: {accessModes: [ReadWriteMany], storageClassName: nfs, resources: {requests: {storage: 50Gi}}}}`)
	claims := task.claims(t)
	predicted := task.converges(t)
	assert.Check(t, !strings.Contains(predicted.Text("diff")+predicted.Text("warnings"), "PersistentVolumeClaim"), predicted.Output)
	task.with(ansible.Args{"init_package": fixture.BareInit(t, fixture.Newer())}).converges(t)
	assert.Equal(t, task.claims(t), claims)
	assert.Equal(t, task.inZarf(t, "get", "deployment/zarf-gitea", "--output=jsonpath={..claimName}"), "repositories")
}

func TestGitServerGetsItsPasswordUnalteredOrNotAtAll(t *testing.T) {
	t.Parallel()
	task := newInit(t, "git-server")
	for _, password := range []string{"secret$$word", "secret$(HOME)", `secret"word`, `secret\tword`, "secret\nword"} {
		for _, components := range []string{"git-server", "zarf-agent,git-server"} { // The agent's certificate is yet to be made.
			refused := task.with(ansible.Args{"git_push_password": password, "components": components}).audited(t)
			refused.Is(t, ansible.Failed, "set this one afterwards with zarf_update_creds")
			assert.Check(t, !strings.Contains(refused.Output, "secret"+password[6:7]), refused.Output)
		}
	}
	const password = ` it's $5 #1: {{ a }} ${b} é `
	task.with(ansible.Args{"git_push_password": password}).converges(t)
	assert.Equal(t, task.inZarf(t, "get", "deployment/zarf-gitea", `--output=jsonpath={..env[?(@.name=="GITEA_ADMIN_PASSWORD")].value}`), password)
}

func TestOlderZarfsStateTakesTheGitServerThatItLacks(t *testing.T) {
	t.Parallel()
	repos := fixture.FromFiles(t, fixture.Files{"zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: older-repos}
components: [{name: repos, required: true, repos: ["` + fixture.Repo(t, "gitops", fixture.Files{"README": "text"}) + `"]}]
`})
	for _, older := range otherzarf.OlderReleases {
		t.Run(older.String(), func(t *testing.T) {
			t.Parallel()
			task := newInit(t, "zarf-agent", fixture.Older(1))
			task.Zarf(t, "init", task.args["init_package"].(string), "--components=zarf-agent", "--confirm").OK(t)
			older.Age(t, task.Cluster)
			unused, own := otherzarf.StateOf(task.Cluster).Read(t), ansible.Args{"git_push_username": "author", "git_push_password": "our-own-password"}
			ansible.Direct(t, "zarf_init", task.with(ansible.Args{"agent_mutation_policy": "all"}).args, ansible.On(task)).Is(t, ansible.OK)
			assert.Check(t, cmp.Contains(task.with(own).audited(t).Is(t, ansible.OK).Text("warnings"), "stored only by the task that first deploys it"))
			ansible.Direct(t, "zarf_update_creds", ansible.Args{"service": "git", "rotate": true}, ansible.On(task.auditor)).
				Is(t, ansible.Failed, "run zarf_init first, with the component git-server")

			ansible.Direct(t, deployModule, ansible.Args{"package": repos}, ansible.On(task.auditor)).Is(t, ansible.Failed, "zarf has no git server on this cluster")

			task = task.with(own)
			task.with(ansible.Args{"git_url": "https://git.test"}).converges(t)
			assert.Equal(t, task.State(t).Git, cluster.Service{
				Address: "https://git.test", PushUsername: "author", PushPassword: "our-own-password", PullUsername: "author", PullPassword: "our-own-password",
			})

			otherzarf.StateOf(task.Cluster).Write(t, unused, "")
			task.with(ansible.Args{"components": "zarf-agent,git-server"}).converges(t)
			git := task.State(t).Git
			assert.DeepEqual(t, []string{git.PushUsername, git.PushPassword, git.PullPassword}, []string{"author", "our-own-password", otherzarf.UnusedGitPassword + "-pull"})
			task.with(ansible.Args{"git_push_password": "another"}).isRefused(t, "change it with zarf_update_creds")
		})
	}
}

func TestAKSAddsToTheAgentsWebhooks(t *testing.T) {
	t.Parallel()
	const webhook = "mutatingwebhookconfiguration/zarf"
	task := newInit(t, "zarf-agent")
	task.converges(t)
	assert.Assert(t, task.EnforceAsAKS(t, "zarf"))
	warnings := task.audited(t).Is(t, ansible.OK).Text("warnings")
	assert.Check(t, !strings.Contains(warnings, "Webhook"), warnings)

	// This build changes the very selectors that AKS owns.
	task = task.with(ansible.Args{"init_package": fixture.BareInit(t, fixture.Newer(), fixture.Replace(`"kube-system"`, `"kube-public"`))})
	task.converges(t)
	assert.Assert(t, task.EnforceAsAKS(t, "zarf"))
	assert.Check(t, cmp.Contains(task.inZarf(t, "get", webhook, "--output=jsonpath={.webhooks[0].namespaceSelector}"), "kube-public"))
	task.audited(t).Is(t, ansible.OK)

	// AKS becomes the owner of an edit by hand too, when it adds its own part again.
	task.inZarf(t, "patch", webhook, "--type=json", `--patch=[{"op": "replace", "path": "/webhooks/0/namespaceSelector", "value": {}}]`)
	task.isRefused(t, `owned by "kubectl-patch"`)
	assert.Assert(t, task.EnforceAsAKS(t, "zarf"))
	assert.Check(t, cmp.Contains(task.converges(t).Text("zarf.reasons"), "/webhooks/0/namespaceSelector"))

	// No other conflict is forced along with AKS's.
	assert.Assert(t, task.EnforceAsAKS(t, "zarf"))
	task.inZarf(t, "scale", "deployment/agent-hook", "--replicas=5")
	task.isRefused(t, ".spec.replicas", "force_conflicts")
}

func TestOlderZarfsYOLOPackageIsAdopted(t *testing.T) {
	t.Parallel()
	c := initialisedBare(t)
	args := ansible.Args{"package": fixture.Settings(t, "older-yolo", fixture.Replace("  version: 1.0.0\n", "  version: 1.0.0\n  yolo: true\n"))}
	c.Zarf(t, "package", "deploy", args["package"].(string), "--confirm").OK(t)
	otherzarf.Older(73).Age(t, c)
	ansible.Direct(t, deployModule, args, ansible.On(c)).Is(t, ansible.OK)
}
