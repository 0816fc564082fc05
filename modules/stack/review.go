package stack

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/graph"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/plan"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/planfile"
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
	reviewed, isAtHand := s.reviewedPlan()
	switch {
	case s.plan.Fails && !s.task.CheckMode && (s.plan.IsRefused() || s.params.PlanDigest != ""):
		refusal = errRefused
	case s.plan.Changes && !s.plan.Fails:
		refusal = s.params.PlanDigest.Allows(result.PlanDigest)
		if refusal != nil && isAtHand {
			refusal = s.explainRefusal(ctx, refusal, reviewed)
		}
	}
	if s.params.PlanFile != "" && !isAtHand {
		if err := s.writePlan(ctx); err != nil {
			return errors.Join(refusal, fmt.Errorf("plan_file cannot be written, "+
				"so nothing else was: %w; name a file in a folder that exists and is writable", err))
		}
	}
	return s.tellRollout(ctx, refusal)
}

// reviewedPlan reads plan_file, if that holds the plan which plan_digest names. Such a file is never replaced.
func (s *stack) reviewedPlan() (planfile.Head, bool) {
	if s.params.PlanFile == "" || s.params.PlanDigest == "" {
		return planfile.Head{}, false
	}
	text, err := planfile.ReadStart(s.params.PlanFile)
	head := planfile.Parse(text)
	return head, err == nil && head.Digest == string(s.params.PlanDigest)
}

// explainRefusal adds which packages have moved since the reviewed plan.
func (s *stack) explainRefusal(ctx context.Context, refusal error, reviewed planfile.Head) error {
	const kept = "plan_file still holds the reviewed plan, and a run without plan_digest replaces it"
	now, err := s.planHead(ctx)
	if err != nil || reviewed.Cluster == "" {
		return errors.Join(refusal, err, errors.New(kept))
	}
	moved := planfile.Moved(reviewed.Packages, now.Packages)
	if planfile.OneLine(now.Cluster) != reviewed.Cluster {
		moved = slices.Insert(moved, 0, fmt.Sprintf("the cluster was %s, and is %s now", reviewed.Cluster, now.Cluster))
	}
	if len(moved) == 0 {
		moved = []string{"no package has moved, but the stack has another name or another order"}
	}
	return fmt.Errorf("%w\nSince the plan of %s:\n- %s\n%s",
		refusal, reviewed.Time.Format(time.RFC3339), strings.Join(moved, "\n- "), kept)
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
