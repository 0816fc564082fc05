package outcome

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/history"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/observed"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/plan"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/lease"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/ownership"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/zarfcli"
)

// recordTime bounds the bookkeeping after zarf, which goes on after an interrupt.
const recordTime = 2 * time.Minute

// Apply carries out a plan that was made from seen, and stores the receipts.
func Apply(lock *lease.Lock, o *observed.Observer, command *zarfcli.Command, seen *observed.Snapshot, p *plan.Plan) (*Outcome, error) {
	ctx := lock.Context
	if len(p.Deploy)+len(p.Prune.Steps) == 0 {
		return deploy(lock, o, command, seen, p, nil)
	}
	j := openJournal(ctx, o, seen, p)
	var origin *history.Origin
	if o.Desired.RollbackOnFailure && len(p.Deploy) > 0 {
		var err error
		if origin, err = originOf(ctx, o, seen, p, j.past); err != nil {
			return &Outcome{}, fmt.Errorf("nothing was deployed, since rollback_on_failure could not read what it would return to: %w", err)
		}
		j.noteOrigin(*origin)
	}
	out, err := deploy(lock, o, command, seen, p, j)
	if err == nil && len(p.Deploy) > 0 {
		// The deploy stands, whatever becomes of the prune.
		j.close(ctx, history.Succeeded, out.After, p)
		return out, out.prune(lock, o, p.Prune)
	}
	result := history.Failed
	switch {
	case err == nil:
		if err = out.prune(lock, o, p.Prune); err == nil {
			result = history.Succeeded
		}
	case !o.Task.Changed, ctx.Err() != nil:
		// Whoever stops a run wants it to end, so it is not rolled back either.
		return out, err
	case origin != nil:
		if err = out.undo(lock, o, seen, p, origin, err); out.Undone.IsComplete {
			result = history.RolledBack
		}
	}
	if lock.Lost() == nil {
		j.close(ctx, result, out.After, p)
	}
	return out, err
}

// deploy needs a journal only if the plan runs zarf.
func deploy(lock *lease.Lock, o *observed.Observer, command *zarfcli.Command, seen *observed.Snapshot, p *plan.Plan, j *journal) (*Outcome, error) {
	ctx, out := lock.Context, &Outcome{}
	if err := restoreLayers(ctx, o, seen, p); err != nil {
		return out, err
	}
	if len(p.Deploy) == 0 {
		return out, out.applyWithoutZarf(ctx, o, seen, p)
	}
	pushes, err := pushFirst(ctx, o, seen, p)
	if err != nil {
		return out, err
	}
	zarf, err := newZarfRun(ctx, o, command, p, pushes)
	if err != nil {
		return out, err
	}
	objects, err := prepare(ctx, o, command, seen, p)
	if err != nil {
		return out, err
	}
	j.save(ctx)
	if o.Desired.IsInit() && slices.Contains(p.Deploy, "k3s") {
		lock.ExpectOutage()
	}
	stopKeeping, err := o.PullLogins().Keep(ctx, seen.State, touchedReleases(seen, p)...)
	if err != nil {
		return out, err
	}
	defer func() { _ = stopKeeping() }()
	pods := watchPods(ctx, o, p)
	defer pods.Stop()
	usedState, err := followState(ctx, o, seen)
	if err != nil {
		return out, err
	}
	ran, reply, failure := zarf.run(ctx, o)
	out.learnOutputs(o, reply)
	out.Started, out.Finished = ran.Started, ran.Finished
	used := usedState()
	pods.Stop()
	failure = errors.Join(failure, stopKeeping())
	if lost := lock.Lost(); lost != nil {
		// zarf may have generated passwords that we cannot learn now, so its words are not safe to show.
		return out, fmt.Errorf("%w. Run the task again, and it carries on from here", lost)
	}
	interrupted := ctx.Err() != nil

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTime)
	defer cancel()
	deployed := releasesOf(seen, out.Finished)
	if failure == nil {
		deployed = append(deployed, ownership.Everything)
	}
	tidying := errors.Join(restoreValues(ctx, o.Client, seen, p), p.Ownership.Finish(ctx, o.Client, deployed))
	if err := errors.Join(o.Package.Unchanged(), tidying); err != nil {
		out.Finished, failure = nil, errors.Join(failure, err)
	}
	if err := out.record(ctx, o, seen, p, used); err != nil {
		if failure != nil && seen.Rules.Provisional {
			failure = errors.New("zarf failed; its message is withheld, as it may hold passwords that zarf has just generated")
		}
		return out, errors.Join(failure, fmt.Errorf("the deploy could not be recorded, so the next run will repeat it: %w", kube.Explain(err)))
	}
	confirmImages(ctx, o, seen, failure)
	if failure != nil {
		failure = errors.Join(failure, drift.RepairPods(ctx, o.Client, touchedReleases(seen, p)...))
	}
	switch {
	case o.Client == nil, failure != nil && interrupted:
	case failure != nil:
		failure = out.diagnosed(ctx, o.Client, pods, seen, p, failure)
	case objects != nil:
		out.Changes, failure = objects.Changes(ctx, o.Client)
	}
	return out, failure
}

func (out *Outcome) applyWithoutZarf(ctx context.Context, o *observed.Observer, seen *observed.Snapshot, p *plan.Plan) error {
	if len(p.PullSecrets) > 0 {
		o.Task.Changed = true
		if err := drift.RepairPullSecrets(ctx, o.Client, seen.State, p.PullSecrets); err != nil {
			return err
		}
	}
	if !p.Bookkeeping {
		return nil
	}
	return out.record(ctx, o, seen, p, seen.State)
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
