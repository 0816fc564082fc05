package e2e

import (
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"gotest.tools/v3/assert"
	admissionv1 "k8s.io/api/admission/v1"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
)

const driftWebhook = `apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: %[1]s
webhooks:
  - name: stamp.example.test
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 30
    clientConfig: {url: %[2]q, caBundle: %[3]s}
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: %[1]s}
    objectSelector:
      matchLabels: {zarf.dev/package: %[1]s}
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE, UPDATE]}
`

// stampConfigMaps starts a webhook that gives each write of the app's ConfigMaps, dry runs too, a new stamp.
func (a *driftApp) stampConfigMaps(t *testing.T) *httptest.Server {
	t.Helper()
	var stamps atomic.Int64
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		if !assert.Check(t, json.NewDecoder(r.Body).Decode(&review)) {
			return
		}
		review.Response = &admissionv1.AdmissionResponse{
			UID: review.Request.UID, Allowed: true, PatchType: new(admissionv1.PatchTypeJSONPatch),
			Patch: fmt.Appendf(nil, `[{"op":"add","path":"/data/stamp","value":"%d"}]`, stamps.Add(1)),
		}
		assert.Check(t, json.NewEncoder(w).Encode(review))
	}))
	t.Cleanup(server.Close)
	a.Expose(t, server.Listener.Addr().String())
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	a.Apply(t, fmt.Sprintf(driftWebhook, a.Name, server.URL, scenario.JSON(t, authority)))
	t.Cleanup(func() { a.InNamespace(t, "delete", "mutatingwebhookconfiguration/"+a.Name) })
	return server
}

func TestDriftIsNotWhatOthersAdd(t *testing.T) {
	t.Parallel()
	app := newDriftApp(t, "drift-others", "others")
	t.Cleanup(func() { app.InNamespace(t, "delete", "namespace", app.Name, "--wait=false", "--ignore-not-found") })
	webhook := app.stampConfigMaps(t)
	app.Deploy(t).Is(t, ansible.Changed)
	suite.Eventually(t, "the autoscaler to scale, and the Job to expire", func() error {
		if app.Field(t, "deployment/web", ".status.availableReplicas") != "2" || app.InNamespace(t, "get", "jobs", "--output=name") != "" {
			return errors.New(app.InNamespace(t, "get", "deployments,jobs,pods"))
		}
		return nil
	})
	assert.Assert(t, app.ConfigMap(t, app.Name, "stamped")["stamp"] != "")
	assert.Assert(t, app.Field(t, "clusterrole/"+app.Name, ".rules[0]") != "")
	app.IsOK(t)

	t.Log("fields that kubectl adds, one of which leaves the pods no node")
	app.InNamespace(t, "set", "env", "deployment/web", "DEBUG=1")
	app.InNamespace(t, "patch", "deployment/web", `--patch={"spec":{"template":{"spec":{"nodeSelector":{"nowhere":"true"}}}}}`)
	added := []string{"/spec/template/spec/containers/0/env", "/spec/template/spec/nodeSelector"}
	app.IsRefused(t, added...)
	app = app.with(ansible.Args{"ignore_drift": []ansible.Args{{"kind": "Deployment", "paths": added}}})
	app.IsOK(t, "Deployment "+app.Name+"/web matches the package but is not healthy")

	t.Log("with its autoscaler deleted, the replicas are drift")
	app.InNamespace(t, "delete", "horizontalpodautoscaler/web")
	app.with(ansible.Args{"force_conflicts": true}).Play(t, scenario.Check).Task(t, scenario.Check).Is(t, ansible.Changed, "web differs at /spec/replicas")

	t.Log("with the webhook down, an edit is still seen")
	app = app.with(ansible.Args{"ignore_drift": []ansible.Args{{"kind": "Deployment"}}, "force_conflicts": true})
	app.InNamespace(t, "patch", "configmap/stamped", `--patch={"data":{"level":"debug"}}`)
	webhook.Close()
	app.Play(t, scenario.Check).Task(t, scenario.Check).Is(t, ansible.Changed, "stamped differs at /data/level")
}
