package artifact

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"gotest.tools/v3/assert"
	"oras.land/oras-go/v2/registry/remote/auth"
)

func TestAnUploadThatFailsIsExplainedAndDeleted(t *testing.T) {
	for name, c := range map[string]struct {
		detail, says string
		isZarfsOwn   bool
	}{
		"in words":         {detail: `"write /data: no space left on device"`, isZarfsOwn: true, says: "zarf_registry_prune"},
		"as a number":      {detail: `{"Op": "write", "Path": "/data", "Err": 28}`, isZarfsOwn: true, says: "zarf_registry_prune"},
		"a quota":          {detail: `"disk quota exceeded"`, says: "enlarge its storage"},
		"some other fault": {detail: `{"Op": "write", "Err": 280}`, says: "check its log"},
	} {
		t.Run(name, func(t *testing.T) {
			deleted := make(chan string, 1)
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
				switch request.Method {
				case http.MethodPost:
					w.Header().Set("Location", "/upload?length=0")
					w.WriteHeader(http.StatusAccepted)
				case http.MethodPut:
					w.WriteHeader(http.StatusInternalServerError)
					fmt.Fprintf(w, `{"errors": [{"code": "UNKNOWN", "message": "unknown error", "detail": %s}]}`, c.detail)
				case http.MethodGet:
					w.Header().Set("Location", "/upload?length=1")
					w.WriteHeader(http.StatusNoContent)
				case http.MethodDelete:
					deleted <- request.URL.String()
				}
			}))
			defer server.Close()
			r := &registry{
				endpoint: server.Listener.Addr().String(), plainHTTP: true, isZarfsOwn: c.isZarfsOwn, client: &auth.Client{Client: server.Client()},
			}
			err := r.putBlob(t.Context(), "app", ocispec.Descriptor{Digest: digest.FromString("xy"), Size: 2}, strings.NewReader("xy"))
			assert.ErrorContains(t, err, c.says)
			assert.Equal(t, errors.Is(err, ErrFull), name != "some other fault")
			assert.Assert(t, len(deleted) == 1)
			assert.Equal(t, <-deleted, "/upload?length=1")
		})
	}
}
