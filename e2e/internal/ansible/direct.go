package ansible

import (
	"bytes"
	"encoding/json"
	"maps"
	"os/exec"
	"strings"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// Direct runs a module's binary on JSON, with no Ansible. It honours On, Env, Files, Check and Diff.
func Direct(t suite.T, module string, args Args, options ...Option) Task {
	t.Helper()
	return Answer(t, tools.Run(t, DirectCommand(t, module, args, options...)))
}

// DirectCommand prepares what Direct runs. Start it with tools.Start to send it signals, and give its output to Answer.
func DirectCommand(t suite.T, module string, args Args, options ...Option) *exec.Cmd {
	t.Helper()
	s := collect(options)
	request := Args{"_ansible_module_name": module, "_ansible_check_mode": s.check, "_ansible_diff": s.diff}
	maps.Copy(request, args)
	input, err := json.Marshal(request)
	assert.NilError(t, err)

	cmd := tools.Command(Binary(t, programOf(t, module)))
	s.prepare(t, cmd)
	cmd.Env = append(cmd.Env, s.env...)
	cmd.Stdin = bytes.NewReader(input)
	return cmd
}

func programOf(t suite.T, module string) string {
	t.Helper()
	if onlyMulticall() {
		return multicall
	}
	var entry struct {
		Program string `json:"program"`
	}
	assert.NilError(t,
		json.Unmarshal([]byte(tools.ReadFile(t, tools.Root("collection/meta/modules", module+".json"))), &entry))
	return entry.Program
}

// Answer parses what a module's binary printed, which must be one JSON object, with exit status 0.
func Answer(t suite.T, output tools.Output) Task {
	t.Helper()
	task := Task{Name: strings.Fields(output.Command)[0], Status: OK, Output: output.Stdout + output.Stderr}
	assert.NilError(t, json.Unmarshal([]byte(output.OK(t)), &task.Result), task.Output)
	for _, status := range []Status{Skipped, Changed, Failed} {
		if task.Result[string(status)] == true {
			task.Status = status
		}
	}
	return task
}
