package membership

import (
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/judge"
)

// world starts as a stack that has deployed db, cache and shop, and still lists them all.
type world struct {
	Snapshot
	Run
}

func newWorld() *world {
	w := &world{Snapshot: Snapshot{Own: Stack{Name: "platform"}, Deployed: map[ID]Deployment{}}}
	for _, name := range []string{"db", "cache", "shop"} {
		w.Own.Members = append(w.Own.Members, w.deploy(name))
		w.Entries = append(w.Entries, Entry{Member: Member{ID: id(name)}, Version: "1.0.0", Progress: Converged})
	}
	w.Before = Stack{Members: slices.Clone(w.Own.Members)}
	return w
}

func id(name string) ID {
	name, namespace, _ := strings.Cut(name, "@")
	return ID{name, namespace}
}

func (w *world) deploy(name string) Member {
	w.Deployed[id(name)] = Deployment{Version: "1.0.0", Stamp: "first"}
	return Member{ID: id(name), Listed: true, Owned: true, Stamp: "first"}
}

func (w *world) drop(names ...string) {
	w.Entries = slices.DeleteFunc(w.Entries, func(e Entry) bool { return slices.Contains(names, e.Package) })
}

func (w *world) entry(name string) *Entry {
	return &w.Entries[slices.IndexFunc(w.Entries, func(e Entry) bool { return e.ID == id(name) })]
}

func (w *world) stored(name string) *Member {
	return &w.Own.Members[slices.IndexFunc(w.Own.Members, func(m Member) bool { return m.ID == id(name) })]
}

func (w *world) list(name string, progress Progress) {
	w.Entries = append(w.Entries, Entry{Member: Member{ID: id(name)}, Version: "1.0.0", Progress: progress})
}

func (w *world) otherStack(members ...Member) {
	w.Others = append(w.Others, Stack{Name: "apps", Members: members})
}

func (w *world) dbHolds(facts judge.Facts) {
	w.Deployed[id("db")] = Deployment{Stamp: "first", Holds: facts}
}

func anyOf(names ...string) document.Requires {
	return document.Requires{Packages: []document.Package{{Names: names, Version: ">=1"}}}
}

func TestJudge(t *testing.T) {
	crds := document.Requires{CRDs: []string{"tables.db"}}
	for name, test := range map[string]struct {
		dropped string
		edit    func(w *world)
		want    string
	}{
		"nothing dropped":  {"", func(*world) {}, ""},
		"last first":       {"db cache shop", func(*world) {}, "shop; cache; db"},
		"dependents first": {"db cache", func(w *world) { w.stored("db").Requires = anyOf("cache") }, "db; cache"},
		"a cycle": {"db cache", func(w *world) {
			w.stored("db").Requires, w.stored("cache").Requires = anyOf("cache"), anyOf("db")
		}, "cache; db"},
		"moved to a namespace":    {"db", func(w *world) { w.list("db@staging", Untouched) }, "db"},
		"listed for a kubeconfig": {"db", func(w *world) { w.Spared = []ID{id("db")} }, ""},
		"listed and skipped":      {"", func(w *world) { w.entry("db").Skipped = true }, ""},
		"never deployed by it":    {"db", func(w *world) { w.stored("db").Owned = false }, ""},
		"removed by hand":         {"db", func(w *world) { delete(w.Deployed, id("db")) }, ""},
		"deployed again by hand":  {"db", func(w *world) { w.Deployed[id("db")] = Deployment{Stamp: "second"} }, "db: it has since been deployed outside this stack"},
		"killed while deploying":  {"db", func(w *world) { w.stored("db").Stamp = "" }, "db"},
		"an init":                 {"db", func(w *world) { w.Deployed[id("db")] = Deployment{Stamp: "first", Init: true} }, "db: an init package is never pruned"},
		"an item is unread":       {"db", func(w *world) { w.Partial = true }, "db: an item's package has yet to be read, and may be this one"},
		"on a host": {"db", func(w *world) {
			w.stored("db").OnHost = true
			delete(w.Deployed, id("db"))
		}, "db: it is on a host, where a prune removes nothing: list it with state: absent, or use zarf_package_remove"},
		"spared, with what it needs": {"db cache", func(w *world) {
			w.stored("cache").Names, w.stored("cache").Needs = []string{"spared"}, []ID{id("db")}
		}, "cache: spared; db: cache has it in needs or imports"},

		"another stack's":          {"db", func(w *world) { w.otherStack(w.deploy("db")) }, "db: it now belongs to the stack apps"},
		"another stack skips it":   {"db", func(w *world) { w.otherStack(Member{ID: id("db"), Listed: true}) }, "db: the stack apps lists it"},
		"another stack dropped it": {"db", func(w *world) { w.otherStack(Member{ID: id("db"), Owned: true}) }, "db"},
		"another stack has a copy": {"db", func(w *world) { w.otherStack(w.deploy("db@staging")) }, "db"},
		"required in another stack": {"db", func(w *world) {
			blog := w.deploy("blog")
			blog.Requires = anyOf("db")
			w.otherStack(blog)
		}, "db: blog requires it"},
		"required by what is gone": {"db", func(w *world) {
			w.otherStack(Member{ID: id("blog"), Listed: true, Owned: true, Stamp: "first", Requires: anyOf("db")})
		}, "db"},
		"required by what is arriving": {"db", func(w *world) {
			w.otherStack(Member{ID: id("blog"), Listed: true, Owned: true, Requires: anyOf("db")})
		}, "db: blog requires it"},

		"required in a chain": {"db cache", func(w *world) {
			w.entry("shop").Requires, w.stored("cache").Requires = anyOf("cache"), anyOf("db")
		}, "cache: shop requires it; db: cache requires it"},
		"required by the old build": {"db", func(w *world) { w.stored("shop").Requires = anyOf("db") }, "db"},
		"required by the old build, which stays": {"db", func(w *world) {
			w.stored("shop").Requires, w.entry("shop").Skipped = anyOf("db"), true
		}, "db: shop requires it"},
		"required by what is removed": {"db", func(w *world) { w.entry("shop").Requires, w.entry("shop").Absent = anyOf("db"), true }, "db"},
		"an alternative stays":        {"db", func(w *world) { w.entry("shop").Requires = anyOf("db", "cache") }, "db"},
		"the alternative is too old": {"db", func(w *world) {
			w.entry("shop").Requires, w.entry("cache").Version = anyOf("db", "cache"), "0.9.0"
		}, "db: shop requires it"},
		"both alternatives are dropped": {"db cache", func(w *world) { w.entry("shop").Requires = anyOf("db", "cache") }, "db; cache: shop requires it"},
		"a CRD that it provides":        {"db", func(w *world) { w.entry("shop").Requires, w.stored("db").ProvidesCRDs = crds, crds.CRDs }, "db: shop requires its CRD tables.db"},
		"a CRD that it holds": {"db", func(w *world) {
			w.entry("shop").Requires = crds
			w.dbHolds(judge.Facts{CRDs: map[string]bool{"tables.db": true}})
		}, "db: shop requires its CRD tables.db"},
		"a CRD that another provides": {"db", func(w *world) {
			w.entry("shop").Requires, w.stored("db").ProvidesCRDs, w.entry("cache").ProvidesCRDs = crds, crds.CRDs, crds.CRDs
		}, "db"},
		"the default StorageClass": {"db", func(w *world) {
			w.entry("shop").Requires.Storage.DefaultClass = true
			w.dbHolds(judge.Facts{StorageClasses: []judge.StorageClass{{Name: "slow"}, {Name: "fast", Default: true}}})
		}, "db: shop requires its StorageClass fast"},
		"a controller": {"db", func(w *world) {
			w.entry("shop").Requires.Controllers = []document.Controller{{Name: "operator"}}
			w.dbHolds(judge.Facts{Workloads: []judge.Workload{{Kind: "Deployment", Name: "operator", Namespace: "db"}}})
		}, "db: shop requires its Deployment operator"},
		"an engine": {"db", func(w *world) {
			w.entry("shop").Requires.FluxCD = &document.Engine{}
			w.dbHolds(judge.Facts{Workloads: []judge.Workload{{Kind: "Deployment", Name: "helm-controller"}}})
		}, "db: shop requires its Deployment helm-controller"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld()
			w.drop(strings.Fields(test.dropped)...)
			test.edit(w)
			var verdicts []string
			for _, dropped := range Judge(w.Snapshot, w.Listing, func(m Member) string { return map[bool]string{true: "spared"}[m.Is("spared")] }) {
				verdicts = append(verdicts, strings.TrimSuffix(dropped.String()+": "+dropped.Stays, ": "))
			}
			assert.Equal(t, strings.Join(verdicts, "; "), test.want)
		})
	}
}

// outline marks a member that is not listed with -, one that is not owned with ?, and one that is owned with no stamp with !.
func outline(stack Stack) string {
	var words []string
	for _, m := range stack.Members {
		mark := func(is bool, sign string) string { return map[bool]string{true: sign}[is] }
		words = append(words, mark(!m.Listed, "-")+m.Package+mark(!m.Owned, "?")+mark(m.Owned && m.Stamp == "" && !m.OnHost, "!")+mark(m.OnHost, "@host"))
	}
	return strings.Join(words, " ")
}

func TestNext(t *testing.T) {
	const unchanged = "db cache shop"
	for name, test := range map[string]struct {
		edit func(w *world)
		want string
	}{
		"converged": {func(w *world) { w.entry("db").Needs = []ID{} }, unchanged},
		"skipped": {func(w *world) {
			*w.entry("db") = Entry{Member: Member{ID: id("db"), Requires: anyOf("new")}, Skipped: true}
		}, unchanged},
		"about to deploy":       {func(w *world) { w.entry("db").Progress = Deploying }, "db! cache shop"},
		"about to deploy anew":  {func(w *world) { w.list("blog", Deploying) }, "db cache shop blog!"},
		"found as it should be": {func(w *world) { w.deploy("blog"); w.list("blog", Converged) }, "db cache shop blog"},
		"never reached":         {func(w *world) { w.deploy("blog"); w.list("blog", Untouched) }, "db cache shop blog?"},
		"refused after its claim": {func(w *world) {
			w.deploy("blog")
			w.list("blog", Untouched)
			w.entry("blog").Failed, w.Own.Members = true, append(w.Own.Members, Member{ID: id("blog"), Listed: true, Owned: true})
		}, "db cache shop blog?"},
		"deployed with no record": {func(w *world) { w.list("tools", Converged) }, "db cache shop tools@host"},
		"dropped in place":        {func(w *world) { w.drop("db", "cache") }, "-db -cache shop"},
		"dropped behind":          {func(w *world) { w.drop("cache"); w.list("blog", Deploying) }, "db -cache shop blog!"},
		"unknown":                 {func(w *world) { w.drop("db"); w.Partial = true }, unchanged},
		"about to be pruned":      {func(w *world) { w.drop("db"); w.Removing = []ID{id("db")} }, "-db! cache shop"},
		"pruned":                  {func(w *world) { w.drop("db"); delete(w.Deployed, id("db")) }, "cache shop"},
		"removed by its item":     {func(w *world) { w.entry("db").Absent = true; delete(w.Deployed, id("db")) }, "cache shop"},
		"handed over":             {func(w *world) { w.drop("db"); w.otherStack(w.deploy("db")) }, "-db? cache shop"},
		"replaced by hand":        {func(w *world) { w.drop("db"); w.Deployed[id("db")] = Deployment{Stamp: "second"} }, "-db? cache shop"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld()
			test.edit(w)
			next, differs := Next(w.Snapshot, w.Run)
			assert.Equal(t, outline(next), test.want)
			assert.Equal(t, differs, test.want != unchanged)

			w.Own = next
			_, differs = Next(w.Snapshot, w.Run)
			assert.Assert(t, !differs, "it is stored once")
		})
	}
}

func TestAStackWithNothingInTheClusterStoresNothing(t *testing.T) {
	w := &world{}
	w.list("tools", Converged)
	w.list("skipped", Untouched)
	_, differs := Next(w.Snapshot, w.Run)
	assert.Assert(t, !differs)
}
