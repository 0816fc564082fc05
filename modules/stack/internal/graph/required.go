package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
)

// StillRequired refuses the removal of the node at index while another that stays cannot do without it.
// deployed says whether the cluster has a package.
func StillRequired(nodes []Node, index int, deployed func(name string) bool) error {
	going := nodes[index]
	if !going.Absent || going.Partly || going.Skipped {
		return nil
	}
	// A package may be removed in order to be deployed afresh, or be deployed in another namespace too.
	var staying, stayingHere []Node
	for i, node := range nodes {
		stays := !node.Absent || node.Partly
		if node.Skipped {
			stays = node.Elsewhere || deployed(node.Package)
		}
		removedLater := slices.ContainsFunc(nodes[i+1:], func(later Node) bool {
			return later.Absent && !later.Partly && !later.Skipped && later.SameDeployment(node)
		})
		if !stays || removedLater {
			continue
		}
		staying = append(staying, node)
		if node.Cluster == going.Cluster {
			stayingHere = append(stayingHere, node)
		}
	}
	has := func(name string) bool {
		removed := slices.ContainsFunc(nodes, func(n Node) bool {
			return n.Package == name && n.Absent && !n.Partly && !n.Skipped
		})
		return slices.ContainsFunc(stayingHere, func(n Node) bool { return n.Is(name) }) || (!removed && deployed(name))
	}
	var causes []string
	for _, node := range staying {
		if cause := node.requires(going, stayingHere, has); cause != "" {
			causes = append(causes, node.Name+" "+cause)
		}
	}
	if len(causes) == 0 {
		return nil
	}
	return fmt.Errorf("%s is to be removed, but %s. Keep %[1]s, or set state: "+
		"absent on what requires it too, or take that requirement away",
		going.Name, strings.Join(causes, ", and "))
}

// requires says how a node depends on one that goes, or nothing if it does not.
// Those that stay are on the latter's cluster.
func (n Node) requires(going Node, staying []Node, has func(name string) bool) string {
	lost := func(name string) bool {
		return going.Is(name) && !slices.ContainsFunc(staying, func(other Node) bool { return other.Is(name) })
	}
	switch {
	case slices.ContainsFunc(n.Imports, lost):
		return "imports from it"
	case slices.ContainsFunc(n.Needs, lost):
		return "has it in needs"
	case n.Cluster != going.Cluster:
		return ""
	case going.Init && n.NeedsInit && !slices.ContainsFunc(staying, func(other Node) bool { return other.Init }):
		return "needs an init"
	case !n.Enforced:
		return ""
	}
	for _, choice := range n.Requires.PackageChoices() {
		isGoing := func(p document.Package) bool { return slices.Contains(p.Aliases(), going.Package) }
		remains := func(p document.Package) bool { return slices.ContainsFunc(p.Aliases(), has) }
		if slices.ContainsFunc(choice, isGoing) && !slices.ContainsFunc(choice, remains) {
			return "requires it"
		}
	}
	for _, crd := range n.Requires.CRDs {
		provides := func(other Node) bool { return slices.Contains(other.Provides.CRDs, crd) }
		if provides(going) && !slices.ContainsFunc(staying, provides) {
			return "requires its CRD " + crd
		}
	}
	return ""
}
