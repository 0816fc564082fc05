package e2e

import (
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
)

func allow(verbs, resources string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: []string{"*"}, Verbs: strings.Fields(verbs), Resources: strings.Fields(resources)}
}

// The rules are those of docs/reference/security.md, for a package with a ConfigMap, a Deployment and an image.
func TestTheDocumentedPermissionsSuffice(t *testing.T) {
	t.Parallel()
	c, name := cluster.Shared(t), cluster.Unique("permissions")
	t.Cleanup(func() { c.Kubectl(t, "delete", "deployment", name, "--namespace="+name, "--wait=false") })
	checking := []rbacv1.PolicyRule{
		allow("get list", "secrets services pods"), allow("get", "leases namespaces"),
		allow("get patch create", "configmaps deployments"), allow("create", "pods/portforward"),
	}
	checker := ansible.On(c.NewUser(t, checking...))
	deployer := ansible.On(c.NewUser(t, slices.Concat(checking, []rbacv1.PolicyRule{
		allow("*", "configmaps deployments"), allow("create update patch delete", "secrets leases"),
		allow("list watch", "nodes pods namespaces replicasets"), allow("create", "namespaces"),
	})...))
	args := ansible.Args{"package": fixture.App(t, name), "timeout": "3m"}

	predicted := ansible.Direct(t, deployModule, args, checker, ansible.Check(), ansible.Diff()).Is(t, ansible.Changed)
	assert.Check(t, cmp.Contains(predicted.Text("warnings"), "a real run as this user would fail"))
	ansible.Direct(t, deployModule, args, checker).Is(t, ansible.Failed, "lacks a permission", `cannot list resource "nodes"`)
	ansible.Direct(t, deployModule, args, deployer).Is(t, ansible.Changed)
	ansible.Direct(t, deployModule, args, checker).Is(t, ansible.OK)
	// The right to list autoscalers is optional.
	c.Kubectl(t, "scale", "deployment", name, "--namespace="+name, "--replicas=0").OK(t)
	ansible.Direct(t, deployModule, initWith(args, ansible.Args{"force_conflicts": true}), checker, ansible.Check()).Is(t, ansible.Changed, "/spec/replicas")
	ansible.Direct(t, "zarf_package_remove", ansible.Args{"package": name}, deployer).Is(t, ansible.Changed)
	assert.Check(t, cmp.Len(c.Revisions(t, name), 0))
}
