package api

import (
	"net/http"
	"os"
	"testing"

	"github.com/google/go-containerregistry/pkg/crane"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
)

func (s *site) manifestOf(t *testing.T, image string) *v1.Manifest {
	t.Helper()
	pulled, err := crane.Pull(s.registry.Address+"/mirror/"+image, s.registry.Crane()...)
	assert.NilError(t, err)
	manifest, err := pulled.Manifest()
	assert.NilError(t, err)
	return manifest
}

func (s *site) lose(t *testing.T, parts ...v1.Descriptor) {
	t.Helper()
	for _, part := range parts {
		assert.NilError(t, os.Remove(s.registry.BlobFile(part.Digest.Hex)))
	}
}

func TestWhatTheRegistryHasLostComesBack(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	app := s.app(t, "lossy")
	app.Deploy(t).Is(t, ansible.Changed)
	two := s.manifestOf(t, "two:1")
	shared, own := two.Layers[0], two.Layers[1]

	t.Log("Three images have seven distinct parts, in one package or in two.")
	twin := s.app(t, "lossy-twin")
	twin.Deploy(t).Is(t, ansible.Changed)
	s.front.Requests()
	app.Deploy(t).Is(t, ansible.OK)
	assert.DeepEqual(t, s.front.Requests(), map[string]int{"HEAD manifests": 3, "GET blobs": 7})
	stack := ansible.Args{"plain_http": true, "packages": []any{app.Args["package"], twin.Args["package"]}}
	ansible.Direct(t, "zarf_stack", stack, ansible.On(s)).Is(t, ansible.OK)
	assert.DeepEqual(t, s.front.Requests(), map[string]int{"HEAD manifests": 3, "GET blobs": 7})

	s.lose(t, shared, two.Config)
	repair := app.Converges(t, "has lost its layer").Task(t, scenario.Apply)
	assert.Check(t, cmp.Len(repair.Strings("zarf.componentsRan"), 0))
	assert.Equal(t, assertWhole(t, s.registry), 6)

	t.Log("A deploy for another reason restores it too.")
	s.lose(t, own)
	app = app.With(ansible.Args{"set_variables": ansible.Args{"MESSAGE": "other"}})
	app.Converges(t, "MESSAGE")
	assert.Equal(t, assertWhole(t, s.registry), 6)

	t.Log("verify_layers finds a shared layer that only one repository has lost.")
	request, err := http.NewRequestWithContext(t.Context(), http.MethodDelete, "http://"+s.registry.Address+"/v2/mirror/two/blobs/"+shared.Digest.String(), nil)
	assert.NilError(t, err)
	request.SetBasicAuth(s.registry.Username, s.registry.Password)
	response, err := http.DefaultClient.Do(request)
	assert.NilError(t, err)
	assert.NilError(t, response.Body.Close())
	app.With(ansible.Args{"verify_layers": true}).Converges(t, "two:1 is incomplete")
	assert.Equal(t, assertWhole(t, s.registry), 6)

	t.Log("The registry keeps a file that is cut short, so that is no success.")
	assert.NilError(t, os.Truncate(s.registry.BlobFile(own.Digest.Hex), own.Size-1))
	app.Deploy(t).Is(t, ansible.Failed, "delete the damaged file")
}

func TestAPlatformsLostManifestComesBack(t *testing.T) {
	t.Parallel()
	s, origin := newSite(t), server.NewRegistry(t)
	var index v1.ImageIndex = empty.Index
	for _, architecture := range []string{"amd64", "arm64"} {
		layer, err := crane.Layer(map[string][]byte{architecture: nil})
		assert.NilError(t, err)
		image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: "linux", Architecture: architecture})
		assert.NilError(t, err)
		image, err = mutate.AppendLayers(image, layer)
		assert.NilError(t, err)
		platform := v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: architecture}}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: platform})
	}
	digest, err := index.Digest()
	assert.NilError(t, err)
	pinned, err := name.ParseReference(origin.Address + "/both@" + digest.String())
	assert.NilError(t, err)
	assert.NilError(t, remote.WriteIndex(pinned, index))
	args := ansible.Args{"plain_http": true, "package": fixture.FromFiles(t, fixture.Files{
		"zarf.yaml": "kind: ZarfPackageConfig\nmetadata: {name: both}\ncomponents: [{name: both, required: true, images: ['" + pinned.String() + "']}]",
	}, fixture.Flags("--plain-http"))}
	ansible.Direct(t, deployModule, args, ansible.On(s)).Is(t, ansible.Changed)
	platforms, err := index.IndexManifest()
	assert.NilError(t, err)
	arm := platforms.Manifests[1]

	for _, module := range []string{deployModule, "zarf_package_mirror_resources"} {
		layer := s.manifestOf(t, "both@"+arm.Digest.String()).Layers[0]
		s.lose(t, arm, layer)
		ansible.Direct(t, module, args, ansible.On(s)).Is(t, ansible.Changed)
		_, err = os.Stat(s.registry.BlobFile(layer.Digest.Hex))
		assert.NilError(t, err)
		ansible.Direct(t, module, args, ansible.On(s)).Is(t, ansible.OK)
	}
}

func TestAnInitRestoresALostLayer(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	args := ansible.Args{"plain_http": true, "init_package": fixture.FromFiles(t, fixture.Files{
		"zarf.yaml": "kind: ZarfInitConfig\nmetadata: {name: init}\ncomponents: [{name: tools, required: true, images: ['registry.test/one:1']}]",
	})}
	ansible.Direct(t, "zarf_init", args, ansible.On(s)).Is(t, ansible.Changed)
	for _, force := range []bool{false, true} {
		s.lose(t, s.manifestOf(t, "one:1").Layers[1])
		args["force"] = force
		ansible.Direct(t, "zarf_init", args, ansible.On(s)).Is(t, ansible.Changed)
		assert.Equal(t, assertWhole(t, s.registry), 2)
	}
}
