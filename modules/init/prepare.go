package zarfinit

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/agenttls"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
)

// preparation is the extension.Step that stores what a later phase brings. zarf takes a server's settings and the
// agent's certificate only in the very first init, and would drop or refuse them now.
type preparation struct {
	*request
	// stored is zarf's state, which is nil before the first init, and next what it should become.
	stored, next *state.State
	// renewPayload is explained in payload.go.
	renewPayload bool
	// renewCertificate stores the agent's, which zarf would keep until after its end.
	renewCertificate bool
	// gitClaim is the claim on which the git server is about to be deployed, if that exists.
	gitClaim *corev1.PersistentVolumeClaim
}

// Targets implements extension.Step.
func (p preparation) Targets() []string {
	var targets []string
	if p.gitClaim != nil {
		targets = append(targets, "PersistentVolumeClaim zarf/"+p.gitClaim.Name)
	}
	if p.stored != nil {
		targets = append(targets, flow.ZarfSecrets(state.ZarfStateSecretName)...)
	}
	if p.renewPayload {
		targets = append(targets, "the injector's ConfigMaps")
	}
	return targets
}

func (p preparation) Run(ctx context.Context, client *kube.Client, initialise *zarfcli.Command) error {
	if err := markClaim(ctx, client, p.gitClaim); err != nil {
		return err
	}
	if p.stored == nil {
		if p.certificate == nil {
			return nil
		}
		return agenttls.Pass(p.task, initialise, *p.certificate)
	}
	carryForward(initialise, p.next)
	if err := p.storeServers(ctx, client); err != nil {
		return err
	}
	if p.certificate == nil || p.stored.AgentIsConfigured() || !p.next.AgentIsConfigured() {
		return nil
	}
	// This also has the agent ignore the namespaces that exist, as zarf does when it makes the certificate itself.
	_, err := client.Zarf.InitState(ctx, cluster.InitStateOptions{
		AgentTLS: p.certificate, InternalServices: state.NewServiceSet(state.AgentKey),
		StorageClass: p.stored.StorageClass,
	})
	return err
}

func (p preparation) storeServers(ctx context.Context, client *kube.Client) error {
	completed := *p.stored
	completed.GitServer = p.next.GitServer
	if !completed.RegistryInfo.IsConfigured() && p.next.RegistryInfo.IsConfigured() {
		completed.RegistryInfo = p.next.RegistryInfo
	}
	if p.renewCertificate {
		completed.AgentTLS, completed.AgentTLSUserProvided = p.next.AgentTLS, p.next.AgentTLSUserProvided
	}
	if p.renewPayload {
		if err := p.storePayload(ctx, client, &completed.InjectorInfo); err != nil {
			return fmt.Errorf("renewing the injector's images: %w", err)
		}
	}
	if completed.GitServer == p.stored.GitServer && completed.RegistryInfo == p.stored.RegistryInfo &&
		!p.renewPayload && !p.renewCertificate {
		return nil
	}
	return client.Zarf.SaveState(ctx, &completed)
}
