package api

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

func TestTheFleetConvergesOnWhatTheAuditCompares(t *testing.T) {
	t.Parallel()
	for _, core := range []ansible.Core{ansible.Default, ansible.Core214} {
		t.Run(string(core), func(t *testing.T) {
			t.Parallel()
			// The check-up sees a whole server, and would find what other tests break on the shared one.
			c, prefix := initialisedBare(t), "fleet-"+strings.ReplaceAll(string(core), ".", "")+"-"
			pkg := func(host string) string { return fixture.Settings(t, prefix+host) }
			bundle := fixture.NewBundle(t, fmt.Sprintf("metadata: {name: %s, version: 0.1.0}\npackages: [{name: %[1]s, path: %s}]", prefix+"bundle", pkg("bundle")))
			folder := t.TempDir()
			assert.NilError(t, os.WriteFile(filepath.Join(folder, "only.tar.zst"), []byte(tools.ReadFile(t, pkg("folder"))), 0o600))
			inventory := ansible.Inventory(fmt.Sprintf(`
all: {vars: {ansible_connection: local}, hosts: {bystander: {}}}
clusters:
  vars: {zarf_kubeconfig: %[1]s}
  hosts:
    bundle: {zarf_bundle: %[2]s, zarf_packages_to_deploy: [], zarf_stack: {parallel: 2}}
    given: {zarf_kubeconfig: /absent, zarf_bundle: /absent, zarf_stack: {kubeconfig: %[1]s, packages: [{path: %[3]s}]}}
    folder: {zarf_plan_directory: %[4]s, zarf_delegate_to: bystander}
    none: {zarf_stack: {bundle: ""}}
    misspelt: {zarf_stack: {packages: "{{ pakages }}"}, zarf_plan_directory: %[4]s}
`, c.Kubeconfig(), bundle.Tarball(t), pkg("given"), folder))
			play := func(playbook string, options ...ansible.Option) ansible.Run {
				return ansible.Playbook(t, playbook, append(options, inventory, ansible.With(core))...)
			}

			run := play("airgap.zarf.converge_fleet")
			assert.Assert(t, run.ExitCode == 2 && run.Recap.Changed == 3 && run.Recap.Failed == 2, run.Output)
			for _, said := range []string{"This host has no stack", "pakages", "[folder -> bystander]"} {
				assert.Check(t, cmp.Contains(run.Output, said))
			}
			for _, host := range []string{"bundle", "given", "folder"} {
				assert.Equal(t, c.ConfigMap(t, prefix+host, prefix+host)["message"], "hello")
			}
			play("airgap.zarf.audit", ansible.Flags("--limit=bundle,given,folder"), ansible.Vars(ansible.Args{"zarf_report_dir": t.TempDir()})).OK(t)
			play("airgap.zarf.converge_fleet", ansible.Flags("--limit=bystander")).
				Task(t, "Check that there is a cluster to converge").Is(t, ansible.Failed, "nothing was converged")

			t.Log("A play's own list is not the host's stack, even if it is empty.")
			own := play(`
- hosts: given
  gather_facts: false
  roles: [{role: airgap.zarf.deploy_packages, vars: {zarf_packages_to_deploy: []}}]
  tasks: [{name: facts, ansible.builtin.debug: {msg: "{{ zarf_deploy_packages_results | length }} results"}}]
`).OK(t)
			assert.Equal(t, own.Task(t, "facts").Text("msg"), "0 results")
		})
	}
}
