package order

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/ordering"
)

// include plans nodes, and all that they need.
func (p *planner) include(nodes ...*node) {
	for n := range ordering.Reach(p.providers, nodes...) {
		n.planned = true
	}
}

// mentioned lists the candidates that a node's requirements name, chosen or not.
func (p *planner) mentioned(n *node) []*node {
	return p.offered(n.Requires.Packages)
}

// rejection says why a node lost to an alternative, or is empty.
func (p *planner) rejection(n *node) string {
	reason := ""
	for _, other := range p.sorted {
		if own := other.rejected[n.Name]; own != "" && other.planned {
			return own
		} else if reason == "" {
			reason = own
		}
	}
	return reason
}

// selectGoals plans the packages that are there for their own sake, then init.
func (p *planner) selectGoals() {
	leadsTo := map[*node]map[*node]bool{}
	for _, n := range p.sorted {
		leadsTo[n] = ordering.Reach(p.mentioned, n)
	}
	// Nothing mentions these, but for packages that they lead to themselves.
	tops := p.where(func(n *node) bool {
		return !n.Init &&
			!slices.ContainsFunc(p.sorted, func(other *node) bool { return leadsTo[other][n] && !leadsTo[n][other] })
	})
	p.include(slices.DeleteFunc(slices.Clone(tops), func(n *node) bool { return p.rejection(n) != "" })...)
	p.selectInit()
	for _, n := range tops {
		ring := p.where(func(other *node) bool { return leadsTo[n][other] && leadsTo[other][n] })
		if ring[0] == n && !slices.ContainsFunc(ring, func(other *node) bool { return other.planned }) {
			p.faults = append(p.faults, fmt.Sprintf("there is a cycle of alternatives through %s, "+
				"and nothing else needs them; remove one of these requirements",
				strings.Join(namesOf(ring), ", ")))
		}
	}
}

// selectInit plans one init package, whether or not anything asks for it.
// Init packages that need each other are phases of one.
func (p *planner) selectInit() {
	inits := p.where(func(n *node) bool { return n.Init })
	required := p.where(func(n *node) bool { return n.Init && n.planned })
	rivals := p.where(func(n *node) bool {
		needs := ordering.Reach(p.providers, n)
		isEarlierPhase := slices.ContainsFunc(inits, func(other *node) bool {
			return other != n && ordering.Reach(p.providers, other)[n]
		})
		competes := slices.ContainsFunc(required, func(other *node) bool { return !needs[other] })
		lost := slices.ContainsFunc(p.sorted, func(other *node) bool {
			return other.planned && other.rejected[n.Name] != ""
		})
		return n.Init && !isEarlierPhase && !competes && !lost
	})
	if len(rivals) == 0 {
		return
	}
	winner, err := highest(p.favoured(rivals))
	if err != nil {
		p.faults = append(p.faults, fmt.Sprintf("a cluster takes one init package, but %v", err))
		return
	}
	p.include(winner)
}

// linkCRDs orders each planned package after those that provide its CRDs. That can plan more packages.
func (p *planner) linkCRDs() {
	linked := map[*node]bool{}
	for {
		pending := p.where(func(n *node) bool { return n.planned && !linked[n] })
		if len(pending) == 0 {
			return
		}
		for _, n := range pending {
			linked[n] = true
			for _, crd := range n.Requires.CRDs {
				p.linkCRD(n, crd)
			}
		}
	}
}

func (p *planner) linkCRD(n *node, crd string) {
	all := p.where(func(other *node) bool { return other != n && slices.Contains(other.Provides.CRDs, crd) })
	chosen := slices.DeleteFunc(slices.Clone(all), func(other *node) bool { return !other.planned })
	if len(chosen) == 0 {
		// A provider that lost elsewhere is brought back only if the cluster does not have the CRD from another.
		spare := slices.DeleteFunc(all, func(other *node) bool { return p.CRDs[crd] && !p.isDeployed(other.Name) })
		if len(spare) == 0 {
			p.noProvider(n, crd)
			return
		}
		winner, err := highest(p.favoured(spare))
		if err != nil {
			n.faults = append(n.faults, fmt.Sprintf("%s needs the CRD %s, but %v", n.Name, crd, err))
			return
		}
		p.include(winner)
		chosen = []*node{winner}
	}
	// One provider is enough, so one that itself needs n makes a cycle only if all do.
	independent := slices.DeleteFunc(slices.Clone(chosen), func(other *node) bool {
		return ordering.Reach(p.providers, other)[n]
	})
	if len(independent) > 0 {
		chosen = independent
	}
	for _, provider := range chosen {
		n.link(Edge{Provider: provider.Name, Dependent: n.Name, Label: crd})
	}
}

// noProvider is an error only when it is certain: packages need not declare the CRDs that they install.
func (p *planner) noProvider(n *node, crd string) {
	if p.CRDs[crd] || slices.Contains(n.Provides.CRDs, crd) {
		return
	}
	lack := fmt.Sprintf("%s needs the CRD %s, which no other package lists in provides.crds", n.Name, crd)
	undeclared := p.where(func(other *node) bool {
		return other.planned && !other.Init && len(other.Provides.CRDs) == 0 && !ordering.Reach(p.providers, other)[n]
	})
	switch {
	case p.CRDs == nil:
		p.warnings = append(p.warnings, lack+"; the cluster must have it by then")
	case len(undeclared) > 0:
		p.warnings = append(p.warnings,
			fmt.Sprintf("%s and the cluster lacks; if one of %s installs it, list it there so that the order is sure",
				lack, strings.Join(namesOf(undeclared), ", ")))
	default:
		n.faults = append(n.faults, lack+" and the cluster lacks; add its provider to the packages")
	}
}
