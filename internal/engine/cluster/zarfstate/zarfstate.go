// Package zarfstate reads zarf's state, and knows which of its fields are secrets.
package zarfstate

import (
	"context"
	"fmt"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/gitea"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// Load reads zarf's state, and adds its credentials to the secrets. It returns nil if zarf has not been initialised.
func Load(ctx context.Context, zarf *cluster.Cluster, secrets *redact.Set) (*state.State, error) {
	loaded, err := zarf.LoadState(ctx)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	// zarf's own text guesses that it was never initialised, whatever the cause.
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		err = joined.Unwrap()[len(joined.Unwrap())-1]
	}
	if err != nil {
		return nil, fmt.Errorf("reading the Secret zarf/zarf-state: %w", err)
	}
	secrets.Add(Credentials(loaded)...)
	return loaded, nil
}

// learnTime bounds the wait for a cluster that the task does not need.
const learnTime = 5 * time.Second

// LearnCredentials is for a task that has not read the state, and is about to run actions, which can print it.
// They run with the same rights, so a state that cannot be read here is no error.
func LearnCredentials(ctx context.Context, task *module.Task) {
	config, err := task.RESTConfig()
	if err != nil {
		return
	}
	if client, err := kube.New(config); err == nil {
		ctx, cancel := context.WithTimeout(ctx, learnTime)
		defer cancel()
		_, _ = Load(ctx, client.Zarf, task.Secrets)
	}
}

// Credentials lists the secrets in a state.
func Credentials(s *state.State) []string {
	return []string{
		s.RegistryInfo.PushPassword, s.RegistryInfo.PullPassword, s.RegistryInfo.Secret,
		s.GitServer.PushPassword, s.GitServer.PullPassword, s.ArtifactServer.PushToken, string(s.AgentTLS.Key),
		gitea.EnvValue(s.GitServer.PushPassword),
	}
}
