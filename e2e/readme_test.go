package e2e

import (
	"regexp"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

func fencedBlock(t *testing.T, page, language string) string {
	t.Helper()
	match := regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindStringSubmatch(tools.ReadFile(t, tools.Root(page)))
	assert.Assert(t, match != nil, "%s has no %s block", page, language)
	return match[1]
}

func TestTheFirstPlaybookAndTheREADMEsDiffAreReal(t *testing.T) {
	t.Parallel()
	c, name := cluster.Shared(t), cluster.Unique("shop")
	playbook := tools.ReadFile(t, tools.Root("examples/first-playbook.yml"))
	assert.Equal(t, "---\n"+fencedBlock(t, "docs/guides/first-cluster.md", "yaml"), playbook)
	vars := ansible.Vars(ansible.Args{"init_package": fixture.FullInit(t), "app_package": fixture.Settings(t, name)})

	assert.DeepEqual(t, ansible.Playbook(t, playbook, ansible.On(c), vars).OK(t).Statuses(), []ansible.Status{ansible.OK, ansible.Changed})
	vars = ansible.Vars(ansible.Args{
		"init_package": fixture.FullInit(t), "app_package": fixture.Settings(t, name, fixture.Version("1.1.0"), fixture.Replace("hello", "welcome")),
	})
	output := ansible.Playbook(t, playbook, ansible.On(c), vars, ansible.Check(), ansible.Diff()).OK(t).Output
	assert.Equal(t, c.ConfigMap(t, name, name)["message"], "hello")
	for line := range strings.Lines(strings.ReplaceAll(fencedBlock(t, "README.md", "diff"), "shop", name)) {
		assert.Check(t, cmp.Contains(output, strings.TrimSpace(line)))
	}
}
