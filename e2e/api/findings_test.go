package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/crane"
	"github.com/zarf-dev/zarf/src/pkg/transform"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// findingsPackage builds a package from the text below its metadata, in which NAME stands for its name.
// Its manifests may be a.yaml and b.yaml, each a ConfigMap of that name, and claim.yaml, which never binds.
func findingsPackage(t *testing.T, name, rest string) string {
	t.Helper()
	const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: %s}\n"
	return fixture.FromFiles(t, fixture.Files{
		"zarf.yaml": "kind: ZarfPackageConfig\nmetadata: {name: NAME}\n" + rest,
		"a.yaml":    fmt.Sprintf(configMap, "a"),
		"b.yaml":    fmt.Sprintf(configMap, "b"),
		"claim.yaml": "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: claim}\n" +
			"spec: {storageClassName: absent, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}\n",
	}, fixture.Replace("NAME", name))
}

// findingsRecord returns the status of each component in zarf's record of a package, or nil if there is no record.
func findingsRecord(t *testing.T, c *cluster.Cluster, name string) map[string]string {
	t.Helper()
	secrets, err := c.Client.CoreV1().Secrets("zarf").List(t.Context(), metav1.ListOptions{FieldSelector: "metadata.name=zarf-package-" + name})
	assert.NilError(t, err)
	if len(secrets.Items) == 0 {
		return nil
	}
	var record struct {
		DeployedComponents []struct{ Name, Status string }
	}
	assert.NilError(t, json.Unmarshal(secrets.Items[0].Data["data"], &record))
	statuses := map[string]string{}
	for _, component := range record.DeployedComponents {
		statuses[component.Name] = component.Status
	}
	return statuses
}

func findingsRefused(t *testing.T, output tools.Output, phrase string) {
	t.Helper()
	assert.Assert(t, output.ExitCode != 0, "%s succeeded", output.Command)
	assert.Assert(t, cmp.Contains(output.Stdout+output.Stderr, phrase))
}

func TestFindingDeployOverwritesTheRecord(t *testing.T) {
	t.Parallel()
	c, name := cluster.SharedBare(t), cluster.Unique("findings-phases")
	pkg := findingsPackage(t, name, `components:
  - {name: first, manifests: [{name: a, namespace: NAME, files: [a.yaml]}]}
  - {name: second, manifests: [{name: b, namespace: NAME, files: [b.yaml]}]}
`)
	c.Zarf(t, "package", "deploy", pkg, "--confirm", "--components=first").OK(t)
	c.Zarf(t, "package", "deploy", pkg, "--confirm", "--components=second").OK(t)
	assert.DeepEqual(t, findingsRecord(t, c, name), map[string]string{"second": "Succeeded"})

	c.Zarf(t, "package", "remove", pkg, "--confirm").OK(t)
	assert.Check(t, cmp.Nil(findingsRecord(t, c, name)))
	assert.Check(t, cmp.Len(c.Revisions(t, name), 1), "the first phase's release is left behind")
}

func TestFindingRemovingAHostComponentDeletesTheRecord(t *testing.T) {
	t.Parallel()
	c, name := cluster.SharedBare(t), cluster.Unique("findings-host")
	pkg := findingsPackage(t, name, `components:
  - {name: app, required: true, manifests: [{name: a, namespace: NAME, files: [a.yaml]}]}
  - {name: host, required: true, actions: {onDeploy: {before: [{cmd: "true"}]}}}
`)
	c.Zarf(t, "package", "deploy", pkg, "--confirm").OK(t)
	assert.Assert(t, cmp.Len(findingsRecord(t, c, name), 2))

	c.Zarf(t, "package", "remove", name, "--confirm", "--components=host").OK(t)
	assert.Check(t, cmp.Nil(findingsRecord(t, c, name)))
	assert.Check(t, cmp.Len(c.Revisions(t, name), 1), "the other component's release is left behind")
}

func TestFindingFailedDeployIsRecordedAsSucceeded(t *testing.T) {
	t.Parallel()
	c, name := cluster.SharedBare(t), cluster.Unique("findings-status")
	pkg := findingsPackage(t, name, `components:
  - name: app
    required: true
    manifests: [{name: a, namespace: NAME, files: [a.yaml]}]
    actions: {onDeploy: {onSuccess: [{cmd: "false"}]}}
`)
	findingsRefused(t, c.Zarf(t, "package", "deploy", pkg, "--confirm"), "unable to run component success action")
	assert.DeepEqual(t, findingsRecord(t, c, name), map[string]string{"app": "Succeeded"})
}

func TestFindingRepeatDeployIsNeverANoOp(t *testing.T) {
	t.Parallel()
	c, name := cluster.SharedBare(t), cluster.Unique("findings-repeat")
	pkg := fixture.Settings(t, name)
	for want := 1; want <= 2; want++ {
		c.Zarf(t, "package", "deploy", pkg, "--confirm").OK(t)
		revisions := c.Revisions(t, name)
		assert.Assert(t, cmp.Len(revisions, 1))
		for _, revision := range revisions {
			assert.Equal(t, revision, want)
		}
	}
	help := tools.Zarf(t, "package", "deploy", "--help").OK(t)
	assert.Assert(t, cmp.Contains(help, "--components"))
	assert.Check(t, cmp.Len(regexp.MustCompile(`--[a-z-]*(dry|plan|diff|output)[a-z-]*`).FindAllString(help, -1), 0))
}

func TestFindingSelectionIsHidden(t *testing.T) {
	t.Parallel()
	c := cluster.SharedBare(t)
	pkg := findingsPackage(t, "findings-selection", "components: [{name: chosen, default: true}, {name: passed-over}]\n")
	definition := c.Zarf(t, "package", "inspect", "definition", pkg).OK(t)
	assert.Check(t, cmp.Contains(definition, "name: passed-over"))
	findingsRefused(t, c.Zarf(t, "package", "inspect", "definition", pkg, "--components=chosen"), "unknown flag: --components")
	help := tools.Zarf(t, "package", "inspect", "--help").OK(t)
	assert.Assert(t, cmp.Contains(help, "\n  definition "))
	assert.Check(t, !strings.Contains(help, "\n  components "), help)
}

func TestFindingSchemasHaveOppositeDefaults(t *testing.T) {
	t.Parallel()
	c := cluster.SharedBare(t)
	for schema, releases := range map[string]int{"v1alpha1": 1, "v1beta1": 2} {
		name := cluster.Unique("findings-" + schema)
		pkg := findingsPackage(t, name, "apiVersion: zarf.dev/"+schema+`
components:
  - {name: asked-for, manifests: [{name: a, namespace: NAME, files: [a.yaml]}]}
  - {name: unmarked, manifests: [{name: b, namespace: NAME, files: [b.yaml]}]}
`)
		c.Zarf(t, "package", "deploy", pkg, "--confirm", "--components=asked-for").OK(t)
		assert.Check(t, cmp.Len(c.Revisions(t, name), releases), schema)
	}
}

func TestFindingSplitPackageIsLostWhenRefused(t *testing.T) {
	t.Parallel()
	c, split := cluster.SharedBare(t), fixture.App(t, "findings-split", fixture.Split())
	unsigned, damaged := fixture.Copy(t, split), fixture.Copy(t, split)
	assert.NilError(t, os.Truncate(strings.TrimSuffix(damaged, "0")+"1", 1000))

	findingsRefused(t, c.Zarf(t, "package", "deploy", unsigned, "--confirm", "--verify=always"), "signature")
	findingsRefused(t, c.Zarf(t, "package", "inspect", "definition", damaged), "unable to load the package")
	for _, first := range []string{unsigned, damaged} {
		left, err := os.ReadDir(filepath.Dir(first))
		assert.NilError(t, err)
		assert.Check(t, cmp.Len(left, 0))
	}
}

func TestFindingSetVariablesAltersValues(t *testing.T) {
	t.Parallel()
	pkg := findingsPackage(t, "findings-variables", `variables: [{name: LINES}, {name: COMMAS}, {name: QUOTES}]
components:
  - name: show
    required: true
    actions:
      onDeploy:
        before: [{cmd: 'printf "%s|" "$ZARF_VAR_LINES" "$ZARF_VAR_COMMAS" "$ZARF_VAR_QUOTES" >received'}]
`)
	deploy := tools.ZarfCommand(t, "package", "deploy", pkg, "--confirm",
		"--set-variables=LINES=-----BEGIN KEY-----\nYQ==\n-----END KEY-----",
		"--set-variables=COMMAS=cn=admin,dc=example",
		`--set-variables=QUOTES=say "hello"`)
	tools.Run(t, deploy).OK(t)
	assert.Equal(t, tools.ReadFile(t, deploy.Dir, "received"), `-----BEGIN KEY-----|cn=admin|say "hello|`)
}

func TestFindingPendingInstallIsNeverRecovered(t *testing.T) {
	t.Parallel()
	c, name := cluster.SharedBare(t), cluster.Unique("findings-pending")
	const definition = "components: [{name: app, required: true, manifests: [{name: app, namespace: NAME, files: [%s]}]}]\n"
	slow, quick := findingsPackage(t, name, fmt.Sprintf(definition, "claim.yaml")), findingsPackage(t, name, fmt.Sprintf(definition, "a.yaml"))
	t.Cleanup(func() { c.Kubectl(t, "delete", "namespace", name, "--wait=false").OK(t) })
	pending := func() error {
		releases, err := c.Client.CoreV1().Secrets(name).List(t.Context(), metav1.ListOptions{LabelSelector: "owner=helm,status=pending-install"})
		if err == nil && len(releases.Items) == 0 {
			err = errors.New("no release is pending")
		}
		return err
	}

	deploy := tools.ZarfCommand(t, "package", "deploy", slow, "--confirm")
	deploy.Env = append(deploy.Env, "KUBECONFIG="+c.Kubeconfig())
	first := tools.Start(t, deploy)
	suite.Eventually(t, "the first install to begin", pending)
	assert.NilError(t, first.KillGroup())

	// A pending upgrade is gone by the second attempt.
	for range 2 {
		findingsRefused(t, c.Zarf(t, "package", "deploy", quick, "--confirm"), "another operation")
	}
	assert.NilError(t, pending())
}

// This is no fault, but a fact that the index states.
func TestFindingDeployedVersionIsThePackagesOwn(t *testing.T) {
	t.Parallel()
	c, name := cluster.SharedBare(t), cluster.Unique("findings-version")
	c.Zarf(t, "package", "deploy", fixture.Settings(t, name, fixture.Version("7.8.9")), "--confirm").OK(t)
	type listed struct{ Package, Version string }
	var packages []listed
	assert.NilError(t, json.Unmarshal([]byte(c.Zarf(t, "package", "list", "--output-format=json").OK(t)), &packages))
	assert.Check(t, cmp.Contains(packages, listed{name, "7.8.9"}))
}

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
