package restore

import (
	"context"
	"errors"
	"time"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/artifact"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/history"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/helm"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/newer"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/lease"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/ownership"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/store"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// commitTime bounds the bookkeeping, which goes on after an interrupt.
const commitTime = 2 * time.Minute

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

	// RolledBack and Uninstalled list, by their Key, the releases that it got done.
	RolledBack, Uninstalled []string
	// Revisions holds the revision that each of the point's releases is at afterwards.
	Revisions map[string]int
	// Reached is the point with those revisions, once all are there.
	Reached *history.Point
	// Data is what has been kept.
	Data ownership.Data
}

// Apply voids the receipts first, so that after a failure or a kill they vouch for nothing that is half done.
func (r *Run) Apply() error {
	contents := r.Seen.Contents
	contents.VoidOutdated()
	for _, name := range r.Plan.Components {
		contents.Receipts.VoidEverywhere(name)
	}
	next := newer.Deploy{Components: r.Plan.Components}
	if r.Request.Point.Record != nil {
		next.Digest = r.Request.Point.Record.Digest
	}
	r.Task.Changed = true
	if err := r.Store.BeginDeploy(r.Lock.Context, contents, next, false); err != nil {
		return err
	}
	failure := r.applySteps(r.Lock.Context)
	if lost := r.Lock.Lost(); lost != nil {
		return errors.Join(failure, lost)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Lock.Context), commitTime)
	defer cancel()
	if failure != nil {
		// The run stays unfinished, which tells the next that a pending rollback is this one's.
		return errors.Join(failure, drift.RepairPods(ctx, r.Store.Client, r.Plan.Targets()...))
	}
	r.Reached = moved(r.Request.Point, r.Revisions)
	if contents = r.Plan.restored(r.Reached, r.Request.Undo, contents); contents.Record == nil {
		failure = r.Store.DeleteRecord(ctx)
	}
	return errors.Join(failure, r.Store.Commit(ctx, contents))
}

// Targets lists the revisions that the rollbacks return to.
func (p *Plan) Targets() (targets []*kube.Release) {
	for _, release := range p.Rollbacks {
		targets = append(targets, objectsOnly(release.Target))
	}
	return targets
}

// applySteps goes on after a release that fails: the others are better back than not.
func (r *Run) applySteps(ctx context.Context) error {
	client, p := r.Store.Client, r.Plan
	r.Data, r.Revisions = p.Data, map[string]int{}
	for _, image := range p.Retags {
		if err := r.Registry.Retag(ctx, image); err != nil {
			return err
		}
	}
	// What a failed deploy installed goes first, as it may be a webhook that stands in the way.
	problems := []error{r.uninstall(ctx)}
	err := errors.Join(p.Ownership.Protect(ctx, client), p.Data.ReleaseClaims(ctx, client),
		drift.PreparePods(ctx, client, p.Targets()...), drift.PrepareWebhooks(ctx, client, p.Targets()...))
	if err != nil {
		return errors.Join(append(problems, err)...)
	}
	for _, release := range r.Seen.Releases {
		r.Revisions[release.Key()] = release.Latest.Revision
	}
	for i, release := range p.Rollbacks {
		r.Task.Progress.Component(i+1, len(p.Rollbacks), release.Component)
		r.Task.Progress.Step("rolling back")
		err := r.rollBack(ctx, release)
		if problems = append(problems, err); err == nil {
			r.RolledBack, r.Revisions[release.Key()] = append(r.RolledBack, release.Key()), release.Latest.Revision+1
		}
	}
	return errors.Join(append(problems, p.Ownership.Finish(ctx, client, r.RolledBack))...)
}

func (r *Run) uninstall(ctx context.Context) error {
	client, releases := r.Store.Client, r.Plan.Uninstalls
	if len(releases) == 0 {
		return nil
	}
	data, err := ownership.PrepareUninstalls(ctx, client, releases, releases, r.Request.Undo.Existed)
	r.Data.Kept = append(r.Data.Kept, data.Kept...)
	for i := 0; i < len(releases) && err == nil; i++ {
		if err = helm.Uninstall(ctx, client, releases[i], r.Request.Timeout); err == nil {
			r.Uninstalled = append(r.Uninstalled, releases[i].Key())
		}
	}
	return err
}

func (r *Run) rollBack(ctx context.Context, release Release) error {
	client := r.Store.Client
	if release.Latest.Pending() {
		if err := client.FailPending(ctx, release.Latest); err != nil {
			return err
		}
	}
	// A killed deploy may have set the target's values aside.
	if err := client.RestoreValues(ctx, release.Namespace, release.Name); err != nil {
		return err
	}
	if len(release.From.Objects) > len(release.Latest.Objects) && release.Target.Revision != release.Latest.Revision {
		if err := client.SetManifest(ctx, release.Latest, release.From.Objects); err != nil {
			return err
		}
	}
	return helm.Rollback(ctx, client, release.Target, helm.Options{Timeout: r.Request.Timeout, NoWait: release.NoWait, ForceConflicts: r.Request.ForceConflicts})
}
