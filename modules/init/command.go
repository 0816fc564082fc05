package zarfinit

import (
	"strconv"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// command renders the parameters for zarf, once the task's zarf_config has filled in those that are unset.
func command(task *module.Task, p *parameters) (*zarfcli.Command, error) {
	initialise := zarfcli.New("init")
	if err := p.Resolve(task, initialise, p); err != nil {
		return nil, err
	}
	initialise.AddParams(p)
	initialise.Flag("confirm", "true")
	p.Show(initialise, p.InitPackage)
	return initialise, nil
}

// carryForward tells zarf of the stored settings that it would otherwise reset, or insist on being given again.
func carryForward(initialise *zarfcli.Command, next *state.State) {
	if next.StorageClass != "" {
		initialise.PassFlag("storage-class", next.StorageClass)
	}
	initialise.PassFlag("agent-mutation-policy", string(next.AgentMutationPolicy))
	// These are in the state before zarf runs. It would only compare them again, byte for byte, and want them complete.
	for _, flag := range []string{
		"git-url", "git-push-username", "git-pull-username", "agent-tls-ca", "agent-tls-cert", "agent-tls-key",
	} {
		initialise.PassFlag(flag)
	}
	initialise.Config("init.git.push_password", "")
	initialise.Config("init.git.pull_password", "")

	switch registry := next.RegistryInfo; {
	case !registry.IsConfigured():
	case registry.IsInternal():
		initialise.PassFlag("registry-mode", string(registry.RegistryMode))
		// In proxy mode the injector stays, and zarf would move it back to its default port.
		if kept := next.InjectorInfo; registry.RegistryMode == state.RegistryModeProxy && kept.Port != 0 {
			initialise.PassFlag("injector-port", strconv.Itoa(kept.Port))
			if kept.Image != "" {
				initialise.PassFlag("injector-image", kept.Image)
			}
		}
	default:
		initialise.PassFlag("registry-url", registry.Address)
		initialise.PassFlag("registry-push-username", registry.PushUsername)
		initialise.Config("init.registry.push_password", registry.PushPassword)
	}
}
