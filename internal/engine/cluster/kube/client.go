// Package kube is the one connection through which a module observes a cluster,
// and the vocabulary of objects and Helm releases that planning shares.
package kube

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"sigs.k8s.io/cli-utils/pkg/kstatus/watcher"

	"github.com/zarf-dev/zarf/src/pkg/cluster"

	"github.com/zarf-ansible/zarf-ansible/internal/base/stall"
)

// Client holds every kind of client for one cluster. It is safe for concurrent use.
type Client struct {
	Config  *rest.Config
	Typed   kubernetes.Interface
	Dynamic dynamic.Interface
	// Discovery asks the server once, on first use, and again only after Refresh.
	Discovery discovery.CachedDiscoveryInterface
	Mapper    meta.ResettableRESTMapper
	// Zarf is zarf's own view of the cluster, on the same connection.
	Zarf *cluster.Cluster

	metadata metadata.Interface
}

// New prepares the clients. It sends no request.
func New(config *rest.Config) (*Client, error) {
	config = rest.CopyConfig(config)
	// The server's own flow control is enough; client-go's default of five
	// requests a second would make a large package take minutes to check.
	config.QPS, config.RateLimiter = -1, nil
	config.WarningHandler, config.WarningHandlerWithContext = rest.NoWarnings{}, rest.NoWarnings{}
	// Helm's lookups and zarf's port-forwards make their own transports from this config, and so get the deadline too.
	config.Wrap(new(stall.Guard).Wrap)
	config.Wrap(newQueue) // Outside the guard, so that a wait in the queue is not taken for silence.
	if config.UserAgent == "" {
		config.UserAgent = "zarf-ansible"
	}

	transport, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, fmt.Errorf("the kubeconfig's credentials cannot be used: %w", err)
	}
	c := &Client{Config: config}
	if c.Typed, err = kubernetes.NewForConfigAndClient(config, transport); err != nil {
		return nil, fmt.Errorf("the kubeconfig's server cannot be used: %w", err)
	}
	if c.Dynamic, err = dynamic.NewForConfigAndClient(config, transport); err != nil {
		return nil, fmt.Errorf("the kubeconfig's server cannot be used: %w", err)
	}
	if c.metadata, err = metadata.NewForConfigAndClient(config, transport); err != nil {
		return nil, fmt.Errorf("the kubeconfig's server cannot be used: %w", err)
	}
	c.Discovery = memory.NewMemCacheClient(c.Typed.Discovery())
	c.Mapper = restmapper.NewDeferredDiscoveryRESTMapper(c.Discovery)
	c.Zarf = &cluster.Cluster{
		Clientset:  c.Typed,
		RestConfig: config,
		Watcher:    watcher.NewDefaultStatusWatcher(c.Dynamic, c.Mapper),
	}
	return c, nil
}

// Refresh forgets which kinds the cluster serves. Call it after anything may have added a CRD.
func (c *Client) Refresh() { c.Mapper.Reset() }

// DiscoverAhead starts to ask which kinds the cluster serves. Whoever needs them next waits for it, or asks again.
func (c *Client) DiscoverAhead() {
	go func() { _, _ = c.Discovery.ServerGroups() }()
}

// Locate says where an object of a manifest lives, given the namespace of its release.
// If the cluster does not serve the object's kind, the reference is a best guess
// and the error satisfies meta.IsNoMatchError.
func (c *Client) Locate(object *unstructured.Unstructured, namespace string) (Ref, dynamic.ResourceInterface, error) {
	ref := GuessRef(object, namespace)
	kind := object.GroupVersionKind()
	mapping, err := c.Mapper.RESTMapping(kind.GroupKind(), kind.Version)
	if err != nil {
		return ref, nil, err
	}
	resource := c.Dynamic.Resource(mapping.Resource)
	if mapping.Scope.Name() == meta.RESTScopeNameRoot {
		ref.Namespace = ""
		return ref, resource, nil
	}
	return ref, resource.Namespace(ref.Namespace), nil
}

// Resource is where an object lives, in the version that the cluster prefers.
func (c *Client) Resource(ref Ref) (dynamic.ResourceInterface, error) {
	mapping, err := c.Mapper.RESTMapping(schema.GroupKind{Group: ref.Group, Kind: ref.Kind})
	if err != nil {
		return nil, err
	}
	if mapping.Scope.Name() == meta.RESTScopeNameRoot {
		return c.Dynamic.Resource(mapping.Resource), nil
	}
	return c.Dynamic.Resource(mapping.Resource).Namespace(ref.Namespace), nil
}

// Get reads an object. It returns nil if there is none, or no such kind.
func (c *Client) Get(ctx context.Context, ref Ref) (*unstructured.Unstructured, error) {
	var live *unstructured.Unstructured
	resource, err := c.Resource(ref)
	if err == nil {
		live, err = resource.Get(ctx, ref.Name, metav1.GetOptions{})
	}
	switch {
	case apierrors.IsNotFound(err), meta.IsNoMatchError(err):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("reading %s: %w", ref, err)
	}
	return live, nil
}
