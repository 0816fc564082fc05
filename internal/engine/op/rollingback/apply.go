package rollingback

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/restore"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/imagelist"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

func (o *Operation) apply(lock *lease.Lock, seen *Observed, p *restore.Plan) error {
	ctx, client := lock.Context, o.Store.Client
	o.Describe(seen, p)
	shown, err := o.differ(seen, p)
	if err != nil {
		return err
	}
	var before *drift.Snapshot
	if o.Task.WantDiff && p.Changes() {
		checker := &drift.Checker{Client: client}
		if before, err = checker.Snapshot(ctx, changesOfRollbacks(p), p.Targets()...); err != nil {
			return err
		}
	}
	run := &restore.Run{
		Task: o.Task, Lock: lock, Store: o.Store, Registry: o.Params.registry(o.Task, client, seen.State),
		Request: o.request(seen), Seen: &seen.Observed, Plan: p,
	}
	if run.Registry != nil {
		defer run.Registry.Close()
	}
	if err := run.Apply((&bookkeeper{Run: run, seen: seen}).hands()); err != nil {
		return fmt.Errorf("%w\nOnce the cause is put right, run the task again, and it carries on from here", err)
	}
	o.Revisions = run.Revisions()
	if before == nil {
		return nil
	}
	changes, err := before.Changes(ctx, client)
	// These would be the hooks of an upgrade, which a rollback does not run.
	changes = slices.DeleteFunc(changes, func(change drift.Change) bool { return change.Action == drift.Hook })
	return errors.Join(err, shown.add(changes))
}

// bookkeeper takes the steps that a rollback has beside those of an undo.
type bookkeeper struct {
	*restore.Run
	seen *Observed
	// entry is nil until it is open.
	entry *history.Entry
}

func (b *bookkeeper) hands() map[flow.Kind]flow.Hand {
	return map[flow.Kind]flow.Hand{
		flow.NoteImages:    b.noteImages,
		flow.ConfirmImages: b.confirmImages,
		flow.OpenHistory:   b.openHistory,
		flow.CloseHistory:  b.closeHistory,
	}
}

// noteImages comes first, since the record that is about to be replaced may be all that names the
// images of a deploy by hand.
func (b *bookkeeper) noteImages(ctx context.Context, _ flow.Step) error {
	return imagelist.Learn(ctx, b.Store, b.seen.Contents)
}

// confirmImages makes it the version that ran last, even if a deploy by hand comes before any task has seen that.
func (b *bookkeeper) confirmImages(ctx context.Context, _ flow.Step) error {
	err := imagelist.Learn(ctx, b.Store,
		store.Contents{Record: b.Reached.Record, Receipts: &receipt.Set{}})
	if err != nil {
		b.Task.Warn("the rollback could not be noted for zarf_registry_prune, which will go by zarf's record: %v", err)
	}
	return nil
}

func (b *bookkeeper) openHistory(ctx context.Context, _ flow.Step) error {
	earlier := b.seen.Entry
	b.entry = &history.Entry{Deploy: history.Deploy{
		Action: history.ActionRollback, Outcome: history.Unfinished, Components: b.Plan.Components,
		Version: earlier.Version, Identity: earlier.Identity, Source: earlier.Source,
	}}
	b.seen.past.Add(b.entry, time.Now())
	return b.seen.past.Save(ctx, b.Store.Client, b.seen.Receipts.Marks, inputs.Sensitive{})
}

func (b *bookkeeper) closeHistory(ctx context.Context, _ flow.Step) error {
	if b.seen.Entry == nil {
		return history.Delete(ctx, b.Store.Client, b.Store.Subject)
	}
	if b.entry != nil {
		b.entry.Outcome = history.Failed
		b.entry.Revisions = b.Revisions()
		if b.Reached != nil {
			b.entry.Outcome = history.Succeeded
			b.entry.Point = b.Reached
		}
	}
	if err := b.seen.past.Save(ctx, b.Store.Client, b.seen.Receipts.Marks, inputs.Sensitive{}); err != nil {
		return err
	}
	return b.Store.NoteEntryClosed(ctx)
}
