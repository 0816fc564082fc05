package api

import (
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/crane"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
)

// pushOwn pushes a new image as its owner would, and returns its digest.
func (s *site) pushOwn(t *testing.T, name string) string {
	t.Helper()
	image, err := random.Image(64, 1)
	assert.NilError(t, err)
	config, err := image.ConfigFile()
	assert.NilError(t, err)
	config = &v1.ConfigFile{OS: "linux", Architecture: runtime.GOARCH, RootFS: config.RootFS}
	image, err = mutate.ConfigFile(image, config)
	assert.NilError(t, err)
	assert.NilError(t, crane.Push(image, s.registry.Address+"/"+name, s.registry.Crane()...))
	digest, err := image.Digest()
	assert.NilError(t, err)
	return digest.String()
}

func (s *site) removePackage(t *testing.T, name string) {
	t.Helper()
	ansible.Direct(t, "zarf_package_remove", ansible.Args{"package": name}, ansible.On(s)).Is(t, ansible.Changed)
}

func keptTag(name, digest string) string {
	return name + "-kept-" + strings.TrimPrefix(digest, "sha256:")[:12]
}

func TestAnImageThatZarfDoesNotRenameStaysItsOwners(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	// Packages are built with no login.
	open := server.NewRegistry(t)
	s.registry = open
	s.front.Play(open, nil)
	below, beside := s.pushOwn(t, "mirror/team/app:1"), s.pushOwn(t, "team/tool:1")
	originals := map[string]string{"mirror/team/app:1": below, "team/tool:1": beside}
	twin := server.NewRegistry(t).Address + "/team/app:2"
	assert.NilError(t, crane.Copy(open.Address+"/mirror/team/app:1", twin))
	app := s.versioned(t, "shop", "1", s.front.Address+"/mirror/team/app:1", s.front.Address+"/team/tool:1")

	t.Log("They are pushed under their own names, and a newer image of the owner's is not lost.")
	s.reset(t, nil)
	newer := s.pushOwn(t, "team/tool:1")
	originals[keptTag("team/tool:1", newer)] = newer
	deployed := app.Deploy(t).Is(t, ansible.Changed)
	assert.DeepEqual(t, tags(t, s.registry), originals)
	assert.Assert(t, cmp.Contains(deployed.Text("warnings"), keptTag("1", newer)))
	assertWhole(t, s.registry)
	app.Deploy(t).Is(t, ansible.OK)

	t.Log("No prune deletes them, even with a copy that has the same manifest.")
	s.deployImages(t, "blog", "1", twin, "registry.test/web:1")
	s.removePackage(t, "shop")
	s.removePackage(t, "blog")
	s.prunes(t, nil, "registry.test/web:1")
	left := tags(t, s.registry)
	for name, digest := range originals {
		assert.Equal(t, left[name], digest, name)
	}
}

func TestAPushKeepsTheImageWhoseTagItTakes(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	theirs := s.pushOwn(t, "mirror/web:1")
	args := s.versioned(t, "library", "1", "registry.test/web:1").Args
	for _, options := range [][]ansible.Option{{ansible.On(s), ansible.Check()}, {ansible.On(s)}} {
		assert.Assert(t, cmp.Len(tags(t, s.registry), 1))
		mirrored := ansible.Direct(t, "zarf_package_mirror_resources", args, options...).Is(t, ansible.Changed)
		assert.Assert(t, cmp.Contains(mirrored.Text("warnings"), keptTag("1", theirs)))
	}
	assert.Equal(t, tags(t, s.registry)[keptTag("mirror/web:1", theirs)], theirs)

	t.Log("The owner's image is the very one that the package has, and outlives the package.")
	source := server.NewRegistry(t)
	same := (&site{registry: source}).pushOwn(t, "db:1")
	assert.NilError(t, crane.Copy(source.Address+"/db:1", s.registry.Address+"/mirror/db:1", s.registry.Crane()...))
	s.deployImages(t, "shop", "1", source.Address+"/db:1")
	s.removePackage(t, "shop")
	ansible.Direct(t, registryPruneModule, pruneArgs(nil), ansible.On(s)).Is(t, ansible.OK)
	assert.Equal(t, tags(t, s.registry)["mirror/db:1"], same)
}

func TestAnExternalRegistryIsPrunedOnlyWithAllItsClustersKnown(t *testing.T) {
	t.Parallel()
	north := newSite(t)
	south := &site{Cluster: cluster.FreshBare(t), registry: north.registry, front: north.front}
	south.AddState(t)
	south.useRegistry(t, north.front.Address, "push-password")
	for _, version := range []string{"1", "2", "3"} {
		north.deployImages(t, "shop", version, "registry.test/web:"+version)
	}
	south.deployImages(t, "shop", "1", "registry.test/web:1")

	auditor, guest := north.NewUser(t), south.NewUser(t)
	blind := south.NewUser(t, rbacv1.PolicyRule{
		APIGroups: []string{""}, Resources: []string{"secrets"}, Verbs: []string{"get", "list"},
	})
	cut := south.NewLink(t)
	cut.Cut()
	via := func(target ansible.Target) ansible.Args { return ansible.Args{"kubeconfig": target.Kubeconfig()} }
	for _, refused := range []struct {
		others any
		says   string
	}{
		{nil, "set other_clusters: []"},
		{[]any{ansible.Args{}}, "other_clusters[0].kubeconfig or context is required"},
		{[]any{ansible.Args{"context": "misspelt"}}, "other_clusters[0] cannot be read"},
		{[]any{via(cut)}, "other_clusters[0] cannot be read"},
		{[]any{via(guest), via(blind)}, "other_clusters[1] cannot be read"},
	} {
		args := pruneArgs(ansible.Args{"keep_versions": 1, "other_clusters": refused.others})
		check := ansible.Direct(t, registryPruneModule, args, ansible.On(auditor), ansible.Check())
		check.Is(t, ansible.Failed, refused.says)
		ansible.Direct(t, registryPruneModule, args, ansible.On(auditor)).Is(t, ansible.Failed, refused.says)
	}
	assert.Assert(t, cmp.Len(auditor.Writes(t), 0))
	north.holds(t, "web:1", "web:2", "web:3")

	run := ansible.Tasks(t, `
- name: shared
  airgap.zarf.zarf_registry_prune: {plain_http: true, keep_versions: 1, other_clusters: [{kubeconfig: "{{ south }}"}]}
- name: alone
  check_mode: true
  airgap.zarf.zarf_registry_prune: {plain_http: true, keep_versions: 1, other_clusters: []}
`, ansible.On(north), ansible.Vars(ansible.Args{"south": guest.Kubeconfig()})).OK(t)
	assert.DeepEqual(t, run.Task(t, "shared").Strings("zarf.deleted"), []string{"registry.test/web:2"})
	assert.DeepEqual(t, run.Task(t, "alone").Strings("zarf.deleted"), []string{"registry.test/web:1"})
	north.holds(t, "web:1", "web:3")
	assert.Assert(t, cmp.Len(guest.Writes(t), 0))
}

func TestARefusedTagListIsNotAnEmptyRepository(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.deployImages(t, "shop", "1", "registry.test/web:1", "registry.test/db:1")
	s.removePackage(t, "shop")
	deny := func(prefix string) {
		s.front.Play(s.registry, func(request *http.Request) int {
			if strings.HasPrefix(request.URL.Path, prefix) {
				return http.StatusForbidden
			}
			return 0
		})
	}
	prune := func(options ...ansible.Option) ansible.Task {
		return ansible.Direct(t, registryPruneModule, pruneArgs(nil), append(options, ansible.On(s))...)
	}

	deny("/v2/mirror/web/tags/list")
	prune(ansible.Check()).Is(t, ansible.Failed, "list the tags of web", "ecr:ListImages")
	partly := prune().Is(t, ansible.Failed, "list the tags of web")
	assert.DeepEqual(t, partly.Strings("zarf.deleted"), []string{"registry.test/db:1"})
	assert.Equal(t, prune().Is(t, ansible.Failed, "list the tags of web").Get("changed"), false)

	deny("/v2/mirror/web/")
	assert.Assert(t, cmp.Contains(prune().Is(t, ansible.OK).Text("warnings"), "refuses every read of web"))

	s.front.Play(s.registry, nil)
	s.prunes(t, nil, "registry.test/web:1")
}

// asGoogle stands before a registry, and refuses to delete a manifest that has a tag.
func asGoogle(t *testing.T, registry *server.Registry) (address string) {
	t.Helper()
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: registry.Address})
	google := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.Method != http.MethodDelete ||
			!slices.Contains(slices.Collect(maps.Values(tags(t, registry))), path.Base(request.URL.Path)) {
			proxy.ServeHTTP(w, request)
			return
		}
		w.WriteHeader(http.StatusBadRequest)
		_, _ = io.WriteString(w, `{"errors": [{"code": "GOOGLE_MANIFEST_DANGLING_TAG", "message": "still has a tag"}]}`)
	}))
	t.Cleanup(google.Close)
	return google.Listener.Addr().String()
}

func TestARegistryThatKeepsTaggedManifestsIsPruned(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.useRegistry(t, asGoogle(t, s.registry), "push-password")
	s.deployImages(t, "shop", "1", "registry.test/web:1")
	before := tags(t, s.registry)
	source := server.NewRegistry(t)
	digest := (&site{registry: source}).pushOwn(t, "web:1")
	s.deployImages(t, "blog", "1", source.Address+"/web:1")
	s.removePackage(t, "blog")

	s.prunes(t, nil, source.Address+"/web:1")
	assert.DeepEqual(t, tags(t, s.registry), before) // The plain tag has gone to its heir.
	_, err := crane.Head(s.registry.Address+"/mirror/web@"+digest, s.registry.Crane()...)
	assert.ErrorContains(t, err, "404")
}
