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

	mutex sync.Mutex
	// roundTrips is the length of the longest chain of requests in which each began after the one before had ended.
	requests, roundTrips int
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
		place := link.begin()
		time.Sleep(delay)
		link.end(place)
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

func (l *SlowLink) begin() (place int) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.requests++
	return l.roundTrips + 1
}

func (l *SlowLink) end(place int) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.roundTrips = max(l.roundTrips, place)
}

// Kubeconfig returns the path of one that goes through the link.
func (l *SlowLink) Kubeconfig() string { return l.kubeconfig }

// Take returns the counts, and starts them again.
func (l *SlowLink) Take() (requests, roundTrips int) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	requests, roundTrips = l.requests, l.roundTrips
	l.requests, l.roundTrips = 0, 0
	return requests, roundTrips
}
