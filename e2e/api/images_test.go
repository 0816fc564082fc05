package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/google/go-containerregistry/pkg/crane"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// site is a bare API server whose zarf state names a registry on loopback.
type site struct {
	*cluster.Cluster
	registry *server.Registry
	front    *server.Front
}

func newRegistry(t *testing.T) *server.Registry {
	t.Helper()
	return server.NewRegistry(t, server.Login("pusher", "push-password"))
}

func newSite(t *testing.T) *site {
	t.Helper()
	s := &site{Cluster: cluster.FreshBare(t), registry: newRegistry(t)}
	s.front = server.NewFront(t, s.registry)
	s.AddState(t)
	s.useRegistry(t, s.front.Address, "push-password")
	return s
}

func (s *site) useRegistry(t *testing.T, address, password string) {
	t.Helper()
	var state map[string]any
	assert.NilError(t, json.Unmarshal(s.Secret(t, "zarf", "zarf-state")["state"], &state))
	state["registryInfo"] = map[string]any{
		"address": address + "/mirror", "registryMode": "external", "pushUsername": "pusher", "pushPassword": password, "pullUsername": "pusher", "pullPassword": password,
	}
	patch := scenario.JSON(t, ansible.Args{"stringData": ansible.Args{"state": scenario.JSON(t, state)}})
	s.Kubectl(t, "patch", "secret/zarf-state", "--namespace=zarf", "--patch="+patch).OK(t)
}

// reset gives the site an empty registry.
func (s *site) reset(t *testing.T, quirk server.Quirk) {
	t.Helper()
	s.registry = newRegistry(t)
	s.front.Play(s.registry, quirk)
	s.front.Requests()
}

// tags returns the digest of every tag in a registry.
func tags(t *testing.T, registry *server.Registry) map[string]string {
	t.Helper()
	found := map[string]string{}
	repositories, err := crane.Catalog(registry.Address, registry.Crane()...)
	assert.NilError(t, err)
	for _, repository := range repositories {
		names, err := crane.ListTags(registry.Address+"/"+repository, registry.Crane()...)
		// A repository that holds only pinned images has no tags to list.
		assert.Assert(t, err == nil || strings.Contains(err.Error(), "NAME_UNKNOWN"), err)
		for _, name := range names {
			reference := registry.Address + "/" + repository + ":" + name
			found[repository+":"+name], err = crane.Digest(reference, registry.Crane()...)
			assert.NilError(t, err)
		}
	}
	return found
}

// assertWhole pulls every tagged image, and returns how many tags there are.
func assertWhole(t *testing.T, registry *server.Registry) int {
	t.Helper()
	all, pulled := tags(t, registry), map[string]bool{}
	for name, digest := range all {
		if repository, _, _ := strings.Cut(name, ":"); !pulled[repository+digest] {
			image, err := crane.Pull(registry.Address+"/"+name, registry.Crane()...)
			assert.NilError(t, err)
			assert.NilError(t, validate.Image(image))
			pulled[repository+digest] = true
		}
	}
	return len(all)
}

// threeImages share one layer, and each has a layer and a config of its own.
const threeImages = `kind: ZarfPackageConfig
metadata: {name: PKG}
variables: [{name: MESSAGE, default: hello}]
components:
  - name: images
    required: true
    images: [registry.test/one:1, registry.test/two:1]
  - name: web
    required: true
    images: [registry.test/three:1]
    manifests: [{name: web, namespace: PKG, files: [web.yaml], template: true}]
    actions: {onDeploy: {}}
`

const imagesManifest = `apiVersion: v1
kind: ConfigMap
metadata: {name: web}
data:
  message: '###ZARF_VAR_MESSAGE###'
  images: '{{ range .Pkg.Components }}{{ .Images }}{{ end }}'
`

func imagesPackage(t *testing.T, name string, replacements ...string) string {
	t.Helper()
	definition := strings.NewReplacer(append(replacements, "PKG", name)...).Replace(threeImages)
	return fixture.FromFiles(t, fixture.Files{"zarf.yaml": definition, "web.yaml": imagesManifest})
}

func (s *site) app(t *testing.T, name string, replacements ...string) *scenario.App {
	t.Helper()
	return &scenario.App{Cluster: s.Cluster, Name: name, Auditor: s.NewUser(t), Args: ansible.Args{
		"directory": t.TempDir(), "plain_http": true, "package": imagesPackage(t, name, replacements...),
	}}
}

func (s *site) recordedImages(t *testing.T, name string) string {
	t.Helper()
	var record struct {
		Data struct {
			Components []struct{ Images, ImageArchives []any }
		}
	}
	assert.NilError(t, json.Unmarshal(s.Secret(t, "zarf", "zarf-package-"+name)["data"], &record))
	return fmt.Sprint(record.Data.Components)
}

const allRecorded = "[{[registry.test/one:1 registry.test/two:1] []} {[registry.test/three:1] []}]"

func TestAChangeCostsWhatChanged(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	app := s.app(t, "costs")
	type requests = map[string]int
	deploy := func(options ...ansible.Option) {
		t.Helper()
		ansible.Direct(t, deployModule, app.Args, append(options, ansible.On(app))...).Is(t, ansible.Changed)
	}

	deploy()
	assert.DeepEqual(t, s.front.Requests(), requests{"HEAD manifests": 6, "GET blobs": 2, "POST blobs": 7, "PUT blobs": 7, "mount": 2, "PUT manifests": 6})
	assert.Equal(t, assertWhole(t, s.registry), 6)
	assert.Equal(t, s.recordedImages(t, "costs"), allRecorded)
	assert.Equal(t, app.Field(t, "configmap/web", ".data.images"), "[registry.test/one:1 registry.test/two:1][registry.test/three:1]")

	// This is more than a process may be given in its environment, so it also shows that no action was added.
	app = app.With(ansible.Args{"set_variables": ansible.Args{"MESSAGE": strings.Repeat("long", 40_000)}})
	deploy()
	assert.DeepEqual(t, s.front.Requests(), requests{"HEAD manifests": 6, "GET blobs": 7})

	app.Args["package"] = imagesPackage(t, "costs", "three:1", "three:2")
	deploy(ansible.Diff()) // It asks once more about each image, to list those that it pushes.
	assert.DeepEqual(t, s.front.Requests(), requests{"HEAD manifests": 9, "GET blobs": 7, "POST blobs": 2, "PUT blobs": 2, "PUT manifests": 2})
	app.IsOK(t)

	t.Run("a registry that refuses mounts", func(t *testing.T) {
		for _, status := range []int{0, http.StatusMethodNotAllowed} {
			s.reset(t, func(request *http.Request) int {
				if !request.URL.Query().Has("mount") {
					return 0
				}
				request.URL.RawQuery = ""
				return status
			})
			app.Converges(t, "is missing")
			assert.Equal(t, s.front.Requests()["PUT blobs"], 9)
			assert.Equal(t, assertWhole(t, s.registry), 6)
		}
	})
	t.Run("one that fails once", func(t *testing.T) {
		var failed atomic.Bool
		s.reset(t, func(request *http.Request) int {
			if request.Method == http.MethodPut && !failed.Swap(true) {
				panic(http.ErrAbortHandler)
			}
			return 0
		})
		app.Deploy(t).Is(t, ansible.Changed)
		assert.Equal(t, assertWhole(t, s.registry), 6)
	})
	t.Run("mirror", func(t *testing.T) {
		s.reset(t, nil)
		args := ansible.Args{"package": app.Args["package"], "plain_http": true}
		ansible.Direct(t, "zarf_package_mirror_resources", args, ansible.On(s)).Is(t, ansible.Changed)
		sent := s.front.Requests()
		assert.Assert(t, sent["PUT blobs"] == 7 && sent["mount"] == 2, sent)
		app.IsOK(t)
	})
}

func TestLayersGoAheadAndTagsWaitForTheirComponent(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	const first = "images: [registry.test/one:1, registry.test/two:1]"
	// No pod starts here, so the first component waits until its time is up.
	stuck := func(image string) ansible.Args {
		definition := strings.NewReplacer("PKG", "ahead", first, first+"\n    manifests: [{name: stuck, namespace: ahead, files: [stuck.yaml]}]")
		return ansible.Args{"timeout": "2s", "package": fixture.FromFiles(t, fixture.Files{
			"zarf.yaml": definition.Replace(threeImages), "web.yaml": imagesManifest,
			"stuck.yaml": "{apiVersion: v1, kind: Pod, metadata: {name: " + image + "}, spec: {containers: [{name: c, image: 'registry.test/" + image + ":1'}]}}",
		})}
	}
	app := s.app(t, "ahead")
	assert.NilError(t, crane.Push(empty.Image, s.registry.Address+"/mirror/three:1", s.registry.Crane()...))
	before := tags(t, s.registry)["mirror/three:1"]
	app.With(stuck("one")).Deploy(t).Is(t, ansible.Failed, `component "images"`)
	sent := s.front.Requests()
	assert.Assert(t, sent["PUT blobs"] == 7 && sent["mount"] == 2 && sent["PUT manifests"] == 4, sent)
	assert.Equal(t, tags(t, s.registry)["mirror/three:1"], before)

	t.Log("a workload that runs a later component's image")
	app.With(stuck("three")).Deploy(t).Is(t, ansible.Failed, `component "images"`)
	assert.Assert(t, tags(t, s.registry)["mirror/three:1"] != before)

	t.Log("an upload that fails is its own component's failure")
	app = s.app(t, "blamed", ", template: true", "")
	s.reset(t, func(request *http.Request) int {
		if request.Method == http.MethodPost && strings.Contains(request.URL.Path, "/three/") {
			return http.StatusNotFound
		}
		return 0
	})
	app.With(ansible.Args{"retries": 1}).Deploy(t).Is(t, ansible.Failed, "component web: unable to push images", "refuses a push to three")
	assert.Equal(t, s.recordedImages(t, "blamed"), allRecorded)
	s.front.Play(s.registry, nil)
	resumed := app.Deploy(t).Is(t, ansible.Changed)
	assert.Equal(t, strings.Join(resumed.Strings("zarf.componentsRan"), " "), "web", resumed.Text("zarf.reasons"))
	assert.Equal(t, assertWhole(t, s.registry), 6)
}

func TestAnInterruptEndsAnUploadThatIsAhead(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	app := s.app(t, "interrupted")
	var held, abandoned atomic.Int32
	s.reset(t, func(request *http.Request) int {
		switch isLater := strings.Contains(request.URL.Path, "/three/blobs/uploads/"); {
		case isLater && request.Method == http.MethodDelete:
			abandoned.Add(1)
		case isLater && request.Method == http.MethodPut:
			_, _ = io.Copy(io.Discard, request.Body) // Only then does the server notice that the client has gone.
			held.Add(1)
			<-request.Context().Done()
			return http.StatusGatewayTimeout
		}
		return 0
	})
	process := tools.Start(t, ansible.DirectCommand(t, deployModule, app.Args, ansible.On(app)))
	suite.Eventually(t, "the first component's tags are set, and the later image's layer and config are held", func() error {
		if now := fmt.Sprint(len(tags(t, s.registry)), held.Load()); now != "4 2" && !process.Exited() {
			return errors.New(now)
		}
		return nil
	})
	assert.NilError(t, process.Signal(syscall.SIGTERM))

	stopped := ansible.Answer(t, process.Wait()).Is(t, ansible.Failed, "interrupted by a signal")
	assert.Equal(t, stopped.Get("changed"), true)
	assert.Equal(t, abandoned.Load(), held.Load())
	assert.Equal(t, assertWhole(t, s.registry), 4)

	s.front.Play(s.registry, nil)
	app.Deploy(t).Is(t, ansible.Changed)
	assert.Equal(t, assertWhole(t, s.registry), 6)
	app.IsOK(t)
}

// Quay, Artifactory and Harbor do not admit that a repository does not exist.
func TestARepositoryThatDoesNotExistYetIsToldFromABadLogin(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	denying := func(status int, mayCreate bool) server.Quirk {
		var created atomic.Bool
		return func(request *http.Request) int {
			if request.Header.Get("Authorization") == "" || !strings.HasPrefix(request.URL.Path, "/v2/mirror/two/") {
				return 0
			}
			created.CompareAndSwap(false, mayCreate && request.Method == http.MethodPost)
			if created.Load() {
				return 0
			}
			return status
		}
	}
	app := s.app(t, "denied").With(ansible.Args{"verify_layers": true})
	for _, status := range []int{http.StatusUnauthorized, http.StatusForbidden} {
		s.reset(t, denying(status, true))
		app.Converges(t)
		assert.Equal(t, assertWhole(t, s.registry), 6)
	}
	s.reset(t, denying(http.StatusForbidden, false))
	app.Deploy(t).Is(t, ansible.Failed, "accepts the login, and refuses a push to two", "create that repository")

	// Here the first component's release creates the repository.
	late := s.app(t, "late", "images: [registry.test/one:1, registry.test/two:1]", "manifests: [{name: project, namespace: late-project, files: [web.yaml], template: true}]",
		"three:1", "two:1")
	s.reset(t, func(request *http.Request) int {
		if _, err := s.Client.CoreV1().ConfigMaps("late-project").Get(request.Context(), "web", metav1.GetOptions{}); err != nil && request.URL.Path != "/v2/" {
			return http.StatusForbidden
		}
		return 0
	})
	late.Converges(t)

	s.useRegistry(t, s.front.Address, "wrong-password")
	app.IsRefused(t, "refused the login")
	s.app(t, "denied-first").IsRefused(t, "refused the login")
}

func TestImagesComeAfterTheActionsThatMayPrepareTheRegistry(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	app := s.app(t, "ordered", "{onDeploy: {}}", `{onDeploy: {
      defaults: {maxTotalSeconds: 60, shell: {linux: bash}},
      before: [{cmd: 'if [ -e may-prepare ]; then touch prepared; fi'}],
      after: [{cmd: 'find "$TMPDIR/../.." -type f ! -path "*/kube-cache/*" -size +300k >large; touch waiting; while [ -e hold ]; do sleep 0.1; done'}],
      onFailure: [{cmd: touch cleaned}]}}`)
	s.reset(t, func(request *http.Request) int {
		if _, err := os.Stat(app.Path("prepared")); err != nil && strings.Contains(request.URL.Path, "/three/") {
			return http.StatusNotFound
		}
		return 0
	})
	app.Deploy(t).Is(t, ansible.Failed, "unable to push images", "refuses a push to three")
	assert.Equal(t, tools.ReadFile(t, app.Path("cleaned")), "")
	assert.Equal(t, s.recordedImages(t, "ordered"), allRecorded)

	tools.WriteFiles(t, filepath.Dir(app.Path("hold")), map[string]string{"may-prepare": "", "hold": ""})
	killed := tools.Start(t, ansible.DirectCommand(t, deployModule, app.Args, ansible.On(s)))
	suite.Eventually(t, "the after action", func() error { _, err := os.Stat(app.Path("waiting")); return err })
	assert.NilError(t, killed.KillGroup())
	killed.Wait()
	assert.Equal(t, assertWhole(t, s.registry), 6)
	assert.Equal(t, tools.ReadFile(t, app.Path("large")), "", "a layer was written to tmpdir")
	assert.Equal(t, s.recordedImages(t, "ordered"), allRecorded)
	assert.Assert(t, !strings.Contains(string(s.Secret(t, "zarf", "zarf-package-ordered")["data"]), "zarf-ansible"))

	assert.NilError(t, os.Remove(app.Path("hold")))
	s.Kubectl(t, "delete", "lease", "--all", "--namespace=zarf").OK(t) // It would lapse by itself.
	assert.Assert(t, cmp.Contains(app.Deploy(t).Is(t, ansible.Changed).Text("msg"), "did not finish"))
	app.IsOK(t)
}
