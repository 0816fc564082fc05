package drift

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"gotest.tools/v3/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// withAPIsDown is a cluster with two aggregated APIs that do not answer. Discovery has noticed only the first.
func withAPIsDown(t *testing.T) *kube.Client {
	t.Helper()
	const list = `{"kind": "APIGroupDiscoveryList", "apiVersion": "apidiscovery.k8s.io/v2", "items": [%s]}`
	const groups = `{"metadata": {"name": "stale.test"}, "versions": [{"version": "v1", "freshness": "Stale"}]},
		{"metadata": {"name": "failing.test"}, "versions": [{"version": "v1", "resources": [
			{"resource": "things", "scope": "Namespaced", "responseKind": {"group": "failing.test", "version": "v1", "kind": "Thing"}}]}]}`
	answers := map[string]string{
		"/api": fmt.Sprintf(list, ""), "/apis": fmt.Sprintf(list, groups),
		"/api/v1/namespaces/shop/secrets": `{"kind": "PartialObjectMetadataList", "apiVersion": "meta.k8s.io/v1"}`,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer, known := answers[r.URL.Path]
		if !known {
			http.Error(w, "service unavailable", http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("Content-Type", discovery.AcceptV2)
		_, err := w.Write([]byte(answer))
		assert.Check(t, err)
	}))
	t.Cleanup(server.Close)
	client, err := kube.New(&rest.Config{Host: server.URL})
	assert.NilError(t, err)
	return client
}

func TestAnAPIThatIsDownIsNeitherMissingNorConverged(t *testing.T) {
	client := withAPIsDown(t)
	for group, want := range map[string]Action{"stale.test": Unread, "failing.test": Unread, "absent.test": Create} {
		t.Run(group, func(t *testing.T) {
			release := &kube.Release{Name: "web", Namespace: "shop", ServerSide: true, Objects: []*unstructured.Unstructured{object(t, group+"/v1 Thing", "")}}
			report, err := (&Checker{Client: client}).Detect(t.Context(), release)
			assert.NilError(t, err)
			assert.Equal(t, report.Changes[0].Action, want)

			report, err = (&Checker{Client: client}).Predict(t.Context(), release)
			assert.NilError(t, err)
			if want == Unread {
				assert.ErrorContains(t, report.Err(), "kubectl describe apiservice v1."+group)
			} else {
				assert.NilError(t, report.Err())
			}
		})
	}
}
