package artifact

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"gotest.tools/v3/assert"
	"oras.land/oras-go/v2/registry/remote/auth"
)

func TestAHeadFromTheCacheIsBelievedOnlyWhereNothingCanBeDownloaded(t *testing.T) {
	closed := httptest.NewServer(http.NotFoundHandler())
	closed.Close()
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	for name, test := range map[string]struct {
		download http.Handler
		has      bool
		err      string
	}{
		"served":               {download: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("x")) }), has: true},
		"gone":                 {download: status(http.StatusNotFound)},
		"headers and no body":  {download: status(http.StatusPartialContent)},
		"cut short":            {download: status(http.StatusRequestedRangeNotSatisfiable)},
		"a failure":            {download: status(http.StatusInternalServerError), err: "500"},
		"no right to download": {download: status(http.StatusForbidden), has: true},
		"a store out of reach": {download: http.RedirectHandler(closed.URL, http.StatusTemporaryRedirect), has: true},
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
				if request.Method == http.MethodHead {
					w.Header().Set("Content-Length", "1")
				} else {
					test.download.ServeHTTP(w, request)
				}
			}))
			defer server.Close()
			r := &registry{endpoint: server.Listener.Addr().String(), plainHTTP: true, client: &auth.Client{Client: server.Client()}}
			has, err := r.hasPart(t.Context(), "app", ocispec.Descriptor{Digest: digest.FromString("x"), Size: 1})
			assert.Equal(t, has, test.has)
			if test.err == "" {
				assert.NilError(t, err)
			} else {
				assert.ErrorContains(t, err, test.err)
			}
		})
	}
}
