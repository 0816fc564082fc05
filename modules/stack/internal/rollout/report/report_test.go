package report

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/internal/base/environ"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

type object = map[string]any

// call runs the module in a folder, where it leaves its report.
func call(t *testing.T, folder string, args object) (answer object, report document) {
	t.Helper()
	args["dest"], args["hosts"] = "out", []string{"<north>"}
	input, err := json.Marshal(args)
	assert.NilError(t, err)
	env, err := environ.New().Enter(folder)
	assert.NilError(t, err)
	answer = module.Execute(t.Context(), []module.Module{Module("0")}, module.Call{Input: input, Env: env})
	assert.Equal(t, answer["failed"], false, answer["msg"])
	assert.NilError(t, json.Unmarshal([]byte(read(t, folder, "out/rollout.json")), &report))
	return answer, report
}

func read(t *testing.T, folder, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(folder, name))
	assert.NilError(t, err)
	return string(text)
}

func previewed(variables object, isCheck bool) object {
	return object{"_ansible_check_mode": isCheck, "answers": object{"<north>": []object{{
		"step": "preview", "variables": variables,
		"zarf": object{"planDigest": "sha256:a", "plan": []object{{"action": "deploy", "name": "shop"}}},
	}}}}
}

func TestTheReportFollowsTheRollout(t *testing.T) {
	folder, bound := t.TempDir(), object{"zarf_rollout_plan": "plans/release"}
	answer, report := call(t, folder, previewed(bound, false))
	assert.Assert(t, cmp.Contains(answer["halt"], "run the playbook with --check"))
	assert.Equal(t, report.Status, "halted")

	answer, report = call(t, folder, previewed(bound, true))
	assert.Equal(t, answer["wave"], 0)
	assert.Equal(t, report.Status, "planned")
	onWindows := "\ufeff" + strings.ReplaceAll(read(t, folder, "plans/release"), "\n", "\r\n")
	assert.NilError(t, os.WriteFile(filepath.Join(folder, "plans/release"), []byte(onWindows), 0o600))
	call(t, folder, previewed(bound, true))
	assert.Equal(t, read(t, folder, "plans/release"), onWindows)

	answer, report = call(t, folder, previewed(bound, false))
	assert.Equal(t, answer["wave"], 1)
	assert.Assert(t, report.Status == "running" && !report.Passed)

	answer, report = call(t, folder, object{"state": answer["state"], "answers": object{"<north>": []object{{
		"step": "deploy", "failed": true, "msg": "<b>broken",
		"zarf": object{"rolledBack": true, "versions": []object{{"name": "shop", "before": "1", "version": "2", "deployedVersion": "1"}}},
	}}}})
	assert.Assert(t, answer["wave"] == 0 && report.Status == "halted" && report.Summary["rolled-back"] == 1)
	page := read(t, folder, "out/rollout.html")
	assert.Assert(t, cmp.Contains(page, "<bdi>shop</bdi> <bdi>1</bdi>, wanted <bdi>2</bdi>"))
	assert.Assert(t, strings.Contains(page, "&lt;b&gt;broken") && !strings.Contains(page, "<north>"))
}

func TestGates(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeff- name: a\r\n  debug: {msg: !unsafe '{{'}\r\n": "",
		"$ANSIBLE_VAULT;1.1;AES256\n3132\n":                   "",
		"absent":                                              "no such file",
		"# later\n":                                           "is not a list of tasks",
		"[]":                                                  "is not a list of tasks",
		"name: a\ncommand: b":                                 "is not a list of tasks",
		"- name: a\n- hosts: all":                             "line 2 of",
		"- curl":                                              "is not a task",
		"- {a":                                                "gate.yml: ",
	} {
		folder := t.TempDir()
		if text != "absent" {
			assert.NilError(t, os.WriteFile(filepath.Join(folder, "gate.yml"), []byte(text), 0o600))
		}
		answer, _ := call(t, folder, previewed(object{"zarf_rollout_gate": "gate.yml"}, false))
		assert.Assert(t, cmp.Contains(answer["halt"], want))
		if want == "" {
			assert.DeepEqual(t, answer["gates"], []any{filepath.Join(folder, "gate.yml")})
		}
	}
}
