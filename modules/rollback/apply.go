package rollback

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/history"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/lease"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/ledger"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/restore"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/store"
)

// historyTime bounds the last write, which goes on after an interrupt.
const historyTime = time.Minute

func (r *rollback) apply(lock *lease.Lock, seen *observed, p *restore.Plan) error {
	ctx, client := lock.Context, r.store.Client
	r.describe(seen, p)
	masker, err := r.masker(seen, p)
	if err != nil {
		return err
	}
	var before *drift.Snapshot
	if r.task.WantDiff {
		if before, err = (&drift.Checker{Client: client}).Snapshot(ctx, p.Targets()...); err != nil {
			return err
		}
	}
	// The record that is about to be replaced may be all that names the images of a deploy by hand.
	if err := ledger.Learn(ctx, r.store, seen.Contents); err != nil {
		return err
	}
	run := &restore.Run{Task: r.task, Lock: lock, Store: r.store, Registry: r.registry(seen), Request: seen.request, Seen: &seen.Observed, Plan: p}
	if run.Registry != nil {
		defer run.Registry.Close()
	}
	if err := r.applyWithHistory(ctx, seen, run); err != nil {
		return fmt.Errorf("%w\nOnce the cause is put right, run the task again, and it carries on from here", err)
	}
	// It is now the version that ran last, even if a deploy by hand comes before any task has seen that.
	if err := ledger.Learn(ctx, r.store, store.Contents{Record: run.Reached.Record, Receipts: &receipt.Set{}}); err != nil {
		r.task.Warn("the rollback could not be noted for zarf_registry_prune, which will go by zarf's record: %v", err)
	}
	for i, release := range r.result.Package.Releases {
		r.result.Package.Releases[i].Revision = run.Revisions[release.Namespace+"/"+release.Name]
	}
	if before == nil {
		return nil
	}
	changes, err := before.Changes(ctx, client)
	// These would be the hooks of an upgrade, which a rollback does not run.
	changes = slices.DeleteFunc(changes, func(change drift.Change) bool { return change.Action == drift.Hook })
	return errors.Join(err, r.addDiffs(masker, changes, p))
}

func (r *rollback) applyWithHistory(ctx context.Context, seen *observed, run *restore.Run) error {
	earlier := seen.entry
	entry := &history.Entry{Deploy: history.Deploy{
		Action: history.ActionRollback, Outcome: history.Unfinished, Version: earlier.Version, Identity: earlier.Identity, Source: earlier.Source, Components: run.Plan.Components,
	}}
	// The entry to return to may be the oldest, and must outlast a kill.
	seen.past.Add(entry, time.Now())
	seen.past.Spare(earlier)
	if err := seen.past.Save(ctx, r.store.Client); err != nil {
		return err
	}
	failure := run.Apply()
	if run.Lock.Lost() != nil {
		return failure
	}
	if entry.Outcome, entry.Revisions = history.Failed, run.Revisions; failure == nil {
		entry.Outcome, entry.Point = history.Succeeded, run.Reached
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), historyTime)
	defer cancel()
	return errors.Join(failure, seen.past.Save(ctx, r.store.Client))
}
