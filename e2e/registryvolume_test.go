package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

func TestTheRegistrysVolumeGivesTheRegistrysOwnAnswers(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.Shared(t), "volume")
	app = app.Assembled(t, "1.0.0", scenario.Component{
		Name: "web", Charts: map[string]string{"web": scenario.ConfigMap("web", "hello")},
		More: fmt.Sprintf("images: [registry.test/%s/one:1, registry.test/%[1]s/two:1]", app.Name),
	})
	app.Deploy(t).Is(t, ansible.Changed)
	var manifest v1.Manifest
	image := app.State(t).Registry.Address + "/" + app.Name + "/two:1"
	assert.NilError(t, json.Unmarshal([]byte(app.Zarf(t, "tools", "registry", "manifest", image).OK(t)), &manifest))
	shared, own := manifest.Layers[0].Digest.Hex, manifest.Layers[1].Digest.Hex
	onVolume := func(script string) {
		t.Helper()
		script = fmt.Sprintf("cd /var/lib/registry/docker/registry/v2; own=$PWD/blobs/sha256/%s/%s; cd repositories/%s/two; %s", own[:2], own, app.Name, script)
		app.Kubectl(t, "exec", "--namespace=zarf", "deployment/zarf-docker-registry", "--", "sh", "-ec", script).OK(t)
	}
	asker := app.NewUser(t)
	verifying := app.With(ansible.Args{"verify_layers": true}).Args

	for _, damage := range []struct{ script, reason string }{
		{"rm -r $own", "has lost its layer sha256:" + own},
		{"rm -r _manifests/tags/1-zarf-*", "two:1 is missing"},
	} {
		t.Log(damage.script)
		onVolume(damage.script)
		asked := ansible.Direct(t, deployModule, verifying, ansible.On(asker), ansible.Check()).Is(t, ansible.Changed)
		read := app.Converges(t, damage.reason).Task(t, scenario.Check)
		assert.Check(t, cmp.DeepEqual(read.Get("zarf.reasons"), asked.Get("zarf.reasons")))
	}
	assert.Check(t, !slices.ContainsFunc(asker.Requests(t), func(request cluster.Request) bool { return strings.Contains(request.URI, "/exec") }))

	t.Log("Only the volume shows this, since the registry serves the layer from its cache until it restarts.")
	onVolume("rm -r _layers/sha256/" + shared)
	ansible.Direct(t, deployModule, verifying, ansible.On(asker)).Is(t, ansible.OK)
	app.InAnsible = true
	app.Converges(t, "two:1 is incomplete")

	t.Log("The registry keeps a file that is cut short, so that is no success.")
	onVolume("truncate -s 1 $own/data")
	app.Deploy(t).Is(t, ansible.Failed, "delete the damaged file")
	onVolume("rm -r $own")
	app.Deploy(t).Is(t, ansible.Changed)
	ansible.Direct(t, deployModule, verifying, ansible.On(asker)).Is(t, ansible.OK)
}
