package rollingback

import (
	"context"
	"errors"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/zarfstate"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/restore"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/imagelist"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Reversal is all that it takes to undo one run of a deploy or a removal. It is held in memory, and never stored.
type Reversal struct {
	Request restore.Request
	// Params say how to lock, and how to reach the registry.
	Params Params
	// InCluster is false for a package whose receipts are on the host.
	InCluster, UsesRegistry bool
	// Order names the package's components, if they are known.
	Order   []string
	Outputs store.Outputs
	// Known is what can be said of the undo before it is tried.
	Known stackitem.Undone
	// Entry is the number of the run's own entry in the history, if it has one.
	Entry int
	// Deletions are the steps that wait for Commit.
	Deletions flow.Sequence

	// removed is set if the run is a removal.
	removed *removed
}

// Apply undoes the run under a lock that the caller holds. It is a plan of its own, since only now is it known how far
// the run got. The registry may be nil.
func (r *Reversal) Apply(
	task *module.Task, lock *lease.Lock, stored store.Store, registry *artifact.Checker,
) (*stackitem.Undone, error) {
	run := &restore.Run{
		Task: task, Lock: lock, Store: stored, Registry: registry, Request: r.Request, Seen: &restore.Observed{},
	}
	err := r.restore(lock.Context, run)
	undone := r.Known
	undone.IsComplete = err == nil && len(undone.Stranded) == 0
	if before := r.Request.Point.Record; before != nil {
		undone.Deployed = true
		undone.Version = before.Data.Metadata.Version
	}
	for _, release := range slices.Backward(run.Seen.Installed) {
		if run.HasDone(release.Key()) {
			undone.Uninstalled = append(undone.Uninstalled, release.Key())
		}
	}
	for _, release := range run.Seen.Releases {
		// zarf rolls back the release that failed by itself.
		isBackAlready := release.IsCurrent && release.Latest.Revision != release.Revision &&
			slices.Contains(r.Request.Undo.Started, release.Component)
		if run.HasDone(release.Key()) || isBackAlready {
			undone.Restored = append(undone.Restored, release.Key())
		}
	}
	if run.Plan != nil {
		undone.Kept = run.Plan.Kept
	}
	return &undone, err
}

func (r *Reversal) restore(ctx context.Context, run *restore.Run) (err error) {
	if run.Seen.Contents, err = run.Store.Load(ctx, r.Order); err != nil {
		return err
	}
	client := run.Store.Client
	if client != nil {
		client.Refresh()
	}
	if r.removed != nil {
		if err := r.removed.reinstate(ctx, run); err != nil {
			return err
		}
	}
	if err := restore.Observe(ctx, client, run.Registry, run.Request, run.Seen); err != nil {
		return err
	}
	run.Plan = restore.For(run.Request, run.Seen)
	if run.Plan.Refusal != nil {
		return run.Plan.Refusal
	}
	for _, warning := range run.Plan.Warnings {
		run.Task.Warn("%s", warning)
	}
	run.Seen.RestoreOutputs(r.Outputs)
	return run.Apply(nil)
}

// Undo implements stackitem.Reversal.
func (r *Reversal) Undo(ctx context.Context, task *module.Task) (*stackitem.Undone, error) {
	stored, lock, err := r.lock(ctx, task)
	if err != nil {
		return nil, err
	}
	defer lock.Release()
	ctx = lock.Context
	var registry *artifact.Checker
	if r.InCluster {
		zarfState, err := zarfstate.Load(ctx, stored.Client.Zarf, task.Secrets)
		if err != nil {
			return nil, err
		}
		if r.UsesRegistry {
			registry = r.Params.registry(task, stored.Client, zarfState)
		}
	}
	if registry != nil {
		defer registry.Close()
	}
	undone, err := r.Apply(task, lock, stored, registry)
	if err != nil || !r.InCluster {
		return undone, err
	}
	if err := r.correctHistory(ctx, stored, undone.IsComplete); err != nil {
		task.Warn("the undo could not be noted in the package's history: %v", kube.Explain(err))
	}
	return undone, nil
}

// Commit implements stackitem.Reversal.
func (r *Reversal) Commit(ctx context.Context, task *module.Task) error {
	if len(r.Deletions) == 0 {
		return nil
	}
	stored, lock, err := r.lock(ctx, task)
	if err != nil {
		return err
	}
	defer lock.Release()
	return (&flow.Runner{Task: task, Lock: lock, Client: stored.Client}).Run(lock.Context, r.Deletions...)
}

func (r *Reversal) lock(ctx context.Context, task *module.Task) (store.Store, *lease.Lock, error) {
	stored := store.Store{Subject: r.Request.Subject, Env: task.Env}
	if r.InCluster {
		config, err := task.RESTConfig()
		if err != nil {
			return stored, nil, err
		}
		if stored.Client, err = kube.New(config); err != nil {
			return stored, nil, err
		}
	}
	lock, err := stored.Locker(task, r.Params.Locking, false).Acquire(ctx)
	return stored, lock, err
}

// correctHistory keeps a deploy that had succeeded from passing for one to return to, or to keep images for.
func (r *Reversal) correctHistory(ctx context.Context, stored store.Store, isComplete bool) error {
	contents, err := stored.Load(ctx, r.Order)
	if err != nil {
		return err
	}
	past, err := history.Load(ctx, stored.Client, stored.Subject)
	if err != nil {
		return err
	}
	if r.removed != nil && len(past.Entries) == 0 {
		past = r.removed.past
	}
	for _, entry := range past.Entries {
		if entry.Number != r.Entry {
			continue
		}
		point := entry.Point
		entry.Point = nil
		entry.Outcome = history.Failed
		if isComplete {
			entry.Outcome = history.RolledBack
			entry.Origin = nil
		}
		if point != nil {
			err = withdrawImages(ctx, stored, past, point)
		}
	}
	if len(past.Entries) > 0 {
		err = errors.Join(err, past.Save(ctx, stored.Client, contents.Receipts.Marks, inputs.Sensitive{}))
	}
	return errors.Join(err, imagelist.Learn(ctx, stored, contents), stored.NoteEntryClosed(ctx))
}

// withdrawImages stops counting a version among those that have run, unless another of its deploys stands.
func withdrawImages(ctx context.Context, stored store.Store, past *history.History, undone *history.Point) error {
	return imagelist.Of(stored.Subject).Update(ctx, stored.Client.Typed, func(list *imagelist.List) {
		for i, version := range list.Versions {
			stands := func(entry *history.Entry) bool {
				return entry.Mark() != "" && version.Is(entry.Point.Record.Data)
			}
			if version.Is(undone.Record.Data) && !slices.ContainsFunc(past.Entries, stands) {
				list.Versions[i].Deployed = false
			}
		}
	})
}
