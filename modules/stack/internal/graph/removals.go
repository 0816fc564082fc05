package graph

import (
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/base/ordering"
)

func (n Node) goes() bool { return n.Absent && !n.Skipped }

// orderRemovals has the items that are removed go before what they depend on, and otherwise in the reverse of the list.
// Each rule gives way to those before it, and to the waits that there are, so that none makes a cycle.
func orderRemovals(nodes []Node, waits [][]int) {
	wait := func(later, earlier int) bool {
		if ordering.Reach(func(i int) []int { return waits[i] }, earlier)[later] {
			return false
		}
		waits[later] = append(waits[later], earlier)
		return true
	}
	var going []int
	for i, node := range nodes {
		if node.goes() {
			going = append(going, i)
		}
	}
	for _, i := range going {
		for _, j := range going {
			if nodes[j].dependsOn(nodes[i]) {
				wait(i, j)
			}
		}
	}
	for at, i := range going {
		for _, j := range going[at+1:] {
			first, second := nodes[i], nodes[j]
			if first.hasTurn() || second.hasTurn() || first.SameDeployment(second) || (first.Init && second.Init) {
				wait(i, j)
			}
		}
	}
	// A removal that has moved up no longer passes the turn on, so each item waits back to one that keeps its place.
	for index, node := range nodes {
		if !node.hasTurn() || (!node.goes() && !slices.Contains(going, index-1)) {
			continue
		}
		for i := index - 1; i >= 0; i-- {
			if wait(index, i) && !nodes[i].goes() && !node.Init {
				break
			}
		}
	}
}
