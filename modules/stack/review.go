package stack

import (
	"context"
	"errors"
	"fmt"

	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/graph"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/plan"
)

var errRefused = errors.New("nothing was written")

// review names the plan, writes it for a reviewer, and says why it may not be applied.
func (s *stack) review(ctx context.Context, result *result) (refusal error) {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	s.plan, refusal = plan.For(s.params.Name, s.previews(), s.ownSteps())
	if refusal != nil {
		return refusal
	}
	result.PlanDigest = s.plan.Digest
	switch {
	case s.plan.Fails && !s.task.CheckMode && (s.plan.IsRefused() || s.params.PlanDigest != ""):
		refusal = errRefused
	case s.plan.Changes && !s.plan.Fails:
		refusal = s.params.PlanDigest.Allows(result.PlanDigest)
	}
	if err := s.writePlan(ctx, result.PlanDigest); err != nil {
		return errors.Join(refusal, fmt.Errorf("plan_file cannot be written, "+
			"so nothing else was: %w; name a file in a folder that exists and is writable", err))
	}
	return refusal
}

// previews are the items as their previews have left them, as plain data.
func (s *stack) previews() []plan.Item {
	items := make([]plan.Item, len(s.items))
	for at, it := range s.items {
		items[at] = plan.Item{
			Node: it.node, Label: s.label(it), Skipped: it.skipped, Earlier: graph.Ancestors(s.after, at),
		}
		if it.skipped {
			continue
		}
		item := &items[at]
		item.Summary = it.planned.summary
		item.Changed = it.planned.answer.Changed
		item.Failed = it.planned.answer.Failed
		item.IsRefused = it.refusal != nil
		item.IsPruned = it.dropped != nil
		item.PrunesLast = s.params.RollbackOnFailure && !it.absent
		item.TouchesHost = it.pkg.touchesHost
		item.Waits = s.prerequisitesWait(it) > 0
		item.IsUnmet = it.planned.isUnmet
		item.Name = it.module().Name
		// The stand-in for an output does not say whose it is.
		for _, i := range it.imports {
			item.Name += fmt.Sprintf(":%s=%d.%s", i.variable, i.from.position, i.output)
		}
	}
	return items
}
