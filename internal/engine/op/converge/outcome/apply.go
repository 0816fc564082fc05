package outcome

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/diagnose"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/plan"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
)

// run is the runner's hands for one deploy. They have the way to the cluster, and no way to observe it.
type run struct {
	*observed.Access
	runner  *flow.Runner
	command *zarfcli.Command
	seen    *observed.Snapshot
	plan    *plan.Plan
	out     *Outcome

	pusher *pusher
	// pods and usedState are set once zarf has started.
	pods       *diagnose.Watcher
	usedState  *state.State
	zarfFailed bool
	// pruning is the store as the part that is being pruned has it.
	pruning store.Contents
}

// results reads back what a run has done, for its record, its history and its undo.
type results struct {
	*run
	observer *observed.Observer
	journal  *journal
	// origin and outputsBefore are what an undo returns to. isUndone says that it has.
	origin        *history.Origin
	outputsBefore store.Outputs
	isUndone      bool
	// interrupted says that the task was asked to stop.
	interrupted func() bool
	// unrecorded is why the record step failed.
	unrecorded error
	additions  additions
}

// Apply takes the steps of a plan that was made from seen.
func Apply(
	lock *lease.Lock, o *observed.Observer, command *zarfcli.Command, seen *observed.Snapshot, p *plan.Plan,
) (*Outcome, error) {
	ctx := lock.Context
	r := &run{Access: o.Access, command: command, seen: seen, plan: p, out: &Outcome{Kept: p.Kept}}
	r.pusher = &pusher{planned: p.Pushes}
	back := &results{run: r, observer: o, interrupted: func() bool { return ctx.Err() != nil }}
	if p.BringsBuild() || len(p.Prune.Parts) > 0 || seen.Receipts.HasOpenEntry() || p.Marks.AreNew {
		back.journal = openJournal(ctx, o.Access, seen, p)
	}
	if o.Desired.RollbackOnFailure && p.BringsBuild() {
		var err error
		back.origin, err = originOf(ctx, o.Access, seen, p, back.journal.past)
		if err != nil {
			return &Outcome{}, fmt.Errorf("nothing was deployed, "+
				"since rollback_on_failure could not read what it would return to: %w", err)
		}
		back.journal.noteOrigin(*back.origin)
		back.outputsBefore = seen.Outputs.Clone()
	}
	r.runner = &flow.Runner{Task: o.Task, Lock: lock, Client: o.Client, Hands: map[flow.Kind]flow.Hand{
		flow.RestoreLayers: r.restoreLayers,
		flow.NoteImages:    r.noteImages,
		flow.PushImages:    r.pushFirst,
		flow.Begin:         r.begin,
		flow.Note:          r.note,
		flow.PrepareInit:   r.prepareInit,
		flow.PullSecrets:   r.pullSecrets,
		flow.Zarf:          r.zarf,
		flow.ConfirmImages: r.confirmImages,
		flow.Remove:        r.prune,

		flow.Attempt:       back.attempt,
		flow.GuardRollback: back.guardRollback,
		flow.Record:        back.record,
		flow.Undo:          back.undo,
		flow.OpenHistory:   back.openHistory,
		flow.CloseHistory:  back.closeHistory,
	}}
	var err error
	if o.Desired.AllOrNothing && back.origin != nil {
		err = back.runForStack(ctx)
	} else {
		err = r.runner.Run(ctx, p.Steps...)
	}
	if err == nil && len(p.Prune.Parts) > 0 {
		err = back.readPruned(ctx)
	}
	r.out.settleKept(seen)
	return r.out, err
}

// attempt takes the steps from the receipts' voiding to their renewal, and then says what changed or why it failed.
func (r *results) attempt(ctx context.Context, step flow.Step) (err error) {
	defer r.pusher.stop() // zarf may never start.
	if err := r.readAdditions(ctx); err != nil {
		return err
	}
	var before *drift.Snapshot
	if r.Task.WantDiff {
		before, err = r.Checker().Snapshot(ctx, r.plan.Diff.Changes, r.plan.Diff.Releases...)
		if err != nil {
			return err
		}
	}
	failure := r.runner.Run(ctx, step.Steps...)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), flow.CleanUpTime)
	defer cancel()
	switch {
	case r.zarfFailed && r.unrecorded != nil && r.seen.Rules.Provisional:
		withheld := errors.New("zarf failed; its message is withheld, " +
			"as it may hold passwords that zarf has just generated")
		return errors.Join(withheld, r.unrecorded)
	case r.Client == nil, failure != nil && (r.interrupted() || !r.zarfFailed):
	case failure != nil && r.runner.HasDone(string(flow.Record)):
		return r.out.diagnosed(ctx, r.Client, r.pods, r.seen, r.plan, failure)
	case failure == nil && before != nil:
		r.out.Changes, failure = before.Changes(ctx, r.Client)
	}
	return failure
}

// settleKept goes by the releases as they are now, since a step may have failed, or dropped more
// than could be foreseen.
func (out *Outcome) settleKept(seen *observed.Snapshot) {
	if out.After == nil {
		out.Kept = out.Kept.Unused(slices.Collect(maps.Values(latestRevisions(seen)))...)
		return
	}
	out.Kept = out.Kept.LeftBy(slices.Collect(maps.Values(latestRevisions(out.After)))...)
}

func releasesOf(seen *observed.Snapshot, components []string) []string {
	var keys []string
	for _, name := range components {
		for _, release := range seen.Releases(name) {
			keys = append(keys, release.String())
		}
	}
	return keys
}
