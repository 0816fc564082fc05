package checkup

import (
	"time"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/gitea"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/registryserver"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// The objects that zarf's init package makes. All but the webhook are in zarf's namespace.
const (
	// AgentName names the agent's Deployment and its Service.
	AgentName = "agent-hook"
	// AgentSecret holds the certificate that the agent serves.
	AgentSecret = "agent-hook-tls"
	// WebhookName names the MutatingWebhookConfiguration that calls the agent.
	WebhookName = "zarf"

	namespace       = state.ZarfNamespaceName
	registryName    = cluster.ZarfRegistryName
	registryConnect = "zarf-connect-registry"
	proxyName       = "zarf-registry-proxy"
	injectorName    = cluster.ZarfInjectorName
	gitName         = gitea.ReleaseName
)

// Facts are plain data, and hold no password and no key.
type Facts struct {
	Now time.Time
	// Err says why the cluster could not be asked at all. Nothing else is then filled in.
	Err error
	// StateMissing says that zarf's state is known not to exist.
	StateMissing bool

	Agent    Agent
	Registry Registry
	Git      Git

	PullSecrets []PullSecret
	Unsettled   []Unsettled
	Locks       []lease.Holding

	// Unread is what a check needed and did not get.
	Unread []Unread
	// Limits has a sentence for each check that the nature of this cluster rules out.
	Limits []string
}

// Unread is a read that failed.
type Unread struct {
	What string
	Err  error
}

// Read is the result of asking for one object. The zero value says nothing.
type Read[T any] struct {
	Found *T
	// Missing says that the cluster has answered that there is none.
	Missing bool
}

// Server is one of zarf's own, as Kubernetes runs it.
type Server struct {
	// Recorded says that an init has deployed it. It is read only where the objects leave that in doubt.
	Recorded   bool
	Deployment Read[appsv1.Deployment]
	Service    Read[corev1.Service]
	// Pods are those that have not ended, if PodsKnown.
	Pods      []corev1.Pod
	PodsKnown bool
	// Events are the warnings in zarf's namespace. They are read only while a pod is not ready.
	Events []corev1.Event
}

// Certificate is what a Secret of the type TLS holds.
type Certificate struct {
	PEM     []byte
	KeyFits bool
}

// Agent is zarf's mutating webhook.
type Agent struct {
	Server
	Webhook Read[admissionv1.MutatingWebhookConfiguration]
	Secret  Read[Certificate]
	// Stored is the certificate in zarf's state, and Given says that zarf did not generate it.
	Stored []byte
	Given  bool
	// Answers says that it has rewritten the pod of a dry run. Failure is the API server's message if it failed to.
	Answers bool
	Failure string
	// LostImage is the agent's own, if the registry lacks any of it.
	LostImage string
}

// Registry is zarf's own, or an external one.
type Registry struct {
	Server
	// Address is empty if zarf's state names none, or cannot be read.
	Address           string
	External, Proxied bool
	Port              int
	// PastSeed says that the permanent registry has been deployed.
	PastSeed   bool
	Autoscaled bool
	// LeftReadOnly is the mark of a prune.
	LeftReadOnly bool

	Proxy, Injector Read[appsv1.DaemonSet]
	// LostPayload names the ConfigMaps that the injector's pods mount, and that are gone.
	LostPayload []string
	// Certificates are those between the proxy and the registry, by their Secrets' names.
	Certificates map[string]Read[Certificate]

	Probe
	// LostImage is the registry's own, if it lacks any of it.
	LostImage string
	Disk      *registryserver.Disk
}

// Git is zarf's own git server, or an external one.
type Git struct {
	Server
	Address  string
	External bool
	// Users are the deployed packages that have repositories.
	Users []string
	Probe
}

// Probe is how a server has answered the logins in zarf's state.
type Probe struct {
	// Answers says that both were tried. Silence says why not, if that is the fault of the server.
	Answers bool
	Silence string
	// PushRefused and PullRefused are user names.
	PushRefused, PullRefused string
}

// PullSecret is one that is missing or stale.
type PullSecret struct {
	drift.PullSecret
	// InUse says that pods in its namespace pull with it.
	InUse bool
}

// Unsettled is a Helm release whose last operation has not ended.
type Unsettled struct {
	kube.ReleaseName
	Status string
	Since  time.Time
	// Owner is empty for a release that zarf did not deploy.
	Owner receipt.Subject
}
