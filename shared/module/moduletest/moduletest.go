// Package moduletest runs modules, and code that needs a task, inside a test's own process.
package moduletest

import (
	"encoding/json"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// NewTask returns a task whose temporary folders go when the test ends.
func NewTask(tb testing.TB) *module.Task {
	tb.Helper()
	task := &module.Task{Secrets: &redact.Set{}, Common: module.Common{Tmpdir: tb.TempDir()}}
	tb.Cleanup(func() { assert.Check(tb, task.Close()) })
	return task
}

// Run executes a module on the arguments, and returns its answer as Ansible would parse it.
// It suits modules that start no child of their own.
func Run(tb testing.TB, m module.Module, args map[string]any) map[string]any {
	tb.Helper()
	input, err := json.Marshal(args)
	assert.NilError(tb, err)
	output, err := json.Marshal(
		module.Execute(tb.Context(), []module.Module{m}, module.Call{Program: m.Name, Input: input}))
	assert.NilError(tb, err)
	var answer map[string]any
	assert.NilError(tb, json.Unmarshal(output, &answer))
	return answer
}
