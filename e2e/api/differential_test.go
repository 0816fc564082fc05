package api

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-containerregistry/pkg/crane"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/validate"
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

// oddImages builds a package with large shared layers, an image and an index that are pinned by digest, an image from
// an archive, and two images that share a plain tag in different components. It also returns the pinned names.
func oddImages(t *testing.T) (pkg string, pinned []string) {
	t.Helper()
	source, folder := server.NewRegistry(t), t.TempDir()
	built := func(size int64, architecture string) v1.Image {
		made, err := random.Image(size, 1)
		assert.NilError(t, err)
		config, err := made.ConfigFile()
		assert.NilError(t, err)
		config.OS, config.Architecture = "linux", architecture
		made, err = mutate.ConfigFile(made, config)
		assert.NilError(t, err)
		return made
	}
	image := func(size int64) v1.Image { return built(size, runtime.GOARCH) }
	large := image(5 << 20)
	index := mutate.AppendManifests(empty.Index,
		mutate.IndexAddendum{Add: built(100, "amd64"), Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: "amd64"}}},
		mutate.IndexAddendum{Add: built(100, "arm64"), Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: "arm64"}}})
	for repository, content := range map[string]remote.Taggable{"large": large, "twin": large, "triplet": large, "pinned": image(100), "index": index} {
		tag, err := name.NewTag(source.Address + "/" + repository + ":1")
		assert.NilError(t, err)
		assert.NilError(t, remote.Push(tag, content))
		if repository == "pinned" || repository == "index" {
			digest, err := crane.Digest(tag.String())
			assert.NilError(t, err)
			pinned = append(pinned, repository+"@"+digest)
		}
	}
	archive, err := layout.Write(filepath.Join(folder, "archive"), empty.Index)
	assert.NilError(t, err)
	const archived = "other.test/large:1"
	assert.NilError(t, archive.AppendImage(image(100), layout.WithAnnotations(map[string]string{"io.containerd.image.name": archived})))
	tools.Run(t, tools.Command("tar", "-C", string(archive), "-cf", filepath.Join(folder, "archive.tar"), ".")).OK(t)
	tools.WriteFiles(t, folder, map[string]string{"zarf.yaml": fmt.Sprintf(`kind: ZarfPackageConfig
metadata: {name: odd}
components:
  - {name: pulled, required: true, images: ["%[1]s/large:1", "%[1]s/twin:1", "%[1]s/triplet:1", "%[1]s/%[2]s", "%[1]s/%[3]s"]}
  - {name: archived, required: true, imageArchives: [{path: archive.tar, images: ["%[4]s"]}]}
`, source.Address, pinned[0], pinned[1], archived)})
	tools.Zarf(t, "package", "create", folder, "--output="+folder, "--skip-sbom", "--plain-http", "--confirm").OK(t)
	return filepath.Join(folder, "zarf-package-odd-"+runtime.GOARCH+".tar.zst"), pinned
}

// TestTheLibraryDeploysAsTheCommandLineDoes gives each package to the module on one cluster, and to zarf on another.
func TestTheLibraryDeploysAsTheCommandLineDoes(t *testing.T) {
	t.Parallel()
	ours, theirs := newSite(t), newSite(t)
	theirs.useRegistry(t, ours.front.Address, "push-password")
	var quirk server.Quirk
	both := func(t *testing.T, pkg string, args ansible.Args, flags ...string) {
		t.Helper()
		ours.front.Play(theirs.registry, nil)
		theirs.Zarf(t, append([]string{"package", "deploy", pkg, "--confirm", "--plain-http"}, flags...)...).OK(t)
		ours.front.Play(ours.registry, quirk)
		args["package"], args["plain_http"], args["force"] = pkg, true, true
		ansible.Direct(t, deployModule, args, ansible.On(ours)).Is(t, ansible.Changed)
		assert.DeepEqual(t, stored(t, ours.Cluster), stored(t, theirs.Cluster))
		assert.DeepEqual(t, tags(t, ours.registry), tags(t, theirs.registry))
	}
	defer func() { assertWhole(t, ours.registry) }()

	t.Run("images", func(t *testing.T) {
		both(t, imagesPackage(t, "same"), ansible.Args{})
		both(t, imagesPackage(t, "same", "three:1", "three:2", "{onDeploy: {}}", "{onDeploy: {before: [{cmd: date}], onSuccess: [{cmd: date}]}}"),
			ansible.Args{"set_variables": ansible.Args{"message": "a b"}}, "--set-variables=message=a b")
		both(t, imagesPackage(t, "same"), ansible.Args{"namespace": "elsewhere"}, "--namespace=elsewhere")
		both(t, imagesPackage(t, "connected", "one:1", "four:1"), ansible.Args{"connected": true}, "--connected")
	})
	t.Run("every way to name an image", func(t *testing.T) {
		pkg, pinned := oddImages(t)
		// One large layer is first answered as by a busy registry, and none is mounted.
		var busy atomic.Bool
		quirk = func(request *http.Request) int {
			if request.URL.Query().Has("mount") {
				return http.StatusMethodNotAllowed
			}
			if request.ContentLength > 4<<20 && !busy.Swap(true) {
				return http.StatusTooManyRequests
			}
			return 0
		}
		defer func() { quirk = nil }()
		both(t, pkg, ansible.Args{})
		for _, registry := range []*server.Registry{ours.registry, theirs.registry} {
			for _, name := range pinned {
				found, err := crane.Get(registry.Address+"/mirror/"+name, registry.Crane()...)
				assert.NilError(t, err)
				if index, err := found.ImageIndex(); err == nil {
					assert.NilError(t, validate.Index(index))
				}
			}
		}
	})
	t.Run("from a registry", func(t *testing.T) {
		library := server.NewRegistry(t)
		library.Publish(t, imagesPackage(t, "published", "one:1", "five:1", "{name: PKG}", "{name: published, version: 1.0.0}"), "packages")
		both(t, "oci://"+library.Address+"/packages/published:1.0.0", ansible.Args{})
	})
	for _, source := range []string{"leftovers", "v1beta1"} {
		t.Run(source, func(t *testing.T) {
			both(t, fixture.Package(t, tools.Root("e2e/testdata/drift", source), fixture.Replace("PKG", "same-"+source),
				fixture.Replace("  - name: all\n", "  - name: all\n    images: [{name: 'registry.test/beta:1'}]\n")), ansible.Args{})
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
