package zarfinit

import (
	"context"
	"fmt"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/shared/converge"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/agenttls"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/zarfcli"
)

// Prepare stores what a later phase brings. zarf takes a server's settings and the agent's certificate only in the very
// first init, and would drop or refuse them now.
func (r *rules) Prepare(ctx context.Context, s *converge.Situation, initialise *zarfcli.Command) error {
	if s.State == nil {
		if r.certificate == nil {
			return nil
		}
		return agenttls.Pass(r.task, initialise, *r.certificate)
	}
	carryForward(initialise, s.Next)
	if err := r.storeServers(ctx, s); err != nil {
		return err
	}
	if r.certificate == nil || s.State.AgentIsConfigured() || !s.Next.AgentIsConfigured() {
		return nil
	}
	// This also has the agent ignore the namespaces that exist, as zarf does when it makes the certificate itself.
	_, err := s.Client.Zarf.InitState(ctx, cluster.InitStateOptions{
		AgentTLS: r.certificate, InternalServices: state.NewServiceSet(state.AgentKey), StorageClass: s.State.StorageClass,
	})
	return err
}

func (r *rules) storeServers(ctx context.Context, s *converge.Situation) error {
	completed := *s.State
	if !completed.GitServer.IsConfigured() {
		completed.GitServer = s.Next.GitServer
	}
	if !completed.RegistryInfo.IsConfigured() && s.Next.RegistryInfo.IsConfigured() {
		completed.RegistryInfo = s.Next.RegistryInfo
	}
	if r.renewsPayload {
		if err := r.renewPayload(ctx, s.Client, &completed.InjectorInfo); err != nil {
			return fmt.Errorf("renewing the injector's images: %w", err)
		}
	}
	if completed.GitServer == s.State.GitServer && completed.RegistryInfo == s.State.RegistryInfo && !r.renewsPayload {
		return nil
	}
	return s.Client.Zarf.SaveState(ctx, &completed)
}
