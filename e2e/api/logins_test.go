package api

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// slowComponent outlasts a token, so that the module, zarf and an action in another folder each need a new one.
const slowComponent = `  - name: slow
    manifests: [{name: slow, namespace: NAME, files: [two.yaml]}]
    actions: {onDeploy: {before: [{cmd: sleep 3}, {cmd: zarf tools kubectl get namespace zarf, dir: /}, {cmd: sleep 3}]}}
`

// loginTasks are a long run, and later runs of modules that reach the cluster in each of the ways.
const loginTasks = `
- airgap.zarf.zarf_package_deploy: {kubeconfig: "{{ config }}", package: "{{ package }}", components: "one,slow", directory: "{{ directory }}"}
- airgap.zarf.zarf_package_deploy: {kubeconfig: "{{ config }}", package: "{{ package }}", components: "one,slow", directory: "{{ directory }}"}
  check_mode: true
- airgap.zarf.zarf_kubectl: {kubeconfig: "{{ config }}", args: [get, namespace, zarf]}
- airgap.zarf.zarf_cluster_info: {kubeconfig: "{{ config }}"}
`

func playWithLogin(t *testing.T, issuer *server.Issuer, name, config string, options ...ansible.Option) ansible.Run {
	t.Helper()
	pkg := partialPackage(t, name, strings.ReplaceAll(slowComponent, "NAME", name))
	options = append(options, ansible.Vars(ansible.Args{"config": config, "package": pkg, "directory": t.TempDir()}), ansible.Verbosity(3))
	run := ansible.Tasks(t, loginTasks, options...).OK(t)
	assert.DeepEqual(t, run.Statuses(), []ansible.Status{ansible.Changed, ansible.OK, ansible.OK, ansible.OK})
	tokens, refused := issuer.Issued()
	assert.Equal(t, refused, 0, "a refresh token was used twice")
	assert.Assert(t, len(tokens) >= 6, "the run must take at least three renewals")
	for _, token := range tokens {
		assert.Assert(t, !strings.Contains(run.Output, token))
	}
	return run
}

func TestLoginByOIDCIsRenewedInItsOwnFile(t *testing.T) {
	t.Parallel()
	c, folder := cluster.SharedBare(t), t.TempDir()
	issuer := server.NewIssuer(t, c.Config)
	tools.WriteFiles(t, folder, map[string]string{"first": "kind: Config\n", "config": issuer.KubeconfigWithOIDC(t)})
	path := filepath.Join(folder, "config")

	run := playWithLogin(t, issuer, "login-file", filepath.Join(folder, "first")+":"+path)
	assert.Assert(t, !strings.Contains(run.Output, "WARNING"), run.Output)
	tokens, _ := issuer.Issued()
	assert.Check(t, cmp.Contains(tools.ReadFile(t, path), tokens[len(tokens)-1]))
	assert.Equal(t, tools.ReadFile(t, folder, "first"), "kind: Config\n")
	c.Kubectl(t, "get", "namespace", "zarf", "--kubeconfig="+path).OK(t)

	shown := ansible.Direct(t, "zarf_kubectl", ansible.Args{"kubeconfig": path, "args": "config,view"}).Is(t, ansible.OK)
	assert.Check(t, cmp.Contains(shown.Text("zarf.output"), "auth-provider"))
	tokens, _ = issuer.Issued()
	assert.Assert(t, !strings.Contains(shown.Output, tokens[len(tokens)-1]))

	spent := ansible.Args{"kubeconfig": issuer.KubeconfigWithOIDC(t), "args": "get,namespaces"}
	issuer.LogIn()
	ansible.Direct(t, "zarf_kubectl", spent).Is(t, ansible.Failed, "user operator", "invalid_grant", "log in again")
	delete(spent, "args")
	ansible.Direct(t, "zarf_cluster_info", spent).Is(t, ansible.Failed, "user operator", "invalid_grant", "log in again")
}

func TestLoginByOIDCInAnInlineKubeconfigOutlastsItsTask(t *testing.T) {
	t.Parallel()
	issuer := server.NewIssuer(t, cluster.SharedBare(t).Config)
	run := playWithLogin(t, issuer, "login-inline", issuer.KubeconfigWithOIDC(t), ansible.Env("XDG_STATE_HOME="+t.TempDir()))
	assert.Check(t, cmp.Contains(run.Output, "has replaced the refresh token"))
}

func TestLoginByAnExecPluginKeepsOneCache(t *testing.T) {
	t.Parallel()
	issuer, folder, log := server.NewIssuer(t, cluster.SharedBare(t).Config), t.TempDir(), filepath.Join(t.TempDir(), "log")
	tools.WriteFiles(t, folder, map[string]string{
		"bin/plugin": tools.ReadFile(t, "../testdata/logins/plugin.py"),
		"config": issuer.KubeconfigOf(t, &api.AuthInfo{Exec: &api.ExecConfig{
			APIVersion: "client.authentication.k8s.io/v1", InteractiveMode: api.NeverExecInteractiveMode,
			Command: "./bin/plugin", Args: []string{issuer.URL, string(issuer.Authority), "cache/token"}, Env: []api.ExecEnvVar{{Name: "LOG", Value: log}},
		}}),
	})
	playWithLogin(t, issuer, "login-plugin", filepath.Join(folder, "config"), ansible.Files(map[string]string{"cache/token": issuer.LogIn()}))

	seen, err := os.ReadFile(log)
	assert.NilError(t, err)
	assert.Check(t, cmp.Len(slices.Compact(slices.Collect(strings.Lines(string(seen)))), 1), "every run must see the same variables:\n%s", seen)
}
