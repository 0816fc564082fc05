package graph

import (
	"fmt"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// Named lists the nodes that a name stands for in the one at index: those before it, or else those after it.
func Named(nodes []Node, index int, name string) (named []int) {
	for i, node := range nodes {
		if i == index && len(named) > 0 {
			break
		} else if i != index && node.Is(name) {
			named = append(named, i)
		}
	}
	return named
}

// Suggest names the node nearest to a wrong name.
func Suggest(wrong string, nodes []Node) string {
	var names []string
	for _, node := range nodes {
		if node.Name != "" && node.Name != wrong && !slices.Contains(names, node.Name) {
			names = append(names, node.Name)
		}
	}
	return params.Suggest(wrong, names)
}

// Provider is the node from which the one at index imports under a name that Build has accepted:
// the last phase of one deployment.
func Provider(nodes []Node, index int, name string) (int, error) {
	named := Named(nodes, index, name)
	if own := slices.DeleteFunc(slices.Clone(named), func(i int) bool { return nodes[i].Name != name }); len(own) > 0 {
		named = own
	}
	last := named[len(named)-1]
	if slices.ContainsFunc(named, func(i int) bool { return i != last && !nodes[i].SameDeployment(nodes[last]) }) {
		return 0, fmt.Errorf("%s imports from %s, which is deployed more than once; "+
			"give each of those items a name, and import from one", nodes[index].Name, name)
	}
	return last, nil
}
