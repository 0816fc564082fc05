package revert

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/restore"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/rollingback"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// parallelReaders bounds memory. Each reader checks its objects in parallel too.
const parallelReaders = 8

// preview observes every package at once, and then plans each with what the others return to.
func (r *rollback) preview(ctx context.Context) {
	r.task.Progress.Step("checking the packages")
	var group errgroup.Group
	group.SetLimit(parallelReaders)
	for _, p := range r.active() {
		p.operation = &rollingback.Operation{
			Task: r.task, Params: r.Params, Choose: p.choose,
			Store: store.Store{Client: r.client, Subject: receipt.Subject(p.id), Env: r.task.Env},
		}
		group.Go(func() error {
			p.seen, p.failure = p.operation.Observe(ctx)
			p.isContended = p.operation.Store.Locker(r.task, r.Params.Locking, false).Contended(ctx)
			return nil
		})
	}
	_ = group.Wait() // Each part has its own failure.
	observed := slices.DeleteFunc(r.active(), (*part).hasFailed)
	var together restore.Stack
	for _, p := range observed {
		together.Add(receipt.Subject(p.id), &p.seen.Observed)
	}
	for _, p := range observed {
		p.operation.Stack = together
		p.plan = p.operation.Plan(p.seen)
		if r.LeavesDrift && p.hasOnlyDrifted() {
			p.stays = "no run has changed it since"
			p.plan = nil
			continue
		}
		p.scope = scopeOf(p.seen, p.plan)
		group.Go(func() error {
			p.failure = cmp.Or(p.plan.Refusal, p.operation.CheckZarf(ctx, p.seen, p.plan))
			return nil
		})
	}
	_ = group.Wait()
}

func scopeOf(seen *rollingback.Observed, plan *restore.Plan) stackitem.Scope {
	mark := ""
	if seen.Entry != nil {
		mark = seen.Entry.Mark()
	}
	return stackitem.ScopeOf(mark, "", plan.Steps)
}

// review names the plan, and refuses one other than that to which the task is bound.
func (r *rollback) review(ctx context.Context) error {
	if slices.ContainsFunc(r.parts, (*part).hasFailed) {
		return nil
	}
	clusterID, err := store.Store{Client: r.client}.ID(ctx)
	if err != nil {
		return err
	}
	p := r.Params
	settings := []any{p.KeepData, p.ForceConflicts, p.TakeOwnership, p.RecoverPending}
	fingerprints := []stackitem.Fingerprint{{Sum: "rollback in " + clusterID}}
	for _, part := range r.active() {
		outline, err := stackitem.Outline(part.plan.Steps)
		if err != nil {
			return err
		}
		var key string
		if state := part.seen.State; state != nil {
			key = string(state.AgentTLS.Key) + state.RegistryInfo.Secret
		}
		sum, err := stackitem.Hash(key, settings, part.id, part.now.Stamp, part.scope.Identity, outline)
		if err != nil {
			return err
		}
		fingerprints = append(fingerprints, stackitem.Fingerprint{Sum: sum, Keyed: key != ""})
	}
	r.digest, err = stackitem.Digest(r.Name, fingerprints...)
	if err != nil || !r.changes() {
		return err
	}
	return r.PlanDigest.Allows(r.digest)
}

func (r *rollback) showDiffs() error {
	for _, p := range r.active() {
		if err := p.operation.ShowDiff(p.seen, p.plan); err != nil {
			return err
		}
	}
	return nil
}
