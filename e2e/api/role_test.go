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
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

const rolePlay = `
- hosts: localhost
  gather_facts: false
  tasks:
    - block:
        - ansible.builtin.import_role: {name: airgap.zarf.deploy_packages}
      always:
        - name: facts
          ansible.builtin.debug:
            msg:
              changed: "{{ zarf_deploy_packages_changed }}"
              digest: "{{ zarf_deploy_packages_plan_digest }}"
              results: "{{ zarf_deploy_packages_results }}"
              statuses: "{{ zarf_deploy_packages_results | map(attribute='status') | join(' ') }}"
`

func roleOnEachCore(t *testing.T, test func(t *testing.T, name string, run func(keywords string, vars ansible.Args, options ...ansible.Option) ansible.Run)) {
	t.Helper()
	t.Parallel()
	for _, core := range []ansible.Core{ansible.Default, ansible.Core214} {
		t.Run(string(core), func(t *testing.T) {
			t.Parallel()
			name := cluster.Unique("role-" + strings.ReplaceAll(string(core), ".", ""))
			test(t, name, func(keywords string, vars ansible.Args, options ...ansible.Option) ansible.Run {
				return ansible.Playbook(t, rolePlay+keywords, append(options, ansible.With(core), ansible.On(cluster.SharedBare(t)), ansible.Vars(vars))...)
			})
		})
	}
}

// roleItem deploys one package into a namespace of its own, so that a test builds no other.
func roleItem(t *testing.T, namespace string, more ansible.Args) ansible.Args {
	t.Helper()
	return ansible.Args{"path": fixture.Settings(t, "role"), "name": namespace, "namespace": namespace, "parameters": more}
}

func TestRoleAppliesAReviewedPlan(t *testing.T) {
	roleOnEachCore(t, func(t *testing.T, name string, run func(string, ansible.Args, ...ansible.Option) ansible.Run) {
		a, b, file := name+"-plan-a", name+"-plan-b", filepath.Join(t.TempDir(), "plan")
		vars := ansible.Args{
			"zarf_packages_to_deploy": []ansible.Args{roleItem(t, a, nil), roleItem(t, b, nil)},
			"zarf_stack_skip":         []string{b}, "zarf_stack_plan_file": file, "zarf_stack_name": "platform-" + name, "zarf_stack_parallel": 2,
		}
		previewed := run("", vars, ansible.Check()).OK(t)
		digest := previewed.Task(t, "facts").Text("msg.digest")
		assert.Assert(t, cmp.Contains(previewed.Output, "[localhost] plan digest: "+digest))
		assert.Assert(t, cmp.Contains(tools.ReadFile(t, file), "platform"))

		vars["zarf_stack_plan_digest"] = ""
		run("", vars).Task(t, "Report why the stack failed").Is(t, ansible.Failed, "zarf_stack_plan_digest is empty")

		vars["zarf_stack_plan_digest"], vars["zarf_stack_skip"] = digest, []string{}
		refused := run("", vars)
		refused.Task(t, "Report why the stack failed").Is(t, ansible.Failed, "plan_digest", b+" was skipped in the plan")
		assert.Assert(t, !strings.Contains(refused.Output, "ok: [localhost] => (item="), refused.Output)
		assert.Equal(t, refused.Recap.Changed, 0)

		vars["zarf_stack_only"] = []string{a}
		facts := run("", vars, ansible.Diff()).OK(t).Task(t, "facts")
		assert.Equal(t, facts.Text("msg.statuses"), "changed skipped")
		assert.Equal(t, facts.Text("msg.results.0.zarf.module")+" "+facts.Text("msg.results.0.changed")+" "+facts.Text("msg.results.0.failed"), deployModule+" true false")
		assert.Assert(t, cmp.Contains(facts.Text("msg.results.0.diff"), "hello"))
	})
}

func TestRoleCallsEachDelegateInTurn(t *testing.T) {
	roleOnEachCore(t, func(t *testing.T, name string, run func(string, ansible.Args, ...ansible.Option) ansible.Run) {
		_, port, _ := strings.Cut(server.FreeAddress(t), ":")
		inventory := ansible.Inventory("other ansible_connection=local\ndown ansible_host=127.0.0.1 ansible_port=" + port + "\n")
		needy := fixture.FromFiles(t, fixture.Files{
			"zarf.yaml": "kind: ZarfPackageConfig\nmetadata: {name: needy}\ndocumentation: {prerequisites: needs.yaml}\n" +
				"components: [{name: a, required: true, actions: {onDeploy: {before: [{cmd: 'true'}]}}}]",
			"needs.yaml": "apiVersion: colonel-byte.dev/v1alpha1\nkind: PackagePrerequisites\nmetadata: {package: needy, version: 1}\n" +
				"requires: {crds: [none.example], storage: {accessModes: [ReadWriteMany]}}",
		})
		first, last := roleItem(t, name+"-first", nil), roleItem(t, name+"-last", nil)
		first["delegate_to"], last["delegate_to"] = "other", "other"

		stopped := run("", ansible.Args{"zarf_packages_to_deploy": []ansible.Args{first, {"path": needy}, last}}, inventory)
		stopped.Task(t, "Report why the stack failed").Is(t, ansible.Failed, "none.example")
		facts := stopped.Task(t, "facts")
		assert.Equal(t, facts.Text("msg.changed")+" "+facts.Text("msg.statuses"), "true changed failed blocked")
		assert.Assert(t, cmp.Contains(facts.Text("msg.results.1.warnings"), "ReadWriteMany"))
		assert.Assert(t, cmp.Contains(stopped.Output, "-> other] => (item=items 1 to 1)"))
		assert.Assert(t, cmp.Contains(stopped.Output, "skipping: [localhost] => (item=items 2 to 2)"))
		assert.Equal(t, stopped.Recap.Changed, 1)

		lost := run("", ansible.Args{"zarf_packages_to_deploy": []ansible.Args{{"path": needy, "delegate_to": "down"}, last}}, inventory)
		assert.Equal(t, lost.Recap.Unreachable, 1, lost.Output)
		assert.Assert(t, cluster.SharedBare(t).Kubectl(t, "get", "namespace", name+"-last").ExitCode != 0)
	})
}

func TestRoleKeepsWrappersAndModuleDefaults(t *testing.T) {
	roleOnEachCore(t, func(t *testing.T, name string, run func(string, ansible.Args, ...ansible.Option) ansible.Run) {
		name += "-wrapped"
		folder, program := t.TempDir(), ansible.Binary(t, "zarf_stack")
		whole, single := filepath.Join(folder, "whole"), filepath.Join(folder, "single")
		assert.NilError(t, os.WriteFile(whole, fmt.Appendf(nil, "#!/bin/sh\n: >\"$0.ran\"\nexec %q\n", program), 0o755))
		assert.NilError(t, os.WriteFile(single, fmt.Appendf(nil, "#!/bin/sh\nZARF_ANSIBLE_MODULE=another exec %q\n", program), 0o755))
		items := []ansible.Args{roleItem(t, name, nil)}

		old := run(`  module_defaults:
    group/airgap.zarf.zarf: {timeout: 7m, retries: 7, wait: 1s, patterns: [a], set_variables: {MESSAGE: group}}
    airgap.zarf.zarf_package_deploy: {timeout: 8m, set_variables: {MESSAGE: own, EXTRA: "{{ omit }}"}, components: "{{ omit }}"}`,
			ansible.Args{"zarf_packages_to_deploy": items, "zarf_timeout": "9m", "zarf_deploy_wrapper": single, "zarf_init_wrapper": "/absent"}).OK(t)
		assert.Assert(t, cmp.Contains(old.Output, "zarf_stack_wrapper"))
		assert.Equal(t, cluster.SharedBare(t).ConfigMap(t, name, "role")["message"], "own")
		assert.Assert(t, !strings.Contains(old.Task(t, "facts").Text("msg.results"), "EXTRA"))
		for _, flag := range []string{`timeout[= ]9m`, `retries[= ]7`} {
			assert.Assert(t, cmp.Regexp(flag, old.Task(t, "facts").Text("msg.results.0.zarf.command")))
		}

		pinned := run("  module_defaults: {airgap.zarf.zarf_package_deploy: {shasum: "+strings.Repeat("a", 64)+"}}",
			ansible.Args{"zarf_packages_to_deploy": items, "zarf_deploy_wrapper": single, "zarf_init_wrapper": whole})
		pinned.Task(t, "Report why the stack failed").Is(t, ansible.Failed, "shasum")
		_, err := os.Stat(whole + ".ran")
		assert.NilError(t, err)

		run("", ansible.Args{"zarf_packages_to_deploy": items, "zarf_stack_wrapper": "/absent"}).Task(t, "Report why the stack failed").Is(t, ansible.Failed, "wrapper_binary: /absent")
	})
}
