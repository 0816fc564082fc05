package e2e

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// remoteHeldPackage needs no cluster. Its action makes the file "started", and waits for the file "release".
func remoteHeldPackage(t *testing.T, host *server.Host) string {
	t.Helper()
	return host.Share(t, fixture.FromFiles(t, fixture.Files{"zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: held}
components:
  - name: held
    required: true
    actions: {onDeploy: {before: [{cmd: 'touch started; until [ -e release ]; do sleep 0.2; done'}]}}
`}))
}

// remoteSharedProgram spares each host an upload.
func remoteSharedProgram(t *testing.T, host *server.Host) string {
	t.Helper()
	program := host.Share(t, ansible.Binary(t, deployModule))
	assert.NilError(t, os.Chmod(program, 0o755))
	return program
}

func remoteAwaitFile(t *testing.T, run *ansible.Started, path, text string) {
	t.Helper()
	suite.Eventually(t, text+" in "+path, func() error {
		content, err := os.ReadFile(path)
		if err == nil && !strings.Contains(string(content), text) {
			err = errors.New(string(content))
		}
		assert.Assert(t, err == nil || run == nil || !run.Exited(), "the playbook has ended")
		return err
	})
}

func TestRemoteCtrlCStopsTheModuleUnlessItIsAsync(t *testing.T) {
	t.Parallel()
	ways := map[string]string{
		"plain":          "",
		"unshared":       ` ansible_ssh_common_args="-S none"`,
		"forced-tty":     ` ansible_ssh_extra_args="-o RequestTTY=force"`,
		"root":           remoteBecome,
		"root-pipelined": remoteBecome + remotePipelined,
		"async":          " seconds=300",
	}
	remoteOnEachCore(t, func(t *testing.T, core ansible.Option) {
		host := server.NewHost(t)
		var lines []string
		for _, name := range slices.Sorted(maps.Keys(ways)) {
			lines = append(lines, name+ways[name])
			assert.NilError(t, errors.Join(os.Mkdir(host.Path("tmp", name), 0o755), os.Chmod(host.Path("tmp", name), 0o777)))
		}
		run := ansible.Start(t, `
- hosts: all
  gather_facts: false
  tasks:
    - airgap.zarf.zarf_package_deploy:
        package: "{{ package }}"
        directory: "{{ folder }}/{{ inventory_hostname }}"
        log_file: zarf.log
        wrapper_binary: "{{ program }}"
      environment: {XDG_STATE_HOME: "{{ folder }}/{{ inventory_hostname }}"}
      async: "{{ seconds | default(0) }}"
`, core, ansible.Inventory(host.Inventory(lines...)), ansible.Flags(fmt.Sprint("--forks=", len(ways))),
			ansible.Vars(ansible.Args{"package": remoteHeldPackage(t, host), "folder": host.Path("tmp"), "program": remoteSharedProgram(t, host)}))
		for name := range ways {
			remoteAwaitFile(t, run, host.Path("tmp", name, "started"), "")
		}
		// A terminal sends Ctrl-C to the whole process group.
		assert.NilError(t, syscall.Kill(-run.Pid, syscall.SIGINT))
		assert.Check(t, is.Contains(run.Wait(t).Output, "User interrupted execution"))
		for name := range ways {
			if name != "async" {
				remoteAwaitFile(t, nil, host.Path("tmp", name, "zarf.log"), "failed: interrupted by a signal (hangup)")
			}
		}
		tools.WriteFiles(t, host.Path("tmp/async"), map[string]string{"release": ""})
		remoteAwaitFile(t, nil, host.Path("tmp/async/zarf.log"), "] deployed held")
		suite.Eventually(t, "the temporary files to go", func() error {
			if left := remoteGlob(t, host.Path("tmp/zarf-ansible-*")); len(left) > 0 {
				return fmt.Errorf("left: %v", left)
			}
			return nil
		})
	})
}

func TestRemoteProgressIsReadUnderAsyncAsDocumented(t *testing.T) {
	t.Parallel()
	host := server.NewHost(t)
	folder := host.Home("operator")
	example := tools.Examples(t, "reference/remote-hosts.md", 1)[0]
	run := ansible.Start(t, strings.ReplaceAll(example, "delay: 10", "delay: 1"), ansible.Inventory(host.Inventory("node1")),
		ansible.Vars(ansible.Args{"package": remoteHeldPackage(t, host)}))
	remoteAwaitFile(t, run, folder+"/deploy-status.json", `"step":"running actions"`)
	suite.Eventually(t, "the playbook to show a step", func() error {
		if output := run.Output(t); !run.Exited() && !strings.Contains(output, "TASK [Wait for the result]") {
			return errors.New(output)
		}
		return nil
	})
	tools.WriteFiles(t, folder, map[string]string{"release": ""})
	done := run.Wait(t).OK(t)
	assert.Check(t, is.Regexp(`^running after \d+ s: .*\w`, done.Task(t, "Show the progress").Text("msg")))
	done.Task(t, "Wait for the result").Is(t, ansible.Changed, "deployed held")
	assert.Check(t, is.Contains(tools.ReadFile(t, folder, "deploy.log"), "component 1/1 held: running actions"))
}
