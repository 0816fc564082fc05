package checkup

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/state"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/registryserver"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/maintenance"
)

func (o *observer) observeRegistry(ctx context.Context) {
	registry := &o.facts.Registry
	if o.state != nil {
		info := o.state.RegistryInfo
		registry.Address, registry.Port = info.Address, info.Port
		registry.External = info.IsConfigured() && !info.IsInternal()
		registry.Proxied = info.RegistryMode == state.RegistryModeProxy
	}
	if registry.External {
		return
	}
	registry.Server = o.readServer(ctx, "the registry", registryName, registryName)
	if registry.Deployment.Missing && registry.Address != "" {
		registry.Recorded = o.hasDeployed("zarf-seed-registry", "zarf-registry")
	}
	if registry.Deployment.Found == nil {
		return
	}
	if registry.replicas() == 0 {
		autoscalers := o.client.Typed.AutoscalingV2().HorizontalPodAutoscalers(namespace)
		_, err := autoscalers.Get(ctx, registryName, metav1.GetOptions{})
		registry.Autoscaled = err == nil
	}
	if registry.namesInjector() {
		// zarf's command line overwrites the record, but leaves the Service that the permanent registry brought.
		registry.PastSeed = o.hasDeployed("zarf-registry") ||
			read(ctx, o, "the registry", o.client.Typed.CoreV1().Services(namespace), registryConnect).Found != nil
	}
	if registry.Proxied {
		o.observeProxy(ctx)
	}
}

func (o *observer) observeProxy(ctx context.Context) {
	registry, daemonSets := &o.facts.Registry, o.client.Typed.AppsV1().DaemonSets(namespace)
	registry.Proxy = read(ctx, o, "the registry's proxy", daemonSets, proxyName)
	registry.Injector = read(ctx, o, "the registry's injector", daemonSets, injectorName)
	if o.state.RegistryInfo.ShouldUseMTLS() {
		registry.Certificates = map[string]Read[Certificate]{}
		for _, name := range []string{state.RegistryServerTLSSecret, state.RegistryClientTLSSecret} {
			registry.Certificates[name] = o.readCertificate(ctx, "the registry's certificates", name)
		}
	}
	if o.Quick || registry.Injector.Found == nil {
		return
	}
	present, err := o.client.ListMetadata(ctx, corev1.SchemeGroupVersion.WithResource("configmaps"), namespace, "")
	if !o.got("the injector's payload", err) {
		return
	}
	for _, volume := range registry.Injector.Found.Spec.Template.Spec.Volumes {
		isMounted := func(found metav1.PartialObjectMetadata) bool { return found.Name == volume.ConfigMap.Name }
		if volume.ConfigMap != nil && !slices.ContainsFunc(present, isMounted) {
			registry.LostPayload = append(registry.LostPayload, volume.ConfigMap.Name)
		}
	}
}

func (o *observer) observeDisk(ctx context.Context) {
	registry := &o.facts.Registry
	serving := registry.serving()
	if len(serving) == 0 {
		return
	}
	mark, err := maintenance.Find(ctx, o.client.Typed)
	o.got("whether the registry takes pushes", err)
	registry.LeftReadOnly = mark.ReadOnly

	registry.Disk, err = registryserver.DiskOf(ctx, o.client.Zarf, &serving[0])
	switch {
	case isDenied(err):
		o.got("the registry's disk", err)
	case err != nil:
		o.limit("The registry's disk was not checked: " + err.Error())
	case registry.Disk == nil:
		o.limit("The registry keeps its images on no volume, so its free space was not checked.")
	}
}

// probeRegistry connects as a deploy would.
func (o *observer) probeRegistry(ctx context.Context) {
	registry := &o.facts.Registry
	switch {
	case registry.Address == "":
		return
	case registry.External:
		o.limit("The registry is external, so its disk was not checked, nor whether the nodes can reach it.")
	case !registry.isExpected() && registry.Deployment.Missing:
		o.limit("zarf's state names a registry of its own, which no init has deployed.")
		return
	case len(registry.serving()) == 0:
		o.limit("No pod of the registry is known to be ready, so its logins, images and disk were not checked.")
		return
	}
	ctx, cancel := context.WithTimeout(ctx, probeTime)
	defer cancel()
	info, err := o.renewedLogins(ctx)
	if !o.got("the registry's logins", err) {
		return
	}
	// It reads as pods do.
	reader := info
	reader.PushUsername, reader.PushPassword = info.PullUsername, info.PullPassword
	checker := artifact.NewChecker(o.task, artifact.Target{
		Cluster: o.client.Zarf, Registry: reader, Options: o.Remote, ReadsVolume: true,
	})
	defer checker.Close()

	registry.Probe = o.tryLogins("the registry", [2]login{
		{info.PushUsername, info.PushPassword}, {info.PullUsername, info.PullPassword},
	}, func(tried login) (bool, error) {
		image := o.someImage()
		access, err := checker.TryLogin(ctx, tried.username, tried.password, image)
		// Some registries refuse every login a repository that does not exist.
		return access == artifact.AccessPull || (access == artifact.AccessLoginOnly && image == trialImage), err
	})
	if registry.Answers && registry.PullRefused == "" {
		registry.LostImage = o.lostImage(ctx, checker, registry.Server)
		o.facts.Agent.LostImage = o.lostImage(ctx, checker, o.facts.Agent.Server)
	}
}

func (o *observer) pullLogins() *drift.PullLogins {
	return &drift.PullLogins{Task: o.task, Client: o.client, Options: o.Remote, Image: o.someImage()}
}

// renewedLogins takes the pull login from zarf's pull Secret, where something renews a short-lived token there.
func (o *observer) renewedLogins(ctx context.Context) (state.RegistryInfo, error) {
	info, puller := o.state.RegistryInfo, *o.state
	puller.RegistryInfo.PushUsername, puller.RegistryInfo.PushPassword = info.PullUsername, info.PullPassword
	working, err := o.pullLogins().ForReading(ctx, &puller)
	info.PullUsername, info.PullPassword = working.RegistryInfo.PushUsername, working.RegistryInfo.PushPassword
	return info, err
}

// someImage is for an external registry, which may ask for a login only with an image.
func (o *observer) someImage() string {
	if !o.facts.Registry.External {
		return ""
	}
	for _, component := range o.airGappedComponents() {
		// zarf pushes the registry's own images to no external one.
		if images := component.GetImages(); len(images) > 0 && !strings.HasSuffix(component.Name, "-registry") {
			return images[0]
		}
	}
	return trialImage
}

// lostImage returns a server's image if it comes from the registry, and is not there whole.
func (o *observer) lostImage(ctx context.Context, checker *artifact.Checker, server Server) string {
	image := server.image()
	if !strings.HasPrefix(image, o.facts.Registry.Address+"/") {
		return ""
	}
	isWhole, err := checker.HasWhole(ctx, image)
	if !o.got("the image "+image, err) || isWhole {
		return ""
	}
	return image
}

type login struct{ username, password string }

// tryLogins takes the push login and then the pull login.
func (o *observer) tryLogins(what string, logins [2]login, accepts func(login) (bool, error)) (probe Probe) {
	for i, refused := range []*string{&probe.PushRefused, &probe.PullRefused} {
		isAccepted, err := accepts(logins[i])
		_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
		switch {
		// These are faults of the task's rights or settings, and say nothing of the server.
		case isDenied(err), isUntrusted, errors.Is(err, http.ErrSchemeMismatch):
			o.got("whether "+what+" answers", err)
			return probe
		case err != nil:
			probe.Silence = err.Error()
			return probe
		case !isAccepted && logins[i].username == "":
			*refused = "a user with no name"
		case !isAccepted:
			*refused = logins[i].username
		}
	}
	probe.Answers = true
	return probe
}
