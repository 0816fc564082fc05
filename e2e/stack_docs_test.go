package e2e

import (
	"regexp"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

func stackExamples(t *testing.T, page string, wanted int) []string {
	t.Helper()
	var blocks []string
	for _, match := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(tools.ReadFile(t, tools.Root("docs", page)), -1) {
		blocks = append(blocks, match[1])
	}
	assert.Equal(t, len(blocks), wanted, "every example in %s must be run", page)
	return blocks
}

func TestStackDocsExamplesRun(t *testing.T) {
	t.Parallel()
	c, name := cluster.Shared(t), cluster.Unique("stack-docs")
	pkg := stackPackage(t, name, "requires: {packages: [{name: init}]}", "")
	options := []ansible.Option{ansible.On(c), ansible.Vars(ansible.Args{"package_folder": stackFolder(t, pkg), "shop_package": pkg})}

	ansible.Playbook(t, strings.ReplaceAll(stackExamples(t, "roles.md", 1)[0], "shop:", name+":"), options...).OK(t)
	assert.Equal(t, c.ConfigMap(t, name, name)["message"], "welcome")
	ansible.Playbook(t, `
- hosts: localhost
  gather_facts: false
  vars: {zarf_plan_directory: "{{ package_folder }}", zarf_package_overrides: {`+name+`: {set_variables: {MESSAGE: welcome}}}}
  roles: [airgap.zarf.plan_packages, airgap.zarf.deploy_packages]
`, options...).Unchanged(t)
	ansible.Playbook(t, stackExamples(t, "migrating.md", 1)[0], options...).Unchanged(t)
	document := stackExamples(t, "prerequisites.md", 1)[0]
	ansible.Direct(t, "zarf_prerequisites", ansible.Args{"document": document, "enforce": false}, ansible.On(c)).Is(t, ansible.OK, "a provider of disks")
}
