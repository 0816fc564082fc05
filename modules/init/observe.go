package zarfinit

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/pki"
	"github.com/zarf-dev/zarf/src/pkg/state"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/zarfstate"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/checkup"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/extension"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
	"github.com/zarf-ansible/zarf-ansible/modules/init/internal/workload"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

const (
	// registryRelease names the Helm release that the seed and the registry share, and its Deployment.
	registryRelease = cluster.ZarfRegistryName
	// renewalThreshold is the percentage of their life below which zarf renews the proxy's certificates.
	renewalThreshold = 50
)

// request is one task's init. It is the extension.Observer.
type request struct {
	task        *module.Task
	given       *parameters
	pkg         *source.Package
	certificate *pki.GeneratedPKI
	// hasOwnRegistry is known once the cluster has been observed.
	hasOwnRegistry bool
}

// registryFacts is what the cluster says of zarf's own registry.
type registryFacts struct {
	// release is the one that the seed and the registry share, or nil. permanent says that it is the registry's by now.
	release   *kube.Release
	permanent bool
	workload.Workload
	service *corev1.Service
	// miswired says that it has another mode or port than zarf's state, as when a change of them failed midway.
	miswired bool
	// certificatesAging says that zarf would renew the proxy's certificates.
	certificatesAging bool
}

func (r *request) Observe(
	ctx context.Context, cluster extension.Cluster, selected []v1alpha1.ZarfComponent,
) (extension.Rules, error) {
	git, err := r.observeGit(ctx, cluster, selected)
	if err != nil {
		return extension.Rules{}, err
	}
	wanted, refusal := planSettings(cluster.State, git, r.given, r.certificate, namesOf(selected), time.Now())
	r.task.Secrets.Add(zarfstate.Credentials(wanted.next)...)
	r.hasOwnRegistry = wanted.next.RegistryInfo.IsInternal()
	seen, err := r.checkUp(ctx, cluster)
	if err != nil {
		return extension.Rules{}, err
	}
	facts, err := observeRegistry(ctx, cluster, seen.Registry)
	if err != nil || refusal != nil {
		return extension.Rules{Refusal: refusal}, err
	}
	mends := mender{request: r, selected: selected, wanted: wanted, registry: facts}
	if len(seen.Agent.Stored) > 0 && mends.selects(agent) {
		mends.agent = agentFactsOf(seen.Agent)
	}
	_, _, hasSeed := seedComponents(r.pkg.Definition)
	rules := planPhases(selected, wanted, facts, git)
	mends.addTo(&rules)
	rules.Reviewer = review{
		registry: facts, git: git, hasSeed: hasSeed, checkMode: r.task.CheckMode,
		downgrade: r.observeDowngrade(ctx, cluster),
		step: preparation{
			request: r, stored: cluster.State, next: wanted.next, renewCertificate: wanted.renewal != "",
		},
	}
	return rules, nil
}

func namesOf(components []v1alpha1.ZarfComponent) []string {
	names := make([]string, len(components))
	for i, component := range components {
		names[i] = component.Name
	}
	return names
}

// checkUp has nothing to read before the first init. What it could not read is never taken to be missing.
func (r *request) checkUp(ctx context.Context, cluster extension.Cluster) (*checkup.Facts, error) {
	if cluster.Client == nil || cluster.State == nil {
		return &checkup.Facts{}, nil
	}
	facts := checkup.Observe(ctx, r.task, cluster.Client, checkup.Options{Quick: true})
	isWhole := isServerKnown(facts.Agent.Server) && isKnown(facts.Agent.Secret) && isKnown(facts.Agent.Webhook) &&
		(facts.Registry.External || isServerKnown(facts.Registry.Server))
	if isWhole {
		return facts, facts.Err // No repair depends on the rest, such as another package's record.
	}
	problems := []error{facts.Err}
	for _, unread := range facts.Unread {
		problems = append(problems, fmt.Errorf("reading %s: %w", unread.What, unread.Err))
	}
	return facts, errors.Join(problems...)
}

func isKnown[T any](read checkup.Read[T]) bool { return read.Found != nil || read.Missing }

func isServerKnown(server checkup.Server) bool {
	return isKnown(server.Service) &&
		(server.Deployment.Missing || (server.Deployment.Found != nil && server.PodsKnown))
}

func observeRegistry(
	ctx context.Context, cluster extension.Cluster, seen checkup.Registry,
) (facts registryFacts, err error) {
	if cluster.Client == nil || cluster.State == nil || !cluster.State.RegistryInfo.IsInternal() {
		return facts, nil
	}
	stored, client := cluster.State.RegistryInfo, cluster.Client
	if facts.release, err = client.BaseRelease(ctx, kube.ZarfsRelease(registryRelease)); err != nil ||
		facts.release == nil {
		return facts, err
	}
	// The record can lack the registry after phases by hand, so its image, which only the
	// permanent one hosts itself, counts too.
	image, _, _ := unstructured.NestedString(facts.release.Config, "image", "repository")
	recorded := record.Component(cluster.Record, registry)
	facts.miswired = miswired(facts.release, stored)
	facts.permanent = strings.HasPrefix(image, stored.Address+"/") ||
		(recorded != nil && recorded.Status == state.ComponentStatusSucceeded &&
			facts.release.Status == kube.StatusDeployed)

	facts.Workload, facts.service = workload.Of(seen.Deployment.Found, seen.Pods), seen.Service.Found
	if !stored.ShouldUseMTLS() {
		return facts, nil
	}
	facts.certificatesAging, err = client.Zarf.ShouldRenewRegistryCerts(ctx, renewalThreshold)
	return facts, err
}

// miswired compares the values that zarf's registry chart takes from the state, where the release has them.
func miswired(release *kube.Release, stored state.RegistryInfo) bool {
	proxied, hasMode, _ := unstructured.NestedBool(release.Config, "proxy", "enabled")
	port, hasPort, _ := unstructured.NestedString(release.Config, "service", "registryPort")
	return (hasMode && proxied != (stored.RegistryMode == state.RegistryModeProxy)) ||
		(hasPort && port != strconv.Itoa(stored.Port))
}
