package e2e

import (
	"encoding/json"
	"fmt"
	"html"
	"net"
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

// auditIn returns each host's entry in a folder's audit.json.
func auditIn(t *testing.T, folder string) map[string]ansible.Task {
	t.Helper()
	var report struct{ Clusters []ansible.Args }
	assert.NilError(t, json.Unmarshal([]byte(tools.ReadFile(t, folder, "audit.json")), &report))
	hosts := map[string]ansible.Task{}
	for _, entry := range report.Clusters {
		hosts[entry["host"].(string)] = ansible.Task{Name: entry["host"].(string), Status: ansible.Status(entry["status"].(string)), Result: entry}
	}
	return hosts
}

func TestAuditOfAFleet(t *testing.T) {
	t.Parallel()
	stackOnEachCore(t, func(t *testing.T, core ansible.Option, suffix string) {
		const secret, markup = "audit-canary", "<script>{{ 6 * 7 }}</script>"
		c, name, reports := cluster.FreshBare(t), "audit-"+suffix, filepath.Join(t.TempDir(), "reports")
		c.AddState(t)
		pkg, edited := stackPackage(t, name, "requires: {}", ""), fixture.Settings(t, name+"-edited")
		unready := fixture.FromFiles(t, fixture.Files{
			"zarf.yaml": "kind: ZarfPackageConfig\nmetadata: {name: PKG}\n" +
				"components: [{name: web, required: true, manifests: [{name: web, namespace: PKG, noWait: true, files: [web.yaml]}]}]",
			"web.yaml": stackWorkload("Deployment", "PKG", "web", "v1"),
		}, fixture.Replace("PKG", name+"-unready"))
		ansible.Direct(t, "zarf_stack", ansible.Args{"name": name, "packages": []ansible.Args{{"path": pkg}, {"path": edited}, {"path": unready}}}, ansible.On(c)).
			Is(t, ansible.Changed)
		c.Kubectl(t, "patch", "configmap", name+"-edited", "--namespace="+name+"-edited", `--patch={"data":{"message":"`+markup+`"}}`).OK(t)

		user, link := c.NewUser(t), c.NewLink(t)
		link.Cut()
		_, closedPort, err := net.SplitHostPort(server.FreeAddress(t))
		assert.NilError(t, err)
		hangs := t.TempDir()
		tools.WriteFiles(t, hangs, map[string]string{"program": "#!/bin/sh\nexec sleep 60\n"})
		assert.NilError(t, os.Chmod(filepath.Join(hangs, "program"), 0o700))

		inventory := strings.NewReplacer("PKG", pkg, "NAME", name).Replace(fmt.Sprintf(`
all: {vars: {ansible_connection: local, zarf_kubeconfig: %s}, hosts: {bystander: {}}}
clusters:
  hosts:
    no-ssh: {ansible_connection: ssh, ansible_host: 127.0.0.1, ansible_port: %s, zarf_packages_to_deploy: [{path: PKG}]}
    listed: {zarf_packages_to_deploy: [{path: PKG}]}
    folder: {zarf_plan_directory: %s, zarf_package_overrides: {NAME: {set_variables: {MESSAGE: %s}}}}
    edited: {zarf_force_conflicts: true, zarf_packages_to_deploy: [{path: PKG, delegate_to: bystander}, {path: %[5]s}]}
    conflict: {zarf_stack: {packages: [{path: %[5]s}, {path: PKG}]}}
    unready: {zarf_packages_to_deploy: [{path: %s}]}
    no-api: {zarf_kubeconfig: %s, zarf_packages_to_deploy: [{path: PKG}]}
    hangs: {zarf_stack_wrapper: %s/program, zarf_audit_timeout: 2, zarf_packages_to_deploy: [{path: PKG}]}
    undefined: {zarf_packages_to_deploy: "{{ misspelt }}"}
    no-stack: {}
`, user.Kubeconfig(), closedPort, stackFolder(t, pkg), secret, edited, unready, link.Kubeconfig(), hangs))
		audit := func(options ...ansible.Option) ansible.Run {
			return ansible.Playbook(t, "airgap.zarf.audit", append(options, core, ansible.Inventory(inventory), ansible.Vars(ansible.Args{"zarf_report_dir": reports}))...)
		}

		run := audit()
		assert.Assert(t, run.ExitCode == 2 && run.Recap.Failed == 9 && run.Recap.Changed == 0, run.Output)
		hosts := auditIn(t, reports)
		assert.Equal(t, hosts["listed"].Is(t, "ok").Text("packages.0.health"), "healthy")
		assert.Check(t, cmp.Contains(hosts["folder"].Is(t, "differs").Text("packages.0.reasons"), "MESSAGE"))
		assert.Check(t, cmp.Contains(hosts["edited"].Is(t, "differs").Text("packages.1.diffs"), markup))
		assert.Equal(t, hosts["conflict"].Is(t, "failed").Text("packages.1.status"), "ok")
		assert.Check(t, cmp.Contains(hosts["conflict"].Text("packages.0.diffs"), markup))
		for host, isUnlisted := range map[string]bool{"listed": true, "edited": false} {
			unlisted := hosts[host].Text("unlisted")
			assert.Check(t, strings.Contains(unlisted, `"`+name+`-edited"`) == isUnlisted && !strings.Contains(unlisted, `"`+name+`"`), unlisted)
			assert.Check(t, cmp.Contains(hosts[host].Text("images"), fixture.BaseImage))
		}
		assert.Check(t, cmp.Contains(hosts["unready"].Is(t, "unhealthy").Text("packages.0.unhealthy"), "/web is not ready"))
		for host, cause := range map[string]string{"no-ssh": "refused", "no-api": "cannot be reached", "hangs": "zarf_audit_timeout", "undefined": "misspelt", "no-stack": "zarf_stack"} {
			hosts[host].Is(t, "unchecked", cause)
		}
		page := tools.ReadFile(t, reports, "audit.html")
		assert.Check(t, strings.Contains(page, html.EscapeString(markup)) && strings.Count(page, "<script") == 1)
		assert.Check(t, !strings.Contains(run.Output+page+tools.ReadFile(t, reports, "audit.json"), secret))

		audit(ansible.Check(), ansible.Flags("--limit=listed,unready"), ansible.Vars(ansible.Args{"zarf_audit_require_health": false})).Unchanged(t)
		limited := auditIn(t, reports)
		assert.Check(t, len(limited) == len(hosts) && limited["unready"].Get("passed") == true)
		assert.DeepEqual(t, limited["edited"].Result, hosts["edited"].Result)
		audit(ansible.Flags("--limit=bystander")).Task(t, "Check that there is a cluster to audit").Is(t, ansible.Failed, "nothing was audited")
		assert.Check(t, cmp.Len(user.Writes(t), 0))
	})
}
