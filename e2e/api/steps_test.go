package api

import (
	"strings"
	"testing"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

func TestEveryWriteIsAStepThatCheckModeListed(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	registry := &scenario.RegistryWrites{}
	s.front.Play(s.registry, registry.Note)
	takes := func(module string, args ansible.Args, status ansible.Status) {
		t.Helper()
		scenario.WritesAsPlanned(t, s.Cluster, registry, module, args).Is(t, status)
	}

	app := scenario.Empty(t, s.Cluster, "planned").With(ansible.Args{"plain_http": true})
	hook := asHook(scenario.ConfigMap("settings", "2"), "pre-upgrade")
	web := holding("web", scenario.Claim("data")+scenario.ConfigMap("settings", "1")+scenario.ConfigMap("dropped", "1")+statefulSet("db"))
	web.More = "images: [registry.test/planned:1]"
	old := doing(holding("old", scenario.Claim("old")), "{onRemove: {before: [{cmd: 'true'}]}}")
	first := app.Assembled(t, "1.0.0", web, old)
	takes(deployModule, first.Args, ansible.Changed)
	app.Apply(t, strings.Replace(scenario.Claim("data-db-0"), "metadata: {", "metadata: {namespace: "+app.Name+", ", 1))

	takes(deployModule, app.Assembled(t, "2.0.0", holding("web", hook), old).Args, ansible.Changed)
	takes(rollbackModule, ansible.Args{"package": app.Name, "to_version": "1.0.0", "plain_http": true}, ansible.Changed)
	app.InNamespace(t, "delete", "secret/private-registry")
	takes(deployModule, first.Args, ansible.Changed)
	takes(deployModule, app.Assembled(t, "2.1.0", web, old, failing(single("new", "1"))).With(allOrNothing).Args, ansible.Failed)
	takes(deployModule, app.Assembled(t, "3.0.0", web).With(pruning).Args, ansible.Changed)

	other := ansible.Args{"path": member{name: "planned-other"}.build(t)}
	stack := newStack(t, s.Cluster, ansible.Args{"path": first.Args["package"]}, other).with(ansible.Args{"plain_http": true})
	takes("zarf_stack", stack.args, ansible.Changed)
	takes("zarf_stack", stack.listing(other).with(withPrune).args, ansible.Changed)
	takes(removeModule, ansible.Args{"package": "planned-other"}, ansible.Changed)
}

func TestEveryWriteOfAnInitIsAStep(t *testing.T) {
	t.Parallel()
	i := newInit(t, "git-server")
	scenario.WritesAsPlanned(t, i.Cluster, &scenario.RegistryWrites{}, "zarf_init", i.args).Is(t, ansible.Changed)
}
