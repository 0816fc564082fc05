package stack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/utils/ptr"

	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/order"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/graph"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/source"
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
	nodes := s.nodes()
	if s.hasUnnamed() {
		s.forgetUnknownNames(nodes)
	}
	g, err := graph.Build(nodes, s.params.State == absent)
	if err != nil {
		return err
	}
	if err := errors.Join(s.linkImports(nodes), s.findRefusals(nodes, addCluster)); err != nil {
		return err
	}
	listed := slices.Clone(s.items)
	for at, index := range g.Order {
		s.items[at] = listed[index]
	}
	s.waits, s.after = g.Waits, g.After(s.params.Parallel)
	return nil
}

func (s *stack) nodes() []graph.Node {
	nodes := make([]graph.Node, len(s.items))
	for i, it := range s.items {
		args := s.arguments(it, it.own, it.module().Parameters())
		connected, _ := params.Bool(args["connected"])
		components, _ := params.List(args["components"])
		nodes[i] = graph.Node{
			Name: it.name(), Package: it.pkg.name, Namespace: text(args["namespace"]), Cluster: text(args["kubeconfig"]) + "\x00" + text(args["context"]),
			Init: it.isInit(), Listed: s.params.Folder == "", Needs: it.keys.Needs, Imports: it.importedFrom(),
			Absent: it.absent, Partly: it.absent && len(components) > 0, Skipped: it.skipped,
			Enforced: s.checksPrerequisites(it) && s.params.EnforcePrerequisites && s.params.CheckPackages, NeedsInit: it.pkg.needsInit && !connected,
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

const quoteHint = ". Quote a version such as 1.10, which YAML takes for the number 1.1"

func sameVersion(a, b string) bool {
	return strings.TrimPrefix(strings.TrimSpace(a), "v") == strings.TrimPrefix(b, "v")
}

func (s *stack) findRefusals(nodes []graph.Node, addCluster func(*order.Stack) error) (clusterErr error) {
	var cluster order.Stack
	read := sync.OnceFunc(func() { clusterErr = addCluster(&cluster) })
	deployed := func(name string) bool {
		read()
		return slices.ContainsFunc(cluster.Deployed, func(d order.Deployed) bool { return d.Name == name })
	}
	for i, it := range s.items {
		switch {
		case it.skipped && (it.unread == nil || it.keys.Name != "" || it.pkg.name != "" || s.params.Positions != nil || s.onlyIsMet(nodes)):
		case it.unread != nil:
			if it.skipped = false; !s.mayArrive(i) {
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
	// Until its name is known, no one can tell whether it is one to skip.
	unsure := it.keys.Name == "" && len(s.params.Only)+len(s.params.Skip) > 0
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
	return fmt.Errorf("the item asks for version %s, and %s is version %s; put the right file there, or correct version%s",
		it.keys.Version, it.fileName(), cmp.Or(it.pkg.version, "none"), quoteHint)
}
