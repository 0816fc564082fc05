package stack

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/graph"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/membership"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// passedToPrune are the task's parameters that a pruned package's removal takes, beside the common ones.
// Any other, such as namespace or components, could turn it on something else.
var passedToPrune = []string{
	"timeout", "lock_timeout", "skip_version_check", "values", "set_values", "sensitive_values",
}

// planPrune finds the packages that the stack has dropped. Under prune, each that may go becomes an item.
func (s *stack) planPrune() error {
	// The records tell what a bundle has dropped, even to a stack with no name.
	if (s.params.Name == "" && s.params.Bundle == "") || !s.usesHome() || s.params.Positions != nil {
		return nil
	}
	seen, err := s.members()
	switch {
	case err == nil, isClusterAway(err): // An item may yet make the cluster.
	case s.params.Prune:
		return err
	case s.params.Name != "":
		s.task.Warn("%v", err)
	}
	s.dropped = membership.Judge(seen, s.listing(), s.spare)
	var removals []*item
	for i, dropped := range s.dropped {
		if s.params.Prune && dropped.Stays == "" {
			removals = append(removals,
				s.removalOf(&s.dropped[i], len(s.items)+len(removals)+1, seen.Deployed[dropped.ID].Version))
		}
	}
	s.schedule(removals)
	return nil
}

// guardPrune fails a prune that found no cluster, unless an item is to make one or has a fault of its own to report.
func (s *stack) guardPrune() error {
	if !s.params.Prune || slices.ContainsFunc(s.items, func(it *item) bool {
		return !it.skipped && (it.planned.answer.Failed || it.planned.summary.Supply.NewCluster)
	}) {
		return nil
	}
	_, err := s.members()
	return err
}

// spare gives the task's own reason to keep a dropped package.
func (s *stack) spare(member membership.Member) string {
	stray := slices.IndexFunc(s.strays, func(file string) bool { return strings.Contains(file, member.Package) })
	switch {
	case s.params.Only != nil:
		return "only leaves it out"
	case slices.ContainsFunc(s.params.Skip, member.Is):
		return "skip leaves it out"
	case stray >= 0:
		return fmt.Sprintf("the folder's %s, which is no zarf package, may be meant for it", s.strays[stray])
	}
	return ""
}

func (s *stack) removalOf(dropped *membership.Dropped, position int, version string) *item {
	return &item{
		dropped: dropped, position: position, absent: true, keys: itemKeys{Name: dropped.Package},
		pkg: surveyed{name: dropped.Package, version: version},
		node: graph.Node{
			Name: dropped.Package, Package: dropped.Package, Namespace: dropped.Namespace,
			Cluster: clusterKey(s.homeArguments()), Absent: true,
		},
	}
}

func (s *stack) pruneArguments(it *item) map[string]any {
	args := s.arguments(it, nil, removeModule.Parameters())
	maps.DeleteFunc(args, func(name string, _ any) bool { return !slices.Contains(passedToPrune, name) })
	own := map[string]any{
		"package": it.dropped.Package, "namespace": it.dropped.Namespace, "keep_data": s.params.KeepData,
	}
	return merge(merge(args, s.homeArguments()), own)
}

// schedule has the removals run one by one once every other item has succeeded.
// When the whole stack goes they come first, since they may need what it removes.
func (s *stack) schedule(removals []*item) {
	listed, first := len(s.items), s.params.State == absent
	if first && len(removals) > 0 {
		for _, edges := range [][][]int{s.waits, s.after} {
			for at, places := range edges {
				edges[at] = []int{len(removals) - 1}
				for _, place := range places {
					edges[at] = append(edges[at], place+len(removals))
				}
			}
		}
		listed = 0
	}
	for i, removal := range removals {
		at := listed + i
		earlier := make([]int, at)
		for place := range earlier {
			earlier[place] = place
		}
		s.items = slices.Insert(s.items, at, removal)
		s.waits = slices.Insert(s.waits, at, earlier)
		s.after = slices.Insert(s.after, at, earlier)
	}
}

// confirmPrune judges a package again before the stack claims it, and once more under its lock, since the deploys and
// the wait took time and other stacks may have run.
func (s *stack) confirmPrune(ctx context.Context, it *item, listing membership.Listing) error {
	seen, err := s.observeMembers(ctx, listing)
	if err != nil {
		return err
	}
	now := membership.Judge(seen, listing, s.spare)
	at := slices.IndexFunc(now, func(dropped membership.Dropped) bool { return dropped.ID == it.dropped.ID })
	_, isDeployed := seen.Deployed[it.dropped.ID]
	switch {
	case at >= 0 && now[at].Stays != "":
		return fmt.Errorf("it was not pruned, as the cluster has changed since the stack was planned: "+
			"%s; run the task again", now[at].Stays)
	case at < 0 && isDeployed:
		return fmt.Errorf("it was not pruned, as another run has changed the stack %s since this one was planned; "+
			"run the task again", s.params.Name)
	}
	return nil
}

// reportDropped gives one warning for all the packages that stay.
func (s *stack) reportDropped(result *result) {
	var prunable, kept []string
	for _, dropped := range s.dropped {
		described := droppedResult{Name: dropped.Package, Namespace: dropped.Namespace, Reason: dropped.Stays}
		at := slices.IndexFunc(s.items, func(it *item) bool {
			return it.dropped != nil && it.dropped.ID == dropped.ID
		})
		switch {
		case at >= 0:
			described.Pruned = s.items[at].status == statusChanged ||
				s.items[at].status == statusOK
			if !described.Pruned {
				described.Reason = s.items[at].latest.answer.Msg
			}
		case dropped.Unrecorded:
			continue
		case dropped.Stays == "":
			described.Reason = "prune is not set"
			prunable = append(prunable, dropped.String())
		default:
			kept = append(kept, fmt.Sprintf("%s stays deployed, as %s", dropped.ID, dropped.Stays))
		}
		result.Dropped = append(result.Dropped, described)
	}
	if len(prunable) > 0 {
		cure := "set prune: true to remove " + abridge(prunable)
		if s.params.Name == "" {
			cure = "give the stack a name, and " + cure
		}
		kept = slices.Insert(kept, 0, cure)
	}
	if len(kept) > 0 && (s.params.Prune || !s.listing().Partial) {
		s.task.Warn("the stack %s no longer lists %s that it deployed: %s",
			cmp.Or(s.params.Name, s.bundle.Name),
			count(len(kept)+max(len(prunable)-1, 0), "package"), strings.Join(kept, "; "))
	}
}

func (s *stack) droppedReason() module.Reason {
	reason := module.Reason{Reason: "dropped", Detail: "the stack deployed it and no longer lists it"}
	if s.params.KeepData {
		reason.Detail += "; its volume claims and CRDs stay"
	}
	return reason
}
