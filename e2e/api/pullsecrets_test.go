package api

import (
	"encoding/base64"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/otherzarf"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// tokenRegistry answers as ECR does: 401 with no login, and 403 to a token that has expired.
type tokenRegistry struct {
	*httptest.Server
	valid    atomic.Value
	requests atomic.Int32
}

func (r *tokenRegistry) accept(tokens ...string) { r.valid.Store(tokens) }

func (r *tokenRegistry) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.requests.Add(1)
	valid, _ := r.valid.Load().([]string)
	if _, token, given := request.BasicAuth(); !given {
		w.Header().Set("WWW-Authenticate", `Basic realm="ecr"`)
		w.WriteHeader(http.StatusUnauthorized)
	} else if !slices.Contains(valid, token) {
		w.WriteHeader(http.StatusForbidden)
	}
}

// onECR prepares an app for a cluster whose state has the token "state-token", which still works.
// Its objects name their namespace, so zarf writes the pull Secret at each deploy, and an action notes what pods would then find.
func onECR(t *testing.T, name string) (*scenario.App, *tokenRegistry) {
	t.Helper()
	c, registry := initialisedBare(t), &tokenRegistry{}
	registry.Server = httptest.NewServer(registry)
	t.Cleanup(registry.Close)
	registry.accept("state-token")
	state := otherzarf.StateOf(c).Read(t)
	state["registryInfo"] = document{
		"address": registry.Listener.Addr().String() + "/team", "registryMode": "external",
		"pushUsername": "AWS", "pushPassword": "state-token", "pullUsername": "AWS", "pullPassword": "state-token",
	}
	otherzarf.StateOf(c).Write(t, state, "")
	c.SetPullLogin(t, "AWS:state-token", "zarf")

	app := &scenario.App{Cluster: c, Name: name, Auditor: c.NewUser(t), Args: ansible.Args{"directory": t.TempDir(), "plain_http": true}}
	app.Args["package"] = fixture.FromFiles(t, fixture.Files{
		"zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: ` + name + `}
components:
  - name: app
    required: true
    manifests: [{name: app, namespace: ` + name + `, files: [app.yaml]}]
    actions:
      onDeploy:
        after:
          - cmd: sleep 2; zarf tools kubectl get secret private-registry -n ` + name + ` -o 'jsonpath={.data.\.dockerconfigjson}' | base64 -d > during
          - cmd: test ! -e fail || { cat during; exit 1; }
`,
		"app.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: app, namespace: " + name + "}}\n",
	})
	return app, registry
}

func loginDuring(t *testing.T, app *scenario.App, login string) {
	t.Helper()
	assert.Check(t, cmp.Contains(tools.ReadFile(t, app.Path("during")), base64.StdEncoding.EncodeToString([]byte(login))), login)
	assert.Equal(t, app.PullLogin(t, app.Name), login)
}

func TestPullSecretThatWorksIsLeftAlone(t *testing.T) {
	t.Parallel()
	app, registry := onECR(t, "ecr-kept")
	app.Converges(t)
	assert.Equal(t, registry.requests.Load(), int32(0), "Secrets that agree with the state need no question")

	for _, valid := range [][]string{{"state-token", "fresh-token"}, {"fresh-token"}} {
		registry.accept(valid...)
		app.SetPullLogin(t, "AWS:fresh-token", app.Name)
		app.IsOK(t)
		app.InNamespace(t, "delete", "configmap/app")
		app.Converges(t, "app is missing")
		loginDuring(t, app, "AWS:fresh-token")
	}

	t.Log("a deploy that fails")
	tools.WriteFiles(t, app.Path(""), map[string]string{"fail": ""})
	failed := app.With(ansible.Args{"force": true}).Deploy(t).Is(t, ansible.Failed, `"auth"`)
	assert.Check(t, !strings.Contains(failed.Output, base64.StdEncoding.EncodeToString([]byte("AWS:fresh-token"))), failed.Output)
	loginDuring(t, app, "AWS:fresh-token")
	assert.NilError(t, os.Remove(app.Path("fail")))
	app.Converges(t)

	t.Log("no login works, or the registry cannot say")
	registry.accept()
	app.IsOK(t, "give a new one to zarf_update_creds")
	registry.Close()
	app.IsOK(t, "could not say whether it works")
}

func TestPullSecretThatDoesNotWorkGetsALoginThatDoes(t *testing.T) {
	t.Parallel()
	app, registry := onECR(t, "ecr-repaired")
	registry.accept("fresh-token")
	app.SetPullLogin(t, "AWS:fresh-token", "zarf")
	app.Converges(t)
	loginDuring(t, app, "AWS:fresh-token")

	for _, broken := range []string{"AWS:state-token", "AWS:last-nights-token"} {
		app.SetPullLogin(t, broken, app.Name)
		app.Converges(t, "private-registry does not hold")
		assert.Equal(t, app.PullLogin(t, app.Name), "AWS:fresh-token")
	}
	app.InNamespace(t, "delete", "secret/private-registry")
	app.Converges(t, "private-registry is missing")
	assert.Equal(t, app.PullLogin(t, app.Name), "AWS:fresh-token")

	registry.accept("state-token")
	app.Converges(t, "private-registry does not hold")
	assert.Equal(t, app.PullLogin(t, app.Name), "AWS:state-token")
	assert.Check(t, cmp.DeepEqual(slices.Collect(maps.Values(app.Revisions(t, app.Name))), []int{1}), "a repair needs no deploy")
}

func TestPullSecretsFollowOnlyANewPullLogin(t *testing.T) {
	t.Parallel()
	app, registry := onECR(t, "ecr-creds")
	app.Deploy(t).Is(t, ansible.Changed)
	update := func(args ansible.Args, target ansible.Target) ansible.Task {
		args["service"] = "registry"
		return ansible.Direct(t, "zarf_update_creds", args, ansible.On(target))
	}
	registry.accept("fresh-token", "given-token")
	app.SetPullLogin(t, "AWS:fresh-token", "zarf", app.Name)
	assert.Equal(t, update(ansible.Args{}, app.Auditor).Is(t, ansible.OK).Text("warnings"), "")
	assert.Check(t, cmp.Len(app.Auditor.Writes(t), 0))

	update(ansible.Args{"registry_push_username": "pusher", "registry_push_password": "push-token",
		"registry_pull_username": "AWS", "registry_pull_password": "state-token"}, app).Is(t, ansible.Changed)
	assert.Equal(t, app.PullLogin(t, app.Name), "AWS:fresh-token")

	update(ansible.Args{"registry_pull_password": "given-token"}, app).Is(t, ansible.Changed)
	assert.Equal(t, app.PullLogin(t, app.Name), "AWS:given-token")
}
