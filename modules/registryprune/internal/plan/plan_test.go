package plan

import (
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/pkg/state"
	"github.com/zarf-dev/zarf/src/pkg/transform"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/imagelist"
)

// threeVersions loses a.io/web:1 unless something keeps it.
func threeVersions() *world {
	w := newWorld()
	for _, version := range []string{"1", "2", "3"} {
		w.deploy("shop", version, "a.io/web:"+version)
	}
	return w
}

func workload(image string) func(*world) { return func(w *world) { w.Workloads = []string{image} } }

// resource has a deployed package's release hold a custom resource, for which no pod runs.
func resource(spec map[string]any) func(*world) {
	object := &unstructured.Unstructured{Object: map[string]any{"kind": "Database", "spec": spec}}
	return func(w *world) { w.Mentioned = Mentioned(&kube.Release{Objects: []*unstructured.Unstructured{object}}) }
}

func keep(pattern string) func(*world) { return func(w *world) { w.Keep = []string{pattern} } }

func signatureOf(content string) string { return strings.Replace(hash(content), ":", "-", 1) + ".sig" }

func TestWhatGoes(t *testing.T) {
	const one, two, three = "a.io/web:1", "a.io/web:2", "a.io/web:3"
	for name, c := range map[string]struct {
		edit func(w *world)
		// want has the contents of the manifests that go.
		want []string
	}{
		"all but two versions":            {func(*world) {}, []string{one}},
		"all but one":                     {func(w *world) { w.KeepVersions = 1 }, []string{one, two}},
		"more than there are":             {func(w *world) { w.KeepVersions = 9 }, nil},
		"the run at which a stack stands": {func(w *world) { w.stackRan(2) }, nil},
		"but within keep_versions":        {func(w *world) { w.KeepVersions = 1; w.stackRan(2) }, []string{one, two}},
		"and only a stack's last runs":    {func(w *world) { w.stackRan(0, 1, 2) }, []string{one}},
		"a removed package":               {func(w *world) { w.named("shop").Record = nil }, []string{one, two, three}},
		"a redeploy counts once":          {func(w *world) { w.deploy("shop", "3", three) }, []string{one}},
		"a failure does not count":        {func(w *world) { w.fail("shop", "4", "a.io/web:4") }, []string{one}},
		"an overtaken failure":            {func(w *world) { w.fail("shop", "4", "a.io/web:4"); w.deploy("shop", "3", three) }, []string{one, "a.io/web:4"}},
		"after a rollback":                {func(w *world) { w.byHand("shop", "1", one) }, []string{two}},
		"a rollback is remembered":        {func(w *world) { w.byHand("shop", "1", one); w.deploy("shop", "4", "a.io/web:4") }, []string{two, three}},
		"a deploy by hand counts":         {func(w *world) { w.byHand("shop", "4", "a.io/web:4") }, []string{one, two}},
		"and goes in its turn":            {func(w *world) { w.KeepVersions = 1; w.byHand("shop", "4", "a.io/web:4"); w.deploy("shop", "3", three) }, []string{one, two, "a.io/web:4"}},
		"one that nobody saw stays":       {func(w *world) { w.byHand("shop", "4", "a.io/web:4"); w.byHand("shop", "3", three) }, []string{one}},
		"a version with no images":        {func(w *world) { w.deploy("shop", "4") }, []string{one, two}},
		"a rebuild's earlier image":       {func(w *world) { w.deploy("shop", "3", three+"=rebuilt") }, []string{one}},
		"a third build":                   {func(w *world) { w.deploy("shop", "3", three+"=second"); w.deploy("shop", "3", three+"=third") }, []string{one, three}},
		"a rebuild that failed":           {func(w *world) { w.KeepVersions = 1; w.fail("shop", "3", three+"=rebuilt") }, []string{one, two}},
		"a rebuild that was undone, and then a moving tag": {func(w *world) {
			w.fail("shop", "3", three+"=rebuilt")
			w.byHand("shop", "3", three)
			w.deploy("shop", "4", three+"=moved")
		}, []string{one, two, "rebuilt"}},
		"a deploy by hand, and then a moving tag": {func(w *world) {
			w.byHand("shop", "4", three)
			w.deploy("shop", "5", three+"=moved")
		}, []string{one, two}},
		"a zarf that records no status": {func(w *world) {
			w.byHand("shop", "4", "a.io/web:4")
			w.named("shop").Record.DeployedComponents[0].Status = ""
			w.deploy("shop", "5", "a.io/web:5")
		}, []string{one, two, three}},
		"a rebuild that was not pushed": {func(w *world) {
			w.fail("shop", "3", three+"=rebuilt")
			w.push("3", []string{three})
		}, []string{one}},
		"a moving tag": {func(w *world) {
			for _, version := range []string{"4", "5", "6"} {
				w.deploy("shop", version, "a.io/web:latest=build "+version)
			}
		}, []string{one, two, three, "build 4"}},
		"builds with no version": {func(w *world) {
			for _, tag := range []string{"x", "y", "z"} {
				w.deploy("plain", "", "a.io/db:"+tag)
			}
		}, []string{one, "a.io/db:x"}},
		"the base of a differential package": {func(w *world) { w.named("shop").Record.Data.Build.DifferentialPackageVersion = "1" }, nil},
		"a base that the cluster skipped":    {func(w *world) { w.named("shop").Record.Data.Build.DifferentialPackageVersion = "1.5" }, nil},

		"another package's":           {func(w *world) { w.deploy("blog", "1", one) }, nil},
		"another's, deployed by hand": {func(w *world) { w.byHand("blog", "1", one) }, nil},
		"one digest under two tags":   {func(w *world) { w.deploy("blog", "1", "a.io/web:stable="+one) }, nil},
		"a tag that someone added":    {func(w *world) { w.put("web", one, "golden") }, nil},
		"a tag that someone took":     {func(w *world) { w.put("web", "theirs", "1", transform.CRCTag("a.io/web", "1")) }, []string{one}},
		"mirrored too":                {func(w *world) { w.mirror(one) }, nil},
		"mirrored alone":              {func(w *world) { w.mirror("a.io/web:9"); w.put("web", "by hand", "8") }, []string{one}},
		"pinned, and long removed":    {func(w *world) { w.deploy("blog", "1", "a.io/web@"+hash(one)+"="+one); w.named("blog").Record = nil }, nil},

		"a template's name":             {workload(one), nil},
		"as the agent rewrites it":      {workload("registry.example:5000/site/web:" + transform.CRCTag("a.io/web", "1")), nil},
		"the plain tag":                 {workload("registry.example:5000/site/web:1"), nil},
		"another name for the registry": {workload("registry.svc:5000/site/web:1"), nil},
		"a running image":               {workload("docker-pullable://other.example/name@" + hash(one)), nil},
		"a running image's config":      {workload(hash("layer of " + one)), nil},
		"another repository's tag":      {workload("a.io/db:1"), []string{one}},
		"a name that is none":           {workload("###NOT A NAME"), []string{one}},

		"a custom resource's":    {resource(map[string]any{"engine": one}), nil},
		"within an argument":     {resource(map[string]any{"args": []any{"--helper=" + one + ",x"}}), nil},
		"within a config file":   {resource(map[string]any{"config": "job:\n  from: 'registry.example:5000/site/web:1'\n"}), nil},
		"by its digest":          {resource(map[string]any{"engine": "a.io/web@" + hash(one)}), nil},
		"with its tag apart":     {resource(map[string]any{"baseImage": "a.io/web", "version": "1"}), nil},
		"that is a number":       {resource(map[string]any{"repository": "a.io/web", "tag": int64(1)}), nil},
		"and its registry too":   {resource(map[string]any{"registry": "a.io", "repository": "web", "tag": "1"}), nil},
		"a resource's other tag": {resource(map[string]any{"engine": "a.io/web:10", "image": "a.io/web", "tag": "3"}), []string{one}},

		"keep, by its name":        {keep(one), nil},
		"keep, with no tag":        {keep("web"), nil},
		"keep, across slashes":     {keep("a.*:[01]"), nil},
		"keep, as in the registry": {keep("registry.example:5000/site/web:1-zarf-*"), nil},
		"keep, by its digest":      {keep(hash(one)), nil},
		"keep, without library": {func(w *world) {
			w.deploy("blog", "1", "nginx:1")
			w.named("blog").Record, w.Keep = nil, []string{"docker.io/nginx:1"}
		}, []string{one}},
		"keep, of another image":    {keep("b.io/web"), []string{one}},
		"keep, of a part of a word": {keep("eb:1"), []string{one}},

		"an index's manifests":       {func(w *world) { w.makeIndex(one, "amd", "arm") }, []string{one, "amd", "arm"}},
		"but not a shared one":       {func(w *world) { w.makeIndex(one, "amd", "arm"); w.makeIndex(three, "arm") }, []string{one, "amd"}},
		"nor a tagged one":           {func(w *world) { w.makeIndex(one, "amd", "arm"); w.put("web", "arm", "1-arm") }, []string{one, "amd"}},
		"one platform is running":    {func(w *world) { w.makeIndex(one, "amd", "arm"); workload("a.io/web@" + hash("arm"))(w) }, nil},
		"listed by a stranger index": {func(w *world) { w.put("web", "theirs", "all"); w.makeIndex("theirs", one) }, nil},
		"a signature follows":        {func(w *world) { w.put("web", "signature", signatureOf(one)) }, []string{one, "signature"}},
		"and stays with its image": {func(w *world) {
			w.deploy("blog", "1", "a.io/web:"+signatureOf(three)+"=signature")
			w.named("blog").Record = nil
		}, []string{one}},
		"what a killed prune left": {func(w *world) {
			w.put("web", "orphan")
			w.Unfinished.Manifests = []imagelist.Image{{Repository: "web", Digest: hash("orphan")}, {Repository: "web", Digest: hash(three)}}
		}, []string{one, "orphan"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := threeVersions()
			c.edit(w)
			p, got, want := w.plan(), map[string]bool{}, map[string]bool{}
			for _, deletion := range p.Deletions {
				got[deletion.Digest] = true
			}
			for _, content := range c.want {
				want[hash(content)] = true
			}
			assert.DeepEqual(t, got, want)
			assert.Equal(t, p.Changes(), len(want) > 0)
		})
	}
}

func TestAnIndexGoesBeforeItsManifests(t *testing.T) {
	w := threeVersions()
	w.makeIndex("a.io/web:1", "a", "b", "c", "d", "e", "f")
	deletions := w.plan().Deletions
	assert.Equal(t, deletions[0].Digest, hash("a.io/web:1"))
	assert.DeepEqual(t, Names(deletions), []string{"a.io/web:1"})
}

func TestCollidingPlainTags(t *testing.T) {
	w := newWorld()
	w.deploy("shop", "1", "a.io/web:1")
	w.deploy("blog", "1", "b.io/web:1")
	w.Workloads = []string{"a.io/web:1"}
	assert.Assert(t, !w.plan().Changes())

	w.named("blog").Record = nil
	deletions := w.plan().Deletions
	assert.DeepEqual(t, Names(deletions), []string{"b.io/web:1"})
	assert.DeepEqual(t, deletions[0].Heirs, map[string]string{"1": hash("a.io/web:1")})

	w.Workloads = []string{"registry.example:5000/site/web:1"}
	assert.Assert(t, !w.plan().Changes())
}

func TestGarbageIsWhatNothingElseShares(t *testing.T) {
	w := threeVersions()
	w.deploy("blog", "1", "a.io/db:1")
	w.named("blog").Record = nil
	w.put("copy", "a.io/db:1", "1")
	w.Unfinished.Blobs = map[string]int64{hash("left"): 1000, hash("layer of a.io/web:3"): 10}
	assert.DeepEqual(t, garbage(&w.Facts, w.plan().Deletions), map[string]int64{hash("a.io/web:1"): 1, hash("layer of a.io/web:1"): 10, hash("left"): 1000})
}

func TestOnlyAPlanThatCollectsReadsTheWholeRegistry(t *testing.T) {
	w := threeVersions()
	w.deploy("blog", "1", "a.io/db:1")
	w.State.RegistryInfo.RegistryMode = state.RegistryModeNodePort
	assert.Assert(t, w.plan().SurveyAll)
	w.KeepVersions = 3
	assert.Assert(t, !w.plan().Incomplete)
	w.Unfinished.Collect = true
	assert.Assert(t, w.plan().SurveyAll)
	w.KeepVersions, w.Repositories = 2, nil
	assert.DeepEqual(t, w.plan().Survey, []string{"web"})
}

func TestWithNoState(t *testing.T) {
	assert.ErrorContains(t, For(Rules{}, &Facts{}).Refusal, "run zarf_init first")
	checked := For(Rules{CheckMode: true}, &Facts{})
	assert.NilError(t, checked.Refusal)
	assert.Assert(t, cmp.Len(checked.Warnings, 1))
}

func TestCheckPattern(t *testing.T) {
	for _, pattern := range []string{"*", "nginx", "ghcr.io/acme/*", "127.0.0.1:31999/web:v?.[0-9]*", "web@sha256:ab*"} {
		assert.NilError(t, CheckPattern(pattern))
	}
	for _, pattern := range []string{"", "^nginx.*$", "a, b", "a|b", "web:[1", "web:{1,2}", "https://ghcr.io/acme", "ghcr.io/acme/"} {
		assert.ErrorContains(t, CheckPattern(pattern), "is no pattern", pattern)
	}
}
