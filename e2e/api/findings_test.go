package api

// As in e2e/findings_test.go, each test here reproduces a draft in findings/ with the plain zarf, and fails once zarf has changed.

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/crane"
	"github.com/zarf-dev/zarf/src/pkg/transform"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

func TestFindingDroppedValuesAreReused(t *testing.T) {
	t.Parallel()
	c := cluster.SharedBare(t)
	for _, valuesFiles := range []string{"[given.yaml]", "[]"} {
		c.Zarf(t, "package", "deploy", "--confirm", fixture.FromFiles(t, fixture.Files{
			"zarf.yaml": "kind: ZarfPackageConfig\nmetadata: {name: findings-values}\ncomponents:\n  - name: app\n    required: true\n" +
				"    charts: [{name: app, version: 0.1.0, localPath: app, namespace: findings-values, valuesFiles: " + valuesFiles + "}]\n",
			"given.yaml": "text: given\n", "app/values.yaml": "text: default\n", "app/Chart.yaml": "{apiVersion: v2, name: app, version: 0.1.0}",
			"app/templates/app.yaml": scenario.ConfigMap("app", "{{ .Values.text }}"),
		})).OK(t)
		assert.Equal(t, c.ConfigMap(t, "findings-values", "app")["text"], "given")
	}
}

func TestFindingDroppedChartsAreLeftBehind(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "findings-dropped")
	component := func(name string, charts ...string) scenario.Component {
		made := scenario.Component{Name: name, Charts: map[string]string{}}
		for _, chart := range charts {
			made.Charts[chart] = scenario.ConfigMap(chart, "")
		}
		return made
	}
	for _, build := range []*scenario.App{
		app.Assembled(t, "1.0.0", component("app", "cache", "web"), component("extra", "tracing")), app.Assembled(t, "2.0.0", component("app", "web")),
	} {
		app.Zarf(t, "package", "deploy", "--confirm", build.Args["package"].(string)).OK(t)
		assert.Equal(t, app.Releases(t), "cache tracing web")
	}
	app.Zarf(t, "package", "remove", "--confirm", app.Name).OK(t)
	assert.Equal(t, app.Releases(t), "tracing")
	assert.Check(t, cmp.Len(regexp.MustCompile(`--[a-z-]*prune`).FindAllString(tools.Zarf(t, "package", "deploy", "--help").OK(t), -1), 0))
}

const findingsImage = fixture.ImageHost + "/findings/"

func findingsImages(t *testing.T) string {
	t.Helper()
	return fixture.FromFiles(t, fixture.Files{"zarf.yaml": "kind: ZarfPackageConfig\nmetadata: {name: findings-images}\ncomponents:\n" +
		"  - name: app\n    required: true\n    images: [" + findingsImage + "a:1, " + findingsImage + "b:1, " + findingsImage + "c:1]\n"})
}

func TestFindingPresentImagesArePushedAgain(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Zarf(t, "package", "deploy", findingsImages(t), "--confirm", "--plain-http").OK(t)
	assert.Assert(t, s.front.Requests()["PUT blobs"] > 0)
	s.Zarf(t, "package", "deploy", findingsImages(t), "--confirm", "--plain-http").OK(t)
	again := s.front.Requests()
	assert.Equal(t, again["PUT blobs"], 0)
	assert.Equal(t, again["PUT manifests"], 6)
}

func TestFindingRegistryPruneDeletesAnImageInUseAndKeepsItsLayers(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	// zarf's prune takes only a registry's bare address.
	state := strings.ReplaceAll(string(s.Secret(t, "zarf", "zarf-state")["state"]), s.front.Address+"/mirror", s.front.Address)
	s.Kubectl(t, "patch", "secret/zarf-state", "--namespace=zarf", "--patch="+scenario.JSON(t, ansible.Args{"stringData": ansible.Args{"state": state}})).OK(t)
	s.Zarf(t, "package", "deploy", findingsImages(t), "--confirm", "--plain-http").OK(t)
	login, repository := s.registry.Crane(), s.registry.Address+"/findings/"
	pulledByPods, err := transform.ImageTransformHost(s.registry.Address, findingsImage+"a:1")
	assert.NilError(t, err)
	image, err := crane.Pull(pulledByPods, login...)
	assert.NilError(t, err)
	manifest, err := image.Manifest()
	assert.NilError(t, err)

	// A package with the image elsewhere.test/findings/a:1 would do the same.
	assert.NilError(t, crane.Copy(repository+"b:1", repository+"a:1", login...))
	s.Zarf(t, "tools", "registry", "prune", "--confirm", "--insecure").OK(t)
	_, err = crane.Manifest(pulledByPods, login...)
	assert.ErrorContains(t, err, "MANIFEST_UNKNOWN")
	for _, described := range manifest.Layers {
		layer, err := crane.PullLayer(repository+"a@"+described.Digest.String(), login...)
		assert.NilError(t, err)
		size, err := layer.Size()
		assert.NilError(t, err)
		assert.Equal(t, size, described.Size)
	}
	assert.Check(t, !strings.Contains(strings.ToLower(tools.Zarf(t, "tools", "registry", "prune", "--help").OK(t)), "garbage"))
}
