// Package graph works out which items of a stack wait for which. It does no I/O.
package graph

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/ordering"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
)

// Node is one item.
type Node struct {
	// Name is the item's, which is its package's unless the item gives another.
	Name, Package, Namespace string
	// Cluster is the same for items that go to the same one.
	Cluster string
	Init    bool
	// Listed says that it waits for the item before it, unless Needs is set, even to an empty list.
	Listed         bool
	Needs, Imports []string
	Requires       document.Requires
	Provides       document.Provides

	// Absent says that it is removed, and Partly that only some of its components are.
	Absent, Partly bool
	Skipped        bool
	// Elsewhere says that it has a cluster of its own, of whose packages nothing is known.
	Elsewhere bool
	// Enforced says that Requires must hold, and NeedsInit that it cannot be deployed without an init.
	Enforced, NeedsInit bool
}

// Is reports whether a name stands for the node.
func (n Node) Is(name string) bool { return name != "" && (name == n.Name || name == n.Package) }

// SameDeployment reports whether two nodes are phases of one thing.
func (n Node) SameDeployment(other Node) bool {
	return n.Package != "" && n.Package == other.Package && n.Namespace == other.Namespace && n.Cluster == other.Cluster
}

// Graph is the nodes in an order in which they can run.
type Graph struct {
	// Order holds the nodes' indexes.
	Order []int
	// Waits holds, for each place in Order, the earlier places that it waits for.
	Waits [][]int
}

// Build orders the nodes, as they are listed wherever it can.
// Reversed, everything waits for what would have waited for it.
func Build(nodes []Node, reversed bool) (Graph, error) {
	waits := make([][]int, len(nodes))
	var problems []error
	for i := range nodes {
		before, after, err := edgesOf(nodes, i, reversed)
		waits[i] = append(waits[i], before...)
		problems = append(problems, err)
		for _, other := range after {
			waits[other] = append(waits[other], i)
		}
	}
	if err := errors.Join(problems...); err != nil {
		return Graph{}, err
	}
	if !reversed {
		orderRemovals(nodes, waits)
	}
	order, err := sort(nodes, waits)
	if err != nil {
		return Graph{}, err
	}
	if reversed {
		slices.Reverse(order)
	}
	g, place := Graph{Order: order, Waits: make([][]int, len(nodes))}, make([]int, len(nodes))
	for at, index := range order {
		place[index] = at
	}
	for index, others := range waits {
		for _, other := range others {
			later, earlier := max(place[index], place[other]), min(place[index], place[other])
			g.Waits[later] = append(g.Waits[later], earlier)
		}
	}
	for at := range g.Waits {
		g.Waits[at] = slices.Compact(slices.Sorted(slices.Values(g.Waits[at])))
	}
	return g, nil
}

// edgesOf lists the nodes that come before one, and those that come after it because both are
// removed and it depends on them.
func edgesOf(nodes []Node, index int, reversed bool) (before, after []int, _ error) {
	node := nodes[index]
	bothGo := func(i int) bool { return !reversed && node.Absent && nodes[i].Absent }
	var problems []error
	for _, name := range slices.Concat(node.Needs, node.Imports) {
		named := Named(nodes, index, name)
		if len(named) == 0 {
			problems = append(problems, fmt.Errorf("%s needs or imports from %s, "+
				"which is no other item of the stack; %s", node.Name, name, Suggest(name, nodes)))
		}
		for _, i := range named {
			if bothGo(i) {
				after = append(after, i)
			} else {
				before = append(before, i)
			}
		}
	}
	inTurn := node.hasTurn() && len(after) == 0 && (reversed || !node.goes())
	for i, other := range nodes {
		depends := i != index && node.dependsOn(other)
		switch {
		case !reversed && node.goes() && other.goes(): // That is for orderRemovals.
		case depends && bothGo(i) && !inTurn:
			after = append(after, i)
		case i >= index:
		case depends, node.SameDeployment(other), inTurn && (i == index-1 || node.Init),
			other.Init && node.Init && other.Cluster == node.Cluster:
			before = append(before, i)
		}
	}
	return before, after, errors.Join(problems...)
}

func (n Node) hasTurn() bool { return n.Listed && n.Needs == nil }

func (n Node) dependsOn(other Node) bool {
	return other.Cluster == n.Cluster && ((other.Init && !n.Init) || n.asksFor(other))
}

// asksFor reports whether the node's prerequisites name another, or a CRD that it provides.
func (n Node) asksFor(other Node) bool {
	return slices.ContainsFunc(n.Requires.Packages, func(p document.Package) bool {
		return slices.Contains(p.Aliases(), other.Package)
	}) ||
		slices.ContainsFunc(n.Requires.CRDs, func(crd string) bool { return slices.Contains(other.Provides.CRDs, crd) })
}

func sort(nodes []Node, waits [][]int) ([]int, error) {
	indexes := make([]int, len(nodes))
	for i := range indexes {
		indexes[i] = i
	}
	waitsFor := func(i int) []int { return waits[i] }
	cycles := ordering.Cycles(indexes, waitsFor)
	if len(cycles) == 0 {
		return ordering.Sort(indexes, waitsFor), nil
	}
	var names []string
	for _, i := range cycles[0] {
		names = append(names, nodes[i].Name)
	}
	return nil, fmt.Errorf("there is a cycle: %s. An item without needs waits for the one before it, "+
		"so list each after those that it needs",
		strings.Join(names, " waits for "))
}

// After lists, for each place, those that come before it for certain.
// One at a time, that includes the place just before.
func (g Graph) After(parallel int) [][]int {
	after := make([][]int, len(g.Waits))
	for at, waits := range g.Waits {
		after[at] = waits
		if parallel == 1 && at > 0 && !slices.Contains(waits, at-1) {
			after[at] = append(slices.Clone(waits), at-1)
		}
	}
	return after
}

// Ancestors lists, in order, all the places that lead to one.
func Ancestors(after [][]int, at int) []int {
	reached := ordering.Reach(func(place int) []int { return after[place] }, after[at]...)
	return slices.Sorted(maps.Keys(reached))
}
