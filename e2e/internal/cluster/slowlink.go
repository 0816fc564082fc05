package cluster

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"time"

	"gotest.tools/v3/assert"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
)

// SlowLink is the administrator's route to the API server, on which every request is held back and counted.
type SlowLink struct {
	kubeconfig string

	mutex    sync.Mutex
	requests []LinkRequest
	// ended is the latest round trip of which a request has ended.
	ended int
}

// LinkRequest is one that went through a SlowLink.
type LinkRequest struct {
	Method, URI string
	// RoundTrip is its place in the longest chain of requests in which each began after the one before had ended.
	RoundTrip int
}

// NewSlowLink starts one on loopback.
func (c *Cluster) NewSlowLink(t suite.T, delay time.Duration) *SlowLink {
	t.Helper()
	target, err := url.Parse(c.Config.Host)
	assert.NilError(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport, err = rest.TransportFor(c.Config)
	assert.NilError(t, err)

	link := &SlowLink{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		roundTrip := link.begin(request)
		time.Sleep(delay)
		link.end(roundTrip)
		proxy.ServeHTTP(w, request)
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	suite.Cleanup(t, func() error {
		server.Close()
		return nil
	})
	link.kubeconfig = editKubeconfig(t, c.Kubeconfig(), func(cluster *api.Cluster, _ *api.AuthInfo) {
		*cluster = api.Cluster{Server: server.URL, InsecureSkipTLSVerify: true}
	})
	return link
}

func (l *SlowLink) begin(request *http.Request) (roundTrip int) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.requests = append(l.requests, LinkRequest{request.Method, request.RequestURI, l.ended + 1})
	return l.ended + 1
}

func (l *SlowLink) end(roundTrip int) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.ended = max(l.ended, roundTrip)
}

// Kubeconfig returns the path of one that goes through the link.
func (l *SlowLink) Kubeconfig() string { return l.kubeconfig }

// Take returns the requests in the order in which they began, and forgets them.
func (l *SlowLink) Take() []LinkRequest {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	requests := l.requests
	l.requests, l.ended = nil, 0
	return requests
}
