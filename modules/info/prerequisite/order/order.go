// Package order chooses which packages of a stack to deploy, and in what order. It does no I/O.
package order

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/ordering"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
)

// Candidate is a package that could be deployed.
type Candidate struct {
	Path, Name, Version string
	Init                bool
	Requires            document.Requires
	Provides            document.Provides
}

// Deployed is a package that the cluster has.
type Deployed struct {
	Name, Version string
	// Unversioned says that only its name is known.
	Unversioned bool
	// Unfinished says that a component of it failed.
	// It still wins over its rivals, but only a new deploy makes it a provider.
	Unfinished bool
}

// Stack is everything that decides a plan.
type Stack struct {
	Candidates []Candidate
	Deployed   []Deployed
	// Preferred holds names, the most preferred first.
	Preferred []string
	// CRDs says which of the required definitions the cluster has. It is nil if the cluster was not read.
	CRDs map[string]bool
}

// Edge says that one package needs another.
type Edge struct {
	Provider  string `json:"provider" doc:"The package that must come first."`
	Dependent string `json:"dependent" doc:"The package that needs it."`
	Label     string `json:"label" doc:"The id of the alternatives or the name of the CRD, or empty for a plain requirement."`
	External  bool   `json:"external" doc:"Whether the provider is only on the cluster, and so not in the plan."`
}

// Omission is a candidate that the plan leaves out.
type Omission struct {
	Name   string `json:"name" doc:"The package's name."`
	Path   string `json:"path" doc:"Its source."`
	Reason string `json:"reason" doc:"Why it is left out."`
}

// Plan is an ordered stack.
type Plan struct {
	Order    []Candidate
	Edges    []Edge
	LeftOut  []Omission
	Warnings []string
}

// node is a candidate with its package requirements resolved.
type node struct {
	Candidate
	edges []Edge
	// faults count only if the node is planned: a losing alternative may lack what it needs.
	faults []string
	// rejected maps the alternatives that the node passed over to the reason.
	rejected map[string]string
	planned  bool
}

type planner struct {
	Stack
	nodes    map[string]*node
	sorted   []*node
	faults   []string
	warnings []string
}

// Order plans a stack. The result does not depend on the order of the candidates.
func Order(stack Stack) (Plan, error) {
	p := &planner{Stack: stack, nodes: map[string]*node{}}
	if err := p.index(); err != nil {
		return Plan{}, err
	}
	for _, n := range p.sorted {
		p.resolve(n)
	}
	p.selectGoals()
	p.linkCRDs()
	for _, n := range p.sorted {
		if n.planned {
			p.faults = append(p.faults, n.faults...)
		}
	}
	p.findCycles()
	if len(p.faults) > 0 {
		return Plan{}, refusal(p.faults)
	}
	return p.plan(), nil
}

func refusal(faults []string) error {
	return errors.New("the packages cannot be ordered:\n- " + strings.Join(faults, "\n- "))
}

func (p *planner) index() error {
	paths := map[string][]string{}
	for _, candidate := range p.Candidates {
		paths[candidate.Name] = append(paths[candidate.Name], candidate.Path)
		p.nodes[candidate.Name] = &node{Candidate: candidate, rejected: map[string]string{}}
	}
	var faults []string
	for _, name := range slices.Sorted(maps.Keys(p.nodes)) {
		p.sorted = append(p.sorted, p.nodes[name])
		if len(paths[name]) > 1 {
			faults = append(faults, fmt.Sprintf("%s are each the package %s; keep one",
				strings.Join(slices.Sorted(slices.Values(paths[name])), " and "), name))
		}
	}
	if len(faults) > 0 {
		return refusal(faults)
	}
	for _, name := range p.Preferred {
		if p.nodes[name] == nil && !p.isDeployed(name) {
			p.warnings = append(p.warnings, fmt.Sprintf("preferred names %s, which is not among the packages", name))
		}
	}
	return nil
}

// providers lists the candidates that a node has edges from.
func (p *planner) providers(n *node) []*node {
	var providers []*node
	for _, edge := range n.edges {
		if !edge.External {
			providers = append(providers, p.nodes[edge.Provider])
		}
	}
	return providers
}

func (p *planner) where(keep func(*node) bool) []*node {
	return slices.DeleteFunc(slices.Clone(p.sorted), func(n *node) bool { return !keep(n) })
}

// findCycles searches every candidate, since the members of a cycle would otherwise pass for unneeded.
func (p *planner) findCycles() {
	for _, ring := range ordering.Cycles(p.sorted, p.providers) {
		p.faults = append(p.faults,
			"there is a cycle: "+strings.Join(namesOf(ring), " needs ")+"; remove one of these requirements")
	}
}

// plan takes, at each step, the first package whose providers are placed: init and what it needs, then by name.
func (p *planner) plan() Plan {
	plan := Plan{Warnings: p.warnings}
	early := ordering.Reach(p.providers, p.where(func(n *node) bool { return n.planned && n.Init })...)
	waiting := slices.Concat(
		p.where(func(n *node) bool { return early[n] }),
		p.where(func(n *node) bool { return n.planned && !early[n] }))
	for _, next := range ordering.Sort(waiting, p.providers) {
		plan.Order = append(plan.Order, next.Candidate)
		plan.Edges = append(plan.Edges, next.edges...)
	}
	for _, n := range p.where(func(n *node) bool { return !n.planned }) {
		reason := cmp.Or(p.rejection(n), "only packages that are left out need it")
		if n.Init && p.rejection(n) == "" {
			reason = "the plan has another init package"
		}
		plan.LeftOut = append(plan.LeftOut, Omission{Name: n.Name, Path: n.Path, Reason: reason})
	}
	return plan
}

func namesOf(nodes []*node) []string {
	names := make([]string, len(nodes))
	for i, n := range nodes {
		names[i] = n.Name
	}
	return names
}
