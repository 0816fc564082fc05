package stack

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/order"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/graph"
)

const quoteHint = ". Quote a version such as 1.10, which YAML takes for the number 1.1"

func sameVersion(a, b string) bool {
	return strings.TrimPrefix(strings.TrimSpace(a), "v") == strings.TrimPrefix(b, "v")
}

func (s *stack) findRefusals(nodes []graph.Node) (clusterErr error) {
	deployed := s.isDeployed(&clusterErr)
	for i, it := range s.items {
		switch {
		case it.skipped &&
			(it.unread == nil || it.keys.Name != "" || it.pkg.name != "" ||
				s.params.Positions != nil || s.onlyIsMet(nodes)):
		case it.unread != nil:
			it.skipped = false
			if !s.mayArrive(i) {
				it.refusal = it.unread
			}
		case it.pkg.invalid != nil && (s.params.Folder != "" || (!it.absent && s.checksPrerequisites(it))):
			it.refusal = it.pkg.invalid
		default:
			it.refusal = cmp.Or(it.wrongVersion(), graph.StillRequired(nodes, i, deployed))
			if it.refusal == nil && it.Check != nil {
				it.refusal = it.Check()
			}
		}
	}
	return clusterErr
}

// onlyIsMet says that every name in only is accounted for, so that none can be meant for a package that was not read.
func (s *stack) onlyIsMet(nodes []graph.Node) bool {
	return !slices.ContainsFunc(s.params.Only, func(name string) bool {
		return !slices.ContainsFunc(nodes, func(node graph.Node) bool { return node.Is(name) })
	})
}

// mayArrive says that an earlier item may bring the package which could not be read, or the registry that has it.
func (s *stack) mayArrive(index int) bool {
	it := s.items[index]
	// Until its name is known, no one can tell whether it is one to skip or to override.
	unsure := it.keys.Name == "" && len(s.params.Only)+len(s.params.Skip)+len(s.params.Overrides) > 0
	if s.params.Packages == nil || it.absent || unsure || source.IsUnsound(it.unread) {
		return false
	}
	return slices.ContainsFunc(s.items[:index], func(earlier *item) bool {
		return !earlier.skipped && !earlier.absent && (earlier.pkg.touchesHost || source.IsRemote(it.source()))
	})
}

func (it *item) wrongVersion() error {
	if it.keys.Version == "" || it.byName() || sameVersion(it.keys.Version, it.pkg.version) {
		return nil
	}
	return fmt.Errorf("the item asks for version %s, and %s is version %s; "+
		"put the right file there, or correct version%s",
		it.keys.Version, it.fileName(), cmp.Or(it.pkg.version, "none"), quoteHint)
}

// isDeployed asks the cluster only if it is called, and then leaves a failure in fault.
func (s *stack) isDeployed(fault *error) func(name string) bool {
	return func(name string) bool {
		var deployed []order.Deployed
		deployed, *fault = s.cluster()
		return slices.ContainsFunc(deployed, func(d order.Deployed) bool { return d.Name == name })
	}
}

// guardRemovals asks again whether a removal takes what another item requires, now that the
// previews have shown what goes:
// some components may be all that there is, and a package that is given by name may be an init, or hold CRDs.
func (s *stack) guardRemovals() (clusterErr error) {
	nodes := make([]graph.Node, len(s.items))
	for i, it := range s.items {
		nodes[i] = it.node
		if !it.absent || it.skipped {
			continue
		}
		summary := it.planned.summary
		nodes[i].Partly = it.node.Partly && len(summary.Supply.Removed) == 0
		nodes[i].Init = it.node.Init || summary.IsInit
		for _, change := range summary.Supply.Changes {
			if change.Action == drift.Delete && change.Ref.Kind == "CustomResourceDefinition" {
				nodes[i].Provides.CRDs = append(slices.Clip(nodes[i].Provides.CRDs), change.Ref.Name)
			}
		}
	}
	for i, it := range s.items {
		if err := graph.StillRequired(nodes, i, s.isDeployed(&clusterErr)); err != nil &&
			it.refusal == nil && it.dropped == nil {
			it.refusal = err
			it.planned = failure(err)
			it.latest = failure(err)
		}
		it.node.Partly = nodes[i].Partly
	}
	return clusterErr
}
