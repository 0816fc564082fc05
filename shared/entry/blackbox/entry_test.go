// These tests are apart from package entry, whose supervisor would take over a test binary and exit with status 0.
package blackbox_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	"gotest.tools/v3/poll"

	"github.com/zarf-ansible/zarf-ansible/shared/progress"
)

const canary = "canary-4f1c9b"

var binary string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "unruly")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	binary = filepath.Join(folder, "unruly")
	if output, err := exec.CommandContext(context.Background(), "go", "build", "-o", binary, "../testdata/unruly").CombinedOutput(); err != nil {
		panic(string(output))
	}
	m.Run()
}

type call struct {
	*exec.Cmd
	output             *bytes.Buffer
	tmpdir, statusFile string
}

// prepare merges stderr into stdout, as SSH's terminal does.
func prepare(t *testing.T, input string, args ...string) call {
	t.Helper()
	c := call{exec.CommandContext(t.Context(), binary, args...), &bytes.Buffer{}, t.TempDir(), ""}
	c.Stdin, c.Stdout, c.Stderr, c.Env = strings.NewReader(input), c.output, c.output, append(os.Environ(), "TMPDIR="+c.tmpdir)
	return c
}

// answer requires exit status 0, one JSON object and nothing else, no secret, and no file left behind.
func (c call) answer(t *testing.T) map[string]any {
	t.Helper()
	if c.Process == nil {
		assert.NilError(t, c.Start())
	}
	assert.NilError(t, c.Wait())
	var answer map[string]any
	assert.NilError(t, json.Unmarshal(c.output.Bytes(), &answer), c.output.String())
	assert.Check(t, !strings.Contains(c.output.String(), canary), c.output.String())
	assert.Check(t, cmp.Len(c.leftovers(t), 0))
	return answer
}

func (c call) leftovers(t *testing.T) []os.DirEntry {
	t.Helper()
	entries, err := os.ReadDir(c.tmpdir)
	assert.NilError(t, err)
	return entries
}

func TestOneObjectWhateverHappens(t *testing.T) {
	for do, want := range map[string]string{
		"nothing":   "msg ********",
		"child":     "msg ********",
		"panic":     "internal error in unruly, please report it with this text: oops ********",
		"goroutine": "panic: oops ********",
		"exit":      "giving up on ********",
	} {
		t.Run(do, func(t *testing.T) {
			answer := prepare(t, fmt.Sprintf(`{"do": %q, "password": %q, "_ansible_diff": true, "_ansible_future": 1}`, do, canary)).answer(t)
			assert.Check(t, cmp.Contains(answer["msg"], want))
			assert.Equal(t, answer["failed"], !strings.HasPrefix(want, "msg"))
		})
	}
	crashing := prepare(t, "{}")
	crashing.Env = append(crashing.Env, "PANIC_AT_IMPORT=1")
	assert.Check(t, cmp.Contains(crashing.answer(t)["msg"], "panic: at import"))
}

func TestBadRequests(t *testing.T) {
	for input, want := range map[string]string{
		"":                                       "This program is run by Ansible",
		"[1]":                                    "not one JSON object",
		`{"pasword": "` + canary + `"}`:          "did you mean password?",
		`{"_ansible_check_mode": "perhaps"}`:     "_ansible_check_mode",
		`{"_ansible_zarf_protocol": 2}`:          "protocol mismatch",
		`{"_ansible_module_name": "a.b.third"}`:  `does not hold the module "third"`,
		`{"do": "x", "parameters": {"do": "y"}}`: "both directly and in parameters",
	} {
		answer := prepare(t, input).answer(t)
		assert.Equal(t, answer["failed"], true)
		assert.Check(t, cmp.Contains(answer["msg"], want))
	}
}

func TestResultKeysAreTheSameOnEveryPath(t *testing.T) {
	good, _ := prepare(t, `{"timeout": 5, "_ansible_zarf_optional": ["timeout"]}`).answer(t)["zarf"].(map[string]any)
	bad, _ := prepare(t, `{"timeout": 5}`).answer(t)["zarf"].(map[string]any)
	assert.DeepEqual(t, bad, good)
	assert.DeepEqual(t, good["reasons"], []any{})
	assert.Equal(t, good["moduleVersion"], "1.2.3")
}

func TestDispatch(t *testing.T) {
	arguments := filepath.Join(t.TempDir(), "args")
	for _, c := range []struct{ program, input, variable, want string }{
		{"AnsiballZ_other", `{}`, "", "other"},
		{"other", `{"_ansible_module_name": "airgap.zarf.unruly"}`, "", "unruly"},
		{"unruly", `{"_ansible_module_name": "unruly"}`, "other", "other"},
	} {
		assert.NilError(t, os.WriteFile(arguments, []byte(c.input), 0o600))
		run := prepare(t, "", arguments)
		run.Args[0], run.Env = c.program, append(run.Env, "ZARF_ANSIBLE_MODULE="+c.variable)
		report, _ := run.answer(t)["zarf"].(map[string]any)
		assert.Equal(t, report["module"], c.want)
	}

	zarf := prepare(t, "{}")
	zarf.Args[0], zarf.Env = "/some/where/zarf", append(zarf.Env, "ZARF_ANSIBLE_MODULE=unruly")
	assert.ErrorContains(t, zarf.Run(), "exit status 3")
	assert.Equal(t, zarf.output.String(), "I am zarf\n")

	version := prepare(t, "", "--version")
	assert.NilError(t, version.Run())
	assert.Check(t, cmp.Regexp(`^unruly 1.2.3\nother 4.5.6\nzarf v\d`, version.output.String()))
}

// linger starts a module that has an orphaned descendant, and returns a check that this one is gone.
func linger(t *testing.T, do string) (call, poll.Check) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "status.json")
	run := prepare(t, fmt.Sprintf(`{"do": %q, "status_file": %q}`, do, path))
	run.statusFile = path
	run.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	assert.NilError(t, run.Start())
	var status progress.Status
	poll.WaitOn(t, func(poll.LogT) poll.Result {
		if text, err := os.ReadFile(path); err != nil || json.Unmarshal(text, &status) != nil || status.Step == "" {
			return poll.Continue("the module has not started")
		}
		return poll.Success()
	}, poll.WithTimeout(time.Minute))
	return run, func(poll.LogT) poll.Result {
		if stat, err := os.ReadFile("/proc/" + status.Step + "/stat"); err == nil && !bytes.Contains(stat, []byte(") Z")) {
			return poll.Continue("the orphan lives")
		}
		return poll.Success()
	}
}

func TestFirstSignalCancels(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		for _, reach := range []int{1, -1} { // The process alone, and its whole group.
			run, orphanGone := linger(t, "obey")
			assert.NilError(t, syscall.Kill(reach*run.Process.Pid, signal))
			assert.Check(t, cmp.Contains(run.answer(t)["msg"], "interrupted by a signal ("+signal.String()))
			poll.WaitOn(t, orphanGone)
		}
	}
}

func TestSecondSignalExits(t *testing.T) {
	run, orphanGone := linger(t, "ignore")
	poll.WaitOn(t, func(log poll.LogT) poll.Result {
		assert.NilError(t, run.Process.Signal(syscall.SIGTERM))
		return orphanGone(log)
	}, poll.WithTimeout(time.Minute))
	assert.Check(t, cmp.Contains(run.answer(t)["msg"], "second signal"))
}

func TestKillLeavesNoChildAndTheNextRunSweeps(t *testing.T) {
	run, orphanGone := linger(t, "ignore")
	beside := prepare(t, `{"tmpdir": "`+run.tmpdir+`"}`)
	beside.answer(t)
	assert.Check(t, cmp.Len(run.leftovers(t), 1), "a live run's folder must stay")

	assert.NilError(t, run.Process.Kill())
	assert.ErrorContains(t, run.Wait(), "killed")
	poll.WaitOn(t, orphanGone, poll.WithTimeout(time.Minute))
	poll.WaitOn(t, func(poll.LogT) poll.Result {
		prepare(t, `{"tmpdir": "`+run.tmpdir+`"}`).answer(t)
		return poll.Compare(cmp.Len(run.leftovers(t), 0))
	}, poll.WithTimeout(time.Minute))
}

// A worker that saw its child end would go on, as to release its Lease, after Ansible had been told that it was dead.
func TestAKilledRunDoesNotReactToItsChildsEnd(t *testing.T) {
	run, childGone := linger(t, "react")
	assert.NilError(t, run.Process.Kill())
	assert.ErrorContains(t, run.Wait(), "killed")
	poll.WaitOn(t, childGone, poll.WithTimeout(time.Minute))
	poll.WaitOn(t, func(poll.LogT) poll.Result {
		prepare(t, `{"tmpdir": "`+run.tmpdir+`"}`).answer(t)
		return poll.Compare(cmp.Len(run.leftovers(t), 0))
	}, poll.WithTimeout(time.Minute))
	status, err := os.ReadFile(run.statusFile)
	assert.NilError(t, err)
	assert.Check(t, cmp.Contains(string(status), `"status":"running"`))
}
