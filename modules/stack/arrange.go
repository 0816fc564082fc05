package stack

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"k8s.io/utils/ptr"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/order"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/graph"
	"github.com/zarf-ansible/zarf-ansible/shared/kubeconfig"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// arrange puts the items in the order in which they run, and finds what keeps the stack from writing at all.
func (s *stack) arrange(ctx context.Context) error {
	// With no cluster yet, nothing is deployed.
	addCluster := func(stack *order.Stack) error {
		if err := prerequisite.AddCluster(ctx, s.task, stack); !errors.Is(err, kubeconfig.ErrNotFound) {
			return err
		}
		return nil
	}
	if s.params.Folder != "" {
		if err := s.chooseFiles(); err != nil {
			return err
		}
		if err := s.orderFolder(addCluster); err != nil {
			return err
		}
	}
	s.cluster = sync.OnceValues(func() ([]order.Deployed, error) {
		var stack order.Stack
		err := addCluster(&stack)
		return stack.Deployed, err
	})
	if err := s.skipSupersededBases(ctx); err != nil {
		return err
	}
	nodes := s.nodes()
	if s.hasUnnamed() {
		s.forgetUnknownNames(nodes)
	}
	g, err := graph.Build(nodes, s.params.State == absent)
	if err != nil {
		return err
	}
	if err := errors.Join(s.linkImports(nodes), s.findRefusals(nodes)); err != nil {
		return err
	}
	listed := slices.Clone(s.items)
	for at, index := range g.Order {
		s.items[at] = listed[index]
	}
	s.waits, s.after = g.Waits, g.After(s.params.Parallel)
	s.spreadSecrecy()
	return nil
}

func (s *stack) nodes() []graph.Node {
	nodes := make([]graph.Node, len(s.items))
	for i, it := range s.items {
		args := s.arguments(it, it.own, it.module().Parameters())
		connected, _ := params.Bool(args["connected"])
		nodes[i] = graph.Node{
			Name: it.name(), Package: it.pkg.name, Namespace: text(args["namespace"]), Cluster: clusterKey(args),
			Init: it.isInit(), Listed: s.params.Folder == "", Needs: it.keys.Needs,
			Imports: slices.Concat(it.importedFrom(), it.lateImports),
			Absent:  it.absent, Partly: it.absent && args["components"] != nil, Skipped: it.skipped,
			Elsewhere: it.own["kubeconfig"] != nil || it.own["context"] != nil,
			Enforced:  s.checksPrerequisites(it) && s.params.EnforcePrerequisites && s.params.CheckPackages,
			NeedsInit: it.pkg.needsInit && !connected,
		}
		if doc := it.pkg.prerequisites; doc != nil {
			nodes[i].Requires, nodes[i].Provides = doc.Requires, doc.Provides
		}
		it.node = nodes[i]
	}
	return nodes
}

func text(value any) string {
	if value == nil {
		return ""
	}
	return params.String(value)
}

func (s *stack) checksPrerequisites(it *item) bool {
	return ptr.Deref(it.keys.CheckPrerequisites, s.params.CheckPrerequisites)
}

func (s *stack) prerequisitesWait(it *item) time.Duration {
	return ptr.Deref(it.keys.PrerequisitesWait, s.params.PrerequisitesWait)
}

// hasUnnamed says that some item's package could not be read, so that any name may be meant for it.
func (s *stack) hasUnnamed() bool {
	return slices.ContainsFunc(s.items, func(it *item) bool {
		return it.pkg.name == "" && it.keys.Name == "" && (s.params.Folder == "" || !source.IsNoPackage(it.unread))
	})
}

// forgetUnknownNames has an item that names what no item is wait for the first that has no name.
func (s *stack) forgetUnknownNames(nodes []graph.Node) {
	unnamed := slices.IndexFunc(s.items, func(it *item) bool { return it.pkg.name == "" && it.keys.Name == "" })
	for i := range nodes {
		for _, names := range []*[]string{&nodes[i].Needs, &nodes[i].Imports} {
			*names = slices.Clone(*names)
			for j, name := range *names {
				if len(graph.Named(nodes, i, name)) == 0 && i != unnamed {
					(*names)[j] = nodes[unnamed].Name
				}
			}
		}
	}
}
