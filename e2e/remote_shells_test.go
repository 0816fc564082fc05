package e2e

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
)

func TestRemoteLoginShells(t *testing.T) {
	t.Parallel()
	const login, tcsh = remoteBecome + " ansible_become_flags=-i", " ansible_user=tenex"
	// The environment travels in the script, and not with the parameters.
	const awkward = "it's $HOME! `x` \"100%s\" \\n é"
	ways := map[string]struct{ vars, user string }{
		"sudo-i":           {login, "root"},
		"sudo-i-pipelined": {login + remotePipelined, "root"},
		"tcsh":             {tcsh, "tenex"},
		"tcsh-sudo-i":      {tcsh + login, "root"},
		"sudo-i-to-tcsh":   {login + remotePipelined + " ansible_become_user=tenex", "tenex"},
	}
	remoteOnEachCore(t, func(t *testing.T, core ansible.Option) {
		host := server.NewHost(t)
		var lines []string
		for _, name := range slices.Sorted(maps.Keys(ways)) {
			lines = append(lines, name+ways[name].vars+remoteNoPython)
		}
		run := ansible.Tasks(t, `
- airgap.zarf.zarf_kubectl:
    args: [version, --client]
  environment:
    ZARF_STATUS_FILE: "{{ prefix }}{{ inventory_hostname }}"
    TWO_LINES: "one\ntwo"`,
			core, remoteKubectlOnly(t), ansible.Inventory(host.Inventory(lines...)),
			ansible.Vars(ansible.Args{"prefix": host.Path("tmp", awkward)})).OK(t)

		assert.Assert(t, is.Len(run.Tasks, len(ways)))
		for _, task := range run.Tasks {
			assert.Check(t, strings.Contains(task.Text("zarf.output"), "Client Version"), task.Host)
			assert.Equal(t, remoteOwner(t, filepath.Join(host.Path("tmp"), awkward+task.Host)), server.Users[ways[task.Host].user], task.Host)
		}
	})
}
