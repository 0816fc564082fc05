package api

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

// killedPrune is what one leaves. The registry has no replicas, as nothing here would start them.
const killedPrune = `{apiVersion: v1, kind: Secret, metadata: {name: zarf-ansible-registry-prune, namespace: zarf, annotations: {zarf-ansible/read-only: "true"}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: zarf-docker-registry, namespace: zarf}, spec: {replicas: 0,
  selector: {matchLabels: {app: docker-registry}}, template: {metadata: {labels: {app: docker-registry}}, spec: {containers: [{name: registry, image: registry,
    env: [{name: REGISTRY_AUTH, value: htpasswd}, {name: REGISTRY_STORAGE_MAINTENANCE_READONLY, value: '{"enabled":true}'}]}]}}}}`

func leaveReadOnly(t *testing.T, c *cluster.Cluster) {
	t.Helper()
	c.Apply(t, killedPrune)
	c.Kubectl(t, "patch", "deployment/zarf-docker-registry", "--namespace=zarf", "--subresource=status", `--patch={"status":{"observedGeneration":1000}}`).OK(t)
}

func registryVariables(t *testing.T, c *cluster.Cluster) string {
	t.Helper()
	return c.Kubectl(t, "get", "deployment/zarf-docker-registry", "--namespace=zarf", "--output=jsonpath={.spec.template.spec.containers[0].env[*].name}").OK(t)
}

func TestEveryActingModuleRecoversFromAKilledRegistryPrune(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	app := s.versioned(t, "shop", "1", "registry.test/web:1")
	initArgs := ansible.Args{"init_package": fixture.BareInit(t), "components": "zarf-agent", "plain_http": true}
	ansible.Direct(t, "zarf_init", initArgs, ansible.On(s)).Is(t, ansible.Changed)
	app.Deploy(t).Is(t, ansible.Changed)
	stack := ansible.Args{"name": "site", "label": "1", "packages": []any{app.Args["package"]}, "plain_http": true, "directory": app.Args["directory"]}
	ansible.Direct(t, "zarf_stack", stack, ansible.On(s)).Is(t, ansible.OK)
	get := ansible.Args{"args": []string{"get", "namespaces"}}
	for module, args := range map[string]ansible.Args{
		deployModule:                    app.Args,
		"zarf_init":                     initArgs,
		"zarf_package_mirror_resources": app.Args,
		"zarf_package_remove":           {"package": "absent"},
		"zarf_package_rollback":         {"package": app.Name, "to_version": "1", "plain_http": true},
		"zarf_update_creds":             {"service": "registry"},
		"zarf_stack":                    {"packages": []any{app.Args["package"]}, "plain_http": true, "directory": app.Args["directory"]},
		stackRollbackModule:             {"name": "site", "to_label": "1", "plain_http": true},
		"zarf_kubectl":                  get,
	} {
		t.Run(module, func(t *testing.T) {
			leaveReadOnly(t, s.Cluster)
			ansible.Direct(t, module, args, ansible.On(s), ansible.Check()).Is(t, ansible.Changed)
			assert.Assert(t, cmp.Contains(registryVariables(t, s.Cluster), "READONLY"))
			assert.Assert(t, cmp.Contains(ansible.Direct(t, module, args, ansible.On(s)).Is(t, ansible.Changed).Output, "registry-read-only"))
			assert.Equal(t, registryVariables(t, s.Cluster), "REGISTRY_AUTH")
			ansible.Direct(t, module, args, ansible.On(s)).Is(t, ansible.OK)
		})
	}

	t.Run("only once its Lease has lapsed", func(t *testing.T) {
		const lease = `{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: zarf-ansible-registry-prune, namespace: zarf},
  spec: {holderIdentity: another-host, leaseDurationSeconds: %d, renewTime: "2999-01-01T00:00:00.000000Z"}}`
		leaveReadOnly(t, s.Cluster)
		s.Apply(t, fmt.Sprintf(lease, 3600))
		app.With(ansible.Args{"lock_timeout": "1s"}).Deploy(t).Is(t, ansible.Failed, "is held by another-host")
		assert.Assert(t, cmp.Contains(registryVariables(t, s.Cluster), "READONLY"))
		for module, args := range map[string]ansible.Args{deployModule: app.Args, "zarf_kubectl": get} {
			leaveReadOnly(t, s.Cluster)
			s.Apply(t, fmt.Sprintf(lease, 1))
			ansible.Direct(t, module, args, ansible.On(s)).Is(t, ansible.Changed, "made zarf's registry writable again")
			assert.Assert(t, !strings.Contains(s.Kubectl(t, "get", "leases", "--namespace=zarf", "--output=name").OK(t), "prune"))
		}
	})
}
