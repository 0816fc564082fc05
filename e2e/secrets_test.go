package e2e

import (
	"encoding/base64"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	"sigs.k8s.io/yaml"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// canaries maps what a secret is to its value.
type canaries map[string]string

func (c canaries) addState(state cluster.State) {
	c["registry push"], c["registry pull"] = state.Registry.PushPassword, state.Registry.PullPassword
	c["git push"], c["git pull"] = state.Git.PushPassword, state.Git.PullPassword
}

// absentFrom looks for each canary, plain and in base64 at any offset.
func (c canaries) absentFrom(t *testing.T, where, text string) {
	t.Helper()
	for what, canary := range c {
		if canary == "" {
			continue
		}
		forms := []string{canary}
		for skip := range 3 {
			whole := canary[skip:][:(len(canary)-skip)/3*3]
			forms = append(forms, base64.StdEncoding.EncodeToString([]byte(whole)))
		}
		for _, form := range forms {
			if at := strings.Index(text, form); at >= 0 {
				t.Errorf("%s holds the %s secret, after: %s", where, what, text[max(0, at-200):at])
			}
		}
	}
}

func (c canaries) absentFromFiles(t *testing.T, folder string) {
	t.Helper()
	assert.NilError(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			c.absentFrom(t, path, tools.ReadFile(t, path))
		}
		return err
	}))
}

func TestSecretsStayHiddenWithoutNoLog(t *testing.T) {
	t.Parallel()
	c, name := cluster.Shared(t), cluster.Unique("secrets")
	folder, home := t.TempDir(), t.TempDir()
	planted := canaries{
		"variable": "hush-7f3a9c1e5b", "old variable": "hush-old-2d8e4f6a", "file": "keyline-91b7d3f5a2",
		"value": "value-6c2e8a4d0b", "action": "made-5e1f9b3d7c", "OCI login": "oci-8a6c4e2f0d",
	}
	var kubeconfig struct {
		Users []struct{ User map[string]string }
	}
	var inline map[string]any
	text := []byte(tools.ReadFile(t, c.NewUser(t).Kubeconfig()))
	assert.NilError(t, yaml.Unmarshal(text, &kubeconfig))
	assert.NilError(t, yaml.Unmarshal(text, &inline))
	planted["kubeconfig"] = kubeconfig.Users[0].User["token"] + kubeconfig.Users[0].User["client-key-data"]
	assert.Assert(t, planted["kubeconfig"] != "")
	planted.addState(c.State(t))
	tools.WriteFiles(t, folder, map[string]string{"key": "-----BEGIN KEY-----\n" + planted["file"] + "\n-----END KEY-----\n", "made": planted["action"]})

	run := ansible.Tasks(t, `
- module_defaults:
    airgap.zarf.zarf_package_deploy:
      package: "{{ package }}"
      directory: "{{ folder }}"
      kubeconfig: "{{ inline }}"
      tmpdir: "{{ home }}/tmp"
      status_file: "{{ home }}/status.json"
      log_level: debug
      log_file: "{{ home }}/zarf.log"
      oci_username: nobody
      oci_password: "{{ planted['OCI login'] }}"
      set_values: {db: {password: "{{ planted.value }}"}}
      set_variables: {HUSH: "{{ planted[hush] }}", KEYFILE: key, FAIL_AT: "{{ fail_at }}", PLAIN: "{{ plain }}"}
  ignore_errors: true
  block:
    - {name: check, airgap.zarf.zarf_package_deploy: , check_mode: true}
    - {name: first, airgap.zarf.zarf_package_deploy: , vars: {hush: old variable}, register: first}
    - {name: text, ansible.builtin.debug: {msg: "{{ first.zarf.package.connectStrings.made.description }}"}}
    - {name: check again, airgap.zarf.zarf_package_deploy: , check_mode: true, vars: {plain: shown}}
    - {name: async, airgap.zarf.zarf_package_deploy: , async: 300, poll: 1, vars: {plain: shown}}
    - {name: failure, airgap.zarf.zarf_package_deploy: , vars: {fail_at: given}}
    - {name: async failure, airgap.zarf.zarf_package_deploy: , async: 300, poll: 0, vars: {fail_at: made}, register: job}
    - name: its end
      ansible.builtin.async_status: {jid: "{{ job.ansible_job_id }}"}
      register: status
      until: status.finished
      retries: 300
      delay: 1
  vars: {hush: variable, fail_at: nowhere, plain: visible}
`, ansible.Verbosity(4), ansible.Diff(), ansible.Env("HOME="+home), ansible.Vars(ansible.Args{
		"package": fixture.Package(t, "testdata/secrets/canaries", fixture.Replace("PACKAGE", name)),
		"folder":  folder, "home": home, "inline": inline, "planted": planted, "ansible_async_dir": filepath.Join(home, "async"),
	}))
	for _, task := range []string{"check", "first", "check again", "async"} {
		run.Task(t, task).Is(t, ansible.Changed)
	}
	run.Task(t, "failure").Is(t, ansible.Failed, "******** ******** ******** visible", "token: ********")
	run.Task(t, "its end").Is(t, ansible.Failed, `unable to deploy component "made"`, "withheld")
	assert.Check(t, cmp.Contains(run.Output, "+  plain: shown"), "masking must leave other data alone")

	// The secrets did reach the cluster, and nowhere else.
	assert.Equal(t, c.ConfigMap(t, name, "given")["hush"], planted["variable"])
	assert.Equal(t, c.ConfigMap(t, name, "made")["made"], planted["action"])
	planted.absentFrom(t, "Ansible's output", run.Output)
	assert.Check(t, cmp.Contains(tools.ReadFile(t, home, "zarf.log"), "| ******** ******** ******** visible"), "the log must be among the files searched")
	planted.absentFromFiles(t, home)
	jobs, err := os.ReadDir(filepath.Join(home, "async"))
	assert.Assert(t, err == nil && len(jobs) > 0, "the async file must be among those searched")
	// Other tests pass the cluster's own passwords to their helpers.
	planted.addState(cluster.State{})
	planted.absentFrom(t, "a process's arguments", tools.ReadFile(t, folder, "argv"))

	assert.Equal(t, run.Task(t, "text").Text("msg"), "{{ lookup('pipe', 'touch evaluated') }} $(touch evaluated)")
	_, err = os.Stat(filepath.Join(folder, "evaluated"))
	assert.ErrorIs(t, err, fs.ErrNotExist)
}
