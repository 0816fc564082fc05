package e2e

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

func TestStackDocsExamplesRun(t *testing.T) {
	t.Parallel()
	c, name := cluster.Shared(t), cluster.Unique("stack-docs")
	pkg := stackPackage(t, name, "requires: {packages: [{name: init}]}", "")
	options := []ansible.Option{ansible.On(c), ansible.Vars(ansible.Args{"package_folder": stackFolder(t, pkg), "shop_package": pkg})}

	ansible.Playbook(t, strings.ReplaceAll(tools.Examples(t, "reference/roles.md", 1)[0], "shop:", name+":"), options...).OK(t)
	assert.Equal(t, c.ConfigMap(t, name, name)["message"], "welcome")
	ansible.Playbook(t, `
- import_playbook: airgap.zarf.converge_folder
  vars: {zarf_plan_directory: "{{ package_folder }}", zarf_package_overrides: {`+name+`: {set_variables: {MESSAGE: welcome}}}}
- hosts: localhost
  gather_facts: false
  tasks: [{assert: {that: "zarf_plan_candidates | length == 1"}}]
`, options...).Unchanged(t)
	ansible.Playbook(t, tools.Examples(t, "reference/migrating.md", 1)[0], options...).Unchanged(t)
	document := tools.Examples(t, "reference/prerequisites.md", 1)[0]
	ansible.Direct(t, "zarf_prerequisites", ansible.Args{"document": document, "enforce": false}, ansible.On(c)).Is(t, ansible.OK, "a provider of disks")
}
