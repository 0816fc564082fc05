package zarfinit

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfmain/flagtest"
	"github.com/zarf-ansible/zarf-ansible/shared/module/moduletest"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

func TestZarfAcceptsTheCommand(t *testing.T) {
	var p parameters
	assert.NilError(t, params.Decode(map[string]any{
		"init_package": "init.tar.zst", "components": "git-server", "registry_mode": "proxy", "registry_port": "5005",
		"injector_port": "5006", "injector_image": "pause:3", "registry_secret": "hunter2", "registry_push_password": "hunter2",
		"git_pull_password": "hunter2", "git_push_username": "ops", "agent_tls_ca": "a", "agent_tls_cert": "b", "agent_tls_key": "c",
	}, &p))
	rendered, err := command(moduletest.NewTask(t), &p)
	assert.NilError(t, err)
	assert.Assert(t, !strings.Contains(strings.Join(rendered.Argv(), " ")+rendered.String(), "hunter2"))

	parsed := flagtest.Parse(t, rendered)
	assert.Equal(t, parsed.Flag("registry-port").Value.String(), "5005")
	flagtest.Covers[parameters](t, parsed, nil)
}

func TestOmittedSettingsAreCarriedForward(t *testing.T) {
	rendered, err := command(moduletest.NewTask(t), &parameters{InitPackage: "init.tar.zst"})
	assert.NilError(t, err)
	carryForward(rendered, initialised())

	parsed := flagtest.Parse(t, rendered)
	for flag, want := range map[string]string{"storage-class": "fast", "agent-mutation-policy": "labeled", "registry-mode": "nodeport"} {
		assert.Equal(t, parsed.Flag(flag).Value.String(), want)
	}
}

func TestTheProxysInjectorStaysWhereItIs(t *testing.T) {
	rendered, err := command(moduletest.NewTask(t), &parameters{InitPackage: "init.tar.zst"})
	assert.NilError(t, err)
	stored := initialised()
	stored.RegistryInfo.RegistryMode, stored.InjectorInfo.Port, stored.InjectorInfo.Image = "proxy", 5002, "pause:3"
	carryForward(rendered, stored)

	parsed := flagtest.Parse(t, rendered)
	assert.Equal(t, parsed.Flag("injector-port").Value.String()+" "+parsed.Flag("injector-image").Value.String(), "5002 pause:3")
}

func TestContradictoryParameters(t *testing.T) {
	err := params.Decode(map[string]any{"registry_url": "https://r.test", "registry_mode": "proxy", "injector_port": "70000", "agent_tls_ca": "a"}, &parameters{})
	for _, want := range []string{"no scheme", "contradicts", "70000 is not a port", "for zarf's own registry", "set all three or none"} {
		assert.ErrorContains(t, err, want)
	}
}
