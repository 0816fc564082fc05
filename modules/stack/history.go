package stack

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/stackhistory"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/journal"
)

// chronicle is a run's part in its stack's history. A history that cannot be kept is a warning, and stops no deploy.
type chronicle struct {
	// past is nil for a stack that has none to keep, and after a fault.
	past *stackhistory.History
	// before is the stack as the run found it, once that has been read.
	before *stackhistory.State
	// run is the run's entry, once it is stored.
	run *stackhistory.Run
	// isStillHalfway says that what earlier runs had left could not be undone.
	isStillHalfway bool
}

// ownSteps are the writes that belong to no item.
func (s *stack) ownSteps() flow.Sequence {
	if !s.hasMembers() {
		return s.undoSteps()
	}
	return append(journal.Steps(s.params.Name), s.undoSteps()...)
}

// releaseLabel has no default under state: absent, which leaves no release behind.
func (s *stack) releaseLabel() string {
	if s.params.State == absent {
		return s.task.Secrets.Mask(s.params.Label)
	}
	return cmp.Or(s.task.Secrets.Mask(s.params.Label), s.bundle.Version)
}

func (s *stack) isPartial() bool {
	return s.params.Only != nil || len(s.params.Skip) > 0 || s.params.Positions != nil
}

// isUndoneWhole says that a failure takes every package back.
func (s *stack) isUndoneWhole() bool {
	return s.isAllOrNothing() && !s.isPartial() && !slices.ContainsFunc(s.items, s.optsOut)
}

func (s *stack) loadHistory(ctx context.Context) {
	if !s.hasMembers() {
		return
	}
	_, err := s.members()
	if err != nil && !isClusterAway(err) {
		return // That has had its warning.
	}
	s.history.past = &stackhistory.History{}
	if err == nil {
		s.withHistory(ctx, func(ctx context.Context, client *kube.Client) (err error) {
			s.history.past, err = stackhistory.Load(ctx, client.Typed, s.params.Name)
			return err
		})
	}
	if resumed := s.resumedRuns(); len(resumed) > 0 {
		s.task.Warn("run %d of the stack stopped halfway, so if this run fails, that one is undone too",
			resumed[0].Number)
	}
}

// withHistory does nothing while there is no cluster, which an item may yet make, or may have removed.
func (s *stack) withHistory(ctx context.Context, work func(context.Context, *kube.Client) error) {
	if s.history.past == nil {
		return
	}
	if err := s.atHome(ctx, work); err != nil && !isClusterAway(err) {
		s.history.past = nil
		s.task.Warn("the stack's history cannot be kept, so no rollback can return to this run: %v", err)
	}
}

func (s *stack) updateHistory(ctx context.Context, client *kube.Client, edit func(*stackhistory.History)) error {
	past, err := stackhistory.Update(ctx, client.Typed, s.params.Name, edit)
	if err == nil {
		s.history.past = past
	}
	return err
}

func (s *stack) readBefore(ctx context.Context, client *kube.Client) error {
	if s.history.before != nil {
		return nil
	}
	seen, _ := s.members() // There was no cluster, and so no package.
	before, err := journal.Reading{Seen: seen, Listing: s.listing()}.State(ctx, client)
	if err == nil {
		s.history.before = &before
	}
	return err
}

// openHistory comes before an item is applied, so that a run which is killed leaves its entry, and the way back.
func (s *stack) openHistory(ctx context.Context, it *item) {
	isAtHome := it.node.Cluster == clusterKey(s.homeArguments()) && (it.pkg.needsCluster || it.absent)
	if s.history.run != nil || !isAtHome || it.isInit() {
		return
	}
	s.withHistory(ctx, func(ctx context.Context, client *kube.Client) error {
		answer := it.latest.answer
		if s.isRefusedAgain(it) || (!answer.Changed && !answer.Failed) {
			return s.readBefore(ctx, client)
		}
		return s.addRun(ctx, client)
	})
}

func (s *stack) addRun(ctx context.Context, client *kube.Client) error {
	if err := s.readBefore(ctx, client); err != nil {
		return err
	}
	run := stackhistory.Run{Summary: journal.Author(ctx, s.task, client), AllOrNothing: s.isUndoneWhole()}
	run.Action = stackhistory.ActionDeploy
	run.Label = s.releaseLabel()
	run.PlanDigest = s.plan.Digest
	run.Partial = s.isPartial()
	var opened *stackhistory.Run
	err := s.updateHistory(ctx, client, func(past *stackhistory.History) { opened = past.Open(run, *s.history.before) })
	if err == nil {
		s.history.run = opened
	}
	return err
}

// resumedRuns are the earlier ones that a failure of this one undoes too, newest first.
func (s *stack) resumedRuns() []*stackhistory.Run {
	if s.history.past == nil || !s.isUndoneWhole() {
		return nil
	}
	number := math.MaxInt
	if s.history.run != nil {
		number = s.history.run.Number
	}
	return slices.DeleteFunc(s.history.past.Resumed(number), func(run *stackhistory.Run) bool {
		return run.Previous == nil
	})
}

// outcome counts a run as undone though its init stays, or what it did elsewhere, since no rollback goes by those.
func (s *stack) outcome() string {
	home := clusterKey(s.homeArguments())
	lasts := func(it *item) bool {
		return it.staysChanged != "" && it.node.Cluster == home && !it.isInit() && (it.pkg.needsCluster || it.absent)
	}
	switch {
	case !s.hasFailed():
		return stackhistory.Succeeded
	case s.undone == nil, s.history.isStillHalfway, slices.ContainsFunc(s.items, lasts):
		return stackhistory.Failed
	}
	return stackhistory.RolledBack
}

// closeHistory leaves the entry of an interrupted run open, as a kill would.
func (s *stack) closeHistory(ctx context.Context, resumed []*stackhistory.Run) {
	h := &s.history
	if h.past == nil {
		return
	}
	confirms := !s.hasFailed() && !s.isPartial() && h.past.Lacks(s.releaseLabel())
	isInterrupted := ctx.Err() != nil && s.hasFailed()
	if (s.task.Changed && isInterrupted) || (!s.task.Changed && h.run == nil && !confirms) {
		return
	}
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), settleTime)
	defer stop()
	s.withHistory(ctx, func(ctx context.Context, client *kube.Client) error {
		if h.run != nil && !s.task.Changed {
			number := h.run.Number
			h.run = nil
			err := s.updateHistory(ctx, client, func(past *stackhistory.History) { past.Withdraw(number) })
			if err != nil || s.hasFailed() || s.isPartial() || !h.past.Lacks(s.releaseLabel()) {
				return err
			}
		}
		return s.storeOutcome(ctx, client, resumed)
	})
}

func (s *stack) storeOutcome(ctx context.Context, client *kube.Client, resumed []*stackhistory.Run) error {
	h, outcome, listing := &s.history, s.outcome(), s.listing()
	seen, err := s.observer.Observe(ctx, client, listing)
	if err != nil {
		return err
	}
	// A stack that has deployed nothing to this cluster leaves no trace in it.
	if len(h.past.Runs)+len(seen.Own.Members) == 0 {
		return nil
	}
	reading := journal.Reading{Seen: seen, Listing: listing, AsTried: outcome != stackhistory.Succeeded}
	after, err := reading.State(ctx, client)
	if err != nil {
		return err
	}
	if !s.task.Changed {
		author := journal.Author(ctx, s.task, client)
		author.Label = s.releaseLabel()
		return s.updateHistory(ctx, client, func(past *stackhistory.History) { past.Confirm(author, after) })
	}
	if h.run == nil {
		if err := s.addRun(ctx, client); err != nil {
			return err
		}
	}
	return s.updateHistory(ctx, client, func(past *stackhistory.History) {
		if own := past.Numbered(h.run.Number); own != nil {
			own.AllOrNothing = s.isUndoneWhole()
		}
		for _, earlier := range resumed {
			if stopped := past.Numbered(earlier.Number); stopped != nil && outcome == stackhistory.RolledBack {
				stopped.Outcome = outcome
			}
		}
		past.Close(h.run.Number, outcome, after)
	})
}

// standing has as its Previous only what takes back this task's release, and never an earlier one.
func (s *stack) standing(ctx context.Context, isRefused bool) *stackhistory.Standing {
	h := &s.history
	if h.past == nil {
		return nil
	}
	standing, label := h.past.Standing(), s.releaseLabel()
	switch {
	case h.run != nil:
		standing.Previous = h.run.Previous
	case h.past.Halfway() != nil:
	case isRefused, s.hasFailed():
		standing.Previous = nil
	case s.task.CheckMode && s.plan.Changes:
		standing.Previous = new(0)
		s.withHistory(ctx, func(ctx context.Context, client *kube.Client) error {
			err := s.readBefore(ctx, client)
			if err == nil {
				standing.Previous = h.past.Open(stackhistory.Run{}, *h.before).Previous
			}
			return err
		})
	case label != "" && label != standing.Label:
		standing.Previous = nil
	}
	return &standing
}
