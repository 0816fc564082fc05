package api

import (
	"fmt"
	"maps"
	"net/http"
	"os"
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
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"github.com/zarf-dev/zarf/src/pkg/transform"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

const registryPruneModule = "zarf_registry_prune"

// versioned is a task that deploys some images. Its last action fails while a file `fail` exists, and waits while `hold` does.
func (s *site) versioned(t *testing.T, name, version string, images ...string) *scenario.App {
	t.Helper()
	return s.rebuilt(t, name, version, "", images...)
}

// rebuilt is versioned, with other images under the same names for each build.
func (s *site) rebuilt(t *testing.T, name, version, build string, images ...string) *scenario.App {
	t.Helper()
	definition := fmt.Sprintf(`{kind: ZarfPackageConfig, metadata: {name: %s, version: "%s"}, components: [{name: images, required: true, images: %s,
  actions: {onDeploy: {after: [{cmd: 'touch started; while [ -e hold ]; do sleep 0.1; done; [ ! -e fail ]'}]}}}]}`, name, version, scenario.JSON(t, images))
	return &scenario.App{Cluster: s.Cluster, Name: name, Args: ansible.Args{
		"directory": t.TempDir(), "plain_http": true, "package": fixture.FromFiles(t, fixture.Files{"zarf.yaml": definition}, fixture.Rebuild(build)),
	}}
}

func (s *site) deployImages(t *testing.T, name, version string, images ...string) {
	t.Helper()
	s.versioned(t, name, version, images...).Deploy(t).Is(t, ansible.Changed)
}

func pruneArgs(more ansible.Args) ansible.Args {
	args := ansible.Args{"plain_http": true, "other_clusters": []any{}}
	maps.Copy(args, more)
	return args
}

// prunes requires check mode to list the images and touch nothing, the real run to delete them, and the next to be ok.
func (s *site) prunes(t *testing.T, args ansible.Args, deleted ...string) ansible.Task {
	t.Helper()
	args, auditor, before := pruneArgs(args), s.NewUser(t), tags(t, s.registry)
	check := ansible.Direct(t, registryPruneModule, args, ansible.On(auditor), ansible.Check(), ansible.Diff()).Is(t, ansible.Changed)
	assert.DeepEqual(t, tags(t, s.registry), before)
	applied := ansible.Direct(t, registryPruneModule, args, ansible.On(s), ansible.Diff()).Is(t, ansible.Changed, "external registry")
	assert.DeepEqual(t, applied.Strings("zarf.deleted"), deleted)
	for _, key := range []string{"zarf.deleted", "zarf.bytesFreed", "zarf.reasons", "diff"} {
		assert.DeepEqual(t, check.Get(key), applied.Get(key))
	}
	ansible.Direct(t, registryPruneModule, args, ansible.On(auditor)).Is(t, ansible.OK)
	assert.Assert(t, cmp.Len(auditor.Writes(t), 0))
	return applied
}

var checksum = regexp.MustCompile(`-zarf-\d+$`)

// holds requires the registry to have just these images under their checksum tags, each of them whole.
func (s *site) holds(t *testing.T, images ...string) {
	t.Helper()
	var held []string
	for tag := range tags(t, s.registry) {
		if checksum.MatchString(tag) {
			held = append(held, strings.TrimPrefix(checksum.ReplaceAllString(tag, ""), "mirror/"))
		}
	}
	assert.DeepEqual(t, slices.Sorted(slices.Values(held)), images)
	assertWhole(t, s.registry)
}

func TestARegistryPruneKeepsTheLastVersionsAndWhatIsInUse(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	// Every image has the same first layer.
	s.deployImages(t, "shop", "1", "registry.test/web:1", "registry.test/db:1", "registry.test/job:1", "registry.test/tool:1", "registry.test/lib:1")
	s.deployImages(t, "shop", "2", "registry.test/web:2", "registry.test/db:1")
	s.deployImages(t, "shop", "3", "registry.test/web:3")
	mirrored := s.versioned(t, "library", "1", "registry.test/lib:1")
	ansible.Direct(t, "zarf_package_mirror_resources", mirrored.Args, ansible.On(s)).Is(t, ansible.OK)
	s.Apply(t, `{apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly, namespace: default}, spec: {schedule: "@daily", suspend: true,
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: job, image: "registry.test/job:1"}]}}}}}}`)
	byHand, err := random.Image(64, 1)
	assert.NilError(t, err)
	assert.NilError(t, crane.Push(byHand, s.registry.Address+"/mirror/web:hand-zarf-1", s.registry.Crane()...))

	failing := s.versioned(t, "shop", "4", "registry.test/web:4")
	assert.NilError(t, os.WriteFile(failing.Path("fail"), nil, 0o600))
	failing.Deploy(t).Is(t, ansible.Failed)
	pruned := s.prunes(t, ansible.Args{"keep": []string{"tool", "misspelt"}}, "registry.test/web:1")
	assert.Assert(t, cmp.Contains(pruned.Text("warnings"), "keep: misspelt matches no image"))
	assert.Assert(t, cmp.Contains(pruned.Text("warnings"), "collects no garbage"))
	s.holds(t, "db:1", "job:1", "lib:1", "tool:1", "web:2", "web:3", "web:4", "web:hand")

	s.deployImages(t, "shop", "1", "registry.test/web:1", "registry.test/db:1", "registry.test/job:1", "registry.test/tool:1", "registry.test/lib:1")
	s.prunes(t, nil, "registry.test/web:2", "registry.test/web:4")
	s.holds(t, "db:1", "job:1", "lib:1", "tool:1", "web:1", "web:3", "web:hand")

	// No pod runs the image that this package's object names.
	naming := ansible.Args{"package": fixture.Manifests(t, "operated", scenario.ConfigMap("engine", "registry.test/tool:1")), "plain_http": true}
	ansible.Direct(t, deployModule, naming, ansible.On(s)).Is(t, ansible.Changed)

	// Without its list, the package is as an earlier release or zarf's command line leaves it.
	s.Kubectl(t, "delete", "secret/zarf-ansible-images.shop", "--namespace=zarf").OK(t)
	ansible.Direct(t, "zarf_package_remove", ansible.Args{"package": "shop"}, ansible.On(s)).Is(t, ansible.Changed)
	s.prunes(t, nil, "registry.test/db:1", "registry.test/web:1")
	s.holds(t, "job:1", "lib:1", "tool:1", "web:3", "web:hand")
}

func TestARegistryPruneLeavesWhatARollbackNeeds(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	const image = "registry.test/web:latest"
	latest := func() string { return tags(t, s.registry)["mirror/web:latest"] }
	deploy := func(version, build string, fails bool, args ansible.Args) (digest string) {
		t.Helper()
		app := s.rebuilt(t, "shop", version, build, image).With(args)
		if fails {
			assert.NilError(t, os.WriteFile(app.Path("fail"), nil, 0o600))
			app.Deploy(t).Is(t, ansible.Failed)
		} else {
			app.Deploy(t).Is(t, ansible.Changed)
		}
		return latest()
	}
	rollBack := func(version string) ansible.Task {
		t.Helper()
		return ansible.Direct(t, rollbackModule, ansible.Args{"package": "shop", "to_version": version, "plain_http": true}, ansible.On(s))
	}
	first, second := deploy("1", "a", false, nil), deploy("2", "b", false, nil)

	t.Log("A rebuild of 2 fails, and so 2 still means its first build.")
	broken := deploy("2", "c", true, nil)
	s.prunes(t, ansible.Args{"keep_versions": 1}, image+"@"+first)
	rollBack("1").Is(t, ansible.Failed, "cannot be restored")
	rollBack("2").Is(t, ansible.Changed)
	assert.Equal(t, latest(), second)

	t.Log("An upgrade that was undone does not count, and the next one moves the tag.")
	assert.Equal(t, deploy("3", "c", true, allOrNothing), second)
	fourth := deploy("4", "d", false, nil)
	s.prunes(t, nil, image+"@"+broken)
	rollBack("2").Is(t, ansible.Changed)
	assert.Equal(t, latest(), second)

	t.Log("The version to which the package has returned is its last.")
	s.prunes(t, ansible.Args{"keep_versions": 1}, image+"@"+fourth)
	assert.Equal(t, latest(), second)
	s.holds(t, "web:latest")
}

func TestARegistryPruneKnowsADeployByHandOnlyOnceATaskHasReplacedIt(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for _, version := range []string{"1", "2"} {
		app := s.versioned(t, "shop", version, "registry.test/web:"+version)
		s.Zarf(t, "package", "deploy", app.Args["package"].(string), "--confirm", "--plain-http").OK(t)
	}
	auditor := s.NewUser(t)
	ansible.Direct(t, registryPruneModule, pruneArgs(ansible.Args{"keep_versions": 1}), ansible.On(auditor)).Is(t, ansible.OK, "nothing to prune")
	assert.Assert(t, cmp.Len(auditor.Writes(t), 0))
	s.deployImages(t, "shop", "3", "registry.test/web:3")
	s.prunes(t, ansible.Args{"keep_versions": 1}, "registry.test/web:2")
	s.holds(t, "web:1", "web:3")
}

func (s *site) hasManifest(digest v1.Hash) bool {
	_, err := crane.Head(s.registry.Address+"/mirror/web@"+digest.String(), s.registry.Crane()...)
	return err == nil
}

// pushIndex puts an index of the images under both of zarf's tags for registry.test/web.
func (s *site) pushIndex(t *testing.T, tag string, images ...v1.Image) v1.Hash {
	t.Helper()
	var index v1.ImageIndex = empty.Index
	for i, image := range images {
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: []string{"amd64", "arm64"}[i]}}})
	}
	for _, tag := range []string{tag, transform.CRCTag("registry.test/web", tag)} {
		reference, err := name.NewTag(s.registry.Address + "/mirror/web:" + tag)
		assert.NilError(t, err)
		assert.NilError(t, remote.WriteIndex(reference, index, crane.GetOptions(s.registry.Crane()...).Remote...))
	}
	digest, err := index.Digest()
	assert.NilError(t, err)
	return digest
}

func TestAKilledRegistryPruneOfAnIndexIsFinishedByTheNext(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	var images [4]v1.Image
	var digests [4]v1.Hash
	for i := range images {
		var err error
		images[i], err = random.Image(64, 1)
		assert.NilError(t, err)
		digests[i], err = images[i].Digest()
		assert.NilError(t, err)
	}
	const old, shared, current, signature = 0, 1, 2, 3
	// Only zarf's record knows version 1, so its image is whatever its tag holds.
	s.deployImages(t, "shop", "1", "registry.test/web:1")
	s.Kubectl(t, "delete", "secret/zarf-ansible-images.shop", "--namespace=zarf").OK(t)
	oldIndex := s.pushIndex(t, "1", images[old], images[shared])
	assert.NilError(t, crane.Push(images[signature], s.registry.Address+"/mirror/web:sha256-"+oldIndex.Hex+".sig", s.registry.Crane()...))
	s.deployImages(t, "shop", "2", "registry.test/web:2")
	s.pushIndex(t, "2", images[current], images[shared])
	args := pruneArgs(ansible.Args{"keep_versions": 1})

	s.front.Play(s.registry, func(request *http.Request) int {
		if request.Method == http.MethodDelete {
			return http.StatusMethodNotAllowed
		}
		return 0
	})
	refused := ansible.Direct(t, registryPruneModule, args, ansible.On(s)).Is(t, ansible.Failed, "does not allow deleting from web", "name their images in keep")
	assert.Equal(t, refused.Get("changed"), false)

	var deletes atomic.Int32
	s.front.Play(s.registry, func(request *http.Request) int {
		if request.Method == http.MethodDelete && deletes.Add(1) == 2 {
			<-request.Context().Done()
			return http.StatusServiceUnavailable
		}
		return 0
	})
	killed := tools.Start(t, ansible.DirectCommand(t, registryPruneModule, args, ansible.On(s)))
	suite.Eventually(t, "the second deletion", func() error {
		assert.Assert(t, !killed.Exited())
		if deletes.Load() < 2 {
			return os.ErrNotExist
		}
		return nil
	})
	s.versioned(t, "other", "1", "registry.test/web:2").With(ansible.Args{"lock_timeout": "1s"}).Deploy(t).Is(t, ansible.Failed, "zarf-ansible-registry-prune is held by")
	assert.NilError(t, killed.KillGroup())
	s.Kubectl(t, "delete", "lease", "--all", "--namespace=zarf").OK(t) // It would lapse by itself.
	assert.Assert(t, !s.hasManifest(oldIndex) && s.hasManifest(digests[old]))

	s.prunes(t, args, "web:sha256-"+oldIndex.Hex+".sig", "web@"+digests[old].String())
	for i, stays := range []bool{old: false, shared: true, current: true, signature: false} {
		assert.Equal(t, s.hasManifest(digests[i]), stays, i)
	}
	s.holds(t, "web:2")
}

func TestAPlainTagGoesToTheImageThatStays(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.deployImages(t, "shop", "1", "registry.test/web:1")
	ours := tags(t, s.registry)["mirror/web:1"]
	// The same path and tag, from another registry.
	elsewhere := server.NewRegistry(t).Address + "/web:1"
	other, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: "linux", Architecture: runtime.GOARCH, RootFS: v1.RootFS{Type: "layers"}})
	assert.NilError(t, err)
	layer, err := random.Layer(64, types.DockerLayer)
	assert.NilError(t, err)
	other, err = mutate.AppendLayers(other, layer)
	assert.NilError(t, err)
	assert.NilError(t, crane.Push(other, elsewhere))
	s.deployImages(t, "blog", "1", elsewhere)
	assert.Assert(t, tags(t, s.registry)["mirror/web:1"] != ours)
	ansible.Direct(t, registryPruneModule, pruneArgs(nil), ansible.On(s)).Is(t, ansible.OK)

	ansible.Direct(t, "zarf_package_remove", ansible.Args{"package": "blog"}, ansible.On(s)).Is(t, ansible.Changed)

	// A prune waits for a deploy that is at work.
	slow := s.versioned(t, "slow", "1", "registry.test/db:1")
	assert.NilError(t, os.WriteFile(slow.Path("hold"), nil, 0o600))
	running := tools.Start(t, ansible.DirectCommand(t, deployModule, slow.Args, ansible.On(s)))
	suite.Eventually(t, "the action", func() error { _, err := os.Stat(slow.Path("started")); return err })
	ansible.Direct(t, registryPruneModule, pruneArgs(ansible.Args{"lock_timeout": "1s"}), ansible.On(s)).Is(t, ansible.Failed, "as zarf/zarf-ansible.slow")
	assert.NilError(t, os.Remove(slow.Path("hold")))
	ansible.Answer(t, running.Wait()).Is(t, ansible.Changed)

	s.prunes(t, nil, elsewhere)
	s.holds(t, "db:1", "web:1")
	assert.Equal(t, tags(t, s.registry)["mirror/web:1"], ours)
}
