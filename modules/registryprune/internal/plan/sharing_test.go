package plan

import (
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/pkg/state"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/imagelist"
)

func TestAnImageThatZarfDoesNotRenameNeverGoes(t *testing.T) {
	for name, c := range map[string]struct {
		address, original string
		// heldIn is where the original is, below the address.
		heldIn string
	}{
		"the registry's host":    {"reg.example", "reg.example/team/app:1", "team/app"},
		"below the path":         {"reg.example/zarf", "reg.example/zarf/team/app:1", "team/app"},
		"the host, with no port": {"reg.example:5000", "reg.example/team/app:1", "team/app"},
		"the start of the host":  {"reg.example.com", "reg.example/team/app:1", "team/app"},
	} {
		for _, copied := range []string{"", "a.io/team/app:1=original", "a.io/team/app:2=original"} {
			t.Run(name+" "+copied, func(t *testing.T) {
				w := newWorld()
				w.State.RegistryInfo.Address = c.address
				w.deploy("shop", "1", c.original+"=original")
				clear(w.Repositories)
				w.put(c.heldIn, "original", "1")
				w.deploy("blog", "1", strings.Fields("a.io/web:1 "+copied)...)
				w.named("shop").Record, w.named("blog").Record = nil, nil
				// As an earlier release may have left it.
				w.Unfinished.Manifests = []imagelist.Image{
					{Repository: c.heldIn, Digest: hash("original"), Tags: []string{"1"}},
				}
				p := w.plan()
				assert.DeepEqual(t, Names(p.Deletions), []string{"a.io/web:1"})
				assert.Assert(t, cmp.Len(p.Gone, 1))
			})
		}
	}
}

func TestAnOriginalBesideThePathDoesNotKeepACopy(t *testing.T) {
	w := newWorld()
	w.deploy("shop", "1", "registry.example:5000/web:1=same")
	clear(w.Repositories)
	w.deploy("blog", "1", "a.io/web:1=same")
	w.named("blog").Record = nil
	assert.DeepEqual(t, Names(w.plan().Deletions), []string{"a.io/web:1"})
}

func TestOnlyZarfsOwnRegistryIsPrunedWithoutAWordOnOtherClusters(t *testing.T) {
	w := threeVersions()
	w.KnowsOthers, w.Repositories = false, nil
	for _, w.CheckMode = range []bool{false, true} {
		p := w.plan()
		assert.ErrorContains(t, p.Refusal, "set other_clusters: []")
		assert.Assert(t, !p.Incomplete && !p.Changes())
	}
	w.State.RegistryInfo.RegistryMode = state.RegistryModeNodePort
	assert.NilError(t, w.plan().Refusal)
}

func TestWhatAnotherClusterKeeps(t *testing.T) {
	const one = "a.io/web:1"
	at := func(address, image string) func(*world) {
		return func(o *world) {
			o.State.RegistryInfo.Address = address
			o.deploy("shop", "1", image+"="+one)
		}
	}
	versions := func(numbers ...string) func(*world) {
		return func(o *world) {
			for _, number := range numbers {
				o.deploy("shop", number, "a.io/web:"+number)
			}
		}
	}
	for name, c := range map[string]struct {
		edit  func(other *world)
		stays bool
	}{
		"nothing":              {func(*world) {}, false},
		"its package":          {versions("1"), true},
		"its version before":   {versions("1", "2"), true},
		"its older version":    {versions("1", "2", "3"), false},
		"its own spare images": {func(o *world) { versions("2", "3", "4")(o); o.named("shop").Record = nil }, false},
		"a deploy by hand":     {func(o *world) { o.byHand("shop", "1", one) }, true},
		"a mirrored image":     {func(o *world) { o.mirror(one) }, true},
		"a workload":           {workload(one), true},
		"a running image":      {workload("b.io/other@" + hash(one)), true},
		"with no zarf": {func(o *world) {
			o.State = nil
			o.Workloads = []string{"registry.example:5000/site/web:1"}
		}, true},
		"under another host name": {at("alias.example/site", one), true},
		"from the path above":     {at("registry.example:5000", "b.io/site/web:9"), true},
		"as its original":         {at("registry.example:5000/east", "registry.example:5000/site/web:1"), true},
		"a first deploy under way": {func(o *world) {
			o.fail("shop", "1", one)
			o.named("shop").Record = nil
		}, true},
		"a downgrade under way": {func(o *world) {
			versions("1", "2", "3")(o)
			o.named("shop").Receipts.EarlierRecord = []byte("{}")
		}, true},
	} {
		t.Run(name, func(t *testing.T) {
			w, other := threeVersions(), newWorld()
			c.edit(other)
			w.Others = []Cluster{newWorld().Cluster, other.Cluster}
			want := []string{one}
			if c.stays {
				want = nil
			}
			assert.DeepEqual(t, Names(w.plan().Deletions), want)
		})
	}
}

func TestARepositoryThatCannotBeReadIsNotEmpty(t *testing.T) {
	for name, c := range map[string]struct {
		access              artifact.Listing
		alone               bool
		refuses, fallsShort bool
	}{
		"unlisted":       {access: artifact.Unlisted, fallsShort: true},
		"unlisted alone": {access: artifact.Unlisted, alone: true, refuses: true, fallsShort: true},
		"hidden":         {access: artifact.Hidden},
		"hidden alone":   {access: artifact.Hidden, alone: true},
	} {
		t.Run(name, func(t *testing.T) {
			w := threeVersions()
			if !c.alone {
				w.deploy("blog", "1", "a.io/db:1")
				w.named("blog").Record = nil
			}
			w.Repositories["web"] = artifact.Repository{Access: c.access}
			w.Unfinished.Manifests = []imagelist.Image{{Repository: "web", Digest: hash("orphan")}}
			p := w.plan()
			assert.Equal(t, p.Changes(), !c.alone)
			for _, forgotten := range p.Gone {
				assert.Equal(t, forgotten.Repository, "db")
			}
			assert.DeepEqual(t, p.Postponed, w.Unfinished.Manifests)
			assert.Equal(t, p.Refusal != nil, c.refuses)
			assert.Equal(t, p.Shortfall != nil, c.fallsShort)
			assert.Equal(t, strings.Contains(strings.Join(p.Warnings, ""), "refuses every read of web"), !c.fallsShort)
		})
	}
}
