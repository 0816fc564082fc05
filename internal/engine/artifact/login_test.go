package artifact

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/pkg/state"
	"gotest.tools/v3/assert"
	"oras.land/oras-go/v2/registry/remote/auth"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

func TestTryLogin(t *testing.T) {
	const image = "registry.test/app:1"
	for name, test := range map[string]struct {
		openRoot        bool
		password, image string
		want            Access
		failure         string
	}{
		"it may pull":                      {password: "reader", image: image, want: AccessPull},
		"it is of another project":         {password: "stranger", image: image, want: AccessLoginOnly},
		"it has expired":                   {password: "expired", image: image, want: AccessRefused},
		"it is accepted, with no image":    {password: "stranger", want: AccessPull},
		"only the image shows it is wrong": {openRoot: true, password: "expired", image: image, want: AccessLoginOnly},
		"nothing can show it":              {openRoot: true, password: "expired", failure: "only with an image"},
		"the registry is failing":          {password: "crash", failure: "cannot reach the registry"},
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				switch _, password, given := r.BasicAuth(); {
				case r.URL.Path == "/v2/" && (test.openRoot || password == "reader" || password == "stranger"):
				case !given:
					w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
					w.WriteHeader(http.StatusUnauthorized)
				case password == "reader":
					w.WriteHeader(http.StatusNotFound)
				case password == "crash":
					w.WriteHeader(http.StatusBadGateway)
				default:
					w.WriteHeader(http.StatusForbidden)
				}
			}))
			defer server.Close()
			checker := NewChecker(&module.Task{Secrets: &redact.Set{}}, Target{
				Registry: state.RegistryInfo{Address: server.Listener.Addr().String() + "/team", RegistryMode: state.RegistryModeExternal},
				Options:  source.Options{PlainHTTP: new(true), RequestRetries: new(0)},
			})
			defer checker.Close()
			got, err := checker.TryLogin(t.Context(), "AWS", test.password, test.image)
			if test.failure != "" {
				assert.ErrorContains(t, err, test.failure)
				return
			}
			assert.NilError(t, err)
			assert.Equal(t, got, test.want)
		})
	}
}

func TestAnImageThatZarfLeavesOnAnotherPortGetsNoLogin(t *testing.T) {
	r := &registry{address: "reg.example:5000/site", endpoint: "reg.example:5000/site"}
	for image, want := range map[string]string{
		"a.io/team/app:1":                  "reg.example:5000/site/team/app",
		"reg.example:5000/site/team/app:1": "reg.example:5000/site/team/app",
		"reg.example:5000/team/app:1":      "reg.example:5000/team/app",
		"reg.example:500/team/app:1":       "reg.example:500/team/app",
		"reg.example/team/app:1":           "reg.example/team/app",
	} {
		placements, err := place(r.endpoint, []source.Image{{Reference: image}}, ChecksumTag)
		assert.NilError(t, err)
		named, err := r.repository(placements[0].name)
		assert.NilError(t, err)
		pushedTo, err := r.at(r.path(named))
		assert.NilError(t, err)
		assert.Equal(t, pushedTo.Reference.String(), want)

		isOwn := strings.HasPrefix(want, "reg.example:5000/")
		tried, err := r.toTry(image)
		assert.NilError(t, err)
		assert.Equal(t, tried != nil, isOwn, image)
		assert.Equal(t, r.explainStranger(pushedTo, auth.ErrBasicCredentialNotFound) == nil, isOwn, image)
	}
}
