// Package revert returns a named stack to a run in its history. It is all of zarf_stack_rollback but its parameters,
// and it is how zarf_stack undoes what an earlier, stopped run has left. It links none of the modules that deploy.
package revert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/rollingback"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/stackhistory"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/journal"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/membership"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Request is one rollback of a stack.
type Request struct {
	Name       string
	To         Destination
	Params     *rollingback.Params
	PlanDigest stackitem.PlanDigest
	// IsUndo says that it is part of a run of zarf_stack, which has its own entry in the history.
	IsUndo bool
	// Listed holds, for an undo, the version at which that run's task lists each package.
	Listed map[membership.ID]string
	// LeavesDrift leaves alone a package that has only drifted, for a caller that cannot know its ignore_drift.
	LeavesDrift bool
}

// rollback is one run.
type rollback struct {
	Request
	task     *module.Task
	client   *kube.Client
	observer *membership.Observer

	past   *stackhistory.History
	target *stackhistory.Run
	// members and listing are the stack's at the target, and seen is what the cluster said before the run.
	members []membership.Member
	listing membership.Listing
	seen    membership.Snapshot
	parts   []*part
	digest  string
}

// Run checks every package, and then takes them back, unless the task is in check mode.
func Run(ctx context.Context, task *module.Task, client *kube.Client, request Request, result *Result) error {
	r := &rollback{Request: request, task: task, client: client, observer: &membership.Observer{Name: request.Name}}
	result.Name = request.Name
	isReported := false
	report := func(isRefused bool) error {
		isReported = true
		return r.report(result, isRefused)
	}
	err := flow.Run(ctx, task, &result.Report, flow.Stages[[]*part, flow.Verdict]{
		Observe: r.observe, Plan: verdictOn,
		Review: func([]*part, flow.Verdict) error { return r.review(ctx) },
		// Each package takes its own lock, and is planned again under it.
		Lock:         func([]*part) flow.Locker { return flow.Unleased(task, request.Params.Locking, client.Typed) },
		StillCurrent: func(context.Context, []*part) bool { return true },
		Report: func(context.Context, []*part, flow.Verdict) error {
			return errors.Join(r.showDiffs(), report(false))
		},
		Apply: func(lock *lease.Lock, _ []*part, _ flow.Verdict) error {
			err := r.apply(lock.Context)
			return errors.Join(report(false), err)
		},
	})
	if !isReported && r.parts != nil {
		err = cmp.Or(report(true), err)
	}
	return kube.Explain(err)
}

func (r *rollback) observe(ctx context.Context) ([]*part, error) {
	if err := r.locate(ctx); err != nil {
		return nil, err
	}
	r.preview(ctx)
	return r.parts, nil
}

// verdictOn always has Bookkeeping, since the stack's members and its label may have to go back though no package does.
func verdictOn(parts []*part) flow.Verdict {
	verdict := flow.Verdict{Bookkeeping: true}
	for _, p := range parts {
		verdict.Refusal = errors.Join(verdict.Refusal, p.failure)
		if p.plan != nil {
			verdict.Reasons = append(verdict.Reasons, p.plan.Reasons...)
		}
	}
	return verdict
}

// locate finds the run to return to, and the packages that this concerns.
func (r *rollback) locate(ctx context.Context) (err error) {
	if r.past, err = stackhistory.Load(ctx, r.client.Typed, r.Name); err != nil {
		return err
	}
	if r.target, err = target(r.past, r.To); err != nil {
		return err
	}
	if r.members, err = journal.MembersOf(r.target.State); err != nil {
		return fmt.Errorf("run %d in the stack's history is damaged, so choose another: %w", r.target.Number, err)
	}
	r.listing = listingOf(r.target, r.members)
	if r.seen, err = r.observer.Observe(ctx, r.client, r.listing); err != nil {
		return fmt.Errorf("cannot read which packages the stack has deployed: %w", err)
	}
	r.parts = partsOf(r.target, r.seen, r.listing)
	for _, p := range r.active() {
		if r.IsUndo && p.isAnothersWork(r.seen.Own.Member(p.id).Stamp, r.Listed[p.id]) {
			p.stays = "it has since been deployed outside this stack"
			p.isAmiss = true
		}
	}
	return nil
}

// label is the one at which the stack stands once it is back.
func (r *rollback) label() string { return cmp.Or(r.To.Label, r.target.LastLabel()) }

func (r *rollback) active() []*part {
	return slices.DeleteFunc(slices.Clone(r.parts), func(p *part) bool { return !p.isActive() })
}

func (r *rollback) changes() bool {
	return slices.ContainsFunc(r.parts, func(p *part) bool { return p.plan != nil && p.plan.Changes() })
}
