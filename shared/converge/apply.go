package converge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/lease"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/record"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/zarfcli"
)

// tidyTime bounds the bookkeeping after zarf, which goes on after an interrupt.
const tidyTime = 2 * time.Minute

// apply carries out a plan that has passed its preflight.
func (r *run) apply(lock *lease.Lock, a *assessment) error {
	ctx := lock.Context
	r.report(a)
	masker := r.masker(a)
	if len(a.plan.deploy) == 0 {
		return r.applyWithoutZarf(ctx, a)
	}
	snapshot, err := r.stage(ctx, a)
	if err != nil {
		return err
	}
	if r.Rules != nil && slices.Contains(a.plan.deploy, "k3s") {
		lock.ExpectOutage()
	}
	r.Command.MayCreateCluster = !r.needsCluster
	outcome, failure := zarfcli.Run(ctx, r.task, r.Command)
	r.result.ComponentsRan = outcome.Started
	if lost := lock.Lost(); lost != nil {
		// zarf may have generated passwords that we cannot learn now, so its words are not safe to show.
		return fmt.Errorf("%w. Run the task again, and it carries on from here", lost)
	}

	tidying, stopTidying := context.WithTimeout(context.WithoutCancel(ctx), tidyTime)
	defer stopTidying()
	if err := r.Package.Unchanged(); err != nil {
		outcome.Finished, failure = nil, errors.Join(failure, err)
	}
	after, err := r.settle(tidying, a, outcome)
	if err != nil {
		if failure != nil && a.Provisional {
			failure = errors.New("zarf failed; its message is withheld, as it may hold passwords that zarf has just generated")
		}
		return errors.Join(failure, fmt.Errorf("the deploy could not be recorded, so the next run will repeat it: %w", kube.Explain(err)))
	}
	r.describe(after)
	if failure != nil {
		if ctx.Err() != nil {
			return failure
		}
		return diagnosed(tidying, after, outcome, failure)
	}
	if snapshot == nil || after.Client == nil {
		return nil
	}
	changes, err := snapshot.Changes(tidying, after.Client)
	if err != nil {
		return err
	}
	for _, have := range after.book.Receipts {
		masker.Fields = append(masker.Fields, have.Sensitive...)
	}
	return r.addDiffs(a, masker, changes)
}

func (r *run) applyWithoutZarf(ctx context.Context, a *assessment) error {
	if r.task.Changed = !a.plan.empty(); r.task.Changed {
		if err := drift.RepairPullSecrets(ctx, a.Client, a.State, a.plan.pullSecrets); err != nil {
			return err
		}
		if err := r.previewDiff(a); err != nil {
			return err
		}
	}
	if !a.needsBookkeeping() {
		return nil
	}
	_, err := r.settle(ctx, a, zarfcli.Outcome{})
	return err
}

// stage does all that must come before zarf, the writes last. It returns the objects as they are, if a diff is wanted.
func (r *run) stage(ctx context.Context, a *assessment) (snapshot *drift.Snapshot, err error) {
	if err := r.narrow(a.plan); err != nil {
		return nil, err
	}
	if err := r.Package.Handoff(ctx, r.Command); err != nil {
		return nil, err
	}
	if r.task.WantDiff {
		if snapshot, err = r.checker(a.Situation).Snapshot(ctx, a.toSnapshot()...); err != nil {
			return nil, err
		}
	}
	if err := r.voidReceipts(ctx, a); err != nil {
		return nil, err
	}
	r.task.Changed = true
	for _, release := range a.pending() {
		if err := FailPending(ctx, a.Client, release); err != nil {
			return nil, err
		}
		r.task.Warn("the Helm %s was %s; revision %d is now marked failed", release, release.Status, release.Revision)
	}
	if r.Rules != nil {
		if err := r.Rules.Prepare(ctx, a.Situation, r.Command); err != nil {
			return nil, err
		}
	}
	// Pods must be able to pull while zarf waits for them.
	return snapshot, r.repairPullSecrets(ctx, a.Situation)
}

// toSnapshot lists each planned release, with no objects of its own if it could not be rendered.
func (a *assessment) toSnapshot() []*kube.Release {
	releases := a.forecast.releases(a.plan)
	for _, name := range a.plan.deploy {
		for _, stored := range a.Find(name).releases {
			same := func(release *kube.Release) bool { return releaseKey(release.Namespace, release.Name) == stored.key() }
			if !slices.ContainsFunc(releases, same) {
				releases = append(releases, &kube.Release{Namespace: stored.namespace, Name: stored.name})
			}
		}
	}
	return releases
}

// voidReceipts comes before the deploy, because zarf records a component as succeeded before its last actions run.
func (r *run) voidReceipts(ctx context.Context, a *assessment) error {
	DisownOvertaken(a.book, a.Record)
	for _, name := range a.plan.deploy {
		if r.lostOurMark(a.Situation, a.Find(name)) {
			// The record does not say on which host it was deployed by hand.
			a.book.VoidEverywhere(name)
		}
		for _, slot := range r.slotsOf(a.Find(name)) {
			a.book.Void(slot.key)
		}
	}
	r.barAdoption(a.Situation)
	if err := record.Keep(a.book, a.Record); err != nil {
		return err
	}
	if a.Client != nil {
		// Receipts from a time without a cluster must not outlive what this run does to the host.
		if err := receipt.OnHost(r.task.Env, r.subject).Forget(); err != nil {
			return err
		}
	}
	return a.store.Save(ctx, a.book)
}

// barAdoption marks the components that someone deployed from another build: once the record is merged, it would pass
// them off as this one's.
func (r *run) barAdoption(s *Situation) {
	if s.Record == nil || r.sameBuild(s.Record) {
		return
	}
	for _, component := range s.Record.Data.Components {
		if key := receipt.Key(component.Name, ""); component.RequiresCluster() && s.book.Receipts[key] == nil {
			s.book.Put(key, receipt.Receipt{Identity: "unknown", Version: s.Record.Data.Metadata.Version, Recorded: true})
		}
	}
}

func (r *run) repairPullSecrets(ctx context.Context, s *Situation) error {
	var releases []*kube.Release
	for _, component := range s.Components {
		if !component.Exempt {
			releases = append(releases, component.stored()...)
		}
	}
	broken, err := r.checker(s).PullSecrets(ctx, s.State, releases...)
	if err != nil {
		return err
	}
	return drift.RepairPullSecrets(ctx, s.Client, s.State, broken)
}
