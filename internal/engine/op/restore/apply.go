package restore

import (
	"context"
	"errors"
	"maps"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/stuckpods"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/health"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/versionskew"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Run is one application of a plan.
type Run struct {
	Task  *module.Task
	Lock  *lease.Lock
	Store store.Store
	// Registry may be nil if the plan has no Retags.
	Registry *artifact.Checker
	Request  Request
	Seen     *Observed
	Plan     *Plan

	// Reached is the point with the revisions that its releases are at now, once all are there.
	Reached *history.Point

	runner *flow.Runner
	waiter *health.Waiter
}

// Apply takes the plan's steps. The caller gives the hands for any that it has added.
func (r *Run) Apply(more map[flow.Kind]flow.Hand) error {
	ctx := r.Lock.Context
	r.waiter = health.NewWaiter(ctx, r.Store.Client, r.Plan.goals())
	defer r.waiter.Stop()
	// The revisions may hold what an action set, which no later run knows to mask.
	r.waiter.Terse = true
	replacer := stuckpods.Start(ctx, r.Store.Client, r.Task.Warn)
	hands := map[flow.Kind]flow.Hand{
		flow.Begin: r.begin, flow.Note: r.note, flow.Retag: r.retag, flow.Record: r.record,
		flow.Wait: r.wait, flow.ReplacePods: flow.ReplacePodsHand(replacer),
	}
	maps.Copy(hands, more)
	r.runner = &flow.Runner{Task: r.Task, Lock: r.Lock, Client: r.Store.Client, Hands: hands}
	err := r.runner.Run(ctx, r.Plan.Steps...)
	replacer.Finish()
	return r.diagnosed(ctx, err)
}

// HasDone reports whether the release with this Key has been rolled back or uninstalled.
func (r *Run) HasDone(release string) bool {
	return r.runner != nil && r.runner.HasDone(flow.OfRelease(release))
}

// Revisions holds the revision that each of the point's releases is at.
func (r *Run) Revisions() map[string]int {
	revisions := map[string]int{}
	for _, release := range r.Seen.Releases {
		revisions[release.Key()] = release.Latest.Revision
		if r.HasDone(release.Key()) {
			revisions[release.Key()]++
		}
	}
	return revisions
}

func (r *Run) begin(ctx context.Context, _ flow.Step) error {
	contents := r.Seen.Contents
	contents.VoidOutdated()
	for _, name := range r.Plan.Components {
		contents.Receipts.VoidEverywhere(name)
	}
	next := versionskew.Deploy{Components: r.Plan.Components}
	if r.Request.Point.Record != nil {
		next.Digest = r.Request.Point.Record.Digest
	}
	if r.Store.Client != nil {
		contents.Receipts.Note(receipt.Underway{OpenEntry: true})
	}
	r.Task.Changed = true
	return r.Store.BeginDeploy(ctx, contents, next, false)
}

func (r *Run) note(ctx context.Context, step flow.Step) error {
	return r.Store.Note(ctx, r.Seen.Receipts, step)
}

func (r *Run) retag(ctx context.Context, step flow.Step) error {
	image, _ := step.Work.(artifact.Finding)
	return r.Registry.Retag(ctx, image)
}

func (r *Run) record(ctx context.Context, _ flow.Step) error {
	contents := r.Seen.Contents
	r.Store.Settle(ctx, contents.Receipts, r.runner)
	if r.runner.HasFailed() {
		// The run stays unfinished, so that the next takes it up.
		return r.Store.SaveReceipts(ctx, contents)
	}
	reached := moved(r.Request.Point, r.Revisions())
	contents = r.Plan.restored(reached, r.Request, contents)
	var err error
	if contents.Record == nil {
		err = r.Store.DeleteRecord(ctx)
	}
	err = errors.Join(err, r.Store.Commit(ctx, contents))
	if err == nil {
		r.Reached = reached
	}
	return err
}
