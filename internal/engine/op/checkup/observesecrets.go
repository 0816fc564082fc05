package checkup

import (
	"context"
	"slices"

	"github.com/zarf-dev/zarf/src/config"
	"github.com/zarf-dev/zarf/src/pkg/state"
	corev1 "k8s.io/api/core/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
)

// observePullSecrets judges them as a deploy does. One that nothing would read is not missed.
func (o *observer) observePullSecrets(ctx context.Context) {
	const what = "the pull Secrets"
	if o.state == nil {
		return
	}
	managed, foreign, err := drift.ListPullSecrets(ctx, o.client,
		config.ZarfImagePullSecretName, state.RegistryClientTLSSecret, config.ZarfGitServerSecretName)
	if !o.got(what, err) {
		return
	}
	pulling := o.pullingNamespaces(ctx)
	wanted := map[string][]string{config.ZarfImagePullSecretName: slices.Clone(pulling)}
	holders := slices.Clone(managed)
	for _, name := range pulling {
		holder := corev1.Secret{}
		holder.Namespace = name
		holders = append(holders, holder)
	}
	releases := []*kube.Release{drift.HoldersOf(holders)}
	for _, component := range o.airGappedComponents() {
		for _, chart := range component.charts {
			releases = append(releases, &kube.Release{Namespace: chart.Namespace})
			wanted[config.ZarfImagePullSecretName] = append(wanted[config.ZarfImagePullSecretName], chart.Namespace)
			if len(component.Repos) > 0 {
				wanted[config.ZarfGitServerSecretName] = append(wanted[config.ZarfGitServerSecretName], chart.Namespace)
			}
		}
	}

	ctx, cancel := context.WithTimeout(ctx, 2*probeTime)
	defer cancel()
	checker := &drift.Checker{Client: o.client, Logins: o.pullLogins()}
	broken, err := checker.PullSecrets(ctx, o.state, releases...)
	o.got(what, err)
	for _, secret := range broken {
		isForeign := slices.ContainsFunc(foreign, func(other corev1.Secret) bool {
			return other.Namespace == secret.Namespace && other.Name == secret.Name
		})
		if isForeign || (secret.Missing && !slices.Contains(wanted[secret.Name], secret.Namespace)) {
			continue
		}
		isInUse := secret.Name == config.ZarfImagePullSecretName && slices.Contains(pulling, secret.Namespace) &&
			o.state.RegistryInfo.PullUsername != ""
		o.facts.PullSecrets = append(o.facts.PullSecrets, PullSecret{secret, isInUse})
	}
}

// pullingNamespaces are those with a pod that the agent has pointed at the registry, whoever made them.
func (o *observer) pullingNamespaces(ctx context.Context) (names []string) {
	if o.facts.Agent.Deployment.Found != nil || o.facts.Registry.Deployment.Found != nil {
		names = append(names, namespace)
	}
	pods, err := o.client.ListMetadata(ctx, corev1.SchemeGroupVersion.WithResource("pods"), "",
		patchedLabel+"="+patchedValue)
	o.got("which namespaces need a pull Secret", err)
	for _, pod := range pods {
		names = append(names, pod.Namespace)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
