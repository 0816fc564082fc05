package api

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/generate"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// sourceComment names a temporary file.
var sourceComment = regexp.MustCompile(`(?m)^# Source: .*$`)

// stored returns zarf's records and Helm's releases, less their times.
func stored(t *testing.T, c *cluster.Cluster) map[string]any {
	t.Helper()
	secrets, err := c.Client.CoreV1().Secrets("").List(t.Context(), metav1.ListOptions{})
	assert.NilError(t, err)
	all := map[string]any{}
	for _, secret := range secrets.Items {
		switch key := secret.Namespace + "/" + secret.Name; {
		case strings.HasPrefix(secret.Name, "zarf-package-"):
			var record map[string]any
			assert.NilError(t, json.Unmarshal(secret.Data["data"], &record))
			// zarf lists a component's charts in no fixed order.
			for _, component := range record["deployedComponents"].([]any) {
				charts, _ := component.(map[string]any)["installedCharts"].([]any)
				slices.SortFunc(charts, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
			}
			all[key] = record
		case secret.Type == "helm.sh/release.v1":
			var release struct {
				Manifest    string
				Config      map[string]any
				Info        struct{ Status string }
				Hooks       []struct{ Manifest string }
				ApplyMethod string `json:"apply_method"`
			}
			inflated, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(secret.Data["release"])))
			assert.NilError(t, err)
			assert.NilError(t, json.NewDecoder(inflated).Decode(&release))
			release.Manifest = sourceComment.ReplaceAllString(release.Manifest, "")
			for i, hook := range release.Hooks {
				release.Hooks[i].Manifest = sourceComment.ReplaceAllString(hook.Manifest, "")
			}
			delete(secret.Labels, "createdAt")
			delete(secret.Labels, "modifiedAt")
			all[key] = []any{release, secret.Labels}
		}
	}
	return all
}

// TestTheLibraryDeploysAsTheCommandLineDoes gives each package to the module on one cluster, and to zarf on another.
func TestTheLibraryDeploysAsTheCommandLineDoes(t *testing.T) {
	t.Parallel()
	ours, theirs := newSite(t), newSite(t)
	theirs.useRegistry(t, ours.front.Address, "push-password")
	both := func(t *testing.T, pkg string, args ansible.Args, flags ...string) {
		t.Helper()
		ours.front.Play(theirs.registry, nil)
		theirs.Zarf(t, append([]string{"package", "deploy", pkg, "--confirm", "--plain-http"}, flags...)...).OK(t)
		ours.front.Play(ours.registry, nil)
		args["package"], args["plain_http"], args["force"] = pkg, true, true
		ansible.Direct(t, deployModule, args, ansible.On(ours)).Is(t, ansible.Changed)
		assert.DeepEqual(t, stored(t, ours.Cluster), stored(t, theirs.Cluster))
		assert.DeepEqual(t, tags(t, ours.registry), tags(t, theirs.registry))
	}

	t.Run("images", func(t *testing.T) {
		both(t, imagesPackage(t, "same"), ansible.Args{})
		both(t, imagesPackage(t, "same", "three:1", "three:2", "{onDeploy: {}}", "{onDeploy: {before: [{cmd: date}], onSuccess: [{cmd: date}]}}"),
			ansible.Args{"set_variables": ansible.Args{"message": "a b"}}, "--set-variables=message=a b")
		both(t, imagesPackage(t, "same"), ansible.Args{"namespace": "elsewhere"}, "--namespace=elsewhere")
		both(t, imagesPackage(t, "connected", "one:1", "four:1"), ansible.Args{"connected": true}, "--connected")
	})
	t.Run("from a registry", func(t *testing.T) {
		library := server.NewRegistry(t)
		library.Publish(t, imagesPackage(t, "published", "one:1", "five:1", "{name: PKG}", "{name: published, version: 1.0.0}"), "packages")
		both(t, "oci://"+library.Address+"/packages/published:1.0.0", ansible.Args{})
	})
	for _, source := range []string{"leftovers", "v1beta1"} {
		t.Run(source, func(t *testing.T) {
			both(t, fixture.Package(t, tools.Root("e2e/testdata/drift", source), fixture.Replace("PKG", "same-"+source)), ansible.Args{"connected": true}, "--connected")
		})
	}
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			g := generate.New(fmt.Sprint("same", seed), seed)
			g.Inputs = generate.Inputs{Message: "red", Word: "green", Note: "blue", FileWord: "grey", Components: "*"}
			args, err := g.Inputs.Args(t.TempDir())
			assert.NilError(t, err)
			flags, err := g.Inputs.Flags(t.TempDir())
			assert.NilError(t, err)
			both(t, fixture.FromFiles(t, g.Package.Files()), args, flags...)
		})
	}
}
