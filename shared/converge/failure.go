package converge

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
	"github.com/zarf-ansible/zarf-ansible/shared/converge/zarfcli"
)

// diagnosed adds what the cluster shows to a failure, of which zarf often says only that time ran out.
// What cannot be asked is simply not said.
func diagnosed(ctx context.Context, s *Situation, outcome zarfcli.Outcome, failure error) error {
	if s.Client == nil {
		return failure
	}
	namespaces := unfinishedNamespaces(s, outcome)
	var causes []string
	if server := stoppedServer(ctx, s, failure); server != "" {
		causes = append(causes, fmt.Sprintf("zarf's %s is not running; run zarf_init to repair it", server))
		namespaces = append(namespaces, state.ZarfNamespaceName)
	}
	pods, _ := diagnose.Pods(ctx, s.Client.Typed, slices.Compact(slices.Sorted(slices.Values(namespaces)))...)
	if causes = append(causes, pods...); len(causes) == 0 {
		return failure
	}
	return fmt.Errorf("%w\nIn the cluster:\n- %s", failure, strings.Join(causes, "\n- "))
}

func unfinishedNamespaces(s *Situation, outcome zarfcli.Outcome) []string {
	var namespaces []string
	for _, component := range s.Components {
		if slices.Contains(outcome.Finished, component.Name) {
			continue
		}
		for _, release := range component.releases {
			namespaces = append(namespaces, release.namespace)
		}
		for _, release := range component.stored() {
			for _, object := range release.Objects {
				namespaces = append(namespaces, object.GetNamespace())
			}
		}
	}
	return slices.DeleteFunc(namespaces, func(name string) bool { return name == "" })
}

// stoppedServer names the server of zarf's own to which a push has failed, if no pod is ready to serve it.
func stoppedServer(ctx context.Context, s *Situation, failure error) string {
	var server, service string
	switch text := failure.Error(); {
	case s.State == nil:
		return ""
	case strings.Contains(text, "unable to push images") && s.State.RegistryInfo.IsInternal():
		server, service = "registry", cluster.ZarfRegistryName
	case strings.Contains(text, "unable to push the repos") && s.State.GitServer.IsInternal():
		server, service = "git server", cluster.ZarfGitServerName
	default:
		return ""
	}
	found, err := s.Client.Typed.DiscoveryV1().EndpointSlices(state.ZarfNamespaceName).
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
