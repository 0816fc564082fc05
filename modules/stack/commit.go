package stack

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// isAllOrNothing says that the run is undone if an item fails now.
func (s *stack) isAllOrNothing() bool { return s.params.RollbackOnFailure && !s.isCommitted }

// isPruneAfterAll is false under state: absent, where the dropped packages go first.
func (s *stack) isPruneAfterAll(it *item) bool { return it.dropped != nil && s.params.State != absent }

// commit does what had to wait until every listed item had succeeded, since it cannot be undone: it deletes the data
// that they have given up, and prunes what their builds have dropped. It reports whether all went well.
func (s *stack) commit(ctx context.Context) bool {
	if !s.isAllOrNothing() {
		return true
	}
	s.isCommitted = true
	for at, it := range s.items {
		if !slices.Contains(s.applied, it) {
			continue
		}
		if reversal := it.latest.summary.Reversal; reversal != nil {
			it.latest.extend(s.runFor(ctx, it, reversal.Commit))
		}
		if it.latest.summary.OwesPrune && !s.keepsParts && !it.latest.answer.Failed {
			s.pruneComponents(ctx, at)
		}
		s.task.Changed = s.task.Changed || it.latest.answer.Changed
		if it.latest.answer.Failed {
			it.status = statusFailed
			return false
		}
		if it.latest.answer.Changed {
			it.status = statusChanged
		}
	}
	return true
}

// pruneComponents runs the item again, which now has nothing to do but its prune.
func (s *stack) pruneComponents(ctx context.Context, at int) {
	it := s.items[at]
	c, err := s.call(at)
	if err != nil {
		it.latest.extend(failure(err).answer)
		return
	}
	bound := s.bound(at)
	if bound != nil && c.args["force"] != nil {
		bound.Inputs = "" // They were compared when it deployed.
	}
	c.args = maps.Clone(c.args)
	delete(c.args, "force")
	pruning := s.runModule(ctx, it, c, stackitem.Context{Bound: bound}, false)
	if !it.latest.answer.Changed {
		pruning.prerequisites = it.latest.prerequisites
		it.latest = pruning
		return
	}
	it.latest.extend(pruning.answer)
	it.latest.summary.Kept = append(it.latest.summary.Kept, pruning.summary.Kept...)
	deployed, hasDeployed := it.latest.answer.Keys["package"].(map[string]any)
	afterwards, hasPruned := pruning.answer.Keys["package"].(map[string]any)
	if hasDeployed && hasPruned {
		deployed["pruned"] = afterwards["pruned"]
		deployed["leftovers"] = afterwards["leftovers"]
		deployed["kept"] = it.latest.summary.Kept.Names()
		deployed["deleteKept"] = it.latest.summary.Kept.Commands()
	}
}

// extend adds the answer of more work for the same item.
func (o *outcome) extend(more module.Answer) {
	answer := &o.answer
	answer.Changed = answer.Changed || more.Changed
	answer.Failed = answer.Failed || more.Failed
	answer.Diffs = append(answer.Diffs, more.Diffs...)
	answer.Report.Reasons = append(answer.Report.Reasons, more.Report.Reasons...)
	if more.Changed || more.Failed {
		answer.Msg = strings.TrimSpace(answer.Msg + "\n" + more.Msg)
	}
	for _, warning := range more.Warnings {
		if !slices.Contains(answer.Warnings, warning) {
			answer.Warnings = append(answer.Warnings, warning)
		}
	}
	for _, component := range more.Report.ChangedUndeclared {
		if !slices.Contains(answer.Report.ChangedUndeclared, component) {
			answer.Report.ChangedUndeclared = append(answer.Report.ChangedUndeclared, component)
		}
	}
}

// runFor does some work in a task with the item's common parameters, which lead to its cluster.
func (s *stack) runFor(ctx context.Context, it *item, work func(context.Context, *module.Task) error) module.Answer {
	args := s.arguments(it, it.own, commonFields)
	delete(args, "status_file")
	worker := module.Define(module.Spec{Name: "zarf_stack"},
		func(ctx context.Context, task *module.Task, _, _ *struct{}) error {
			return kube.Explain(work(ctx, task))
		})
	return s.task.Run(ctx, module.Subtask{Module: worker, Args: args, Label: it.name()})
}
