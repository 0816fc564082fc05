// Package ansible runs real ansible-playbook on this checkout's collection, with no zarf or kubectl on PATH.
package ansible

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"gotest.tools/v3/assert"
	"sigs.k8s.io/yaml"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

//go:embed callback/record.py
var recordCallback string

// Playbook runs a playbook: its YAML text, or else its path, or its name in the collection. A failed task does not fail
// the test: see Run.OK.
func Playbook(t suite.T, playbook string, options ...Option) Run {
	t.Helper()
	return Start(t, playbook, options...).Wait(t)
}

// Tasks runs a YAML list of tasks on every host, with no facts.
func Tasks(t suite.T, tasks string, options ...Option) Run {
	t.Helper()
	return Playbook(t, "- hosts: all\n  gather_facts: false\n  tasks:\n    "+
		strings.ReplaceAll(tasks, "\n", "\n    ")+"\n", options...)
}

// Module runs one module of the collection, such as "zarf_init", as a play of one task.
func Module(t suite.T, module string, args Args, options ...Option) Task {
	t.Helper()
	task := collect(options).keywords
	task["name"], task["airgap.zarf."+module] = module, args
	text, err := yaml.Marshal([]Args{task})
	assert.NilError(t, err)
	return Tasks(t, string(text), options...).Task(t, module)
}

// Started is a playbook that is running.
type Started struct {
	*tools.Process
	dir string
}

// Start is Playbook in the background.
func Start(t suite.T, playbook string, options ...Option) *Started {
	t.Helper()
	s := collect(options)
	cmd := s.command(t, "ansible-playbook")
	vars, err := json.Marshal(s.vars)
	assert.NilError(t, err)
	files := map[string]string{
		"inventory": s.inventory, "vars.json": string(vars), "callback/record.py": recordCallback, "record": "",
	}
	if strings.Contains(playbook, "\n") {
		files["playbook.yml"], playbook = playbook, "playbook.yml"
	} else if _, err := os.Stat(playbook); err == nil {
		playbook, err = filepath.Abs(playbook)
		assert.NilError(t, err)
	}
	tools.WriteFiles(t, cmd.Dir, files)

	cmd.Args = append(append(cmd.Args, playbook, "--inventory=inventory", "--extra-vars=@vars.json"), s.flags...)
	if s.check {
		cmd.Args = append(cmd.Args, "--check")
	}
	if s.diff {
		cmd.Args = append(cmd.Args, "--diff")
	}
	cmd.Env = append(cmd.Env, "ANSIBLE_CALLBACK_PLUGINS="+filepath.Join(cmd.Dir, "callback"),
		"E2E_RECORD="+filepath.Join(cmd.Dir, "record"))
	output, err := os.Create(filepath.Join(cmd.Dir, "output"))
	assert.NilError(t, err)
	defer output.Close()
	cmd.Stdout, cmd.Stderr = output, output
	return &Started{tools.Start(t, cmd), cmd.Dir}
}

// Output returns what the playbook has printed so far.
func (s *Started) Output(t suite.T) string {
	t.Helper()
	return tools.ReadFile(t, s.dir, "output")
}

// Wait waits for the playbook to end.
func (s *Started) Wait(t suite.T) Run {
	t.Helper()
	run := Run{ExitCode: s.Process.Wait().ExitCode}
	run.Output = s.Output(t)
	run.parse(t, tools.ReadFile(t, s.dir, "record"))
	return run
}

// Command prepares any of Ansible's programs, such as "ansible-doc", in the environment that Playbook uses. Run it with
// tools.Run. Only Core214 has "ansible-runner".
func Command(t suite.T, program string, args []string, options ...Option) *exec.Cmd {
	t.Helper()
	cmd := collect(options).command(t, program)
	cmd.Args = append(cmd.Args, args...)
	return cmd
}

func (s settings) command(t suite.T, program string) *exec.Cmd {
	t.Helper()
	folder := tools.Path("conda/ansible/bin")
	switch s.core {
	case Core214:
		folder = tools.Path("debian/ansible/launch")
	case Default:
		folder = cmp.Or(os.Getenv("E2E_ANSIBLE"), folder)
	}
	cmd := tools.Command(filepath.Join(folder, program))
	home := s.prepare(t, cmd)
	cmd.Env = append(append(cmd.Env,
		"ANSIBLE_COLLECTIONS_PATH="+CollectionsPath(t),
		"ANSIBLE_REMOTE_TMP="+filepath.Join(home, ".ansible/tmp"),
		"ANSIBLE_ASYNC_DIR="+filepath.Join(home, ".ansible_async"),
		"ANSIBLE_PYTHON_INTERPRETER=/usr/bin/python3",
	), s.env...)
	return cmd
}

// prepare gives a command a working folder and a minimal environment, and returns its home, which the run shares.
func (s settings) prepare(t suite.T, cmd *exec.Cmd) string {
	t.Helper()
	home := filepath.Join(os.TempDir(), "home")
	assert.NilError(t, os.MkdirAll(home, 0o755))
	cmd.Dir = t.TempDir()
	tools.WriteFiles(t, cmd.Dir, s.files)
	cmd.Env = append(tools.Environment(t), "HOME="+home)
	return home
}
