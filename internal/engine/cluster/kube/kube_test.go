package kube

import (
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"syscall"
	"testing"

	"gotest.tools/v3/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/remote"
)

const (
	first  = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {x: '1', z: '2'}\n"
	second = "apiVersion: v1\nkind: Secret\nmetadata: {name: b, namespace: shop}\n"
)

func hashOf(t *testing.T, manifest string) string {
	t.Helper()
	objects, err := Parse(manifest)
	assert.NilError(t, err)
	hash, err := Hash(objects)
	assert.NilError(t, err)
	return hash
}

func TestHashCountsOnlyWhatObjectsSay(t *testing.T) {
	plain := hashOf(t, first+"---\n"+second)
	assert.Equal(t, plain, hashOf(t, "---\n# Source: /tmp/zarf-1/x.yaml\n"+second+"---\n# empty\n---\n"+first))
	assert.Equal(t, plain, hashOf(t, `
apiVersion: v1
kind: List
items:
- {kind: ConfigMap, apiVersion: v1, data: {z: "2", x: "1"}, metadata: {name: a}}
- {kind: Secret, apiVersion: v1, metadata: {name: b, namespace: shop}}`))
	assert.Assert(t, plain != hashOf(t, first))
	assert.Assert(t, plain != hashOf(t, first+"immutable: true\n---\n"+second))
}

func TestParseNamesTheBadDocument(t *testing.T) {
	_, err := Parse(first + "---\nmetadata: {name: c}\n")
	assert.Error(t, err, "document 2 of the manifest: an object needs both apiVersion and kind")
}

func TestExplain(t *testing.T) {
	answer := func(code int, message string) *httptest.Server {
		server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, message, code) }))
		t.Cleanup(server.Close)
		return server
	}
	trusting := rest.TLSClientConfig{Insecure: true}
	stopped := answer(http.StatusOK, "")
	stopped.Close()

	for want, config := range map[string]*rest.Config{
		"cannot be reached":                     {Host: stopped.URL},
		"not signed by the authority":           {Host: answer(http.StatusOK, "").URL},
		"rejected the kubeconfig's credentials": {Host: answer(http.StatusUnauthorized, "").URL, TLSClientConfig: trusting},
		"Check mode needs it too":               {Host: answer(http.StatusForbidden, `User "ops" cannot patch resource`).URL, TLSClientConfig: trusting},
		"lacks a permission":                    {Host: answer(http.StatusForbidden, `User "ops" cannot get resource`).URL, TLSClientConfig: trusting},
	} {
		t.Run(want, func(t *testing.T) {
			client, err := New(config)
			assert.NilError(t, err)
			_, cause := client.Typed.CoreV1().Namespaces().Get(t.Context(), "zarf", metav1.GetOptions{})
			explained := Explain(cause)
			assert.ErrorContains(t, explained, want)
			assert.ErrorIs(t, explained, cause)
			assert.Equal(t, Explain(explained), explained)
		})
	}
}

func TestADroppedConnectionIsUnreachable(t *testing.T) {
	for cause, want := range map[error]bool{
		io.EOF:              true,
		io.ErrUnexpectedEOF: true,
		errors.New("http2: client connection lost"):                                   true,
		&net.OpError{Op: "read", Err: syscall.ECONNRESET}:                             true,
		&net.OpError{Op: "remote error", Err: errors.New("tls: expired certificate")}: false,
	} {
		assert.Equal(t, Unreachable(&url.Error{Op: "Get", Err: cause}), want, cause)
		ofRegistry := remote.Explain(&url.Error{Op: "Put", Err: cause}, "")
		assert.Assert(t, !Unreachable(ofRegistry))
		assert.Equal(t, Explain(ofRegistry), ofRegistry)
	}
	assert.Assert(t, !Unreachable(io.ErrUnexpectedEOF), "a truncated file is no fault of the cluster")
}
