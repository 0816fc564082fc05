package generate

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Task is all that decides what a deploy or a stack makes of an empty cluster.
type Task struct {
	Package Package
	Inputs  Inputs
	// Peer is a second package in the same namespaces. It takes no inputs, and no object is in both.
	Peer  Package
	Order Order
}

// Generator holds a task and edits it. The same seed and the same calls give the same task.
type Generator struct {
	Task

	random        *rand.Rand
	named, builds int
}

// New makes a valid package of two or three components, which holds data, and a task with no inputs.
func New(name string, seed uint64) *Generator {
	g := &Generator{random: rand.New(rand.NewPCG(seed, 0))}
	g.Package = Package{Name: name, Message: g.word(), Region: g.word(), Word: g.word()}
	p := &g.Package
	if !g.oneIn(3) {
		p.Components = []Component{g.definitions()}
	}
	first := g.component()
	first.Required = true
	release := &first.Releases[0]
	release.Objects = append(release.Objects, g.objectOf(Claim, release.Namespace))
	release.Objects = append(release.Objects, g.objectOf(StatefulSet, release.Namespace))
	second := g.component()
	second.Default = true
	p.Components = append(p.Components, first, second)
	g.addPeer()
	return g
}

func (g *Generator) definitions() Component {
	p := g.Package
	crd := Object{Kind: CRD, Name: "widgets." + p.group(), Source: Literal, Word: g.word(), Number: 1, Extra: true}
	release := Release{Name: definitions, Namespace: p.Namespaces()[0], Objects: []Object{crd}}
	release.Chart = !g.oneIn(3)
	release.CRDFolder = g.oneIn(2)
	return Component{Name: definitions, Required: true, Releases: []Release{release}}
}

// definitions names the component and the release that hold the CRD, ahead of its custom resources.
const definitions = "definitions"

// Pick returns one of the items, of which there must be some.
func Pick[T any](random *rand.Rand, items ...T) T { return items[random.IntN(len(items))] }

func (g *Generator) oneIn(n int) bool { return g.random.IntN(n) == 0 }

func (g *Generator) word() string { return Pick(g.random, Words...) }

// other returns one of the choices but the current one.
func other[T comparable](g *Generator, current T, choices ...T) T {
	return Pick(g.random, slices.DeleteFunc(slices.Clone(choices), func(choice T) bool { return choice == current })...)
}

func (g *Generator) name(prefix string) string {
	g.named++
	return fmt.Sprintf("%s-%02d", strings.ToLower(prefix), g.named)
}

func (g *Generator) objectName(kind Kind) string {
	if kind.ClusterScoped {
		return g.Package.home() + "-" + g.name(kind.Name)
	}
	return g.name(kind.Name)
}

func (g *Generator) component() Component {
	c := Component{Name: g.name("component"), Required: g.oneIn(4), Default: !g.oneIn(4)}
	if g.oneIn(4) {
		c.Output = g.word()
	}
	for range Pick(g.random, 1, 1, 2) {
		c.Releases = append(c.Releases, g.release())
	}
	return c
}

func (g *Generator) release() Release {
	r := Release{
		Name: g.name("release"), Namespace: Pick(g.random, g.Package.Namespaces()...),
		Chart: g.oneIn(2), ClientSide: g.oneIn(4),
	}
	if g.oneIn(2) {
		r.Local = g.word()
	}
	for range 2 + g.random.IntN(3) {
		r.Objects = append(r.Objects, g.object(r.Namespace))
	}
	return r
}

func (g *Generator) object(namespace string) Object {
	common := []Kind{ConfigMap, ConfigMap, ConfigMap, Secret, Widget, Widget, Claim, StatefulSet}
	kinds := slices.DeleteFunc(slices.Concat(Kinds, common), func(kind Kind) bool {
		return kind == CRD || (kind == Widget && !g.Package.Has(CRD))
	})
	return g.objectOf(Pick(g.random, kinds...), namespace)
}

func (g *Generator) objectOf(kind Kind, namespace string) Object {
	o := Object{Kind: kind, Word: g.word(), Number: 1 + g.random.IntN(3), Extra: g.oneIn(2)}
	o.Fixed = Pick(g.random, "a", "b")
	o.Name, o.Source, o.Gated, o.Keep = g.objectName(kind), g.source(o.Kind), g.oneIn(10), g.oneIn(15)
	if !kind.ClusterScoped && g.oneIn(4) {
		o.Namespace = namespace
	}
	if kind == StatefulSet {
		o.WhenDeleted = !g.oneIn(3)
		o.WhenScaled = g.oneIn(2)
	}
	if o.Kind == ConfigMap || o.Kind == Secret {
		o.Immutable = g.oneIn(8)
		o.Hook = Pick(g.random, "pre", "post", "", "", "", "")
	}
	return o
}

func (g *Generator) source(kind Kind) Source {
	// A stand-in for an action's output can be told from a real change only where the diff shows it.
	if kind == ConfigMap && g.oneIn(3) {
		return ActionOutput
	}
	return Pick(g.random, Literal, Literal, Literal, Variable,
		Variable, Constant, State, PackageValue, TaskValue, ChartValue)
}
