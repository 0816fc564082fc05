package generate

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Generator holds a package and the inputs of its task. The same seed and the same calls give the same ones.
type Generator struct {
	Package Package
	Inputs  Inputs

	random *rand.Rand
	named  int
}

// New makes a valid package of two or three components, and a task with no inputs.
func New(name string, seed uint64) *Generator {
	g := &Generator{Package: Package{Name: name}, random: rand.New(rand.NewPCG(seed, 0))}
	p := &g.Package
	p.Message, p.Region, p.Word = g.word(), g.word(), g.word()
	if g.oneIn(2) {
		crd := Object{Kind: CRD, Name: "widgets." + p.group(), Source: Literal, Word: g.word(), Number: 1, Extra: true}
		release := Release{Name: definitions, Namespace: p.Namespaces()[0], Chart: !g.oneIn(3), CRDFolder: !g.oneIn(3), Objects: []Object{crd}}
		p.Components = []Component{{Name: definitions, Required: true, Releases: []Release{release}}}
	}
	first := g.component()
	first.Required = true
	p.Components = append(p.Components, first, g.component())
	return g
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
	r := Release{Name: g.name("release"), Namespace: Pick(g.random, g.Package.Namespaces()...), Chart: g.oneIn(2), ClientSide: g.oneIn(4)}
	if g.oneIn(2) {
		r.Local = g.word()
	}
	for range 2 + g.random.IntN(3) {
		r.Objects = append(r.Objects, g.object(r.Namespace))
	}
	return r
}

func (g *Generator) object(namespace string) Object {
	kinds := slices.DeleteFunc(slices.Concat(Kinds, []Kind{ConfigMap, ConfigMap, ConfigMap, Secret, Widget, Widget}), func(kind Kind) bool {
		return kind == CRD || (kind == Widget && !g.Package.Has(CRD))
	})
	o := Object{Kind: Pick(g.random, kinds...), Word: g.word(), Number: 1 + g.random.IntN(3), Extra: g.oneIn(2), Fixed: Pick(g.random, "a", "b")}
	o.Name, o.Source, o.Gated, o.Keep = g.name(o.Kind.Name), g.source(o.Kind), g.oneIn(10), g.oneIn(15)
	if o.Kind.ClusterScoped {
		o.Name = g.Package.Name + "-" + o.Name
	} else if g.oneIn(4) {
		o.Namespace = namespace
	}
	if o.Kind == ConfigMap || o.Kind == Secret {
		o.Immutable, o.Hook = g.oneIn(8), Pick(g.random, "pre", "post", "", "", "", "")
	}
	return o
}

func (g *Generator) source(kind Kind) Source {
	// A stand-in for an action's output can be told from a real change only where the diff shows it.
	if kind == ConfigMap && g.oneIn(3) {
		return ActionOutput
	}
	return Pick(g.random, Literal, Literal, Literal, Variable, Variable, Constant, State, PackageValue, TaskValue, ChartValue)
}
