// Package flow is the one sequence that every acting module follows:
//
//	observe → plan ─ empty ──────→ ok
//	              ├─ refused ────→ failed
//	              ├─ check mode ─→ changed
//	              └─ lock → observe and plan again → apply → changed
package flow

import (
	"cmp"
	"context"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/shared/maintenance"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Verdict is the part of a plan that every module has. A module's plan embeds it.
type Verdict struct {
	// Steps are what a Runner takes, for the modules that plan them.
	Steps Sequence
	// Reasons say why something would change. Without any, the task is ok.
	Reasons  []module.Reason
	Warnings []string
	// Refusal fails the task before its first write, and check mode with it.
	Refusal error
	// Bookkeeping says that a real run has something of its own to store, even if the task is ok.
	Bookkeeping bool
	// Incomplete says that the plan needs a deeper observation before it can be believed.
	Incomplete bool
}

// Changes reports whether the task is changed.
func (v Verdict) Changes() bool { return len(v.Reasons) > 0 }

func (v Verdict) verdict() Verdict { return v }

// Plan is any type that embeds Verdict.
type Plan interface{ verdict() Verdict }

// Stages are a module's part in the flow. O is what it observes, and P its plan.
type Stages[O any, P Plan] struct {
	// Observe reads, and never writes.
	Observe func(ctx context.Context) (O, error)
	// Plan is pure.
	Plan func(observed O) P
	// Deepen adds the costly observations that an incomplete plan asks for. Only such plans need it.
	Deepen func(ctx context.Context, observed O, plan P) (O, error)

	// Review, if set, sees each complete plan, refused or not, and may refuse it. It writes nothing.
	Review func(observed O, plan P) error

	// Lock names the lock that Apply needs. After a failed Observe it gets whatever that returned.
	// Without it, or if it returns nil, the first plan is applied.
	Lock func(observed O) Locker
	// WaitWhenIdle also has an empty plan wait for a run that holds the lock, whose work may not show yet.
	WaitWhenIdle bool
	// OnContended, if set, learns that another run holds the lock, in check mode too.
	OnContended func()
	// StillCurrent, if set, can spare the second observation by showing that no run has written since the first.
	StillCurrent func(ctx context.Context, observed O) bool

	// Report fills in the result of a run that applies nothing: one that is ok, or in check mode.
	Report func(ctx context.Context, observed O, plan P) error
	// Apply carries out the plan under lock.Context, records what it applied, and fills in the result.
	// It sets task.Changed before its first write, so that a failure still reports it.
	Apply func(lock *lease.Lock, observed O, plan P) error
}

// Run takes one task through the flow. It reports the final plan's reasons and warnings, and whether the task changed.
func Run[O any, P Plan](ctx context.Context, task *module.Task, report *module.Report, stages Stages[O, P]) error {
	observed, err := stages.Observe(ctx)
	var locker Locker = unlocked{}
	if stages.Lock != nil {
		locker = cmp.Or(stages.Lock(observed), locker)
	}
	if inCluster, is := locker.(guarded); is && !kube.Unreachable(err) {
		defer func() {
			if inCluster.guard().recovered {
				maintenance.Report(task, report)
			}
		}()
		if outdated, waitErr := inCluster.guard().outlastPrune(ctx); waitErr != nil {
			return waitErr
		} else if outdated {
			observed, err = stages.Observe(ctx)
		}
	}
	first := stages.attempt(ctx, observed, err)
	// While another run is at work, what we see is half done, and neither a plan nor an error can be trusted.
	contended := (stages.WaitWhenIdle || !first.idle()) && locker.Contended(ctx)
	if contended && stages.OnContended != nil {
		stages.OnContended()
	}
	contended = contended && !task.CheckMode
	if !contended && (first.failure() != nil || first.idle() || task.CheckMode) {
		return stages.conclude(ctx, task, report, first, nil)
	}

	lock, err := locker.Acquire(ctx)
	if err != nil {
		return err
	}
	defer lock.Release()
	current := first
	if _, isUnlocked := locker.(unlocked); !isUnlocked {
		mayBeOutdated := contended || lock.Waited || stages.StillCurrent == nil
		if mayBeOutdated || !stages.StillCurrent(lock.Context, first.observed) {
			observed, err = stages.Observe(lock.Context)
			current = stages.attempt(lock.Context, observed, err)
		}
	}
	return stages.conclude(lock.Context, task, report, current, lock)
}

// attempt is one observation with its plan, or the error that kept it from being made.
type attempt[O any, P Plan] struct {
	observed O
	plan     P
	err      error
	// refusal is the plan's own, or its review's.
	refusal error
}

func (a attempt[O, P]) failure() error {
	return cmp.Or(a.err, a.refusal)
}

func (a attempt[O, P]) idle() bool {
	return a.failure() == nil && !a.plan.verdict().Changes() && !a.plan.verdict().Bookkeeping
}

// attempt takes what Observe has returned as far as a complete plan.
func (s Stages[O, P]) attempt(ctx context.Context, observed O, err error) attempt[O, P] {
	if err != nil {
		return attempt[O, P]{observed: observed, err: err}
	}
	plan := s.Plan(observed)
	for plan.verdict().Incomplete {
		observed, err = s.Deepen(ctx, observed, plan)
		if err != nil {
			return attempt[O, P]{observed: observed, err: err}
		}
		plan = s.Plan(observed)
	}
	refusal := plan.verdict().Refusal
	if s.Review != nil {
		refusal = cmp.Or(refusal, s.Review(observed, plan))
	}
	return attempt[O, P]{observed: observed, plan: plan, refusal: refusal}
}

// conclude applies the plan if there is a lock and anything to do, and otherwise only reports it.
func (s Stages[O, P]) conclude(
	ctx context.Context, task *module.Task, report *module.Report, a attempt[O, P], lock *lease.Lock,
) (err error) {
	if a.err != nil {
		return a.err
	}
	verdict := a.plan.verdict()
	report.Reasons = verdict.Reasons
	for _, warning := range verdict.Warnings {
		task.Warn("%s", warning)
	}
	switch {
	case a.refusal != nil:
		return a.refusal
	case lock == nil || a.idle():
		err = s.Report(ctx, a.observed, a.plan)
	default:
		err = s.Apply(lock, a.observed, a.plan)
	}
	if err == nil && verdict.Changes() {
		task.Changed = true
	}
	return err
}
