package remove

import (
	"context"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/zarfstate"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
)

// guardSecrets keeps out of the log and of an error what a component's removal actions may print: zarf's passwords,
// and the secrets that they set.
func (r *removal) guardSecrets(ctx context.Context, client *kube.Client, command *zarfcli.Command, step component) {
	command.SecretiveFromStart = ""
	if !step.runsCommands() {
		return
	}
	if client != nil {
		// Actions run with the same rights, so a state that cannot be read here cannot be printed either.
		_, _ = zarfstate.Load(ctx, client.Zarf, r.task.Secrets)
	} else {
		zarfstate.LearnCredentials(ctx, r.task)
	}
	if (inputs.Sensitive{Values: r.params.SensitiveValues}).SetByRemoval(step.ZarfComponent) {
		command.SecretiveFromStart = step.Name
	}
}
