package api

import (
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

// coreDouble makes the pinned ansible-core behave as another, which testdata/cores/double.py describes.
func coreDouble(t *testing.T, name string) []ansible.Option {
	t.Helper()
	return []ansible.Option{
		ansible.With(ansible.Core220), ansible.Env("E2E_DOUBLE=" + name),
		ansible.Files(map[string]string{"callback/double.py": tools.ReadFile(t, tools.Root("e2e/testdata/cores/double.py"))}),
	}
}

func TestCoresGiveTheSameResults(t *testing.T) {
	t.Parallel()
	programs := t.TempDir()
	tools.WriteFiles(t, programs, map[string]string{
		"silent": "#!/bin/sh\ncat >/dev/null; echo 'half {'; echo dying >&2; exit 3\n",
		"noisy": "#!/bin/sh\ncat >/dev/null; echo 'Welcome {user}'\n" +
			`echo '{"changed": true, "warnings": ["mind the gap"], "ansible_facts": {"a": 1}, "add_group": "b"}'; echo Goodbye` + "\n",
	})
	for name, core := range map[string][]ansible.Option{
		"default": nil, "2.14": {ansible.With(ansible.Core214)}, "double of 2.21": coreDouble(t, "2.21"),
	} {
		t.Run(name, func(t *testing.T) {
			core = append(core, ansible.Vars(ansible.Args{"programs": programs}))
			run := ansible.Playbook(t, tools.Root("e2e/testdata/cores/results.yml"), core...).OK(t)
			run.Task(t, "ok").Is(t, ansible.OK)
			assert.Equal(t, run.Task(t, "templates stay text").Text("msg"), "{{ 6 * 7 }}")
			run.Task(t, "failed").Is(t, ansible.Failed, "argz")

			async := run.Task(t, "async").Is(t, ansible.OK)
			assert.Check(t, cmp.Contains(async.Text("results.0.zarf.output"), "Client Version"))
			assert.Check(t, cmp.Contains(async.Text("results.1.zarf.output"), "kind: Config"))

			noisy := run.Task(t, "noisy").Is(t, ansible.Changed)
			assert.Equal(t, noisy.Text("ansible_facts")+noisy.Text("add_group"), "")
			assert.Check(t, cmp.Contains(run.Output, "[WARNING]: mind the gap"))
			assert.Equal(t, strings.Count(run.Output, "WARNING"), 1, run.Output)

			silent := run.Task(t, "silent").Is(t, ansible.Failed, "status 3", "gave no result")
			assert.Check(t, cmp.Contains(silent.Text("module_stdout"), "half {"))
			assert.Check(t, cmp.Contains(silent.Text("module_stderr"), "dying"))
		})
	}
}

func TestCoresOfAnUnknownShapeAreNamed(t *testing.T) {
	t.Parallel()
	for double, method := range map[string]string{"new-argument": "_transfer_data", "new-result": "_low_level_execute_command"} {
		ansible.Module(t, "zarf_kubectl", ansible.Args{"args": "version,--client"}, coreDouble(t, double)...).
			Is(t, ansible.Failed, "cannot run on ansible-core 2.20.", "ActionBase."+method)
	}
}

func coreFile(t *testing.T, folder, name string) ansible.Option {
	t.Helper()
	return ansible.Files(map[string]string{folder + "/" + name: tools.ReadFile(t, tools.Root("e2e/testdata/cores", name))})
}

func TestCoresKeepThePrivateInterfaceThatIsUsed(t *testing.T) {
	t.Parallel()
	for _, core := range []ansible.Core{ansible.Core220, ansible.Core214} {
		found := ansible.Tasks(t, "- {name: contract, contract: {}}", ansible.With(core), coreFile(t, "action_plugins", "contract.py")).OK(t).Task(t, "contract")
		assert.Check(t, cmp.Contains(found.Text("version"), string(core)))
		assert.Check(t, cmp.Len(found.Strings("broken"), 0))
	}
}

func TestAConnectionWithOneShellGetsItsStepsAtTheEnd(t *testing.T) {
	t.Parallel()
	garbled := filepath.Join(t.TempDir(), "garbled")
	// It lasts beyond the pause after which a watcher would start.
	pkg := fixture.FromFiles(t, fixture.Files{
		"zarf.yaml": "kind: ZarfPackageConfig\nmetadata: {name: one-shell}\n" +
			"components: [{name: slow, required: true, actions: {onDeploy: {before: [{cmd: sleep 2}]}}}]",
	})
	task := ansible.Module(t, deployModule, ansible.Args{"package": pkg}, coreFile(t, "connection_plugins", "one_shell.py"),
		ansible.Inventory("node ansible_connection=one_shell\n"), ansible.Env("E2E_GARBLED="+garbled, "XDG_STATE_HOME="+t.TempDir()))
	assert.Check(t, cmp.Contains(task.Is(t, ansible.Changed).Output, "[node] component 1/1 slow: "))
	_, err := os.Stat(garbled)
	assert.ErrorIs(t, err, os.ErrNotExist)
}
