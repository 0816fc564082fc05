package server

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
)

// Front stands before a registry, to count its requests or to answer some as another product would.
type Front struct {
	// Address is "127.0.0.1:port".
	Address string

	mutex    sync.Mutex
	behind   *Registry
	quirk    Quirk
	requests []string
}

// Quirk may edit a request. It returns a status to answer with, or 0 to pass the request on.
type Quirk func(request *http.Request) (status int)

// NewFront starts one on loopback.
func NewFront(t suite.T, behind *Registry) *Front {
	t.Helper()
	f := &Front{behind: behind}
	server := httptest.NewServer(http.HandlerFunc(f.serve))
	suite.Cleanup(t, func() error {
		server.Close()
		return nil
	})
	f.Address = server.Listener.Addr().String()
	return f
}

// Play replaces the registry and the quirk, which may be nil.
func (f *Front) Play(behind *Registry, quirk Quirk) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.behind, f.quirk = behind, quirk
}

// Requests counts those with a login since the last call, by kind: "HEAD manifests", "PUT blobs", "mount" and so on.
func (f *Front) Requests() map[string]int {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	counts := map[string]int{}
	for _, kind := range f.requests {
		counts[kind]++
	}
	f.requests = nil
	return counts
}

func (f *Front) serve(w http.ResponseWriter, request *http.Request) {
	f.mutex.Lock()
	behind, quirk := f.behind, f.quirk
	for _, kind := range []string{"manifests", "blobs"} {
		if !strings.Contains(request.URL.Path, "/"+kind+"/") || request.Header.Get("Authorization") == "" {
			continue
		}
		kind = request.Method + " " + kind
		if request.URL.Query().Has("mount") {
			kind = "mount"
		}
		f.requests = append(f.requests, kind)
	}
	f.mutex.Unlock()
	if quirk != nil {
		if status := quirk(request); status != 0 {
			w.WriteHeader(status)
			return
		}
	}
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: behind.Address})
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, err error) {
		http.Error(w, err.Error(), http.StatusBadGateway)
	}
	proxy.ServeHTTP(w, request)
}
