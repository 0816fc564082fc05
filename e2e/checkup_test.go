package e2e

import (
	"errors"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/otherzarf"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
)

// patient is a cluster that is broken in one way after another.
type patient struct {
	*cluster.Cluster
	auditor *cluster.User
	init    ansible.Args
}

func (p patient) finds(t *testing.T, want string, phrases ...string) ansible.Task {
	t.Helper()
	return scenario.Finds(t, ansible.Direct(t, "zarf_health_info", nil, ansible.On(p.auditor)), want, phrases...)
}

// comesToFind waits for the cluster's controllers.
func (p patient) comesToFind(t *testing.T, want string, phrases ...string) {
	t.Helper()
	suite.Eventually(t, "the findings "+want, func() error {
		task := ansible.Direct(t, "zarf_health_info", nil, ansible.On(p.auditor))
		if got := scenario.Findings(t, task); got != want {
			return errors.New(task.Text("findings"))
		}
		return nil
	})
	p.finds(t, want, phrases...)
}

func (p patient) inZarf(t *testing.T, args ...string) {
	t.Helper()
	p.Kubectl(t, append(args, "--namespace=zarf")...).OK(t)
}

func (p patient) initWith(t *testing.T, more ansible.Args) {
	t.Helper()
	ansible.Direct(t, "zarf_init", initWith(p.init, more), ansible.On(p)).Is(t, ansible.Changed)
}

func TestCheckUpFindsEachFaultAndItsCureWorks(t *testing.T) {
	t.Parallel()
	c := cluster.Fresh(t)
	p := patient{c, c.NewUser(t), ansible.Args{
		"init_package": fixture.SlimInit(t, fixture.SeedWithClaim), "registry_mode": c.RegistryMode(),
		"components": "zarf-injector,zarf-seed-registry,zarf-registry,zarf-agent,git-server",
	}}
	shop := ansible.Args{"package": fixture.App(t, "checked-shop")}
	p.finds(t, "warning zarf-not-initialised")
	p.initWith(t, ansible.Args{"components": "zarf-injector,zarf-seed-registry"})
	p.finds(t, "")
	p.initWith(t, ansible.Args{"components": "zarf-registry,zarf-agent,git-server"})
	assert.Check(t, cmp.Len(ansible.Direct(t, deployModule, shop, ansible.On(p)).Is(t, ansible.Changed).Strings("warnings"), 0))
	sound := scenario.Finds(t, ansible.Module(t, "zarf_health_info", nil, ansible.On(p.auditor), ansible.Check()), "")
	assert.Check(t, cmp.Len(sound.Strings("unchecked"), 0))

	t.Run("credentials", p.losesCredentials)
	t.Run("the registry's own image", p.losesRegistrysImage)
	t.Run("the agent's Secret and pods", p.losesAgent)
	t.Run("the agent's port", p.cannotCallAgent)
	t.Run("a registry at zero", p.scalesRegistryToZero)
	t.Run("proxy mode", p.losesProxy)
	assert.Assert(t, cmp.Len(p.auditor.Writes(t), 0))
}

func (p patient) losesCredentials(t *testing.T) {
	stored := otherzarf.StateOf(p.Cluster)
	before, edited := stored.Read(t), stored.Read(t)
	for _, server := range []string{"registryInfo", "gitServer"} {
		edited[server].(map[string]any)["pullPassword"] = "not-the-password"
	}
	stored.Write(t, edited, "")
	task := p.finds(t, "critical registry-login-refused, critical pull-secret-stale, critical git-login-refused, warning pull-secret-stale")
	assert.Check(t, !strings.Contains(task.Output, "not-the-password"))
	stored.Write(t, before, "")

	p.Kubectl(t, "delete", "secret/private-registry", "--namespace=checked-shop").OK(t)
	p.finds(t, "critical pull-secret-missing", "checked-shop")
	ansible.Direct(t, deployModule, ansible.Args{"package": fixture.App(t, "checked-shop")}, ansible.On(p)).Is(t, ansible.Changed)
	p.finds(t, "")
}

func (p patient) losesRegistrysImage(t *testing.T) {
	if p.RegistryMode() == "proxy" {
		t.Skip("in proxy mode the injector serves that image")
	}
	p.Zarf(t, "tools", "registry", "delete", p.State(t).Registry.Address+"/library/registry:1").OK(t)
	p.finds(t, "warning registry-image-missing", "library/registry:1")
	p.initWith(t, ansible.Args{"verify_layers": true})
	p.finds(t, "")
}

func (p patient) losesAgent(t *testing.T) {
	p.inZarf(t, "delete", "secret/agent-hook-tls")
	p.finds(t, "warning agent-secret-missing")
	p.inZarf(t, "delete", "pods", "--selector=app=agent-hook")
	app := ansible.Args{"package": fixture.App(t, "checked-later"), "timeout": "10m"}
	run := ansible.Tasks(t, `
- {name: check-up, airgap.zarf.zarf_health_info: {}}
- {name: deploy, airgap.zarf.zarf_package_deploy: `+scenario.JSON(t, app)+`}
`, ansible.On(p.auditor))
	scenario.Finds(t, run.Task(t, "check-up"), "critical agent-secret-missing", "zarf_init")
	run.Task(t, "deploy").Is(t, ansible.Failed, "nothing was written", "Run zarf_init")

	// An action that might be the cure lets the deploy start.
	hopeful := scenario.Empty(t, p.Cluster, "checked-hopeful").Assembled(t, "1.0.0", scenario.Component{
		Name: "web", Waits: true, More: "actions: {onDeploy: {before: [{cmd: echo agent-hook}]}}",
		Charts: map[string]string{"web": `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web}]}}}}`},
	}).With(ansible.Args{"timeout": "8s", "retries": 1}).Deploy(t).Is(t, ansible.Failed, "zarf's agent does not answer. Run zarf_init")
	assert.Check(t, !strings.Contains(hopeful.Output, "Remove what refuses"))

	p.initWith(t, nil)
	p.comesToFind(t, "")
	ansible.Direct(t, deployModule, app, ansible.On(p)).Is(t, ansible.Changed)
}

func (p patient) cannotCallAgent(t *testing.T) {
	route := func(port string) {
		p.inZarf(t, "patch", "service/agent-hook", "--type=json", `--patch=[{"op": "replace", "path": "/spec/ports/0/port", "value": `+port+`}]`)
	}
	route("444")
	p.inZarf(t, "delete", "pods", "--selector=app=agent-hook")
	p.comesToFind(t, "critical agent-unreachable", "failed calling webhook")
	route("443")
	p.comesToFind(t, "")
}

func (p patient) scalesRegistryToZero(t *testing.T) {
	p.inZarf(t, "scale", "deployment/zarf-docker-registry", "--replicas=0")
	scenario.Finds(t, ansible.Module(t, "zarf_health_info", nil, ansible.On(p.auditor)), "critical registry-scaled-to-zero", "autoscaler")
	ansible.Direct(t, deployModule, ansible.Args{"package": fixture.App(t, "checked-shop", fixture.Version("2.0.0")), "force": true}, ansible.On(p.auditor)).
		Is(t, ansible.Failed, "scaled to zero", "Run zarf_init")
	ansible.Direct(t, "zarf_package_rollback", ansible.Args{"package": "checked-shop", "to_number": 1}, ansible.On(p.auditor)).
		Is(t, ansible.Failed, "scaled to zero", "Run zarf_init")
	p.inZarf(t, "scale", "deployment/zarf-docker-registry", "--replicas=1")
	p.comesToFind(t, "")
}

func (p patient) losesProxy(t *testing.T) {
	if p.RegistryMode() != "proxy" {
		p.initWith(t, ansible.Args{"registry_mode": "proxy"})
		// The registry has a new address, which the packages' pull Secrets lack.
		p.finds(t, "critical pull-secret-stale", "checked-shop", "zarf_update_creds")
		ansible.Direct(t, credsModule, ansible.Args{"service": "registry"}, ansible.On(p)).Is(t, ansible.Changed)
	}
	p.finds(t, "")
	p.inZarf(t, "delete", "daemonset/zarf-registry-proxy", "configmap/rust-binary")
	p.finds(t, "critical registry-proxy-down, warning registry-image-missing", "rust-binary")
}
