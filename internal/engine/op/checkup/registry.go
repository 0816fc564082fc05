package checkup

import (
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/agenttls"
)

// A disk is low or full below a share of its size, but a large one only below a number of bytes too.
const (
	lowShare, lowBytes   = 10, 5 << 30
	fullShare, fullBytes = 100, 100 << 20
)

const (
	noPulls   = "no image can be pulled or pushed"
	imageCure = "Run zarf_init with verify_layers: true, which pushes what is missing."
	diskCure  = "Free space with zarf_registry_prune, " +
		"or run zarf_init with a larger REGISTRY_PVC_SIZE in set_variables."
)

// namesInjector says that the Deployment takes its image from the injector's node port, which is gone after an init.
func (r Registry) namesInjector() bool {
	image := r.image()
	isLocal := strings.HasPrefix(image, "127.0.0.1:") || strings.HasPrefix(image, "[::1]:")
	return isLocal && !r.Proxied && r.Address != "" && !strings.HasPrefix(image, r.Address+"/")
}

func (j *judge) registry() {
	registry := j.Registry
	if !registry.External && registry.isExpected() {
		j.ownRegistry()
	}
	name, renewal := "The registry "+registry.Address, "Run zarf_update_creds with service: registry"
	cure := "Read the log of its pod. If its Service or its Secret was edited, run zarf_init."
	if registry.External {
		renewal += ", and give it a login that the registry accepts"
		cure = "Check that it runs, and that this host and the nodes can reach it."
	}
	// The nodes may have a route to an external one that this host lacks, and its tokens may be short-lived.
	if registry.Silence != "" {
		j.find(RegistryUnreachable, criticalIf(!registry.External), cure,
			"%s does not answer this host: %s", name, sentence(registry.Silence))
	}
	if registry.PullRefused != "" {
		j.find(RegistryLoginRefused, Critical, renewal+".",
			"%s refuses the pull login of %s, so pods cannot pull their images.", name, registry.PullRefused)
	}
	if registry.PushRefused != "" {
		j.find(RegistryLoginRefused, criticalIf(!registry.External), renewal+".",
			"%s refuses the push login of %s, so no package with new images deploys.", name, registry.PushRefused)
	}
}

func (j *judge) ownRegistry() {
	registry := j.Registry
	switch missing := registry.missingObjects(registryName, registryName); {
	case missing != "":
		j.find(RegistryMissing, Critical, initCure, "zarf's registry has lost its %s, so %s.", missing, noPulls)
	case registry.replicas() == 0 && registry.Autoscaled:
		j.find(RegistryScaledToZero, Critical, initCure,
			"zarf's registry is scaled to zero, from which its autoscaler never scales up, so %s.", noPulls)
	case registry.replicas() == 0:
		j.find(RegistryScaledToZero, Critical, initCure, "zarf's registry is scaled to zero, so %s.", noPulls)
	default:
		j.pods(registry.Server, role{
			name: "zarf's registry", effect: noPulls, cure: initCure,
			down: RegistryDown, degraded: RegistryDegraded, pulling: RegistryCannotPull,
		})
	}
	if registry.hasOtherPort() {
		j.find(RegistryUnreachable, Critical, initCure,
			"The Service zarf/%s does not have the node port %d, at which the nodes pull their images.",
			registryName, registry.Port)
	}
	j.registrysOwnImage()
	j.proxy()
	j.disk()
	if registry.LeftReadOnly && !j.isPruning() {
		j.find(RegistryReadOnly, Warning, "Run zarf_registry_prune or zarf_init, which makes it writable again.",
			"An unfinished zarf_registry_prune has left zarf's registry read-only, so zarf's own pushes fail.")
	}
}

func (r Registry) hasOtherPort() bool {
	if r.Service.Found == nil || r.Proxied || r.Port == 0 {
		return false
	}
	return !slices.ContainsFunc(r.Service.Found.Spec.Ports, func(port corev1.ServicePort) bool {
		return int(port.NodePort) == r.Port
	})
}

// registrysOwnImage finds what would keep a new pod from starting on a node that lacks the image.
func (j *judge) registrysOwnImage() {
	const effect = "zarf's registry could not start on a node that lacks its image"
	registry := j.Registry
	switch {
	case j.isInitialising():
	case registry.namesInjector() && registry.PastSeed:
		j.find(RegistryOnInjector, Warning, initCure,
			"The registry's Deployment takes %s from an injector that has finished, so %s.", registry.image(), effect)
	case registry.LostImage != "":
		j.find(RegistryImageMissing, Warning, imageCure,
			"The registry has lost all or part of its own image, %s, so %s.", registry.LostImage, effect)
	case registry.Injector.Missing, readyPods(registry.Injector) == 0:
		j.find(RegistryImageMissing, Warning, initCure,
			"The DaemonSet zarf/%s is missing or has no ready pod, so %s.", injectorName, effect)
	case len(registry.LostPayload) > 0:
		j.find(RegistryImageMissing, Warning, "Run zarf_init with force: true, which writes them again.",
			"The injector has lost the ConfigMaps %s, so %s.", list(registry.LostPayload), effect)
	}
}

// readyPods is negative where it is not known.
func readyPods(daemonSet Read[appsv1.DaemonSet]) int32 {
	if daemonSet.Found == nil || daemonSet.Found.Status.ObservedGeneration == 0 {
		return -1
	}
	return daemonSet.Found.Status.NumberReady
}

func (j *judge) proxy() {
	const cure = "See why in its pods' events. If it was edited or deleted, run zarf_init."
	switch proxy, ready := j.Registry.Proxy, readyPods(j.Registry.Proxy); {
	case proxy.Missing:
		j.find(RegistryProxyDown, Critical, initCure,
			"The DaemonSet zarf/%s is missing, so no node can pull an image.", proxyName)
	case ready == 0:
		j.find(RegistryProxyDown, Critical, cure,
			"The DaemonSet zarf/%s has no ready pod, so no node can pull an image.", proxyName)
	case ready > 0 && ready < proxy.Found.Status.DesiredNumberScheduled:
		j.find(RegistryProxyDown, Warning, cure,
			"The DaemonSet zarf/%s is ready on %d of %d nodes, and the others cannot pull an image.",
			proxyName, ready, proxy.Found.Status.DesiredNumberScheduled)
	}
	for _, name := range slices.Sorted(maps.Keys(j.Registry.Certificates)) {
		const renewal = "Run zarf_init, which renews it."
		switch secret := j.Registry.Certificates[name]; {
		case secret.Missing, secret.Found != nil && !secret.Found.KeyFits:
			j.find(RegistryCertificateExpired, Critical, renewal, "The Secret zarf/%s is missing or holds no "+
				"certificate with its key, and the proxy and the registry need it to talk.", name)
		case secret.Found != nil:
			end, _ := agenttls.EndOf(secret.Found.PEM)
			j.expiry(end, RegistryCertificateExpired, RegistryCertificateExpiring,
				"The certificate in the Secret zarf/"+name, noPulls, renewal)
		}
	}
}

func (j *judge) disk() {
	disk := j.Registry.Disk
	if disk == nil {
		return
	}
	free, size := humanize.IBytes(uint64(max(0, disk.Free))), humanize.IBytes(uint64(max(0, disk.Capacity)))
	switch {
	case disk.Free <= min(disk.Capacity/fullShare, fullBytes):
		j.find(RegistryDiskFull, Critical, diskCure,
			"The disk of zarf's registry is full, with %s of %s free, so pushes fail.", free, size)
	case disk.Free <= min(disk.Capacity/lowShare, lowBytes):
		j.find(RegistryDiskLow, Warning, diskCure, "The disk of zarf's registry has only %s of %s free.", free, size)
	}
}
