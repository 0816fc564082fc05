package record

import (
	"context"
	"fmt"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/gitea"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// State reads zarf's state, and adds its credentials to the secrets. It returns nil if zarf has not been initialised.
func State(ctx context.Context, zarf *cluster.Cluster, secrets *redact.Set) (*state.State, error) {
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

// Credentials lists the secrets in a state.
func Credentials(s *state.State) []string {
	return []string{
		s.RegistryInfo.PushPassword, s.RegistryInfo.PullPassword, s.RegistryInfo.Secret,
		s.GitServer.PushPassword, s.GitServer.PullPassword, s.ArtifactServer.PushToken, string(s.AgentTLS.Key),
		gitea.EnvValue(s.GitServer.PushPassword),
	}
}
