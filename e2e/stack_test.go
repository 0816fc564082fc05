package e2e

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
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

func TestStackFolderConverges(t *testing.T) {
	t.Parallel()
	c := cluster.Shared(t)
	app, chosen, loser := cluster.Unique("stack-app"), cluster.Unique("stack-widgets"), cluster.Unique("stack-loser")
	group := chosen + ".example"
	folder := stackFolder(t,
		stackPackage(t, app, fmt.Sprintf("requires: {crds: [widgets.%s], packages: [{name: init}, {id: w, name: %s}, {id: w, name: %s}]}", group, loser, chosen),
			"---\napiVersion: "+group+"/v1\nkind: Widget\nmetadata: {name: first}\n"),
		stackPackage(t, chosen, "requires:\nprovides: {priority: 1, crds: [widgets."+group+"]}", stackCRD(group)),
		stackPackage(t, loser, "requires: {packages: [{name: absent}]}", ""))
	user := c.NewUser(t)
	converge := func(options ...ansible.Option) ansible.Run {
		options = append(options, ansible.On(user), ansible.Vars(ansible.Args{"zarf_stack_folder": folder, "zarf_prerequisites_wait": "5m"}))
		return ansible.Playbook(t, "airgap.zarf.converge_folder", options...).OK(t)
	}

	preview := converge(ansible.Check(), ansible.Diff())
	assert.Equal(t, stackSteps(t, preview, "localhost"), "changed changed skipped")
	assert.Assert(t, cmp.Contains(preview.Output, "+kind: Widget"))
	assert.Assert(t, !strings.Contains(preview.Output, "WARNING"), preview.Output)
	assert.Assert(t, cmp.Len(user.Writes(t), 0))

	assert.Equal(t, stackSteps(t, converge(), "localhost"), "changed changed skipped")
	c.Kubectl(t, "get", "widgets."+group, "first", "--namespace="+app).OK(t)
	assert.Assert(t, c.Kubectl(t, "get", "namespace", loser).ExitCode != 0)

	writes := len(user.Writes(t))
	again := converge(ansible.With(ansible.Core214)).Unchanged(t)
	assert.Equal(t, stackSteps(t, again, "localhost"), "ok ok skipped")
	assert.Assert(t, cmp.Len(user.Writes(t), writes))
}

const stackRole = `
- hosts: all
  gather_facts: false
  roles: [airgap.zarf.deploy_packages]
  tasks:
    - name: facts
      ansible.builtin.debug:
        msg:
          changed: "{{ zarf_deploy_packages_changed }}"
          results: "{{ zarf_deploy_packages_results | map(attribute='zarf.module') | join(' ') }}"
          deployed: "{{ zarf_packages | map(attribute='package') | list }}"
`

func TestStackRoleStopsAtTheFirstFailureAndKeepsSecrets(t *testing.T) {
	t.Parallel()
	stackOnEachCore(t, func(t *testing.T, core ansible.Option, suffix string) {
		c, first := cluster.Shared(t), cluster.Unique("stack-first-"+suffix)
		const secret = "hunter2-{{ 6 * 7 }}-'é\"\\"
		pkg, logs := stackPackage(t, first, "requires: {}", ""), filepath.Join(t.TempDir(), "logs")
		blocked := stackPackage(t, "stack-blocked", "requires: {crds: [none.example], storage: {classes: [none]}}", "")
		run := func(items string, options ...ansible.Option) ansible.Run {
			variables := fmt.Sprintf("secret: !unsafe %q\nzarf_result_dir: %s\nzarf_packages_to_deploy: %s", secret, logs,
				strings.NewReplacer("FIRST", pkg, "BLOCKED", blocked).Replace(items))
			done := ansible.Playbook(t, stackRole, append(options, core, ansible.On(c), ansible.Verbosity(3),
				ansible.Files(map[string]string{"group_vars/all.yml": variables}))...)
			assert.Assert(t, !strings.Contains(done.Output, "hunter2"), done.Output)
			return done
		}
		const good = `{path: FIRST, set_variables: {MESSAGE: "{{ secret }}"}, timeout: "{{ omit }}"}`

		misspelt := run(`[` + good + `, {path: FIRST, set_variable: {A: "{{ secret }}"}}, {path: FIRST, storage_class: a}, {timeout: 1m}]`)
		for _, phrase := range []string{"[1]: set_variable is not a key", "did you mean set_variables?", "[2]: storage_class is only for", "[3]: path is required"} {
			assert.Assert(t, cmp.Contains(misspelt.Output, phrase))
		}
		assert.Assert(t, misspelt.ExitCode != 0 && c.Kubectl(t, "get", "namespace", first).ExitCode != 0)

		stopped := run(`[`+good+`, {path: BLOCKED}, `+good+`]`, ansible.Diff())
		assert.Equal(t, stackSteps(t, stopped, "localhost"), "changed failed blocked")
		assert.Assert(t, cmp.Contains(stopped.Output, "2 unmet requirements"))
		assert.Assert(t, cmp.Regexp(`changed=1 .* failed=1 .* ignored=0`, stopped.Output))
		assert.Equal(t, c.ConfigMap(t, first, first)["message"], secret)
		saved := filepath.Join(logs, "1-"+strings.TrimSuffix(filepath.Base(pkg), ".tar.zst")+".json")
		file, err := os.Stat(saved)
		assert.NilError(t, err)
		assert.Equal(t, file.Mode().Perm(), os.FileMode(0o600))
		assert.Assert(t, !strings.Contains(tools.ReadFile(t, saved), "hunter2"))

		// Nothing before the blocked package would change, so check mode knows that a real run would fail.
		run(`[`+good+`, {path: BLOCKED}]`, ansible.Check()).Task(t, "Report why the stack failed").Is(t, ansible.Failed, "none.example")

		removed := run(`[{path: FIRST, state: absent, set_variables: {MESSAGE: a}}, {name: ` + first + `, state: absent}]`).OK(t)
		assert.Equal(t, stackSteps(t, removed, "localhost"), "changed ok")
		facts := removed.Task(t, "facts")
		assert.Equal(t, facts.Text("msg.changed")+" "+facts.Text("msg.results"), "true zarf_package_remove zarf_package_remove")
		assert.Assert(t, strings.Contains(facts.Text("msg.deployed"), `"init"`) && !strings.Contains(facts.Text("msg.deployed"), first))
		assert.Assert(t, c.Kubectl(t, "get", "configmap", first, "--namespace="+first).ExitCode != 0)
	})
}

func TestStackRoleWorksOnceForManyHosts(t *testing.T) {
	t.Parallel()
	stackOnEachCore(t, func(t *testing.T, core ansible.Option, suffix string) {
		c, name := cluster.Shared(t), cluster.Unique("stack-hosts-"+suffix)
		defaults := "  module_defaults: {group/airgap.zarf.zarf: {kubeconfig: " + c.Kubeconfig() + ", timeout: 20m}}\n"
		run := ansible.Playbook(t, stackRole+defaults, core, ansible.Inventory("a\nb\nc\n"), ansible.Vars(ansible.Args{
			"zarf_packages_to_deploy": []ansible.Args{{"path": fixture.Settings(t, name), "name": name}},
			"zarf_package_overrides":  ansible.Args{name: ansible.Args{"set_variables": ansible.Args{"MESSAGE": "overridden"}}},
		})).OK(t)
		assert.Equal(t, stackSteps(t, run, "a")+stackSteps(t, run, "b")+stackSteps(t, run, "c"), "changed")
		assert.Equal(t, c.ConfigMap(t, name, name)["message"], "overridden")
		told := ""
		for _, task := range run.Tasks {
			if task.Name == "facts" {
				told += task.Text("msg.changed") + " "
				assert.Assert(t, cmp.Contains(task.Strings("msg.deployed"), name))
			}
		}
		assert.Equal(t, told, "true true true ")
		assert.Assert(t, !strings.Contains(run.Output, "WARNING"), run.Output)
	})
}

// The hosts give the role the same variables, and only a keyword tells their clusters apart.
func TestStackRoleKeepsEachHostsOutcome(t *testing.T) {
	t.Parallel()
	stackOnEachCore(t, func(t *testing.T, core ansible.Option, suffix string) {
		c, name, logs := cluster.Shared(t), cluster.Unique("stack-outcomes-"+suffix), t.TempDir()
		assert.NilError(t, os.Chmod(logs, 0o755))
		pkg := fixture.Settings(t, name)
		run := func(keywords, inventory string) ansible.Run {
			return ansible.Playbook(t, stackRole+keywords, core, ansible.Inventory(inventory), ansible.Vars(ansible.Args{
				"zarf_packages_to_deploy": []ansible.Args{{"path": pkg, "timeout": "9m"}}, "zarf_result_dir": logs, "real": c.Kubeconfig(),
			}))
		}
		facts := func(done ansible.Run) (told string) {
			for _, task := range done.Tasks {
				if task.Name == "facts" {
					told += task.Host + ":" + task.Text("msg.changed") + " "
				}
			}
			return told
		}

		lost := run(`  environment: {KUBECONFIG: "{{ config | default(real) }}"}`, "a\nb config=/absent\n")
		assert.Equal(t, stackSteps(t, lost, "a")+", "+stackSteps(t, lost, "b"), "changed, failed")
		assert.Equal(t, facts(lost), "a:true ")

		split := run(`  module_defaults:
    group/airgap.zarf.zarf: {kubeconfig: "{{ real }}"}
    airgap.zarf.zarf_package_deploy: {namespace: "{{ space | default(omit) }}", timeout: 20m}`, "a\nb space="+name+"-b\n").OK(t)
		assert.Assert(t, strings.Contains(facts(split), "a:false") && strings.Contains(facts(split), "b:true"), facts(split))
		assert.Equal(t, c.ConfigMap(t, name+"-b", name)["message"], "hello")

		saved, err := filepath.Glob(filepath.Join(logs, "[ab]-1-*.json"))
		assert.NilError(t, err)
		assert.Assert(t, cmp.Len(saved, 2))
		folder, err := os.Stat(logs)
		assert.NilError(t, err)
		assert.Equal(t, folder.Mode().Perm(), os.FileMode(0o755))
	})
}

// One new cluster serves all that cannot use the shared one.
func TestStackOnANewCluster(t *testing.T) {
	t.Parallel()
	c := cluster.Fresh(t, cluster.NoStorageClass())

	t.Run("reading needs no init", func(t *testing.T) { infoReadsABareCluster(t, c) })

	t.Run("a phased init settles", func(t *testing.T) {
		options := []ansible.Option{ansible.On(c), ansible.Vars(ansible.Args{
			"init_package": fixture.SlimInit(t, fixture.SeedWithoutClaim), "storage_package": fixture.Provider(t), "zarf_registry_mode": c.RegistryMode(),
		})}
		first := ansible.Playbook(t, "airgap.zarf.phased_init", options...).OK(t)
		assert.Equal(t, stackSteps(t, first, "localhost"), "changed"+strings.Repeat(" changed", 4))
		claim := c.Kubectl(t, "get", "pvc", "--namespace=zarf", "--output=jsonpath={.items[*].status.phase}").OK(t)
		assert.Equal(t, claim, "Bound")
		revisions := c.Revisions(t, "zarf")
		ansible.Playbook(t, "airgap.zarf.phased_init", options...).Unchanged(t)
		assert.DeepEqual(t, c.Revisions(t, "zarf"), revisions)
	})

	t.Run("each host has its own cluster", func(t *testing.T) {
		shared, name := cluster.Shared(t), cluster.Unique("stack-fleet")
		inventory := fmt.Sprintf("[clusters]\nold zarf_kubeconfig=%s\nnew zarf_kubeconfig=%s\n[clusters:vars]\nansible_connection=local\n", shared.Kubeconfig(), c.Kubeconfig())
		options := []ansible.Option{ansible.Inventory(inventory), ansible.Vars(ansible.Args{
			"zarf_packages_to_deploy": []ansible.Args{{"path": fixture.Settings(t, name), "set_variables": ansible.Args{"MESSAGE": "{{ inventory_hostname }}"}}},
		})}
		ansible.Playbook(t, "airgap.zarf.converge_fleet", options...).OK(t)
		assert.Equal(t, shared.ConfigMap(t, name, name)["message"]+" "+c.ConfigMap(t, name, name)["message"], "old new")

		// Delegated to one machine, the hosts still differ in their kubeconfigs.
		again := ansible.Playbook(t, stackRole, append(options, ansible.With(ansible.Core214))...).Unchanged(t)
		assert.Equal(t, stackSteps(t, again, "old")+" "+stackSteps(t, again, "new"), "ok ok")
	})
}
