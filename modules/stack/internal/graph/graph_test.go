package graph

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
)

type edit func(*Node)

func listed(name string, edits ...edit) Node {
	node := Node{Name: name, Package: name, Listed: true, Enforced: true}
	for _, change := range edits {
		change(&node)
	}
	return node
}

func needs(names ...string) edit   { return func(n *Node) { n.Needs = append([]string{}, names...) } }
func imports(names ...string) edit { return func(n *Node) { n.Imports = names } }
func cluster(name string) edit     { return func(n *Node) { n.Cluster = name } }
func namespace(name string) edit   { return func(n *Node) { n.Namespace = name } }
func requiresCRD(n *Node)          { n.Requires.CRDs = []string{"orders.shop.example"} }
func providesCRD(n *Node)          { n.Provides.CRDs = []string{"orders.shop.example"} }
func isInit(n *Node)               { n.Init = true }
func needsInit(n *Node)            { n.NeedsInit = true }
func inFolder(n *Node)             { n.Listed = false }
func absent(n *Node)               { n.Absent = true }
func partly(n *Node)               { n.Absent, n.Partly = true, true }
func skipped(n *Node)              { n.Skipped = true }
func unenforced(n *Node)           { n.Enforced = false }

// requires makes the names alternatives.
func requires(names ...string) edit {
	return func(n *Node) {
		for _, name := range names {
			n.Requires.Packages = append(n.Requires.Packages, document.Package{Name: name, ID: "one"})
		}
	}
}

func describe(nodes []Node, g Graph) string {
	var words []string
	for at, index := range g.Order {
		var waits []string
		for _, place := range g.Waits[at] {
			waits = append(waits, nodes[g.Order[place]].Name)
		}
		words = append(words, fmt.Sprint(nodes[index].Name, waits))
	}
	return strings.Join(words, " ")
}

func TestBuild(t *testing.T) {
	for name, c := range map[string]struct {
		nodes    []Node
		reversed bool
		want     string
	}{
		"each waits for the one before":      {nodes: []Node{listed("a"), listed("b"), listed("c")}, want: "a[] b[a] c[b]"},
		"empty needs wait for nothing":       {nodes: []Node{listed("a"), listed("b", needs()), listed("c")}, want: "a[] b[] c[b]"},
		"needs take the turn's place":        {nodes: []Node{listed("a"), listed("b"), listed("c", needs("a"))}, want: "a[] b[a] c[a]"},
		"a later item is moved up":           {nodes: []Node{listed("a", needs("b")), listed("b", needs())}, want: "b[] a[b]"},
		"an import is a need":                {nodes: []Node{listed("a"), listed("b", needs(), imports("a"))}, want: "a[] b[a]"},
		"so is a prerequisite":               {nodes: []Node{listed("a"), listed("b", needs(), requires("a"))}, want: "a[] b[a]"},
		"and a CRD":                          {nodes: []Node{listed("a", providesCRD), listed("b", needs(), requiresCRD)}, want: "a[] b[a]"},
		"all wait for init":                  {nodes: []Node{listed("init", isInit), listed("a", needs()), listed("b", needs())}, want: "init[] a[init] b[init]"},
		"but not for another cluster's":      {nodes: []Node{listed("init", isInit), listed("a", needs(), cluster("b"))}, want: "init[] a[]"},
		"init waits for all":                 {nodes: []Node{listed("a"), listed("b", needs()), listed("init", isInit)}, want: "a[] b[] init[a b]"},
		"phases go in turn":                  {nodes: []Node{listed("a"), listed("a", needs())}, want: "a[] a[a]"},
		"namespaces do not":                  {nodes: []Node{listed("a"), listed("a", needs(), namespace("north"))}, want: "a[] a[]"},
		"a folder has no turns":              {nodes: []Node{listed("a", inFolder), listed("b", inFolder), listed("c", inFolder, requires("a"))}, want: "a[] b[] c[a]"},
		"a removal goes the other way":       {nodes: []Node{listed("a"), listed("b"), listed("c", needs("a"))}, reversed: true, want: "c[] b[] a[c b]"},
		"of two that go, the needed is last": {nodes: []Node{listed("a", absent), listed("b", absent, needs("a"))}, want: "b[] a[b]"},
		"however they are listed":            {nodes: []Node{listed("b", absent, imports("a")), listed("a", absent)}, want: "b[] a[b]"},
		"and in a folder":                    {nodes: []Node{listed("a", absent, inFolder), listed("b", absent, inFolder, requires("a"))}, want: "b[] a[b]"},
		"those that go, go in reverse":       {nodes: []Node{listed("a", absent), listed("b", absent), listed("c", absent)}, want: "c[] b[c] a[c b]"},
		"across one that stays":              {nodes: []Node{listed("p"), listed("a", absent), listed("x"), listed("b", absent), listed("y")}, want: "p[] b[p] a[p b] x[p a] y[b x]"},
		"unless it is needed first":          {nodes: []Node{listed("a", absent), listed("x"), listed("b", absent, needs("x"))}, want: "a[] x[a] b[x]"},
		"or is the same package":             {nodes: []Node{listed("a", absent), listed("a"), listed("a", absent)}, want: "a[] a[a] a[a]"},
		"what is required goes last":         {nodes: []Node{listed("b", absent, requires("a")), listed("a", absent)}, want: "b[] a[b]"},
		"and so does an init":                {nodes: []Node{listed("a", absent), listed("init", absent, isInit)}, want: "a[] init[a]"},
		"a lone removal keeps its turn":      {nodes: []Node{listed("a"), listed("b", absent), listed("c")}, want: "a[] b[a] c[a b]"},
		"a name means the earlier phase":     {nodes: []Node{listed("a"), listed("b", needs("a")), listed("a")}, want: "a[] b[a] a[a b]"},
	} {
		t.Run(name, func(t *testing.T) {
			g, err := Build(c.nodes, c.reversed)
			assert.NilError(t, err)
			assert.Equal(t, describe(c.nodes, g), c.want)
		})
	}
}

func TestBuildRefuses(t *testing.T) {
	for want, nodes := range map[string][]Node{
		"shop needs or imports from bd, which is no other item of the stack; did you mean db?": {listed("db"), listed("shop", needs("bd"))},
		"a needs or imports from a, which is no other item":                                    {listed("a", imports("a"))},
		"there is a cycle: a waits for b waits for a":                                          {listed("a", needs("b")), listed("b")},
	} {
		_, err := Build(nodes, false)
		assert.ErrorContains(t, err, want)
	}
}

func TestProvider(t *testing.T) {
	copyOfDB := listed("db", namespace("test"))
	_, err := Provider([]Node{listed("db"), copyOfDB, listed("shop")}, 2, "db")
	assert.ErrorContains(t, err, "db, which is deployed more than once")

	copyOfDB.Name = "testdb"
	provider, err := Provider([]Node{listed("db"), listed("db"), copyOfDB, listed("shop")}, 3, "db")
	assert.NilError(t, err)
	assert.Equal(t, provider, 1)
}

func TestOneAtATimeEverythingEarlierComesFirst(t *testing.T) {
	g, err := Build([]Node{listed("a"), listed("b", needs()), listed("c", needs("a"))}, false)
	assert.NilError(t, err)
	assert.DeepEqual(t, Ancestors(g.After(1), 2), []int{0, 1})
	assert.DeepEqual(t, Ancestors(g.After(2), 2), []int{0})
}

func TestStillRequired(t *testing.T) {
	db := listed("db", absent, providesCRD)
	for name, c := range map[string]struct {
		nodes    []Node
		deployed []string
		want     string
	}{
		"by a prerequisite":        {nodes: []Node{db, listed("shop", requires("db"))}, deployed: []string{"db"}, want: "db is to be removed, but shop requires it"},
		"by needs":                 {nodes: []Node{db, listed("shop", needs("db"))}, want: "shop has it in needs"},
		"by an import":             {nodes: []Node{db, listed("shop", imports("db"))}, want: "shop imports from it"},
		"by its CRD":               {nodes: []Node{db, listed("shop", requiresCRD)}, want: "shop requires its CRD orders.shop.example"},
		"as the init":              {nodes: []Node{listed("init", isInit, absent), listed("shop", needsInit)}, want: "shop needs an init"},
		"by one that partly stays": {nodes: []Node{db, listed("shop", requires("db"), partly)}, want: "shop requires it"},
		"by a skipped one":         {nodes: []Node{db, listed("shop", requires("db"), absent, skipped)}, deployed: []string{"shop"}, want: "shop requires it"},
		"from another cluster":     {nodes: []Node{db, listed("shop", imports("db"), cluster("b"))}, want: "shop imports from it"},
		"both alternatives go":     {nodes: []Node{db, listed("pg", absent), listed("shop", requires("db", "pg"))}, deployed: []string{"pg"}, want: "shop requires it"},

		"by nothing":                 {nodes: []Node{db, listed("shop")}},
		"by one that goes too":       {nodes: []Node{db, listed("shop", requires("db"), absent)}},
		"by one that is not there":   {nodes: []Node{db, listed("shop", requires("db"), skipped)}},
		"an alternative is listed":   {nodes: []Node{db, listed("pg"), listed("shop", requires("db", "pg"))}},
		"an alternative is deployed": {nodes: []Node{db, listed("shop", requires("db", "pg"))}, deployed: []string{"pg"}},
		"another brings the CRD":     {nodes: []Node{db, listed("pg", providesCRD), listed("shop", requiresCRD)}},
		"it is deployed afresh":      {nodes: []Node{db, listed("db"), listed("shop", requires("db"), needs("db"))}},
		"only a component goes":      {nodes: []Node{listed("db", partly), listed("shop", requires("db"))}},
		"prerequisites are off":      {nodes: []Node{db, listed("shop", requires("db"), unenforced)}},
		"on another cluster":         {nodes: []Node{db, listed("shop", requires("db"), cluster("b"))}},
	} {
		t.Run(name, func(t *testing.T) {
			err := StillRequired(c.nodes, 0, func(name string) bool { return slices.Contains(c.deployed, name) })
			if c.want == "" {
				assert.NilError(t, err)
			} else {
				assert.ErrorContains(t, err, c.want)
			}
		})
	}
}
