package remove

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/k3s"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// directToK3s has a task that removes k3s alone, by source, ask this host's k3s.
// Any other removal keeps the cluster that it names.
func (r *removal) directToK3s() error {
	if r.pkg == nil || !r.pkg.Definition.IsInitConfig() || !slices.Equal(r.params.Components, []string{k3s.Component}) {
		return nil
	}
	index := slices.IndexFunc(r.pkg.Definition.Components, k3s.Is)
	if index < 0 {
		return nil
	}
	server, err := k3s.Installed(r.task.Env, r.pkg.Definition.Components[index])
	if err != nil {
		return err
	}
	if other := server.Direct(r.task); other != "" && server.Exists() {
		r.task.Warn("%s", server.Instead(other))
	}
	return nil
}

// otherK3s is the refusal to remove this host's k3s on the word of another cluster's record.
func (r *removal) otherK3s(client *kube.Client, component v1alpha1.ZarfComponent) error {
	if !k3s.Is(component) {
		return nil
	}
	server, err := k3s.Installed(r.task.Env, component)
	if err != nil || !server.Exists() ||
		server.Is(&api.Cluster{
			CertificateAuthority: client.Config.CAFile, CertificateAuthorityData: client.Config.CAData,
		}) {
		return err
	}
	return fmt.Errorf("removing k3s would delete this host's cluster, and the kubeconfig names another, at %s. "+
		"Run the task on that cluster's own host, or set kubeconfig to %s", client.Config.Host, server.Kubeconfig)
}

// registryClaim holds images, which can all be pushed again.
const registryClaim = "zarf/zarf-docker-registry"

// k3sLoss is the refusal to delete a cluster that has volumes. No guard could keep them, since they are on its host.
func k3sLoss(ctx context.Context, client *kube.Client) error {
	const optOut = "set keep_data: false to give the cluster's data up"
	claims, err := client.ListMetadata(ctx, corev1.SchemeGroupVersion.WithResource("persistentvolumeclaims"), "", "")
	if err != nil {
		return fmt.Errorf("removing k3s deletes the cluster's volumes, and their claims cannot be listed; %s: %w",
			optOut, err)
	}
	var names []string
	for _, claim := range claims {
		if name := claim.Namespace + "/" + claim.Name; name != registryClaim {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	return fmt.Errorf("removing k3s deletes the cluster, "+
		"with the data of these volume claims: %s. Save what you need, and %s",
		strings.Join(phrase.Abridge(names, 10), ", "), optOut)
}
