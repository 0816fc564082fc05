package zarfinit

import (
	"cmp"
	"maps"
	"net"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/extension"
	"github.com/zarf-ansible/zarf-ansible/modules/init/internal/workload"
)

const imagePointer = "/spec/template/spec/containers/0/image"

var (
	registryService = inZarf("Service", registryRelease)
	routePointers   = []string{"/spec/selector", "/spec/ports", "/spec/type"}
)

// needsRegistry leaves the registry alone in a task that has nothing to do with it, such as one for k3s.
func (m mender) needsRegistry() bool {
	return slices.ContainsFunc(m.selected, func(component v1alpha1.ZarfComponent) bool {
		return isRegistryComponent(component.Name) || len(component.GetImages()) > 0
	})
}

func (m mender) canReseed() bool {
	return m.selects(injector) && m.selects(seed) && m.selects(registry)
}

func (m mender) isProxied() bool {
	return m.wanted.next.RegistryInfo.RegistryMode == state.RegistryModeProxy
}

// registryState says nothing of one that moves to another mode or port, which is zarf's to deploy anew.
func (m mender) registryState() extension.RegistryState {
	switch facts := m.registry; {
	case !facts.permanent || facts.miswired || m.wanted.rewired || !m.needsRegistry():
	case facts.IsServing() && m.serviceFault() == "":
		return extension.RegistryIsUp
	case facts.Exists() || m.canReseed():
		return extension.RegistryIsDown
	}
	return 0
}

func (m mender) revivesRegistry() bool { return m.registryState() == extension.RegistryIsDown }

func (m mender) mendedInRegistry() []drift.Mended {
	if !m.needsRegistry() || (!m.revivesRegistry() && !m.registry.IsStopped() && !m.namesInjector()) {
		return nil
	}
	deployment := replicasOf(registryRelease, m.registry.IsStopped())
	deployment.NeedsNoDeploy = true
	if m.namesInjector() {
		deployment.Pointers = append(deployment.Pointers, imagePointer)
	}
	if !m.revivesRegistry() || m.serviceFault() == "" {
		return []drift.Mended{deployment}
	}
	return []drift.Mended{deployment, {Ref: registryService, Pointers: routePointers}}
}

// serviceFault says why the registry's Service leads nowhere. It is empty for one that is sound.
func (m mender) serviceFault() string {
	manifest, live := m.registry.release.Find(registryService), m.registry.service
	if manifest == nil || slices.ContainsFunc(routePointers, func(pointer string) bool {
		return m.ignores(registryService, pointer)
	}) {
		return ""
	}
	selector, _, _ := unstructured.NestedStringMap(manifest.Object, "spec", "selector")
	hasPort := func(port corev1.ServicePort) bool { return int(port.NodePort) == m.wanted.next.RegistryInfo.Port }
	switch {
	case live == nil:
		return registryService.String() + " is missing"
	case !maps.Equal(live.Spec.Selector, selector):
		return registryService.String() + " does not select the registry's pods"
	case !m.isProxied() && !slices.ContainsFunc(live.Spec.Ports, hasPort):
		return registryService.String() + " lacks the node port at which the nodes pull"
	}
	return ""
}

// ownImage is the one that the registry's release gives it, if it hosts that itself.
func (m mender) ownImage() string {
	images := podImages(m.registry.release)
	if len(images) == 0 || m.isProxied() || !strings.HasPrefix(images[0], m.wanted.next.RegistryInfo.Address+"/") {
		return ""
	}
	return images[0]
}

// namesInjector says that the Deployment takes that image from another port of the node, and its release does not.
func (m mender) namesInjector() bool {
	if m.registry.release == nil || !m.registry.Exists() || m.ignores(workload.Ref(registryRelease), imagePointer) {
		return false
	}
	own, live := m.ownImage(), m.registry.Image()
	node, _, _ := net.SplitHostPort(m.wanted.next.RegistryInfo.Address)
	return own != "" && live != own && withoutHost(live) == withoutHost(own) &&
		strings.HasPrefix(live, net.JoinHostPort(node, ""))
}

// repeatsSeed is for a package that requires its seed. force runs all of it, and in proxy mode the seed restarts the
// registry with its new certificates before zarf pushes with them.
func (m mender) repeatsSeed() bool {
	isRequiredSeed := func(c v1alpha1.ZarfComponent) bool { return c.Name == seed && c.IsRequired() }
	return (m.given.Force || m.registry.certificatesAging) && slices.ContainsFunc(m.selected, isRequiredSeed)
}

// causeToReseed is for proxy mode, where the registry's image comes from an injector that stays.
// Only the seed makes that anew.
func (m mender) causeToReseed() string {
	if m.revivesRegistry() && m.isProxied() && m.registry.Unpulled() != nil && m.canReseed() {
		return "the registry's pod cannot pull its image from the injector"
	}
	return ""
}

func (m mender) mendRegistry(deploy []string) (mends extension.Mends) {
	facts := m.registry
	if facts.release == nil || !m.needsRegistry() {
		return mends
	}
	if slices.Contains(facts.Guests, rescuePod) {
		step := endRescueStep(&rescue{request: m.request, hasBegun: true})
		step.Reasons = because(registry, "a run that was killed left the pod zarf/"+rescuePod)
		mends.First = append(mends.First, step)
	}
	if m.namesInjector() {
		step := m.leaveInjectorStep()
		step.Reasons = because(registry, "zarf's registry takes its image from an injector that has finished")
		mends.First = append(mends.First, step)
	}
	if facts.IsStopped() {
		step := scaleStep(registry, registryRelease, facts.release)
		step.Reasons = because(registry, "zarf's registry is scaled to zero")
		mends.First = append(mends.First, step)
	}
	seeding := slices.Contains(deploy, seed)
	if seeding && facts.permanent && facts.Exists() && !m.isProxied() {
		step := m.leaveInjectorStep()
		step.IfFailed = true
		mends.BeforeZarf = flow.Sequence{{CleanUp: flow.Sequence{step}}}
	}
	if !m.revivesRegistry() {
		return mends
	}
	if fault := m.serviceFault(); fault != "" {
		step := putBackStep(registry, registryService, facts.release)
		step.Reasons = because(registry, fault)
		mends.First = append(mends.First, step)
	}
	if seeding {
		mends.AfterZarf = m.restockSteps(deploy)
	} else {
		mends.First = slices.Concat(mends.First, m.reviveSteps(deploy), m.restockSteps(deploy))
	}
	return mends
}

func (m mender) reviveSteps(deploy []string) flow.Sequence {
	facts := m.registry
	if facts.IsServing() {
		return nil
	}
	work := revival{
		rescue: &rescue{request: m.request, state: m.wanted.next}, release: facts.release,
		isRedeployed: slices.Contains(deploy, registry),
	}
	step := flow.Step{
		Kind: flow.Revive, Component: registry, Work: work,
		Targets: []string{"pull Secrets in zarf", "stuck pods of " + workload.Ref(registryRelease).String()},
	}
	switch {
	case facts.IsStopped():
	case facts.Unpulled() != nil:
		step.Reasons = because(registry, "the pod of zarf's registry cannot pull its own image")
	default:
		step.Reasons = because(registry, "zarf's registry has no ready pod")
	}
	// A node may have dropped the image while no pod ran, and that shows only when the next one starts.
	if !m.isProxied() {
		step.Targets = append(step.Targets, rescueTargets...)
		step.Targets = append(step.Targets, "the registry's own images")
		step.CleanUp = flow.Sequence{endRescueStep(work.rescue)}
	}
	return flow.Sequence{step}
}

// restockSteps cover the images about which a registry that is down could not be asked. zarf pushes the others.
func (m mender) restockSteps(deploy []string) flow.Sequence {
	work := restock{request: m.request, registry: m.wanted.next.RegistryInfo}
	step := flow.Step{Kind: flow.PushImages}
	for _, component := range m.selected {
		if component.Name == seed || slices.Contains(deploy, component.Name) {
			continue
		}
		work.components = append(work.components, component)
		for _, image := range component.GetImages() {
			step.Targets = append(step.Targets, "image "+image)
		}
	}
	if len(step.Targets) == 0 {
		return nil
	}
	step.Work = work
	return flow.Sequence{step}
}

func (m mender) leaveInjectorStep() flow.Step {
	return flow.Step{
		Kind: flow.LeaveInjector, Component: registry,
		Targets: []string{workload.Ref(registryRelease).String(), injectorTarget},
		Work: leaveInjector{
			before: cmp.Or(m.ownImage(), m.registry.Image()), address: m.wanted.next.RegistryInfo.Address,
		},
	}
}
