package artifact

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/zarf-dev/zarf/src/pkg/ocischeme"
	"github.com/zarf-dev/zarf/src/pkg/pki"
	"oras.land/oras-go/v2/errdef"
	orasregistry "oras.land/oras-go/v2/registry"
	orasremote "oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/errcode"

	"github.com/zarf-ansible/zarf-ansible/internal/base/memo"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/remote"
)

const registryLogin = "registry_push_username and registry_push_password, " +
	"or those in zarf's state, which zarf_update_creds sets"

// registry is a connection to an image registry, made as zarf makes it for a push.
type registry struct {
	// address is the registry as people know it, and endpoint where it is reached, which may be a tunnel.
	address, endpoint string
	plainHTTP         bool
	isZarfsOwn        bool
	isForwarded       bool
	client            *auth.Client
	// volume is nil where the registry's files are not read.
	volume func() *volume

	pingOnce sync.Once
	// loginErr is the registry's answer to the login alone.
	loginErr error
	// hasLoggedIn says that TryLogin has seen the registry accept the client's own login.
	hasLoggedIn atomic.Bool
	// storeIsOutOfReach says that it redirects downloads to a host that does not answer here.
	storeIsOutOfReach atomic.Bool
}

func (c *Checker) connectRegistry(ctx context.Context) (*registry, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.registry == nil && c.registryErr == nil {
		if c.registry, c.registryErr = c.obtainRegistry(ctx); c.registryErr != nil {
			c.registryErr = fmt.Errorf("%w the registry %s: %w",
				ErrUnreachable, c.target.Registry.Address, remote.Explain(c.registryErr, registryLogin))
		}
	}
	return c.registry, c.registryErr
}

func (c *Checker) dialRegistry(ctx context.Context) (*registry, error) {
	info := c.target.Registry
	if info.Address == "" {
		return nil, errors.New("zarf's state names none; initialise the cluster with a registry")
	}
	r := &registry{address: info.Address, endpoint: info.Address, isZarfsOwn: info.IsInternal()}
	if c.target.Cluster != nil {
		if err := c.forward(ctx, r); err != nil {
			return nil, err
		}
	}
	transport, err := c.registryTransport(ctx)
	if err != nil {
		return nil, err
	}
	host := r.host()
	r.plainHTTP, err = info.ResolvePlainHTTP(ctx, host,
		isTrue(c.target.Options.PlainHTTP), ocischeme.ProbeOptions{Transport: transport})
	r.client = &auth.Client{
		Client: remote.Client(transport, c.target.Options.RequestRetries),
		Cache:  auth.NewCache(),
		Credential: auth.StaticCredential(host, auth.Credential{
			Username: info.PushUsername, Password: info.PushPassword,
		}),
	}
	c.attachVolume(ctx, r)
	return r, err
}

// forward opens the port-forward, if the registry takes one. Where one for bulk cannot be had, zarf's own says why.
func (c *Checker) forward(ctx context.Context, r *registry) error {
	if c.isBulk {
		if bulk, err := kube.ForwardBulkToRegistry(ctx, c.target.Cluster); err == nil {
			c.closers = append(c.closers, bulk.Close)
			r.endpoint, r.isForwarded = bulk.Endpoint(), true
			return nil
		}
	}
	endpoint, tunnel, err := kube.ForwardToRegistry(ctx, c.target.Cluster, c.target.Registry)
	if tunnel != nil {
		c.closers = append(c.closers, tunnel.Close)
	}
	if err != nil {
		return fmt.Errorf("%w; check that its pod is running, "+
			"and that this user may list services and port-forward", kube.Explain(err))
	}
	r.endpoint, r.isForwarded = endpoint, tunnel != nil
	return nil
}

// prepareFor has the requests that follow take a port-forward for bulk, if that much is worth opening one.
func (c *Checker) prepareFor(missing *Missing) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if !c.isBulk && c.target.Registry.IsInternal() && missing.Size() > bulkSize {
		c.isBulk, c.registry = true, nil
	}
}

func (c *Checker) registryTransport(ctx context.Context) (http.RoundTripper, error) {
	if !c.target.Registry.ShouldUseMTLS() {
		return c.transport()
	}
	if c.target.Cluster == nil {
		return nil, errors.New("its client certificate is in a cluster, and the task has none; set kubeconfig")
	}
	certificates, err := c.target.Cluster.GetRegistryClientMTLSCert(ctx)
	if err != nil {
		return nil, err
	}
	return pki.TransportWithKey(certificates)
}

// host is the one host and port that may get the login.
func (r *registry) host() string {
	host, _, _ := strings.Cut(r.endpoint, "/")
	return orasregistry.Reference{Registry: host}.Host()
}

func (r *registry) repository(name string) (*orasremote.Repository, error) {
	reference, err := orasregistry.ParseReference(name)
	if err != nil {
		return nil, fmt.Errorf("%w; a registry's address reads host:port or host:port/path", err)
	}
	return &orasremote.Repository{Client: r.client, Reference: reference, PlainHTTP: r.plainHTTP}, nil
}

// urlOf is for the requests that oras-go does not make.
func (r *registry) urlOf(repository *orasremote.Repository, resource string) string {
	name := repository.Reference
	address := url.URL{Scheme: "https", Host: name.Host(), Path: "/v2/" + name.Repository + "/" + resource}
	if r.plainHTTP {
		address.Scheme = "http"
	}
	return address.String()
}

// digestOf returns "" for a name that the registry lacks.
func (r *registry) digestOf(ctx context.Context, name string) (string, error) {
	repository, err := r.repository(name)
	if err != nil {
		return "", err
	}
	return memo.Get(ctx, "image "+r.address+strings.TrimPrefix(name, r.endpoint), func() (string, error) {
		if digest, isKnown := r.nameOnVolume(ctx, repository); isKnown {
			return digest, nil
		}
		descriptor, err := repository.Resolve(ctx, repository.Reference.Reference)
		if stranger := r.explainStranger(repository, err); stranger != nil {
			return "", stranger
		}
		if r.lacks(ctx, err) {
			return "", nil
		}
		return descriptor.Digest.String(), r.explain(err)
	})
}

// lacks reports whether an error says that something is not in the registry. Quay, Artifactory and Harbor answer 401 or
// 403 for a repository that does not exist yet, so such an answer means that too if the login itself is accepted.
func (r *registry) lacks(ctx context.Context, err error) bool {
	return errors.Is(err, errdef.ErrNotFound) || (isDenied(err) && r.acceptsLogin(ctx))
}

func isDenied(err error) bool {
	answered, ok := errors.AsType[*errcode.ErrorResponse](err)
	return ok && remote.Refused(answered.StatusCode)
}

func (r *registry) acceptsLogin(ctx context.Context) bool {
	r.pingOnce.Do(func() { r.loginErr = r.ping(ctx) })
	return r.loginErr == nil
}

func (r *registry) ping(ctx context.Context) error {
	host, _, _ := strings.Cut(r.endpoint, "/")
	root := orasremote.Registry{}
	root.Client, root.Reference.Registry, root.PlainHTTP = r.client, host, r.plainHTTP
	return root.Ping(ctx)
}

// outside starts the path of a repository that is not below the registry's address, and its whole name follows.
// zarf pushes an image to its own name if the address starts with the image's host.
const outside = "//"

// path is a repository's name below the registry's address. It holds for any tunnel to that registry.
func (r *registry) path(repository *orasremote.Repository) string {
	name := repository.Reference.Registry + "/" + repository.Reference.Repository
	if below, isBelow := strings.CutPrefix(name, r.endpoint+"/"); isBelow {
		return below
	}
	return outside + name
}

// at is the repository with that path.
func (r *registry) at(path string) (*orasremote.Repository, error) {
	if name, isOutside := strings.CutPrefix(path, outside); isOutside {
		return r.repository(name)
	}
	return r.repository(r.endpoint + "/" + path)
}

// explainStranger is nil unless another host or port than the registry's has asked for a login.
func (r *registry) explainStranger(repository *orasremote.Repository, err error) error {
	name := repository.Reference
	if name.Host() == r.host() || (!isDenied(err) && !errors.Is(err, auth.ErrBasicCredentialNotFound)) {
		return nil
	}
	return fmt.Errorf("%s wants a login for %s (%w). zarf leaves that image there, since the address of its registry, "+
		"%s, starts with the image's host, and the login goes to no other host or port than the registry's; "+
		"build the package with the image under another host name", name.Registry, name.Repository, err, r.address)
}

// isSharedTag reports whether a plain tag holds another image that zarf pushed under the same path and tag.
func (r *registry) isSharedTag(ctx context.Context, wanted placement, have string) (bool, error) {
	repository, err := r.repository(wanted.name)
	if err != nil {
		return false, err
	}
	tags, err := orasregistry.Tags(ctx, repository)
	if err != nil {
		return false, r.explain(err)
	}
	prefix := repository.Reference.Reference + "-zarf-"
	for _, tag := range tags {
		// Under its own checksum tag is only an earlier build of this image.
		if !strings.HasPrefix(tag, prefix) || strings.HasSuffix(wanted.twin, ":"+tag) {
			continue
		}
		sibling := repository.Reference
		sibling.Reference = tag
		if digest, err := r.digestOf(ctx, sibling.String()); err != nil || digest == have {
			return err == nil, err
		}
	}
	return false, nil
}

func (r *registry) explain(err error) error {
	var answered *errcode.ErrorResponse
	switch {
	case err == nil:
		return nil
	case r.plainHTTP && errors.As(err, &answered) && answered.StatusCode == http.StatusBadRequest:
		return fmt.Errorf("the registry %s refuses plain HTTP (%w); leave out plain_http, "+
			"which zarf applies to the source and the target alike", r.address, err)
	case errors.Is(err, auth.ErrBasicCredentialNotFound),
		errors.As(err, &answered) && answered.StatusCode < http.StatusInternalServerError:
		return fmt.Errorf("cannot read the registry %s: %w", r.address, remote.Explain(err, registryLogin))
	case r.isForwarded && kube.Unreachable(err):
		return fmt.Errorf("%w the registry %s, since the port-forward to its pod has broken: %w",
			ErrUnreachable, r.address, remote.Explain(err, registryLogin))
	}
	return fmt.Errorf("%w the registry %s: %w", ErrUnreachable, r.address, remote.Explain(err, registryLogin))
}
