package e2e

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
)

// The init package is partial: the bundle lacks the git server's chart and image.
func TestABundleTakesAnEmptyClusterToARunningApp(t *testing.T) {
	t.Parallel()
	bundle := fixture.NewBundle(t, fmt.Sprintf(`
metadata: {name: platform, version: 0.1.0}
packages:
  - {name: init, path: %s, optionalComponents: [zarf-agent]}
  - {name: storefront, path: %s, namespace: shop}
`, fixture.FullInit(t), fixture.App(t, "app"))).Tarball(t)
	c := cluster.Fresh(t)
	auditor := c.NewUser(t)
	const password = "canary-7c1e9b3d"
	run := ansible.Tasks(t, `
- {name: check, check_mode: true, airgap.zarf.zarf_stack: &audited {bundle: "{{ bundle }}", uds_config: uds-config.yaml, kubeconfig: "{{ auditor }}"}}
- {name: apply, airgap.zarf.zarf_stack: {bundle: "{{ bundle }}", uds_config: uds-config.yaml}}
- {name: again, airgap.zarf.zarf_stack: *audited}
`, ansible.On(c), ansible.Diff(), ansible.Verbosity(3), ansible.Vars(ansible.Args{"bundle": bundle, "auditor": auditor.Kubeconfig()}), ansible.Files(fixture.Files{
		"uds-config.yaml": "shared: {message: bundled}\nvariables: {init: {init_registry_mode: " + c.RegistryMode() + ", init_registry_push_password: " + password + "}}",
	})).OK(t)

	assert.DeepEqual(t, run.Statuses(), []ansible.Status{ansible.Changed, ansible.Changed, ansible.OK})
	assert.Assert(t, cmp.Contains(run.Task(t, "check").Text("diff"), "Deployment shop/app (created)"))
	assert.Assert(t, cmp.Len(auditor.Writes(t), 0))
	assert.Assert(t, !strings.Contains(run.Output, password))
	assert.Assert(t, cmp.Contains(string(c.Secret(t, "zarf", "zarf-state")["state"]), password))
	assert.Assert(t, cmp.Contains(c.ReadyPods(t, "shop", "app=app")[0].Spec.Containers[0].Image, c.State(t).Registry.Address))
	assert.Equal(t, c.ConfigMap(t, "shop", "app")["message"], "bundled")
}
