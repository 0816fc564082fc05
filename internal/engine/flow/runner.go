package flow

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// CleanUpTime bounds each clean-up, which goes on after an interrupt.
const CleanUpTime = 2 * time.Minute

// Hand does the work of a step that needs more than the cluster, such as the package or zarf's child.
// It also sees to the step's parts.
type Hand func(ctx context.Context, step Step) error

// Runner takes the steps of a plan, and their clean-ups. It decides nothing, and is not safe for concurrent use.
type Runner struct {
	Task *module.Task
	Lock *lease.Lock
	// Client is nil for a plan with no Write.
	Client *kube.Client
	Hands  map[Kind]Hand

	done sets.Set[string]
	// owed holds the clean-ups of the steps that have begun, the next one last.
	owed     []Step
	failed   bool
	isUntidy bool
}

// Run takes the steps until one fails, and then the clean-ups of those that have begun, last first.
func (r *Runner) Run(ctx context.Context, steps ...Step) error {
	earlier := len(r.owed)
	err := r.Take(ctx, steps...)
	owed := slices.Clone(r.owed[earlier:])
	r.owed = r.owed[:earlier]
	for _, step := range slices.Backward(owed) {
		// Another run may be at work by now, and will clean up.
		if lost := r.Lock.Lost(); lost != nil {
			if errors.Is(err, lost) {
				return err
			}
			return errors.Join(err, lost)
		}
		if step.IfFailed && !r.failed {
			continue
		}
		problem := r.cleanUp(ctx, step)
		r.isUntidy = r.isUntidy || problem != nil
		err = errors.Join(err, problem)
	}
	return err
}

func (r *Runner) cleanUp(ctx context.Context, step Step) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), CleanUpTime)
	defer cancel()
	return r.Run(ctx, step)
}

// Take is Run for a hand whose steps' clean-ups must wait until its own step's are due.
func (r *Runner) Take(ctx context.Context, steps ...Step) error {
	var problems []error
	for _, step := range steps {
		if !r.HasDone(step.Needs...) {
			continue
		}
		for _, cleanUp := range slices.Backward(step.CleanUp) {
			r.owed = append(r.owed, cleanUp)
		}
		err := r.take(ctx, step)
		if err == nil {
			r.Done(string(step.Kind))
			continue
		}
		r.failed = true
		problems = append(problems, err)
		if !step.Independent {
			break
		}
	}
	return errors.Join(problems...)
}

func (r *Runner) take(ctx context.Context, step Step) error {
	if !step.Kind.IsBookkeeping() && !step.Kind.reportsItsChange() {
		r.Task.Changed = true
	}
	if shown := step.Progress; shown.Text != "" {
		r.Task.Progress.Component(shown.Place, shown.Of, step.Component)
		r.Task.Progress.Step("%s", shown.Text)
	}
	write, isWrite := step.Work.(Write)
	switch hand := r.Hands[step.Kind]; {
	case isWrite:
		if err := write.Apply(ctx, r.Client); err != nil {
			return err
		}
		if step.Kind == Rollback || step.Kind == Uninstall {
			r.Done(step.Targets...)
		}
		return nil
	case hand != nil:
		return hand(ctx, step)
	case step.Kind == Group:
		return r.Run(ctx, step.Steps...)
	}
	return fmt.Errorf("internal error: nothing can take the step %q", step.Kind)
}

// Done is how a hand reports the releases that zarf has finished.
func (r *Runner) Done(names ...string) {
	if r.done == nil {
		r.done = sets.New[string]()
	}
	r.done.Insert(names...)
}

// HasDone reports whether a step of each of these kinds, or the Helm operation on each of these targets, has succeeded.
func (r *Runner) HasDone(names ...string) bool { return r.done.HasAll(names...) }

// HasFailed reports whether any step has.
func (r *Runner) HasFailed() bool { return r.failed }

// IsTidy reports whether every clean-up so far has succeeded.
func (r *Runner) IsTidy() bool { return !r.isUntidy }
