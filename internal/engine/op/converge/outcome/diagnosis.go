package outcome

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/diagnose"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/plan"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
)

const removalAdvice = ": " + zarfcli.RemovalAdvice

// watchPods follows the namespaces of the planned releases while zarf runs.
// It returns nil where there is no cluster yet.
func watchPods(ctx context.Context, o *observed.Access, p *plan.Plan) *diagnose.Watcher {
	if o.Client == nil {
		return nil
	}
	// We never learn what an action sets, so it could not be masked in a log.
	readLogs := !slices.ContainsFunc(o.Desired.Named(p.Deploy...), o.Desired.SetsSecrets)
	return diagnose.Watch(ctx, o.Client.Typed, o.Task.Secrets, readLogs, namespacesOf(p.Diff.Releases)...)
}

// diagnosed adds what the cluster shows to a failure, of which zarf often says only that time ran out.
// What cannot be asked is simply not said.
func (out *Outcome) diagnosed(
	ctx context.Context, client *kube.Client, pods *diagnose.Watcher,
	seen *observed.Snapshot, p *plan.Plan, failure error,
) error {
	if text := failure.Error(); strings.Contains(text, removalAdvice) {
		failure = errors.New(strings.ReplaceAll(text, removalAdvice, "") +
			"\nCorrect the cause and run the task again: nothing needs removing first.")
	}
	var namespaces []string
	for _, name := range p.Deploy {
		if !slices.Contains(out.Finished, name) {
			namespaces = append(namespaces,
				namespacesOf(slices.Concat(out.After.Stored(name), seen.Preview.Components[name].Rendered()))...)
		}
	}
	var causes []string
	if server := stoppedServer(ctx, client, out.After.State, failure); server != "" {
		causes = append(causes, notRunning(server))
		namespaces = append(namespaces, state.ZarfNamespaceName)
	}
	if pods != nil {
		causes = append(causes, pods.Explain(ctx, namespaces...)...)
	} else {
		found, _ := diagnose.Pods(ctx, client.Typed, namespaces...)
		causes = append(causes, found...)
	}
	return diagnose.InTheCluster(failure, append(causes, out.rollbacks(seen)...))
}

// rollbacks names the releases that zarf has put back after their upgrade failed.
func (out *Outcome) rollbacks(seen *observed.Snapshot) (sentences []string) {
	for _, name := range out.Started {
		earlier := "the earlier version"
		if have := seen.Receipts.Receipts[receipt.Key(name, "")]; have != nil && have.Version != "" {
			earlier += ", " + have.Version + ","
		}
		for i, after := range out.After.Releases(name) {
			before, now := seen.Releases(name)[i].Latest, after.Latest
			if before != nil && now != nil && now.Revision > before.Revision &&
				now.Status == kube.StatusDeployed && strings.HasPrefix(now.Description, "Rollback") {
				sentences = append(sentences,
					fmt.Sprintf("Helm release %s was rolled back, so %s is running.", after, earlier))
			}
		}
	}
	return sentences
}

func namespacesOf(releases []*kube.Release) []string {
	var namespaces []string
	for _, release := range releases {
		namespaces = append(namespaces, release.Namespace)
		for _, object := range slices.Concat(release.Objects, release.Hooks) {
			namespaces = append(namespaces, cmp.Or(object.GetNamespace(), release.Namespace))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(namespaces)))
}

// withStoppedServer is diagnosed for a push that failed before zarf started.
func withStoppedServer(ctx context.Context, client *kube.Client, zarfState *state.State, failure error) error {
	server := stoppedServer(ctx, client, zarfState, failure)
	if server == "" {
		return failure
	}
	pods, _ := diagnose.Pods(ctx, client.Typed, state.ZarfNamespaceName)
	return diagnose.InTheCluster(failure, append([]string{notRunning(server)}, pods...))
}

func notRunning(server string) string {
	return fmt.Sprintf("zarf's %s is not running; run zarf_init to repair it", server)
}

// stoppedServer names the server of zarf's own to which a push has failed, if no pod is ready to serve it.
func stoppedServer(ctx context.Context, client *kube.Client, zarfState *state.State, failure error) string {
	var server, service string
	switch text := failure.Error(); {
	case zarfState == nil:
		return ""
	case strings.Contains(text, zarfcli.ImagesFailure) && zarfState.RegistryInfo.IsInternal():
		server, service = "registry", cluster.ZarfRegistryName
	case strings.Contains(text, zarfcli.ReposFailure) && zarfState.GitServer.IsInternal():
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
