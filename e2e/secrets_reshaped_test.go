package e2e

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
)

func TestSecretsStayHiddenWhenReshaped(t *testing.T) {
	t.Parallel()
	c, name := cluster.Shared(t), cluster.Unique("reshaped")
	run := ansible.Tasks(t, `
- module_defaults:
    airgap.zarf.zarf_package_deploy:
      package: "{{ package }}"
      set_variables: {MOTTO: "{{ motto }}", LEVEL: "{{ level }}", LEVEI: unused}
      set_values: {db: {password: 88273645091, existingSecret: login, dsn: Dsn5kQ2w}, dbb: {port: 1}}
      sensitive_variables: [motto]
      sensitive_values: ["{{ path }}"]
  ignore_errors: true
  vars: {motto: "{{ mottos.first }}", level: info, path: db.dsn}
  block:
    - {name: check, airgap.zarf.zarf_package_deploy: , check_mode: true}
    - {name: first, airgap.zarf.zarf_package_deploy: }
    - {name: again, airgap.zarf.zarf_package_deploy: }
    - {name: rotate, airgap.zarf.zarf_package_deploy: , vars: {motto: "{{ mottos.second }}", level: debug}}
    - {name: not YAML, airgap.zarf.zarf_package_deploy: , vars: {motto: "{{ mottos.alias }}"}}
    - {name: refused, airgap.zarf.zarf_package_deploy: , vars: {motto: "{{ mottos.label }}"}}
    - {name: misspelt, airgap.zarf.zarf_package_deploy: , vars: {path: db.dns}}
- {name: remove, airgap.zarf.zarf_package_remove: {package: "{{ name }}"}}
`, ansible.On(c), ansible.Verbosity(3), ansible.Diff(), ansible.Vars(ansible.Args{
		// Ansible quotes the playbook's own lines when a task fails.
		"mottos": canaries{"first": "Zq9wXy7v #1", "second": "Rt4nBv8c #2", "alias": "*Al1aS9xx y", "label": "Ap1s3Rv7 no/label #3"},
		"name":   name, "package": fixture.Package(t, "testdata/secrets/reshaped", fixture.Replace("PACKAGE", name)),
	}))
	for _, task := range []string{"check", "first", "rotate", "remove"} {
		run.Task(t, task).Is(t, ansible.Changed)
	}
	run.Task(t, "again").Is(t, ansible.OK)
	run.Task(t, "not YAML").Is(t, ansible.Failed, "unknown anchor")
	run.Task(t, "refused").Is(t, ansible.Failed, "metadata.labels")
	run.Task(t, "misspelt").Is(t, ansible.Failed, "did you mean db.dsn?")
	for _, readable := range []string{"+  level: debug", "+  reference: login", "LEVEI; did you mean LEVEL?", "value dbb reaches no chart"} {
		assert.Check(t, cmp.Contains(run.Output, readable))
	}
	canaries{
		"first": "zq9wxy7v", "second": "rt4nbv8c", "alias": "al1as9xx", "label": "ap1s3rv7", "number": "8273645091", "listed": "dsn5kq2w",
		"package's own": "own7kk3e",
	}.absentFrom(t, "Ansible's output", strings.ToLower(run.Output))
}
