package stack

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/stackhistory"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/graph"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/schedule"
)

// answered is the end of a subtask that the schedule asked for.
type answered struct {
	at      int
	action  schedule.Action
	outcome *outcome
}

// applyAll runs the items that need it. Only this goroutine writes to the items.
func (s *stack) applyAll(ctx context.Context) {
	s.orderCreators()
	run := schedule.Schedule{Parallel: s.params.Parallel}
	for at, it := range s.items {
		run.Steps = append(run.Steps, schedule.Step{
			Waits: s.waits[at], After: s.after[at], Providers: s.providers(at),
			Skipped: it.skipped, Idle: !it.skipped && !it.joins && it.latest.idle(),
		})
	}
	answers := make(chan answered)
	for announced := ""; ; {
		if ctx.Err() != nil {
			run.Stop()
		}
		for at, action, isDue := run.Next(); isDue; at, action, isDue = run.Next() {
			if it := s.items[at]; action == schedule.Apply && s.isPruneAfterAll(it) && !s.commit(ctx) {
				it.block("not started, as " + s.whyStopped())
				run.Applied(at, false, true)
				continue
			}
			s.start(ctx, at, action, answers)
		}
		if run.Over() {
			return
		}
		if running := s.labels(run.Applying()); running != "" && running != announced {
			announced = running
			s.task.Progress.Step("running: %s", running)
		}
		done := <-answers
		it, answer := s.items[done.at], done.outcome.answer
		it.latest = done.outcome
		if done.action == schedule.Preview {
			run.Previewed(done.at, done.outcome.idle())
			continue
		}
		it.status = map[bool]string{true: statusChanged, false: statusOK}[answer.Changed]
		if answer.Failed {
			it.status = statusFailed
		}
		s.applied = append(s.applied, it)
		s.task.Changed = s.task.Changed || answer.Changed
		s.task.Progress.Step("%s: %s", s.label(it), it.status)
		run.Applied(done.at, answer.Changed, answer.Failed)
	}
}

// end commits or undoes what has been applied, and stores how the stack stands.
func (s *stack) end(ctx context.Context) {
	var resumed []*stackhistory.Run
	switch {
	case ctx.Err() != nil: // Whoever stops a run wants it to end.
	case !s.hasFailed():
		s.commit(ctx)
	case s.isAllOrNothing():
		resumed = s.resumedRuns()
		s.undo(ctx)
	}
	s.settleMembers(ctx)
	s.undoEarlierRuns(ctx, resumed)
	s.closeHistory(ctx, resumed)
}

func (s *stack) hasFailed() bool {
	return slices.ContainsFunc(s.items, func(it *item) bool {
		return it.status == statusFailed || it.status == statusBlocked
	})
}

// orderCreators lets the first item that creates an object finish before the others that would,
// as they may a namespace or a CRD.
// So it is the first one's version that the others find, as their previews have.
func (s *stack) orderCreators() {
	first := map[string]int{}
	for at, it := range s.items {
		if it.skipped {
			continue
		}
		for _, change := range it.planned.summary.Scope.Objects {
			key := it.node.Cluster + change.Ref.String()
			switch creator, isTaken := first[key]; {
			case change.Action != drift.Create:
			case !isTaken:
				first[key] = at
			case creator != at && !slices.Contains(s.after[at], creator):
				s.after[at] = append(slices.Clip(s.after[at]), creator)
			}
		}
	}
}

func (s *stack) start(ctx context.Context, at int, action schedule.Action, answers chan<- answered) {
	it := s.items[at]
	switch action {
	case schedule.Skip:
		it.status = statusSkipped
	case schedule.Accept:
		it.status = statusOK
	case schedule.Block:
		it.block("not started, as " + s.whyStopped())
	case schedule.Preview:
		c, err := s.call(at)
		go func() {
			var again *outcome
			if err != nil {
				again = failure(err)
			} else {
				s.read(func() {
					judged := s.judgePrerequisites(ctx, it, prerequisite.Supplied{}, false)
					again = s.runModule(ctx, it, c, stackitem.Context{}, true).after(judged)
				})
			}
			answers <- answered{at, action, again}
		}()
	case schedule.Apply:
		if it.unread != nil {
			// An earlier item may have brought the package by now.
			badKeys := s.identify(ctx, it)
			it.unread = cmp.Or(badKeys, it.unread, it.wrongVersion())
			if it.unread == nil && s.checksPrerequisites(it) {
				it.unread = it.pkg.invalid
			}
		}
		c, err := s.call(at)
		if err = cmp.Or(it.unread, err); err == nil && len(c.pending) > 0 {
			err = fmt.Errorf("the import of %s has no value, though its package has run; "+
				"see that the package's action sets it", strings.Join(c.pending, ", "))
		}
		if err == nil && it.dropped != nil {
			c.listing = s.listing()
			err = s.confirmPrune(ctx, it, c.listing)
		}
		if err == nil {
			err = s.claim(ctx, it)
		}
		if err == nil {
			s.openHistory(ctx, it)
		}
		part := stackitem.Context{Bound: s.bound(at), MustLock: it.joins, AllOrNothing: s.isAllOrNothing()}
		go func() {
			if err != nil {
				answers <- answered{at, action, failure(err)}
			} else if judged := s.judgePrerequisites(ctx, it, prerequisite.Supplied{}, true); judged.answer.Failed {
				answers <- answered{at, action, judged}
			} else {
				answers <- answered{at, action, s.runModule(ctx, it, c, part, false).after(judged)}
			}
		}()
	}
}

// bound is what plan_digest lets an item do, or nil without one.
func (s *stack) bound(at int) *stackitem.Scope {
	if s.params.PlanDigest == "" {
		return nil
	}
	it := s.items[at]
	scope := it.planned.summary.Scope
	// No preview can tell exactly what an earlier phase of the same package leaves, or what other
	// packages add to a shared object.
	scope.AnyField = s.task.Changed || s.params.Parallel > 1
	scope.AnyObject = scope.AnyObject || slices.ContainsFunc(graph.Ancestors(s.after, at), func(place int) bool {
		return s.items[place].status == statusChanged && s.items[place].node.SameDeployment(it.node)
	})
	return &scope
}

func (s *stack) whyStopped() string {
	var failed []int
	for at, it := range s.items {
		if it.status == statusFailed {
			failed = append(failed, at)
		}
	}
	if len(failed) == 0 {
		return "the task was stopped"
	}
	return s.labels(failed) + " failed"
}

func (s *stack) labels(places []int) string {
	var labels []string
	for _, at := range places {
		labels = append(labels, s.label(s.items[at]))
	}
	return strings.Join(labels, ", ")
}

// block keeps of an item's preview only what is still true: what is deployed.
func (it *item) block(why string) {
	summary := it.latest.summary
	it.status = statusBlocked
	it.latest = &outcome{
		summary: stackitem.Summary{Deployed: summary.Deployed, DeployedVersion: summary.DeployedVersion},
	}
	it.latest.answer.Msg = why
}
