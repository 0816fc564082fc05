package outcome

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/plan"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/restore"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
)

// journal keeps a run's entry in the package's history.
// A history that cannot be kept is a warning, and stops no deploy.
type journal struct {
	o *observed.Access
	// entry is nil for a run that only closes those of earlier ones.
	entry *history.Entry
	began time.Time
	marks receipt.Marks
	// past is nil while there is no cluster, and after a fault.
	past     *history.History
	isBroken bool
}

// openJournal only reads. Call it before the first write, while the receipts and the registry are
// as the last deploy left them.
func openJournal(ctx context.Context, o *observed.Access, seen *observed.Snapshot, p *plan.Plan) *journal {
	want := o.Desired
	j := &journal{o: o, began: time.Now(), entry: &history.Entry{Deploy: history.Deploy{
		Action: history.ActionDeploy, Version: want.Version(),
		Identity: want.Identity, Source: withoutLogin(o.Package.Ref),
		Outcome: history.Unfinished, Components: p.Deploy, ChangedInputs: plan.ChangedInputs(want, seen, p.Deploy),
	}}}
	j.marks = seen.Marks(want)
	switch {
	case p.BringsBuild():
	case len(p.Prune.Parts) > 0:
		j.entry.Action = history.ActionPrune
	default:
		j.entry = nil
	}
	if j.load(ctx) {
		registry := o.Artifacts(seen)
		if registry != nil {
			defer registry.Close()
		}
		j.check(restore.CatchUp(ctx, o.Client, registry, j.past, seen.Contents))
	}
	return j
}

func (r *results) openHistory(ctx context.Context, _ flow.Step) error {
	r.journal.save(ctx)
	return nil
}

// closeHistory leaves the entry of an interrupted run open, for the next run to close.
func (r *results) closeHistory(ctx context.Context, _ flow.Step) error {
	outcome := history.Succeeded
	switch {
	case !r.runner.HasFailed():
	case !r.Task.Changed, r.interrupted():
		return nil
	case r.out.Undone != nil && r.out.Undone.IsComplete:
		outcome = history.RolledBack
	default:
		outcome = history.Failed
	}
	if r.journal.entry == nil {
		r.journal.save(ctx)
	} else {
		if outcome == history.Succeeded && len(r.plan.Deploy) == 0 {
			r.readAfter(ctx)
		}
		r.journal.close(ctx, outcome, r.out.After, r.plan)
	}
	if r.Client != nil {
		_ = r.Store().NoteEntryClosed(ctx) // At worst the next run looks at the history for nothing.
	}
	return nil
}

// readAfter keeps what was read before, if the cluster cannot be read again.
func (r *results) readAfter(ctx context.Context) {
	if after, err := r.observer.ObserveStored(ctx); err == nil {
		after.Rules = r.seen.Rules
		r.out.After = after
	}
}

// withoutLogin drops the parts of an address that may hold a password or a token.
func withoutLogin(source string) string {
	if address, err := url.Parse(source); err == nil && address.Host != "" {
		address.User, address.RawQuery, address.Fragment = nil, "", ""
		return address.String()
	}
	return source
}

func (j *journal) load(ctx context.Context) bool {
	if j.past == nil && !j.isBroken && j.o.Client != nil {
		past, err := history.Load(ctx, j.o.Client, j.o.Desired.Subject)
		j.past = past
		j.check(err)
	}
	return j.past != nil
}

func (j *journal) check(err error) {
	if err != nil {
		j.past, j.isBroken = nil, true
		j.o.Task.Warn("this deploy is not in the package's history, so no rollback can return to it: %v",
			kube.Explain(err))
	}
}

// noteOrigin lets a later run undo this one, should it be stopped.
func (j *journal) noteOrigin(origin history.Origin) {
	j.entry.Origin = &origin
}

// save stores the entry as it stands.
func (j *journal) save(ctx context.Context) {
	if !j.load(ctx) {
		return
	}
	if j.entry != nil && j.entry.Number == 0 {
		j.past.Add(j.entry, j.began)
	}
	if len(j.past.Entries) > 0 {
		j.check(j.past.Save(ctx, j.o.Client, j.marks, j.o.Desired.Params.Sensitive()))
	}
}

// close stores the outcome. after is nil if the cluster could not be read again.
func (j *journal) close(ctx context.Context, outcome string, after *observed.Snapshot, p *plan.Plan) {
	j.entry.Outcome = outcome
	if outcome != history.Failed {
		j.entry.Origin = nil
	}
	if after != nil && j.load(ctx) {
		point, err := j.capture(ctx, after, p)
		j.check(err)
		if err != nil {
			return
		}
		j.entry.Revisions = point.Revisions()
		if outcome == history.Succeeded && !j.o.Desired.IsInit() && point.Record != nil {
			j.entry.Point = point
		}
	}
	j.save(ctx)
}

// capture leaves out what this build does not have, so that a rollback to it does not depend on that.
func (j *journal) capture(ctx context.Context, after *observed.Snapshot, p *plan.Plan) (*history.Point, error) {
	want, contents := j.o.Desired, after.Contents
	isDropped := func(name string) bool { return !slices.Contains(want.Order(), name) || p.Prune.Takes(name) }
	contents.Record = record.Without(contents.Record, isDropped,
		func(component string, chart state.InstalledChart) bool {
			return after.Components[component] != nil &&
				!slices.Contains(want.Releases, kube.RecordedName(chart))
		})
	point, err := restore.Capture(ctx, j.o.Client, contents, latestRevisions(after))
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(point.Receipts, func(key string, _ *receipt.Receipt) bool {
		return isDropped(receipt.ParseKey(key).Component)
	})
	digests := map[string]string{}
	if good := j.past.LastGood(); good != nil && good.Point != nil {
		maps.Copy(digests, good.Point.Images)
	}
	maps.Copy(digests, packagedImages(j.o, want.Components))
	for reference := range point.Images {
		point.Images[reference] = digests[reference]
	}
	return point, nil
}

func latestRevisions(s *observed.Snapshot) map[string]*kube.Release {
	latest := map[string]*kube.Release{}
	for name := range s.Components {
		for _, release := range s.Stored(name) {
			latest[release.Key()] = release
		}
	}
	return latest
}

// packagedImages maps references to digests.
// A package whose images cannot be read has been refused already, if they matter.
func packagedImages(o *observed.Access, components []desired.Component) map[string]string {
	digests := map[string]string{}
	for _, component := range components {
		images, _ := o.Package.Images(component.ZarfComponent)
		for _, image := range images {
			digests[image.Reference] = image.Digest
		}
	}
	return digests
}
