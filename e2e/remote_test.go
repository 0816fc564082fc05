package e2e

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

const (
	remoteBecome    = " ansible_become=true"
	remotePipelined = " ansible_pipelining=true"
	remoteNoPython  = " ansible_python_interpreter=/no/python"
	// The host has no setfacl, so the arguments reach an unprivileged user through a group.
	remoteAsApp = remoteBecome + " ansible_become_user=app ansible_common_remote_group=staff"
)

func remoteOnEachCore(t *testing.T, test func(t *testing.T, core ansible.Option)) {
	t.Helper()
	for _, core := range []ansible.Core{ansible.Default, ansible.Core214} {
		t.Run(string(core), func(t *testing.T) {
			t.Parallel()
			test(t, ansible.With(core))
		})
	}
}

var remoteKubectlPath suite.Once[string]

// remoteKubectlOnly uses a collection that has only zarf_kubectl's own program, which is far less to upload.
func remoteKubectlOnly(t *testing.T) ansible.Option {
	t.Helper()
	return ansible.Env("ANSIBLE_COLLECTIONS_PATH=" + remoteKubectlPath.Get(func() string {
		path := filepath.Join(os.TempDir(), "kubectl-only")
		tools.Go(t, "run", "./tools/cmd/collection", "install", path, ansible.Binary(t, "zarf_kubectl"))
		return path
	}))
}

func remoteOwner(t *testing.T, path string) int {
	t.Helper()
	info, err := os.Stat(path)
	assert.NilError(t, err)
	stat, ok := info.Sys().(*syscall.Stat_t)
	assert.Assert(t, ok)
	return int(stat.Uid)
}

func remoteGlob(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	assert.NilError(t, err)
	return paths
}

// remoteAssertNoTrace fails if a small file under the folder holds the text.
func remoteAssertNoTrace(t *testing.T, folder, text string) {
	t.Helper()
	assert.NilError(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		// Ansible's async wrapper may still be removing its folder.
		if err == nil && entry.Type().IsRegular() && !strings.Contains(path, "/zarf-ansible-") {
			content, _ := os.ReadFile(path)
			assert.Check(t, !strings.Contains(string(content), text), path)
		}
		return nil
	}))
}

func TestRemoteWaysOfConnecting(t *testing.T) {
	t.Parallel()
	guarded := " ansible_user=guarded ansible_become_password=" + server.SudoPassword + remoteBecome
	ways := map[string]struct{ vars, user string }{
		"plain":          {"", "operator"},
		"pipelined":      {remotePipelined, "operator"},
		"forced-tty":     {` ansible_ssh_extra_args="-o RequestTTY=force"`, "operator"},
		"root":           {remoteBecome, "root"},
		"root-pipelined": {remoteBecome + remotePipelined, "root"},
		"root-password":  {guarded, "root"},
		"app-by-group":   {remoteAsApp, "app"},
		"app-by-root":    {" ansible_user=root ansible_become_user=app" + remoteBecome, "app"},
		"homeless":       {remoteBecome + remotePipelined + " ansible_become_user=homeless", "homeless"},
	}
	remoteOnEachCore(t, func(t *testing.T, core ansible.Option) {
		c, host := cluster.Shared(t), server.NewHost(t)
		namespace := cluster.Unique("remote-" + strings.ReplaceAll(filepath.Base(t.Name()), ".", "-"))
		c.Kubectl(t, "create", "namespace", namespace).OK(t)
		var lines []string
		for _, name := range slices.Sorted(maps.Keys(ways)) {
			lines = append(lines, name+ways[name].vars+remoteNoPython)
		}
		// Hosts that share a user race to fill its cache.
		run := ansible.Tasks(t, `
- name: Apply twice
  airgap.zarf.zarf_kubectl:
    args: [apply, --namespace, "{{ space }}", --filename=-]
    stdin: {apiVersion: v1, kind: ConfigMap, metadata: {name: "{{ inventory_hostname }}"}, data: {text: "{{ text }}"}}
    status_file: "{{ folder }}/{{ inventory_hostname }}.json"
  environment:
    KUBECONFIG: "{{ kubeconfig }}"
  loop: [first, second]`,
			core, remoteKubectlOnly(t), ansible.Inventory(host.Inventory(lines...)), ansible.Flags("--forks=9"),
			ansible.Vars(ansible.Args{
				"space": namespace, "folder": host.Path("tmp"), "kubeconfig": host.Share(t, c.Kubeconfig()), "text": remoteText,
			})).OK(t)

		assert.Assert(t, is.Len(run.Tasks, len(ways)))
		assert.Assert(t, !strings.Contains(run.Output, "WARNING"), run.Output)
		for _, task := range run.Tasks {
			assert.Equal(t, task.Text("results.0.changed")+" "+task.Text("results.1.changed"), "true false", task.Host)
			assert.Equal(t, c.ConfigMap(t, namespace, task.Host)["text"], remoteText)
			assert.Equal(t, remoteOwner(t, host.Path("tmp", task.Host+".json")), server.Users[ways[task.Host].user], task.Host)
		}
		for user, base := range map[string]string{
			"operator": host.Home("operator", ".cache"), "root": host.Home("root", ".cache"), "app": host.Home("app", ".cache"),
			"homeless": host.Path("var-tmp"),
		} {
			cache := filepath.Join(base, fmt.Sprint("zarf-ansible-", server.Users[user]))
			info, err := os.Stat(cache)
			assert.NilError(t, err)
			assert.Equal(t, info.Mode().Perm(), os.FileMode(0o700))
			assert.Equal(t, remoteOwner(t, cache), server.Users[user])
			assert.Assert(t, is.Len(remoteGlob(t, cache+"/*"), 1))
		}
		assert.Assert(t, is.Len(remoteGlob(t, host.Home("*", ".ansible/tmp/*")), 0))
		assert.Assert(t, is.Len(remoteGlob(t, host.Path("var-tmp/ansible-tmp-*")), 0))
	})
}

const remoteText = "it's \"quoted\" $(echo no) `x` \\ é\r\nsecond line"

func TestRemoteTaskKeywords(t *testing.T) {
	t.Parallel()
	remoteOnEachCore(t, func(t *testing.T, core ansible.Option) {
		c, host := cluster.Shared(t), server.NewHost(t)
		user := c.NewUser(t)
		token := c.Kubectl(t, "config", "view", "--raw", "--kubeconfig", user.Kubeconfig(), "-o", "jsonpath={.users[0].user.token}").OK(t)
		run := ansible.Playbook(t, tools.Root("e2e/testdata/remote/keywords.yml"), core, ansible.Verbosity(3),
			remoteKubectlOnly(t),
			ansible.Inventory(host.Inventory("node", "as-app"+remoteAsApp, "no-python"+remoteNoPython)),
			ansible.Vars(ansible.Args{"kubeconfig_file": user.Kubeconfig(), "folder": host.Path("tmp")})).OK(t)

		for _, name := range []string{"delegated", "async", "async as an unprivileged user", "async, polled later", "templates stay text"} {
			run.Task(t, name).Is(t, ansible.OK)
		}
		assert.Equal(t, remoteOwner(t, host.Path("tmp/delegated.json")), server.Users["app"])
		assert.Equal(t, remoteOwner(t, host.Path("tmp/async.json")), server.Users["app"])
		assert.Assert(t, is.Contains(run.Task(t, "async, polled later").Text("zarf.output"), "system:serviceaccount:"))
		assert.Equal(t, run.Task(t, "templates stay text").Text("msg"), "{{ 6 * 7 }}")
		run.Task(t, "async with no Python").Is(t, ansible.Failed)
		run.Task(t, "a default of another module, given directly").Is(t, ansible.Failed, "lock_timeout")
		run.Task(t, "a misspelt default").Is(t, ansible.Failed, "contxt")

		assert.Assert(t, !strings.Contains(run.Output, token), "the inline kubeconfig's token is in the output")
		remoteAssertNoTrace(t, host.Path(), token)
		assert.Assert(t, is.Len(remoteGlob(t, host.Path("tmp/zarf-ansible-*")), 0))
	})
}
