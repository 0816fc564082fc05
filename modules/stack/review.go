package stack

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/stacked"
)

var errRefused = errors.New("nothing was written")

// review names the plan, writes it for a reviewer, and says why it may not be applied.
func (s *stack) review(ctx context.Context, result *result) (refusal error) {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	var plans []stacked.Fingerprint
	var changes, failed bool
	for _, it := range s.items {
		if !it.skipped {
			plan := it.planned.summary.Fingerprint
			plan.Sum = it.module().Name + ":" + plan.Sum
			// The stand-in for an output does not say whose it is.
			for _, i := range it.imports {
				plan.Sum += fmt.Sprintf(":%s=%d.%s", i.variable, i.from.position, i.output)
			}
			plans, changes, failed = append(plans, plan), changes || it.planned.answer.Changed, failed || it.planned.answer.Failed
		}
	}
	if !failed {
		if result.PlanDigest, refusal = stacked.Digest(s.params.Name, plans...); refusal != nil {
			return refusal
		}
	}
	refused := slices.ContainsFunc(s.items, func(it *item) bool { return it.refusal != nil })
	switch {
	case failed && !s.task.CheckMode && (refused || s.params.PlanDigest != ""):
		refusal = errRefused
	case changes && !failed:
		refusal = s.params.PlanDigest.Allows(result.PlanDigest)
	}
	if err := s.writePlan(ctx, result.PlanDigest); err != nil {
		return errors.Join(refusal, fmt.Errorf("plan_file cannot be written, so nothing else was: %w; name a file in a folder that exists and is writable", err))
	}
	return refusal
}
