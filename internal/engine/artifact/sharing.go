package artifact

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"golang.org/x/sync/singleflight"
	"k8s.io/utils/ptr"

	"github.com/zarf-ansible/zarf-ansible/internal/base/stall"
)

type poolKey struct{}

// pool holds the connections that checkers share, for as long as its context lasts.
type pool struct {
	life        context.Context
	connections sync.Map
}

// sameConnection is all that a connection to zarf's own registry depends on.
type sameConnection struct {
	cluster     *cluster.Cluster
	registry    state.RegistryInfo
	caFile      string
	skipVerify  bool
	retries     int
	readsVolume bool
}

// ShareConnections has the checkers under the returned context reach zarf's own registry through one port-forward,
// which costs the cluster far more than a request does. Use it only for checkers that push nothing.
func ShareConnections(ctx context.Context) (_ context.Context, end func()) {
	life, cancel := context.WithCancel(ctx)
	shared := &pool{life: life}
	return context.WithValue(ctx, poolKey{}, shared), func() {
		cancel()
		for _, held := range shared.connections.Range {
			held.(*sharedConnection).close()
		}
	}
}

// obtainRegistry borrows a connection where it may, and otherwise makes one.
func (c *Checker) obtainRegistry(ctx context.Context) (*registry, error) {
	shared, isShared := ctx.Value(poolKey{}).(*pool)
	target := c.target
	if !isShared || target.Cluster == nil || !target.Registry.IsInternal() {
		return c.dialRegistry(ctx)
	}
	key := sameConnection{
		target.Cluster, target.Registry, target.Options.CAFile,
		isTrue(target.Options.InsecureSkipTLSVerify), ptr.Deref(target.Options.RequestRetries, -1), target.ReadsVolume,
	}
	owner := &Checker{task: c.task, target: target}
	held, _ := shared.connections.LoadOrStore(key, &sharedConnection{
		dial:  func() (*registry, error) { return owner.redialRegistry(shared.life) },
		close: owner.Close,
	})
	return held.(*sharedConnection).lend()
}

func (c *Checker) redialRegistry(ctx context.Context) (*registry, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.dialRegistry(ctx)
}

// sharedConnection may outlive its port-forward, since the registry's pod can restart, and one borrower's cancelled
// request can break it for all. It then opens another, behind the endpoint that the borrowers know.
type sharedConnection struct {
	dial  func() (*registry, error)
	close func()

	dialing singleflight.Group
	route   atomic.Pointer[route]
	// lent is set before the first route.
	lent *registry
}

// route is one port-forward.
type route struct {
	endpoint  string
	transport http.RoundTripper
}

func (s *sharedConnection) lend() (*registry, error) {
	if err := s.replace(nil); err != nil {
		return nil, err
	}
	return s.lent, nil
}

// replace does nothing if another has replaced that route. Only those who wait for an attempt share its failure.
func (s *sharedConnection) replace(lost *route) error {
	if s.route.Load() != lost {
		return nil
	}
	_, err, _ := s.dialing.Do(fmt.Sprintf("%p", lost), func() (any, error) {
		if s.route.Load() != lost {
			return nil, nil
		}
		r, err := s.dial()
		if err != nil {
			return nil, err
		}
		fresh := &route{r.endpoint, r.client.Client.Transport}
		if lost == nil {
			r.client.Client.Transport = s
			s.lent = r
		}
		s.route.Store(fresh)
		return nil, nil
	})
	return err
}

// RoundTrip implements http.RoundTripper.
func (s *sharedConnection) RoundTrip(request *http.Request) (*http.Response, error) {
	taken := s.route.Load()
	if request.URL.Host != s.lent.endpoint {
		return taken.transport.RoundTrip(request)
	}
	response, err := taken.send(request)
	if stall.Is(err) && request.Context().Err() == nil {
		// This request has waited long enough. Later ones may reach another replica.
		return nil, errors.Join(err, s.replace(taken))
	}
	if !isCut(err) || request.Body != nil || request.Context().Err() != nil || s.replace(taken) != nil {
		return response, err
	}
	return s.route.Load().send(request)
}

func (r *route) send(request *http.Request) (*http.Response, error) {
	routed := request.Clone(request.Context())
	routed.URL.Host = r.endpoint
	response, err := r.transport.RoundTrip(routed)
	if err == nil {
		response.Request = request
	}
	return response, err
}

func isCut(err error) bool {
	cuts := []error{io.EOF, io.ErrUnexpectedEOF, syscall.ECONNREFUSED, syscall.ECONNRESET, syscall.EPIPE}
	return slices.ContainsFunc(cuts, func(cut error) bool { return errors.Is(err, cut) })
}
