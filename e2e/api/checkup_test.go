package api

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

const healthModule = "zarf_health_info"

func TestCheckUpOfASiteWithAnExternalRegistry(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	web := holding("web", "")
	web.More = "images: [registry.test/web:1]"
	app := scenario.Empty(t, s.Cluster, "checked").With(ansible.Args{"plain_http": true}).Assembled(t, "1.0.0", web)
	finds := func(want string, phrases ...string) ansible.Task {
		t.Helper()
		task := ansible.Direct(t, healthModule, ansible.Args{"plain_http": true}, ansible.On(app.Auditor))
		assert.Assert(t, !strings.Contains(task.Output, "-password"), task.Output)
		return scenario.Finds(t, task, want, phrases...)
	}
	finds("")
	app.Deploy(t).Is(t, ansible.Changed)
	unchecked := finds("").Text("unchecked")
	assert.Check(t, cmp.Contains(unchecked, "The registry is external"))
	assert.Check(t, cmp.Contains(unchecked, "names a git server of its own, which no init has deployed"))

	// The app's pull Secret holds a login that still works, so it is not stale.
	s.useRegistry(t, s.front.Address, "expired-password")
	finds("critical registry-login-refused, warning registry-login-refused", "zarf_update_creds")
	s.useRegistry(t, s.front.Address, "push-password")

	app.InNamespace(t, "delete", "secret/private-registry")
	finds("warning pull-secret-missing", app.Name)
	s.Apply(t, `{apiVersion: v1, kind: Namespace, metadata: {name: by-flux}}
---
{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: by-flux, labels: {zarf-agent: patched}}, spec: {containers: [{name: web, image: web}]}}`)
	finds("critical pull-secret-missing", "by-flux, "+app.Name)
	assert.Assert(t, cmp.Len(app.Auditor.Writes(t), 0))

	viewer := s.NewUser(t, rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"namespaces"}, Verbs: []string{"get"}})
	scenario.Finds(t, ansible.Direct(t, healthModule, nil, ansible.On(viewer)), "unknown unchecked", "zarf's state", "get on secrets")

	s.Kubectl(t, "delete", "secret/zarf-state", "--namespace=zarf").OK(t)
	finds("warning zarf-not-initialised", "zarf_init")
	link := s.NewLink(t)
	link.Cut()
	ansible.Direct(t, healthModule, nil, ansible.On(link)).Is(t, ansible.Failed, "cannot be reached")
}

func TestCheckUpFindsWhatAKilledRunLeaves(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, initialisedBare(t), "left-pending")
	killWhen(t, app, deployModule, app.Assembled(t, "1.0.0", unready("db", "")).Args, hasStatus(t, app, "pending-install"))
	app.Apply(t, `{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: zarf-ansible.other, namespace: zarf},
  spec: {holderIdentity: another-host, leaseDurationSeconds: 3600, renewTime: "2999-01-01T00:00:00.000000Z"}}`)
	app.Kubectl(t, "delete", "lease/zarf-ansible."+app.Name, "--namespace=zarf", "--ignore-not-found").OK(t)
	scenario.Finds(t, ansible.Direct(t, healthModule, nil, ansible.On(app)), "warning release-stuck, warning lock-stuck",
		app.Name+"/db has been pending-install", "the package "+app.Name, "another-host")
}

// runsImage is a component with a Deployment.
func runsImage(image string) scenario.Component {
	return holding("web", `
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "`+image+`"}]}}}}`)
}

// breakAgent gives a bare server an agent whose Secret is gone. It returns the task that deployed it.
func breakAgent(t *testing.T, c *cluster.Cluster) ansible.Args {
	t.Helper()
	args := ansible.Args{"init_package": fixture.BareInit(t), "components": "zarf-agent"}
	ansible.Direct(t, "zarf_init", args, ansible.On(c)).Is(t, ansible.Changed)
	scenario.Finds(t, ansible.Direct(t, healthModule, nil, ansible.On(c)), "")
	c.Kubectl(t, "delete", "secret/agent-hook-tls", "--namespace=zarf").OK(t)
	return args
}

func TestOnlyARunThatNeedsTheBrokenAgentIsRefused(t *testing.T) {
	t.Parallel()
	empty := scenario.Empty(t, initialisedBare(t), "gated")
	first, second := empty.Assembled(t, "1.0.0", runsImage("web:1")), empty.Assembled(t, "2.0.0", runsImage("web:2"))
	first.Deploy(t).Is(t, ansible.Changed)
	second.Deploy(t).Is(t, ansible.Changed)
	initArgs := breakAgent(t, empty.Cluster)

	second.IsOK(t, "is not healthy")
	for _, request := range second.Auditor.Requests(t) {
		assert.Check(t, !strings.Contains(request.URI, "agent-hook"), "an ok run asked for %s", request.URI)
	}
	first.IsRefused(t, "agent-hook-tls", "Run zarf_init")
	ansible.Direct(t, "zarf_package_rollback", ansible.Args{"package": empty.Name, "to_version": "1.0.0"}, ansible.On(empty.Auditor)).
		Is(t, ansible.Failed, "Run zarf_init")
	assert.Assert(t, cmp.Len(empty.Auditor.Writes(t), 0))

	settings := ansible.Args{"package": fixture.Settings(t, "shop")}
	app := ansible.Args{"path": first.Args["package"]}
	newStack(t, empty.Cluster, ansible.Args{"path": settings["package"]}, app).isRefused(t, "Run zarf_init")
	warnsOnce(t, ansible.Direct(t, deployModule, settings, ansible.On(empty)).Is(t, ansible.Changed), "agent-hook-tls")
	newStack(t, empty.Cluster, ansible.Args{"path": initArgs["init_package"], "components": "zarf-agent"}, app).
		converges(t, "changed changed")
}
