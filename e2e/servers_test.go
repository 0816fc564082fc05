package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
)

// newSilentServer accepts every request, and answers only those for the one Service and pod that a port-forward needs.
func newSilentServer(t *testing.T) *httptest.Server {
	t.Helper()
	answers := map[string]string{
		"/api/v1/namespaces/quiet/services/registry": `{"spec": {"selector": {"app": "registry"}}}`,
		"/api/v1/namespaces/quiet/pods":              `{"items": [{"metadata": {"name": "registry"}, "status": {"conditions": [{"type": "Ready", "status": "True"}]}}]}`,
	}
	running := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if answer, known := answers[request.URL.Path]; known {
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, answer)
			return
		}
		<-t.Context().Done()
	}))
	t.Cleanup(running.Close)
	return running
}

func TestASilentServerFailsCheckMode(t *testing.T) {
	t.Parallel()
	silent := newSilentServer(t)
	address, authority := silent.Listener.Addr().String(), sourceAuthority(silent)
	kubeconfig := fmt.Sprintf(`{"clusters": [{"name": "c", "cluster": {"server": %q, "insecure-skip-tls-verify": true}}],
		"users": [{"name": "u", "user": {"token": "unused-token"}}], "contexts": [{"name": "c", "context": {"cluster": "c", "user": "u"}}]}`, silent.URL)
	app, mirrored := fixture.App(t, "podinfo"), mirrorPackage(t, "mirrored", mirrorRepo(t, "mirrored"))
	cases := []struct {
		module string
		args   ansible.Args
	}{
		{"zarf_package_deploy", ansible.Args{"package": app}},
		{"zarf_package_remove", ansible.Args{"package": "podinfo"}},
		{"zarf_update_creds", ansible.Args{"service": "registry"}},
		{"zarf_cluster_info", ansible.Args{}},
		{"zarf_kubectl", ansible.Args{"args": []string{"get", "pods"}}},
		{pullModule, ansible.Args{"package": "oci://" + address + "/app:1", "ca_file": authority}},
		{pullModule, ansible.Args{"package": silent.URL + "/app.tar", "shasum": strings.Repeat("a", 64), "ca_file": authority}},
		{mirrorModule, ansible.Args{"package": mirrored, "repos": true, "git_url": silent.URL, "ca_file": authority}},
		{mirrorModule, ansible.Args{"package": app, "registry_url": address, "ca_file": authority}},
		{mirrorModule, ansible.Args{"package": mirrored, "repos": true, "git_url": "http://registry.quiet.svc.cluster.local:3000"}},
	}
	answers := make([]ansible.Task, len(cases))
	var running sync.WaitGroup
	for i, test := range cases {
		running.Go(func() {
			answers[i] = ansible.Direct(t, test.module, sourceWith(test.args, "kubeconfig", kubeconfig), ansible.Check())
		})
	}
	running.Wait()
	for _, answer := range answers {
		// zarf's probe for a private registry's scheme has a shorter deadline of its own.
		assert.Check(t, cmp.Regexp(`(?s)(sent nothing for 30s|did not respond over HTTPS).*[Cc]heck th`, answer.Is(t, ansible.Failed).Text("msg")))
	}
}

func TestABusyRegistryIsRetried(t *testing.T) {
	t.Parallel()
	registry, app := server.NewRegistry(t), fixture.App(t, "podinfo")
	registry.Publish(t, app, "packages")
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: registry.Address})
	var refusals atomic.Int64
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if strings.Contains(request.URL.Path, "/manifests/") && refusals.Add(-1) >= 0 {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		proxy.ServeHTTP(w, request)
	}))
	t.Cleanup(front.Close)
	address := front.Listener.Addr().String()
	for module, args := range map[string]ansible.Args{
		pullModule:   {"package": "oci://" + address + "/packages/podinfo:1.0.0", "plain_http": true, "output_directory": t.TempDir()},
		mirrorModule: {"package": app, "plain_http": true, "registry_url": address},
	} {
		refusals.Store(100)
		ansible.Direct(t, module, sourceWith(args, "retries", 1)).Is(t, ansible.Failed, "429", "rate limits")
		refusals.Store(2)
		ansible.Module(t, module, sourceWith(args, "retries", 3)).Is(t, ansible.Changed)
	}
}

func TestPullsShareALayerCache(t *testing.T) {
	t.Parallel()
	registry, cache := server.NewRegistry(t), t.TempDir()
	registry.Publish(t, fixture.App(t, "podinfo"), "packages")
	front := newSourceFront(t, registry)
	pull := func(cache string) ansible.Task {
		return ansible.Direct(t, pullModule, ansible.Args{
			"package": "oci://" + front.address + "/packages/podinfo:1.0.0", "plain_http": true, "output_directory": t.TempDir(), "cache": cache,
		})
	}
	pull(t.TempDir()).Is(t, ansible.Changed)
	layers := front.layers.Swap(0)

	answers := make([]ansible.Task, 4)
	var running sync.WaitGroup
	for i := range answers {
		running.Go(func() { answers[i] = pull(cache) })
	}
	running.Wait()
	for _, answer := range answers {
		answer.Is(t, ansible.Changed)
	}
	assert.Equal(t, front.layers.Load(), layers, "each layer is downloaded once")
	assert.DeepEqual(t, sourceFiles(t, filepath.Join(cache, "images")), []string{"blobs"})
}
