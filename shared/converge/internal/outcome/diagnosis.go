package outcome

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/diagnose"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
)

// diagnosed adds what the cluster shows to a failure, of which zarf often says only that time ran out.
// What cannot be asked is simply not said.
func (out *Outcome) diagnosed(ctx context.Context, client *kube.Client, failure error) error {
	if strings.Contains(failure.Error(), "use `zarf package remove`") {
		failure = fmt.Errorf("%w\nA failed deploy can be run again without that. %s", failure, drift.RemovalCaution)
	}
	namespaces := out.unfinishedNamespaces()
	var causes []string
	if server := stoppedServer(ctx, client, out.After.State, failure); server != "" {
		causes = append(causes, fmt.Sprintf("zarf's %s is not running; run zarf_init to repair it", server))
		namespaces = append(namespaces, state.ZarfNamespaceName)
	}
	pods, _ := diagnose.Pods(ctx, client.Typed, slices.Compact(slices.Sorted(slices.Values(namespaces)))...)
	if causes = append(causes, pods...); len(causes) == 0 {
		return failure
	}
	return fmt.Errorf("%w\nIn the cluster:\n- %s", failure, strings.Join(causes, "\n- "))
}

func (out *Outcome) unfinishedNamespaces() []string {
	var namespaces []string
	for component := range out.After.Components {
		if slices.Contains(out.Finished, component) {
			continue
		}
		for _, release := range out.After.Releases(component) {
			namespaces = append(namespaces, release.Namespace)
		}
		for _, release := range out.After.Stored(component) {
			for _, object := range release.Objects {
				namespaces = append(namespaces, object.GetNamespace())
			}
		}
	}
	return slices.DeleteFunc(namespaces, func(name string) bool { return name == "" })
}

// stoppedServer names the server of zarf's own to which a push has failed, if no pod is ready to serve it.
func stoppedServer(ctx context.Context, client *kube.Client, zarfState *state.State, failure error) string {
	var server, service string
	switch text := failure.Error(); {
	case zarfState == nil:
		return ""
	case strings.Contains(text, "unable to push images") && zarfState.RegistryInfo.IsInternal():
		server, service = "registry", cluster.ZarfRegistryName
	case strings.Contains(text, "unable to push the repos") && zarfState.GitServer.IsInternal():
		server, service = "git server", cluster.ZarfGitServerName
	default:
		return ""
	}
	found, err := client.Typed.DiscoveryV1().EndpointSlices(state.ZarfNamespaceName).
		List(ctx, metav1.ListOptions{LabelSelector: discoveryv1.LabelServiceName + "=" + service})
	if err != nil {
		return ""
	}
	for _, slice := range found.Items {
		for _, endpoint := range slice.Endpoints {
			if endpoint.Conditions.Ready == nil || *endpoint.Conditions.Ready {
				return ""
			}
		}
	}
	return server
}
