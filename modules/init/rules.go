package zarfinit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/pki"
	"github.com/zarf-dev/zarf/src/pkg/state"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/shared/converge"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/record"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/source"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

const (
	// registryRelease names the Helm release that the seed and the registry share, and its Deployment.
	registryRelease = "zarf-docker-registry"
	// renewalThreshold is the percentage of their life below which zarf renews the proxy's certificates.
	renewalThreshold = 50
)

// rules implements converge.Rules.
type rules struct {
	task        *module.Task
	given       *parameters
	pkg         *source.Package
	certificate *pki.GeneratedPKI

	facts   registryFacts
	release *kube.Release
	// renewsPayload is Vet's word to Prepare: see payload.go.
	renewsPayload bool
}

func (r *rules) Adjust(ctx context.Context, s *converge.Situation) error {
	var selected []string
	for _, component := range s.Components {
		selected = append(selected, component.Name)
	}
	wanted, err := planSettings(s.State, r.given, r.certificate, selected)
	if err != nil {
		return err
	}
	r.task.Secrets.Add(record.Credentials(wanted.next)...)
	s.Next, s.Provisional = wanted.next, wanted.generated
	if err := r.observeRegistry(ctx, s); err != nil {
		return err
	}
	for _, component := range wanted.unused {
		r.task.Warn("the credentials for %s are stored only by the task that first deploys it; give them there too, or zarf generates others", component)
	}
	if s.Find(injector) != nil && s.Find(seed) == nil {
		r.task.Warn("%s does nothing without %s in the same task", injector, seed)
	}
	return planPhases(s, wanted, r.facts)
}

func (r *rules) observeRegistry(ctx context.Context, s *converge.Situation) (err error) {
	r.facts, r.release, r.renewsPayload = registryFacts{}, nil, false
	if s.State == nil || !s.State.RegistryInfo.IsInternal() {
		return nil
	}
	if r.release, err = s.Client.BaseRelease(ctx, state.ZarfNamespaceName, registryRelease); err != nil || r.release == nil {
		return err
	}
	// The record can lack the registry after phases by hand, so its image, which only the permanent one hosts itself, counts too.
	image, _, _ := unstructured.NestedString(r.release.Config, "image", "repository")
	recorded := record.Component(s.Record, registry)
	r.facts.exists, r.facts.miswired = true, miswired(r.release, s.State.RegistryInfo)
	r.facts.permanent = strings.HasPrefix(image, s.State.RegistryInfo.Address+"/") ||
		(recorded != nil && recorded.Status == state.ComponentStatusSucceeded && r.release.Status == kube.StatusDeployed)

	deployment, err := s.Client.Typed.AppsV1().Deployments(state.ZarfNamespaceName).Get(ctx, registryRelease, metav1.GetOptions{})
	if err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("reading the registry's Deployment: %w", err)
	}
	r.facts.serving = err == nil && deployment.Status.ReadyReplicas > 0
	if s.State.RegistryInfo.ShouldUseMTLS() {
		r.facts.certificatesAging, err = s.Client.Zarf.ShouldRenewRegistryCerts(ctx, renewalThreshold)
		return err
	}
	return nil
}

// miswired compares the values that zarf's registry chart takes from the state, where the release has them.
func miswired(release *kube.Release, stored state.RegistryInfo) bool {
	proxied, hasMode, _ := unstructured.NestedBool(release.Config, "proxy", "enabled")
	port, hasPort, _ := unstructured.NestedString(release.Config, "service", "registryPort")
	return (hasMode && proxied != (stored.RegistryMode == state.RegistryModeProxy)) || (hasPort && port != strconv.Itoa(stored.Port))
}

func (r *rules) Vet(_ context.Context, s *converge.Situation, deploy []string, rendered map[string][]*kube.Release) error {
	if !s.Next.RegistryInfo.IsInternal() {
		return nil
	}
	seeding, hosting := slices.Contains(deploy, seed), slices.Contains(deploy, registry)
	if _, _, hasSeed := r.seedComponents(); hasSeed && hosting && !seeding && r.release != nil {
		r.renewsPayload = s.State.RegistryInfo.RegistryMode == state.RegistryModeProxy &&
			payloadStale(s.State.InjectorInfo, r.release, rendered[registry])
	}
	switch {
	case seeding && !slices.Contains(deploy, injector):
		return fmt.Errorf("%s needs %s in the same task; add it to components", seed, injector)
	case seeding && r.facts.permanent && !hosting:
		return fmt.Errorf("this package requires %s, which would replace the permanent registry; add %s to components", seed, registry)
	case seeding && r.facts.permanent:
		return r.guardVolume(rendered[seed])
	case hosting && !seeding && !r.facts.exists && !r.task.CheckMode:
		return fmt.Errorf("%s has nowhere to push its image: add %s and %s to components, or run them in an earlier task", registry, injector, seed)
	}
	return nil
}

// guardVolume refuses a seed whose upgrade of the shared release would delete the registry's volume claim.
func (r *rules) guardVolume(seedReleases []*kube.Release) error {
	isClaim := func(object *unstructured.Unstructured) bool { return object.GetKind() == "PersistentVolumeClaim" }
	keeps := slices.ContainsFunc(seedReleases, func(release *kube.Release) bool { return slices.ContainsFunc(release.Objects, isClaim) })
	if keeps || !slices.ContainsFunc(r.release.Objects, isClaim) {
		return nil
	}
	return errors.New("the registry needs a new seed, but this package's seed claims no volume, and deploying it would delete the registry's " +
		"claim and every image in it. Leave " + seed + " out of components to repair the registry in place, or use an init package whose seed " +
		"claims the volume; to start afresh, remove " + registry + " with zarf_package_remove first")
}
