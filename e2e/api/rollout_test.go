package api

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// rolloutReport reads as "halted: a 1 passed, b 2 pending".
func rolloutReport(t *testing.T, folder string) string {
	t.Helper()
	var report struct {
		Status   string
		Clusters []struct {
			Host, Outcome string
			Wave          int
		}
	}
	assert.NilError(t, json.Unmarshal([]byte(tools.ReadFile(t, folder, "rollout.json")), &report))
	assert.Assert(t, cmp.Contains(tools.ReadFile(t, folder, "rollout.html"), "Zarf rollout: "+report.Status))
	var sites []string
	for _, site := range report.Clusters {
		sites = append(sites, fmt.Sprint(site.Host, " ", site.Wave, " ", site.Outcome))
	}
	return report.Status + ": " + strings.Join(sites, ", ")
}

func welcoming(t *testing.T, name string) string {
	t.Helper()
	return member{name: name}.build(t, fixture.Version("1.1.0"), fixture.Replace("hello", "welcome"))
}

func TestGuideRollout(t *testing.T) {
	page, lab := openGuide(t, "rollout.md")
	sites := map[string]*cluster.Cluster{"lab": lab, "north": initialisedBare(t), "south": initialisedBare(t)}
	page.Place("shop-1.1.0.tar.zst", fixture.Settings(t, "shop", fixture.Version("1.1.0"), fixture.Replace("hello", "welcome")))
	page.Show("1s", "10m")
	for name, c := range sites {
		page.Place(name+".kubeconfig", c.Kubeconfig())
		deployShop(t, c, ansible.Args{"package": fixture.Settings(t, "shop")})
	}
	report, inOrder := filepath.Join(page.Folder, "report"), ansible.Flags("--forks=1")
	page.Next(inOrder).OK(t)
	assert.Assert(t, cmp.Contains(tools.ReadFile(t, report, "rollout.plan"), "+  message: welcome"))

	assert.Equal(t, page.Next(inOrder).ExitCode, 2)
	assert.Equal(t, rolloutReport(t, report), "halted: lab 1 rolled-back, north 2 pending, south 2 pending")
	for _, c := range sites {
		assert.Equal(t, shopsMessage(t, c), "hello")
		c.Kubectl(t, "create", "configmap", "prices", "--namespace=shop").OK(t)
	}
	page.Again().OK(t)
	for _, c := range sites {
		assert.Equal(t, shopsMessage(t, c), "welcome")
	}
}

// rolloutGate does to each site what its variable verdict says.
const rolloutGate = `
- name: Sign in
  ansible.builtin.shell: echo {{ inventory_hostname }} >>{{ folder }}/gated
- name: Smoke
  ansible.builtin.fail: {msg: "no answer to {{ '{{' }} this }}"}
  when: verdicts[inventory_hostname] | default('') == 'fail'
- name: Hang
  ansible.builtin.raw: touch {{ folder }}/hanging; while [ -e {{ folder }}/hanging ]; do sleep 0.2; done
  when: verdicts[inventory_hostname] | default('') == 'hang'
- name: Vanish
  ansible.builtin.raw: "true"
  delegate_to: ghost
  when: verdicts[inventory_hostname] | default('') == 'vanish'
`

func TestARolloutHaltsAndResumes(t *testing.T) {
	t.Parallel()
	// One core takes a stack with a name, and the other one with none.
	for core, name := range map[ansible.Core]string{ansible.Default: "platform", ansible.Core214: ""} {
		t.Run(string(core), func(t *testing.T) {
			folder, sites := t.TempDir(), map[string]stackTask{}
			for _, host := range []string{"a", "b", "c"} {
				c := initialisedBare(t)
				sites[host] = newStack(t, c)
				assert.NilError(t, os.Symlink(sites[host].auditor.Kubeconfig(), filepath.Join(folder, host)))
				c.Zarf(t, "package", "deploy", member{name: "shop"}.build(t), "--confirm").OK(t)
			}
			_, closed, _ := strings.Cut(server.FreeAddress(t), ":")
			inventory := fmt.Sprintf(`
clusters:
  vars:
    ansible_host: 127.0.0.1
    ansible_port: %s
    zarf_delegate_to: localhost
    zarf_kubeconfig: "{{ folder }}/{{ inventory_hostname }}"
    zarf_stack_name: %q
    zarf_packages_to_deploy: [%s, %s]
    zarf_rollout_waves: [far, lab, pilot, all]
    zarf_rollout_soak: 1
    zarf_rollout_gate: checks/gate.yml
  hosts: {a: {}, b: {}, c: {}, ghost: {zarf_delegate_to: ghost}}
far: {hosts: {ghost: {}}}
lab: {hosts: {a: {}}}
pilot: {hosts: {a: {}, b: {}}}
`, closed, name, member{name: "cache"}.build(t), welcoming(t, "shop"))
			// Each run has a new working folder, as on another controller.
			start := func(verdicts ansible.Args, flags ...string) *ansible.Started {
				tools.WriteFiles(t, folder, fixture.Files{"gated": ""})
				return ansible.Start(t, "airgap.zarf.rollout", ansible.With(core), ansible.Inventory(inventory), ansible.Flags(flags...),
					ansible.Files(fixture.Files{"checks/gate.yml": rolloutGate, "checks/bad.yml": "- {name: a, no_such_module: {}}"}),
					ansible.Vars(ansible.Args{"folder": folder, "verdicts": verdicts, "zarf_report_dir": folder}))
			}
			ends := func(run ansible.Run, report, messages, gated string, phrases ...string) {
				t.Helper()
				t.Log(run.Output)
				assert.Equal(t, rolloutReport(t, folder), report)
				assert.Equal(t, run.ExitCode == 0, len(phrases) == 0)
				var found []string
				for _, host := range []string{"a", "b", "c"} {
					found = append(found, sites[host].message(t, "shop")+"/"+sites[host].message(t, "cache"))
				}
				assert.Equal(t, strings.Join(found, " "), messages)
				assert.Equal(t, strings.Join(slices.Sorted(strings.FieldsSeq(tools.ReadFile(t, folder, "gated"))), " "), gated)
				for _, phrase := range phrases {
					assert.Check(t, strings.Contains(run.Output, phrase), phrase)
				}
			}
			const untouched, bound, one = "hello/ hello/ hello/", "-ezarf_rollout_plan={{folder}}/rollout.plan", "-ezarf_rollout_max_failures=1"
			none := ansible.Args{}

			ends(start(none).Wait(t), "halted: a 2 pending, b 3 pending, c 4 pending, ghost 1 unreachable", untouched, "",
				"halted before any site was changed", "ghost (wave 1) was unreachable in its preview")
			ends(start(none, one, "--check").Wait(t), "planned: a 2 pending, b 3 pending, c 4 pending, ghost 1 unreachable", untouched, "",
				"ghost (wave 1)")
			assert.Assert(t, start(none, one, "-ezarf_rollout_gate=checks/bad.yml").Wait(t).ExitCode != 0)
			for _, site := range sites {
				assert.Assert(t, cmp.Len(site.auditor.Writes(t), 0))
			}

			ends(start(ansible.Args{"b": "fail"}, one, bound).Wait(t),
				"halted: a 2 passed, b 3 rolled-back, c 4 pending, ghost 1 unreachable", "welcome/hello hello/ hello/", "a b",
				"halted after wave 3", "b (wave 3) failed its gate, and was rolled back: Smoke: no answer to {{ this }}")

			// The rollback has left a namespace, which the plan would have created.
			ends(start(none, one, bound).Wait(t), "halted: a 2 ok, b 3 failed, c 4 pending, ghost 1 unreachable", "welcome/hello hello/ hello/", "",
				"Its digest is not the plan's: cache has")
			start(none, "--limit=b,c", "--check").Wait(t).OK(t)

			killed := start(ansible.Args{"b": "hang"}, one, bound)
			suite.Eventually(t, "the gate", func() error {
				_, err := os.Stat(filepath.Join(folder, "hanging"))
				assert.Assert(t, !killed.Exited(), killed.Output(t))
				return err
			})
			assert.NilError(t, killed.KillGroup())
			assert.NilError(t, os.Remove(filepath.Join(folder, "hanging")))
			ends(killed.Wait(t), "running: a 2 ok, b 3 running, c 4 pending, ghost 1 unreachable", "welcome/hello welcome/hello hello/", "b", "Hang")

			ends(start(ansible.Args{"b": "fail", "c": "vanish"}, bound, "--limit=b,c", "-ezarf_rollout_waves=2").Wait(t),
				"halted: b 1 rolled-back, c 1 unreachable", "welcome/hello hello/ welcome/hello", "b c", "c (wave 1) was unreachable in its gate")

			ends(start(none, bound, "--limit=!ghost").Wait(t), "finished: a 2 ok, b 3 passed, c 4 passed", "welcome/hello welcome/hello welcome/hello", "b c")
			before := len(sites["a"].auditor.Writes(t))
			ends(start(none, bound, "--limit=!ghost").Wait(t).Unchanged(t), "finished: a 2 ok, b 3 ok, c 4 ok", "welcome/hello welcome/hello welcome/hello", "")
			assert.Assert(t, len(sites["a"].auditor.Writes(t)) <= before)
		})
	}
}

func TestARolloutThatLosesEverySiteLeavesItsReport(t *testing.T) {
	t.Parallel()
	for _, core := range []ansible.Core{ansible.Default, ansible.Core214} {
		folder := t.TempDir()
		_, closed, _ := strings.Cut(server.FreeAddress(t), ":")
		play := func(vars ansible.Args) ansible.Run {
			return ansible.Playbook(t, "airgap.zarf.rollout", ansible.With(core), ansible.On(cluster.SharedBare(t)),
				ansible.Inventory("ghost ansible_host=127.0.0.1 ansible_port="+closed+"\n[clusters]\nonly ansible_connection=local\n"),
				ansible.Files(fixture.Files{"gate.yml": rolloutGate}), ansible.Vars(ansible.Args{
					"zarf_packages_to_deploy": []ansible.Args{roleItem(t, cluster.Unique("lost"), nil)}, "zarf_report_dir": folder,
					"zarf_rollout_gate": "gate.yml", "folder": folder, "verdicts": ansible.Args{"only": "vanish"},
				}), ansible.Vars(vars))
		}
		play(nil).Task(t, "Report the halt").Is(t, ansible.Failed, "only (wave 1) was unreachable in its gate")
		assert.Equal(t, rolloutReport(t, folder), "halted: only 1 unreachable")
		play(ansible.Args{"zarf_delegate_to": "ghost"}).Task(t, "Report the halt").Is(t, ansible.Failed, "unreachable in its preview")
		play(ansible.Args{"zarf_rollout_soak": "{{ typo }}"}).Task(t, "Report the halt").Is(t, ansible.Failed, "typo")
		play(ansible.Args{"zarf_rollout_soak": "long"}).Task(t, "Report the halt").Is(t, ansible.Failed, "zarf_rollout_soak: ")
		assert.Equal(t, rolloutReport(t, folder), "halted: only 0 pending")
	}
}
