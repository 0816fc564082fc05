package remove

import (
	"fmt"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/k3s"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
)

// directToK3s has a task that removes k3s alone, by source, ask this host's k3s. Any other removal keeps the cluster that it names.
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
	if err != nil || !server.Exists() || server.Is(&api.Cluster{CertificateAuthority: client.Config.CAFile, CertificateAuthorityData: client.Config.CAData}) {
		return err
	}
	return fmt.Errorf("removing k3s would delete this host's cluster, and the kubeconfig names another, at %s. "+
		"Run the task on that cluster's own host, or set kubeconfig to %s", client.Config.Host, server.Kubeconfig)
}
