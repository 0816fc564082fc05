package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// stackOf lists independent packages. Their names are the same in every run, so that the fixtures' cache serves them.
func stackOf(b *testing.B, prefix string, count int, build func(name string) string) (items []ansible.Args) {
	b.Helper()
	for i := range count {
		name := fmt.Sprintf("%s-%d", prefix, i)
		items = append(items, ansible.Args{"name": name, "path": build(name), "needs": []string{}})
	}
	return items
}

func stackPlay(b *testing.B, items []ansible.Args, parallel int, recap string) contender {
	b.Helper()
	return benchPlay(b, ansible.Args{"airgap.zarf.zarf_stack": ansible.Args{"name": "bench", "packages": items, "parallel": parallel}}, recap)
}

func commandLoop(b *testing.B, items []ansible.Args) contender {
	b.Helper()
	return benchPlay(b, ansible.Args{"ansible.builtin.command": tools.ZarfBinary(b) + " package deploy {{ item.path }} --confirm", "loop": items}, "")
}

func benchPlay(b *testing.B, task ansible.Args, recap string) contender {
	b.Helper()
	play, err := json.Marshal([]ansible.Args{{"hosts": "localhost", "gather_facts": false, "tasks": []ansible.Args{task}}})
	assert.NilError(b, err)
	return func() (*exec.Cmd, func(tools.Output)) {
		cmd := ansible.Command(b, "ansible-playbook", []string{"play.yml"}, ansible.On(cluster.Shared(b)), ansible.Files(map[string]string{"play.yml": string(play)}))
		return cmd, func(output tools.Output) { assert.Assert(b, cmp.Contains(output.OK(b), recap)) }
	}
}

// removeStack also waits for the namespaces to go, so that the next deploy is a first one and has the machine to itself.
func removeStack(b *testing.B, items []ansible.Args) {
	b.Helper()
	c, namespaces := cluster.Shared(b), []string{"delete", "namespace", "--timeout=10m"}
	ansible.Direct(b, "zarf_stack", ansible.Args{"name": "bench", "packages": items, "state": "absent", "parallel": 8}, ansible.On(c)).Is(b, ansible.Changed)
	for _, item := range items {
		namespaces = append(namespaces, fmt.Sprint(item["name"]))
	}
	c.Kubectl(b, namespaces...).OK(b)
}

var earlierCollection = flag.String("bench.earlier", "", "the collections path of a release that Audit also times")

// BenchmarkAudit has 50 inventory hosts share one cluster, and each check all of a converged stack of 20.
func BenchmarkAudit(b *testing.B) {
	packages := stackOf(b, "bench-stack", 20, func(name string) string { return fixture.App(b, name) })
	measure(b, stackPlay(b, packages, 8, ""))
	vars, err := json.Marshal(ansible.Args{"zarf_packages_to_deploy": packages, "zarf_report_dir": b.TempDir()})
	assert.NilError(b, err)
	files := map[string]string{"vars.json": string(vars), "inventory": "[clusters]\nsite-[01:50] ansible_connection=local\n"}
	audit := func(options ...ansible.Option) contender {
		return func() (*exec.Cmd, func(tools.Output)) {
			args := strings.Fields("airgap.zarf.audit --inventory=inventory --extra-vars=@vars.json")
			cmd := ansible.Command(b, "ansible-playbook", args, append(options, ansible.On(cluster.Shared(b)), ansible.Files(files))...)
			return cmd, func(output tools.Output) { assert.Assert(b, cmp.Contains(output.OK(b), "50 clusters: 50 ok")) }
		}
	}
	contenders := []contender{audit()}
	if *earlierCollection != "" {
		contenders = append(contenders, audit(ansible.Env("ANSIBLE_COLLECTIONS_PATH="+*earlierCollection)))
	}
	raceAs(b, [2]string{"ours", "earlier"}, contenders...)
}
