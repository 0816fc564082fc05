package e2e

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/crane"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
)

// deleteFromRegistry sends what no command line does, from within the cluster.
func deleteFromRegistry(t *testing.T, c *cluster.Cluster, path string) {
	t.Helper()
	registry := c.State(t).Registry
	login := base64.StdEncoding.EncodeToString([]byte(registry.PushUsername + ":" + registry.PushPassword))
	script := `(printf 'DELETE /v2/` + path + ` HTTP/1.0\r\nAuthorization: Basic ` + login + `\r\n\r\n'; sleep 2) | nc ` +
		c.ReadyPods(t, "zarf", "app=docker-registry")[0].Status.PodIP + " 5000"
	assert.Assert(t, cmp.Contains(c.Kubectl(t, "exec", "--namespace=zarf", "deployment/zarf-gitea", "--", "sh", "-c", script).OK(t), " 202 "))
}

func TestImagesThatWorkloadsNeed(t *testing.T) {
	t.Parallel()
	full := scenario.New(t, cluster.Shared(t), "images", "pinned")
	repository := full.Name + "/web"
	differential := full.With(nil)
	differential.Build(t, "pinned", fixture.Version("2.0.0"), fixture.Flags("--differential="+full.Args["package"].(string)))

	t.Log("a differential package without its base")
	differential.IsRefused(t, repository+":1, which the registry does not have", "version 1.0.0")

	t.Log("a plain tag that a workload names")
	full.Deploy(t).Is(t, ansible.Changed)
	deleteFromRegistry(t, full.Cluster, repository+"/manifests/1")
	full.Converges(t, "the registry has no "+full.State(t).Registry.Address+"/"+repository+":1")

	t.Log("a lost layer")
	var manifest v1.Manifest
	image := full.State(t).Registry.Address + "/" + repository + ":1"
	assert.NilError(t, json.Unmarshal([]byte(full.Zarf(t, "tools", "registry", "manifest", image).OK(t)), &manifest))
	deleteFromRegistry(t, full.Cluster, repository+"/blobs/"+manifest.Layers[1].Digest.String())
	verifying := full.With(nil)
	verifying.InAnsible = true
	repair := verifying.Converges(t, "has lost its layer "+manifest.Layers[1].Digest.String()).Task(t, scenario.Apply)
	assert.Check(t, cmp.Len(repair.Strings("zarf.componentsRan"), 0))

	t.Log("a differential package whose base's image goes")
	differential.Deploy(t).Is(t, ansible.Changed)
	deleteFromRegistry(t, full.Cluster, repository+"/manifests/"+strings.TrimSpace(full.Zarf(t, "tools", "registry", "digest", image).OK(t)))
	assert.Check(t, cmp.Contains(differential.Play(t, scenario.Again).Task(t, scenario.Again).Is(t, ansible.OK).Text("warnings"), "needs the image "+image))
}

func TestMirrorRestoresLostLayers(t *testing.T) {
	t.Parallel()
	registry := server.NewRegistry(t)
	args := ansible.Args{
		"package": mirrorPackage(t, "mirrored", mirrorRepo(t, "mirrored")), "images": true, "components": "web",
		"registry_url": registry.Address, "plain_http": true,
	}
	ansible.Direct(t, mirrorModule, args).Is(t, ansible.Changed)
	image, err := crane.Pull(registry.Address+"/mirrored/one:1", registry.Crane()...)
	assert.NilError(t, err)
	manifest, err := image.Manifest()
	assert.NilError(t, err)
	for _, blob := range []v1.Descriptor{manifest.Config, manifest.Layers[0]} {
		request, err := http.NewRequest(http.MethodDelete, "http://"+registry.Address+"/v2/mirrored/one/blobs/"+blob.Digest.String(), nil)
		assert.NilError(t, err)
		response, err := http.DefaultClient.Do(request)
		assert.NilError(t, err)
		assert.NilError(t, response.Body.Close())
	}

	ansible.Direct(t, mirrorModule, initWith(args, ansible.Args{"verify_layers": true}), ansible.Check()).Is(t, ansible.Changed)
	ansible.Direct(t, mirrorModule, args, ansible.Check()).Is(t, ansible.Changed, "would push registry.test/mirrored/one:1")
	ansible.Module(t, mirrorModule, args).Is(t, ansible.Changed, "pushed registry.test/mirrored/one:1")
	assert.NilError(t, crane.Save(image, "one", t.TempDir()+"/image.tar"))
	ansible.Direct(t, mirrorModule, args).Is(t, ansible.OK)
}

func largeLayerMirror(t *testing.T, name string) ansible.Args {
	t.Helper()
	name = cluster.Unique(name)
	image, err := mutate.AppendLayers(empty.Image, noiseLayer(t, 20e6, 0))
	assert.NilError(t, err)
	registry := server.NewRegistry(t)
	reference := registry.Address + "/" + name + ":1"
	assert.NilError(t, crane.Push(image, reference, registry.Crane()...))
	return ansible.Args{"package": benchPackage(t, name, t.TempDir(), reference)}
}

func TestALargeLayerTakesAPortForwardForBulk(t *testing.T) {
	t.Parallel()
	user := cluster.Shared(t).NewUser(t)
	ansible.Direct(t, mirrorModule, largeLayerMirror(t, "bulk"), ansible.On(user)).Is(t, ansible.Changed)
	var forwards string
	for _, request := range user.Requests(t) {
		if strings.HasSuffix(request.URI, "/portforward") {
			forwards += " " + request.Verb
		}
	}
	// zarf's own opens a WebSocket, which the log has as a get. The last look takes one, and so would a second attempt.
	assert.Assert(t, strings.HasSuffix(forwards, " create get"), forwards)
}

func TestALargeLayerCrossesAProxyThatPassesOnlyWebSockets(t *testing.T) {
	t.Parallel()
	// The link speaks HTTP/2 to the API server, and leaves that only for a WebSocket.
	link, args := cluster.Shared(t).NewSlowLink(t, 0), largeLayerMirror(t, "proxied")
	ansible.Direct(t, mirrorModule, args, ansible.On(link)).Is(t, ansible.Changed)
	var forwards string
	for _, request := range link.Take() {
		if strings.HasSuffix(request.URI, "/portforward") {
			forwards += " " + request.Method
		}
	}
	assert.Assert(t, strings.HasSuffix(forwards, " POST GET GET"), forwards)
	ansible.Direct(t, mirrorModule, args, ansible.On(link)).Is(t, ansible.OK)
}
