package e2e

import (
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
)

// The last example waits for a namespace to go, which takes a controller.
func TestKubectlExamples(t *testing.T) {
	t.Parallel()
	c := cluster.Shared(t)
	run := ansible.Tasks(t, installDescriptions(t)["zarf_kubectl"].Examples, ansible.On(c), ansible.Diff()).OK(t)
	assert.DeepEqual(t, run.Statuses(), []ansible.Status{ansible.Changed, ansible.Changed, ansible.OK, ansible.Changed})
	assert.Equal(t, run.Tasks[2].Text("zarf.data.items.0.metadata.name"), "tenant")
	assert.Assert(t, is.Contains(run.Output, "+    tier: gold"))
	assert.Equal(t, c.Kubectl(t, "get", "namespace", "tenant", "--ignore-not-found").OK(t), "")
}
