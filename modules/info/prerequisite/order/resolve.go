package order

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/judge"
)

// resolve finds the provider of each of a node's package requirements.
func (p *planner) resolve(n *node) {
	for _, alternatives := range n.Requires.PackageChoices() {
		edge, err := p.provider(alternatives)
		if err != nil {
			n.faults = append(n.faults, fmt.Sprintf("%s needs %s, but %v", n.Name, judge.Describe(alternatives), err))
			continue
		}
		edge.Dependent, edge.Label = n.Name, alternatives[0].ID
		n.link(edge)
		for _, other := range p.offered(alternatives) {
			if other.Name != edge.Provider {
				n.rejected[other.Name] = fmt.Sprintf("%s uses %s in its place", n.Name, edge.Provider)
			}
		}
	}
}

func (n *node) link(edge Edge) {
	if !slices.Contains(n.edges, edge) {
		n.edges = append(n.edges, edge)
	}
}

// offered lists the candidates that the entries name, in the entries' order.
func (p *planner) offered(entries []document.Package) []*node {
	var offered []*node
	for _, entry := range entries {
		for _, name := range entry.Aliases() {
			if n := p.nodes[name]; n != nil && !slices.Contains(offered, n) {
				offered = append(offered, n)
			}
		}
	}
	return offered
}

func (p *planner) provider(alternatives []document.Package) (Edge, error) {
	// Aliases are one package under several names, so each entry fields one candidate.
	var field []*node
	for _, entry := range alternatives {
		if aliases := p.favoured(p.offered([]document.Package{entry})); len(aliases) > 0 &&
			!slices.Contains(field, aliases[0]) {
			field = append(field, aliases[0])
		}
	}
	external, externalFault := p.onCluster(alternatives)
	carried := slices.ContainsFunc(field, func(n *node) bool { return p.isDeployed(n.Name) })
	switch {
	case external != "" && !carried:
		return Edge{Provider: external, External: true}, nil
	case len(field) == 0:
		return Edge{}, fmt.Errorf("%s; add it to the packages",
			cmp.Or(externalFault, "it is neither among the packages nor known to be deployed"))
	}
	var misfits []string
	field = slices.DeleteFunc(p.favoured(field), func(n *node) bool {
		err := accepts(alternatives, n.Name, n.Version)
		if err != nil {
			misfits = append(misfits, fmt.Sprintf("%s %v", n.Path, err))
		}
		return err != nil
	})
	if len(field) == 0 {
		return Edge{}, fmt.Errorf("%s", strings.Join(misfits, "; "))
	}
	winner, err := highest(field)
	if err != nil {
		return Edge{}, err
	}
	return Edge{Provider: winner.Name}, nil
}

// onCluster finds a provider that is deployed and has no candidate that would replace it.
func (p *planner) onCluster(alternatives []document.Package) (name, fault string) {
	for _, entry := range alternatives {
		if len(p.offered([]document.Package{entry})) > 0 {
			continue
		}
		name = ""
		for _, deployed := range p.Deployed {
			if !slices.Contains(entry.Aliases(), deployed.Name) {
				continue
			}
			if deployed.Unfinished {
				name, fault = "", deployed.Name+" did not finish deploying"
				break
			}
			if err := entry.Version.Check(deployed.Version); err != nil && !deployed.Unversioned {
				name = ""
				fault = fmt.Sprintf("the deployed %s %v", deployed.Name, err)
				break
			}
			name = min(cmp.Or(name, deployed.Name), deployed.Name)
		}
		if name != "" {
			return name, ""
		}
	}
	return "", fault
}

// accepts returns nil if some entry that names the package allows its version.
func accepts(entries []document.Package, name, version string) (err error) {
	for _, entry := range entries {
		if slices.Contains(entry.Aliases(), name) {
			if err = entry.Version.Check(version); err == nil {
				break
			}
		}
	}
	return err
}

func (p *planner) isDeployed(name string) bool {
	return slices.ContainsFunc(p.Deployed, func(deployed Deployed) bool { return deployed.Name == name })
}

// favoured narrows rivals to those already deployed, if any are, and then to the most preferred, if one is.
func (p *planner) favoured(rivals []*node) []*node {
	deployed := slices.DeleteFunc(slices.Clone(rivals), func(n *node) bool { return !p.isDeployed(n.Name) })
	if len(deployed) > 0 {
		rivals = deployed
	}
	for _, name := range p.Preferred {
		if slices.Contains(rivals, p.nodes[name]) {
			return []*node{p.nodes[name]}
		}
	}
	return rivals
}

func highest(rivals []*node) (*node, error) {
	best := slices.MaxFunc(rivals, func(a, b *node) int {
		return cmp.Compare(a.Provides.Priority, b.Provides.Priority)
	})
	tied := slices.DeleteFunc(slices.Clone(rivals), func(n *node) bool {
		return n.Provides.Priority != best.Provides.Priority
	})
	if len(tied) > 1 {
		return nil, fmt.Errorf("%s tie at priority %d; name one in preferred, or give one a higher provides.priority",
			strings.Join(slices.Sorted(slices.Values(namesOf(tied))), " and "), best.Provides.Priority)
	}
	return best, nil
}
