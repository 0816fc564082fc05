package revert

import (
	"context"
	"fmt"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/restore"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/rollingback"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/stackhistory"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/journal"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/membership"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/schedule"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// apply takes the packages back, and then the stack's members. The history has an entry for it from the start.
func (r *rollback) apply(ctx context.Context) error {
	number, err := r.openHistory(ctx)
	if err != nil {
		return fmt.Errorf("nothing was rolled back, since the run cannot be noted in the stack's history: %w", err)
	}
	r.takeAllBack(ctx)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	outcome := stackhistory.Failed
	if !slices.ContainsFunc(r.parts, (*part).hasFailed) {
		err = r.observer.Update(ctx, r.client, r.listing, func(seen membership.Snapshot) (membership.Stack, bool) {
			return membership.Returned(seen, r.returned())
		})
		if err == nil {
			outcome = stackhistory.Succeeded
		}
	}
	if closeErr := r.closeHistory(ctx, number, outcome); closeErr != nil {
		r.task.Warn("the stack's history does not say how this rollback ended: %v", kube.Explain(closeErr))
	}
	return err
}

// takeAllBack also looks again at the packages that were in place, if any other has to go back.
func (r *rollback) takeAllBack(ctx context.Context) {
	parts := slices.DeleteFunc(r.active(), func(p *part) bool {
		return !r.changes() && !p.plan.Bookkeeping && !p.isContended
	})
	steps := make([]schedule.Return, len(parts))
	for at, p := range parts {
		steps[at].Package = p.id.String()
	}
	schedule.Back(steps, func(at int) (changed, failed bool) {
		if ctx.Err() != nil {
			return false, true
		}
		answer := r.takeBack(ctx, parts[at])
		r.task.Changed = r.task.Changed || answer.Changed
		parts[at].answer = &answer
		return answer.Changed, answer.Failed
	})
}

// takeBack plans the package once more, under its lock.
func (r *rollback) takeBack(ctx context.Context, p *part) module.Answer {
	operation := *p.operation
	operation.Describe = func(*rollingback.Observed, *restore.Plan) {}
	bound := p.scope
	bound.AnyField = r.task.Changed
	operation.Review = func(seen *rollingback.Observed, plan *restore.Plan) error {
		if err := r.confirmRemoval(ctx, p, plan); err != nil || r.PlanDigest == "" {
			return err
		}
		return bound.Allows(scopeOf(seen, plan))
	}
	runner := module.Define(module.Spec{Name: "zarf_stack_rollback"},
		func(ctx context.Context, task *module.Task, _ *struct{}, result *struct{ module.Report }) error {
			operation.Task = task
			return operation.Run(ctx, &result.Report)
		})
	return r.task.Run(ctx, module.Subtask{Module: runner, WantDiff: r.task.WantDiff, Label: p.id.String()})
}

// confirmRemoval asks again whether an added package may go, since another stack may have listed it meanwhile.
func (r *rollback) confirmRemoval(ctx context.Context, p *part, plan *restore.Plan) error {
	if p.then != nil || !plan.Changes() {
		return nil
	}
	seen, err := r.observer.Observe(ctx, r.client, r.listing)
	if err != nil {
		return err
	}
	for _, now := range partsOf(r.target, seen, r.listing) {
		if now.id == p.id && !now.isActive() {
			return fmt.Errorf("it was not removed, as the cluster has changed since the rollback was planned: %s; "+
				"run the task again", now.stays)
		}
	}
	return nil
}

func (r *rollback) returned() membership.Return {
	back := membership.Return{Earlier: r.members}
	for _, p := range r.parts {
		switch {
		case p.isActive():
			back.Restored = append(back.Restored, p.id)
		case !slices.Contains(r.target.Others, journal.IDOf(p.id)):
			back.Staying = append(back.Staying, p.id)
		}
	}
	return back
}

// openHistory returns the run's number, or 0 if it has no entry of its own.
func (r *rollback) openHistory(ctx context.Context) (number int, _ error) {
	if r.IsUndo || !r.changes() {
		return 0, nil
	}
	before, err := journal.Reading{Seen: r.seen, Listing: r.listing}.State(ctx, r.client)
	if err != nil {
		return 0, err
	}
	run := stackhistory.Run{Summary: journal.Author(ctx, r.task, r.client)}
	run.Action = stackhistory.ActionRollback
	run.Label = r.label()
	run.PlanDigest = r.digest
	run.ReturnedTo = &r.target.Number
	err = r.updateHistory(ctx, func(past *stackhistory.History) { number = past.Open(run, before).Number })
	return number, err
}

func (r *rollback) closeHistory(ctx context.Context, number int, outcome string) error {
	switch {
	case number > 0 && !r.task.Changed && outcome != stackhistory.Succeeded:
		return r.updateHistory(ctx, func(past *stackhistory.History) { past.Withdraw(number) })
	case number == 0 && (r.IsUndo || outcome != stackhistory.Succeeded || !r.past.Lacks(r.label())):
		return nil
	}
	seen, err := r.observer.Observe(ctx, r.client, r.listing)
	if err != nil {
		return err
	}
	reading := journal.Reading{Seen: seen, Listing: r.listing, AsTried: outcome != stackhistory.Succeeded}
	after, err := reading.State(ctx, r.client)
	if err != nil {
		return err
	}
	if number > 0 {
		return r.updateHistory(ctx, func(past *stackhistory.History) { past.Close(number, outcome, after) })
	}
	author := journal.Author(ctx, r.task, r.client)
	author.Label = r.label()
	return r.updateHistory(ctx, func(past *stackhistory.History) { past.Confirm(author, after) })
}

func (r *rollback) updateHistory(ctx context.Context, edit func(*stackhistory.History)) error {
	past, err := stackhistory.Update(ctx, r.client.Typed, r.Name, edit)
	if err == nil {
		r.past = past
	}
	return err
}
