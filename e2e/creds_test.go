package e2e

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// These steps end the tests of init, whose clusters they are free to change.

const credsModule = "zarf_update_creds"

func credsUpdate(t *testing.T, c ansible.Target, service string, args ansible.Args, options ...ansible.Option) ansible.Task {
	t.Helper()
	return ansible.Direct(t, credsModule, initWith(ansible.Args{"service": service}, args), append(options, ansible.On(c))...)
}

// credsSaved returns the login that an unfinished update has saved.
func credsSaved(t *testing.T, c *cluster.Cluster, service string) cluster.Service {
	t.Helper()
	var saved struct {
		Login cluster.Service `json:"login"`
	}
	assert.NilError(t, json.Unmarshal(c.Secret(t, "zarf", "zarf-ansible-rotation."+service)["rotation.json"], &saved))
	return saved.Login
}

// credsLogsIn asks a server from within the cluster. Anything but a welcome or a refusal fails the test.
func credsLogsIn(t *testing.T, c *cluster.Cluster, address, user, password string) bool {
	t.Helper()
	asked := c.Kubectl(t, "exec", "--namespace=zarf", "deployment/zarf-gitea", "--", "wget", "-qO-",
		"--header=Authorization: Basic "+base64.StdEncoding.EncodeToString([]byte(user+":"+password)), "http://"+address)
	assert.Assert(t, asked.ExitCode == 0 || strings.Contains(asked.Stderr, "401"), asked.Stderr)
	return asked.ExitCode == 0
}

// credsInGitPod returns the password that the git server sets for its administrator at each start.
func credsInGitPod(t *testing.T, c *cluster.Cluster) string {
	t.Helper()
	pod := c.ReadyPods(t, "zarf", "app=gitea")[0].Name
	return c.Kubectl(t, "exec", "--namespace=zarf", pod, "--", "sh", "-c", `printf %s "$GITEA_ADMIN_PASSWORD"`).OK(t)
}

func credsAreMasked(t *testing.T, output string, logins ...cluster.Service) {
	t.Helper()
	for _, login := range logins {
		assert.Assert(t, !strings.Contains(output, login.PushPassword) && !strings.Contains(output, login.PullPassword), output)
	}
}

func (w walk) rotatesEverything(t *testing.T) {
	w.rotatesRegistryDespiteAKill(t)
	w.rotatesGitDespiteAFailure(t)

	before, certificate := w.State(t), w.Secret(t, "zarf", "agent-hook-tls")["tls.crt"]
	vars := ansible.Vars(ansible.Args{
		"vault_registry_password": before.Registry.PushPassword, "ecr_token": before.Registry.PushPassword, "vault_git_password": "a-new-pull-password",
	})
	documented := ansible.Tasks(t, strings.Join(tools.Examples(t, "reference/credentials.md", 2), ""), ansible.On(w), vars, ansible.Diff(), ansible.Verbosity(3)).OK(t)
	assert.DeepEqual(t, documented.Statuses(), []ansible.Status{ansible.OK, ansible.Changed, ansible.OK, ansible.OK})
	before.Git.PullPassword = "a-new-pull-password"
	assert.Equal(t, w.State(t), before)
	credsAreMasked(t, documented.Output, before.Registry, before.Git)

	credsUpdate(t, w, "agent", ansible.Args{"rotate": true}).Is(t, ansible.Changed)
	assert.Assert(t, string(w.Secret(t, "zarf", "agent-hook-tls")["tls.crt"]) != string(certificate))

	w.Kubectl(t, "delete", "mutatingwebhookconfiguration", "zarf").OK(t)
	credsUpdate(t, w, "agent", nil).Is(t, ansible.Changed, "the webhook zarf is missing")
	w.staysConverged(t)
}

// staysConverged checks that pods are still mutated and pull, and that neither an update nor the walk has work left.
func (w walk) staysConverged(t *testing.T) {
	t.Helper()
	initAppPulls(t, w.Cluster, walkApp)
	initUntouched(t, w.Cluster, func(on ansible.Option) {
		for _, service := range []string{"registry", "git", "agent"} {
			ansible.Direct(t, credsModule, ansible.Args{"service": service}, on).Is(t, ansible.OK)
		}
		ansible.Playbook(t, w.playbook, on, ansible.Vars(w.vars)).Unchanged(t)
	})
}

func (w walk) rotatesRegistryDespiteAKill(t *testing.T) {
	old, rotate := w.State(t).Registry, ansible.Args{"service": "registry", "rotate": true}
	w.Apply(t, `{apiVersion: v1, kind: Namespace, metadata: {name: own, labels: {zarf.dev/agent: ignore}}}`)
	w.Kubectl(t, "create", "secret", "docker-registry", "private-registry", "--namespace=own",
		"--docker-server="+old.Address, "--docker-username="+old.PullUsername, "--docker-password="+old.PullPassword).OK(t)
	initUntouched(t, w.Cluster, func(on ansible.Option) {
		predicted := ansible.Direct(t, credsModule, rotate, on, ansible.Check(), ansible.Diff()).Is(t, ansible.Changed)
		assert.Assert(t, cmp.Contains(predicted.Text("diff.0.after"), "registry_pull_password: ******** (after)"))
		assert.Assert(t, cmp.Contains(predicted.Text("warnings"), "own/private-registry"))
		credsAreMasked(t, predicted.Output, old)
	})

	killed := tools.Start(t, ansible.DirectCommand(t, credsModule, rotate, ansible.On(w)))
	suite.Eventually(t, "the registry's upgrade", func() error {
		pending, err := w.Client.CoreV1().Secrets("zarf").List(t.Context(), metav1.ListOptions{LabelSelector: "status=pending-upgrade"})
		if err == nil && len(pending.Items) == 0 {
			return errors.New("it has not begun")
		}
		return err
	})
	killHolder(t, w.Cluster, killed, "init")
	assert.Equal(t, w.State(t).Registry, old)

	saved := credsSaved(t, w.Cluster, "registry")
	resumed := credsUpdate(t, w, "registry", nil).Is(t, ansible.Changed, "did not finish")
	now := w.State(t).Registry
	assert.Equal(t, now.PushPassword+now.PullPassword, saved.PushPassword+saved.PullPassword)
	credsAreMasked(t, resumed.Output, old, now)

	front := map[string]string{"nodeport": "app=docker-registry", "proxy": "app=zarf-registry-proxy"}[now.Mode]
	address := w.ReadyPods(t, "zarf", front)[0].Status.PodIP + ":5000/v2/"
	assert.Assert(t, credsLogsIn(t, w.Cluster, address, now.PushUsername, now.PushPassword))
	assert.Assert(t, !credsLogsIn(t, w.Cluster, address, old.PushUsername, old.PushPassword))
	assert.Assert(t, !credsLogsIn(t, w.Cluster, address, old.PullUsername, old.PullPassword))
	assert.Assert(t, cmp.Contains(string(w.Secret(t, walkApp, "private-registry")[".dockerconfigjson"]),
		base64.StdEncoding.EncodeToString([]byte(now.PullUsername+":"+now.PullPassword))))
}

func (w walk) rotatesGitDespiteAFailure(t *testing.T) {
	old, rotate := w.State(t).Git, ansible.Args{"rotate": true}
	w.Kubectl(t, "create", "namespace", "frozen").OK(t)
	w.Apply(t, `{apiVersion: v1, kind: Secret, metadata: {name: private-git-server, namespace: frozen}, immutable: true, stringData: {password: x}}`)
	failed := credsUpdate(t, w, "git", rotate).Is(t, ansible.Failed, "immutable", "run the task again")
	saved := credsSaved(t, w.Cluster, "git")
	credsAreMasked(t, failed.Output, old, saved)

	// As if zarf had died before it could roll back: the server has a password that zarf's state lacks.
	w.Kubectl(t, "exec", "--namespace=zarf", "deployment/zarf-gitea", "--", "gitea", "admin", "user", "change-password",
		"--username="+saved.PushUsername, "--password="+saved.PushPassword, "--must-change-password=false").OK(t)
	w.Kubectl(t, "delete", "secret", "private-git-server", "--namespace=frozen").OK(t)
	credsUpdate(t, w, "git", rotate).Is(t, ansible.Changed, "did not finish")

	const address = "127.0.0.1:3000/api/v1/user"
	assert.Equal(t, w.State(t).Git, saved)
	assert.Assert(t, credsLogsIn(t, w.Cluster, address, saved.PushUsername, saved.PushPassword))
	assert.Assert(t, credsLogsIn(t, w.Cluster, address, saved.PullUsername, saved.PullPassword))
	assert.Assert(t, !credsLogsIn(t, w.Cluster, address, old.PushUsername, old.PushPassword))
	assert.Equal(t, string(w.Secret(t, walkApp, "private-git-server")["password"]), saved.PullPassword)
	assert.Equal(t, credsInGitPod(t, w.Cluster), saved.PushPassword)

	// The command line leaves the old password in the release.
	w.Zarf(t, "tools", "update-creds", "git", "--confirm").OK(t)
	credsUpdate(t, w, "git", nil).Is(t, ansible.Changed, "holds an old password")
	assert.Equal(t, credsInGitPod(t, w.Cluster), w.State(t).Git.PushPassword)
	ansible.Playbook(t, w.playbook, ansible.On(w), ansible.Vars(w.vars)).OK(t)
}

// rotatesBehindTheProxy covers the certificates that zarf reissues there, and does not copy to ignored namespaces.
func (w walk) rotatesBehindTheProxy(t *testing.T) {
	want := w.State(t).Registry
	want.PushPassword = "a-new-push-password"
	credsUpdate(t, w, "registry", ansible.Args{"registry_push_password": want.PushPassword}).Is(t, ansible.Changed)
	assert.Equal(t, w.State(t).Registry, want)
	w.staysConverged(t)
}

// credsWithExternalServices takes a cluster whose registry has a path, which each renewal once added to the agent's image.
func credsWithExternalServices(t *testing.T, c *cluster.Cluster, app string, init ansible.Args) {
	t.Helper()
	agentImage := func() string { return c.ReadyPods(t, "zarf", "app=agent-hook")[0].Spec.Containers[0].Image }
	image := agentImage()
	own, _ := ownAgentCertificate(t)

	for _, renewal := range []ansible.Args{{"renew_before": "400d"}, own} {
		credsUpdate(t, c, "agent", renewal).Is(t, ansible.Changed)
		assert.Equal(t, agentImage(), image)
	}
	initAppPulls(t, c, app)
	initUntouched(t, c, func(on ansible.Option) {
		ansible.Direct(t, credsModule, initWith(own, ansible.Args{"service": "agent"}), on).Is(t, ansible.OK)
		ansible.Direct(t, credsModule, ansible.Args{"service": "agent", "rotate": true}, on).Is(t, ansible.Failed, "agent_tls_cert")
		ansible.Direct(t, credsModule, ansible.Args{"service": "git", "rotate": true}, on).Is(t, ansible.Failed, "external")
		ansible.Direct(t, "zarf_init", init, on).Is(t, ansible.OK)
	})

	// One account pushes and pulls, so the pull Secrets follow its password.
	credsUpdate(t, c, "registry", ansible.Args{"registry_push_password": "changed-on-the-server"}).Is(t, ansible.Changed)
	assert.Assert(t, cmp.Contains(string(c.Secret(t, app, "private-registry")[".dockerconfigjson"]),
		base64.StdEncoding.EncodeToString([]byte(c.State(t).Registry.PushUsername+":changed-on-the-server"))))
}

// ownAgentCertificate returns the parameters for a certificate saved with CRLF line ends, and its clean text.
func ownAgentCertificate(t *testing.T) (ansible.Args, []byte) {
	t.Helper()
	dir := t.TempDir()
	chain, key, err := cert.GenerateSelfSignedCertKey("agent-hook.zarf.svc", nil, nil)
	assert.NilError(t, err)
	tools.WriteFiles(t, dir, map[string]string{"chain.pem": strings.ReplaceAll(string(chain), "\n", "\r\n"), "key.pem": string(key)})
	return ansible.Args{
		"agent_tls_ca": filepath.Join(dir, "chain.pem"), "agent_tls_cert": filepath.Join(dir, "chain.pem"), "agent_tls_key": filepath.Join(dir, "key.pem"),
	}, chain
}
