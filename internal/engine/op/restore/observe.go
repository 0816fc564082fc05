package restore

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/helm"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/stuckpods"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// Request says where to return to, and how.
type Request struct {
	Subject                                                 receipt.Subject
	Point                                                   *history.Point
	ForceConflicts, TakeOwnership, RecoverPending, KeepData bool
	IgnoreDrift                                             drift.Rules
	Timeout                                                 time.Duration
	Added                                                   Added
	// Undo is set for a run that has just failed, or whose stack has.
	Undo  *Undo
	Stack Stack
}

// Undo is what a deploy or a removal has done since the point.
// Nothing is tried beforehand in an undo, as there is no other way back.
type Undo struct {
	// Components are those that it set out to deploy or remove.
	Components []string
	// Uninstalled are the releases, by their Key, whose objects may be gone whatever their revisions say.
	Uninstalled []string
	// Started are those of the components that zarf began.
	Started []string
	// Unfinished are the keys of the receipts that stay void.
	Unfinished []string
	// Existed matches the objects that may have been there before it. None of them is deleted.
	Existed func(kube.Ref) bool
	Taken   []Taken
}

// Observed is what a restore would meet.
type Observed struct {
	store.Contents
	// State is zarf's, or nil.
	State *state.State
	// Releases are in the order of the point's.
	Releases []Release
	// Installed holds the latest revisions of those of Added.Releases that exist.
	Installed []*kube.Release
	// Owners is what the rollbacks would meet, and Uninstalling what the uninstalls of those would.
	Owners, Uninstalling ownership.Observed
	Images               []artifact.Finding
	// Unpackaged are the images that a differential package left to its base, and that the registry lacks.
	Unpackaged []artifact.Unpackaged
	// RegistryErr is set only in an undo, which goes on without the registry.
	RegistryErr error
}

func (o *Observed) latestRevisions() (latest []*kube.Release) {
	for _, release := range o.Releases {
		latest = append(latest, release.Latest)
	}
	return latest
}

// Release is one of a point's, with what Helm has of it now.
type Release struct {
	history.Release
	// Latest is nil if the release is gone, and Target if no revision holds the point's objects.
	Latest, Target *kube.Release
	// From is Latest, plus the objects that the deployed revision may have left if that is another.
	From *kube.Release
	// IsCurrent says that Latest is Target, or a copy of it, and deployed.
	IsCurrent bool
	// Report is the rollback's dry run, or the drift of a current release. It is nil in an undo.
	Report *drift.Report
	// Losses are what the rollback's CRDs would take from custom resources.
	Losses  []drift.FieldLoss
	Staying []StayingCRD
	// IsUnproven says that a run has failed since, and that the Job of a health check may have failed and gone.
	IsUnproven bool
}

func (r Release) needsRollback() bool {
	return r.Target != nil && (!r.IsCurrent || r.IsUnproven || (r.Report != nil && len(r.Report.Changes) > 0))
}

// Observe only reads. The client is nil for a package with no cluster, and the registry where nothing is pushed.
func Observe(
	ctx context.Context, client *kube.Client, registry *artifact.Checker, request Request, seen *Observed,
) (err error) {
	// Whose the objects are is judged by the plan, which knows the package's other releases.
	checker := &drift.Checker{
		Client: client, Ignore: request.IgnoreDrift, ForceConflicts: request.ForceConflicts, TakeOwnership: true,
	}
	releases, err := readReleases(ctx, client, request.Point.Releases)
	if err != nil {
		return err
	}
	for _, release := range releases {
		if request.Undo != nil && slices.Contains(request.Undo.Uninstalled, release.Key()) {
			release.IsCurrent = false
		}
		seen.Releases = append(seen.Releases, release)
	}
	checker.Own = seen.OwnAdditions(seen.latestRevisions()...)
	if request.Undo == nil {
		if seen.Releases, err = withDrift(ctx, checker, seen.Releases); err != nil {
			return err
		}
	}
	var rollbacks []ownership.Rollback
	for i := range seen.Releases {
		release := &seen.Releases[i]
		if release.Target != nil && request.Undo == nil {
			release.IsUnproven = seen.Unfinished() && hasExpiringCheck(request.Point, *release)
			later := targetsOf(seen.Releases[i+1:])
			if err := release.dryRun(ctx, checker, ownership.HeldBy(later...)); err != nil {
				return fmt.Errorf("component %s: %w", release.Component, err)
			}
		}
		if release.needsRollback() && request.Undo != nil {
			if err := release.findStayingCRDs(ctx, client); err != nil {
				return fmt.Errorf("component %s: %w", release.Component, err)
			}
		}
		if release.needsRollback() {
			rollbacks = append(rollbacks, ownership.Rollback{From: release.From, To: release.Target})
		}
	}
	for i := 0; client != nil && i < len(request.Added.Releases); i++ {
		latest, err := client.LastRelease(ctx, kube.ParseReleaseKey(request.Added.Releases[i]))
		if err != nil {
			return err
		} else if latest != nil {
			seen.Installed = append(seen.Installed, latest)
		}
	}
	if len(seen.Installed) > 0 {
		seen.Uninstalling, err = ownership.ObserveUninstalls(ctx, client, seen.Installed)
	}
	if err == nil && len(rollbacks) > 0 {
		seen.Owners, err = ownership.ObserveRollbacks(ctx, client, rollbacks)
	}
	if err != nil || registry == nil {
		return err
	}
	seen.Images, err = registry.Displaced(ctx, request.Point.Images)
	if request.Undo != nil {
		seen.RegistryErr = err
		return nil
	} else if err != nil || request.Point.Record == nil || !usesRegistry(request.Point.Record) {
		return err
	}
	var targets []*kube.Release
	for _, rollback := range rollbacks {
		targets = append(targets, rollback.To)
	}
	seen.Unpackaged, err = registry.BaseImages(ctx, &source.Package{Definition: request.Point.Record.Data}, targets...)
	return err
}

// dryRun leaves out the objects that a later release holds too, since that one has the last word on them.
func (r *Release) dryRun(ctx context.Context, checker *drift.Checker, isOverruled func(kube.Ref) bool) (err error) {
	dropOverruled := func(report *drift.Report) {
		report.Overrule(func(ref kube.Ref) bool { return isOverruled(ref) || slices.Contains(r.stayingRefs(), ref) })
	}
	if r.IsCurrent {
		dropOverruled(r.Report)
		if !r.needsRollback() {
			r.Report.Warnings = append(r.Report.Warnings, stuckpods.Advice(ctx, checker.Client.Typed, r.Latest)...)
			return nil
		}
	}
	if err := r.findStayingCRDs(ctx, checker.Client); err != nil {
		return err
	}
	predicted, err := checker.Predict(ctx, r.applied())
	if err != nil {
		return err
	}
	dropOverruled(predicted)
	r.Report = cmp.Or(r.Report, predicted)
	r.Losses = predicted.Losses
	return nil
}

// objectsOnly leaves out what an upgrade would apply and a rollback does not.
func objectsOnly(revision *kube.Release) *kube.Release {
	bare := *revision
	bare.Hooks, bare.CRDs = nil, nil
	return &bare
}

func observeRelease(ctx context.Context, client *kube.Client, wanted history.Release) (release Release, err error) {
	release.Release = wanted
	var named *kube.Release
	var group errgroup.Group
	group.Go(func() (err error) {
		named, err = client.Revision(ctx, wanted.ReleaseName, wanted.Revision)
		return err
	})
	release.Latest, err = client.LastRelease(ctx, wanted.ReleaseName)
	if err := cmp.Or(err, group.Wait()); err != nil || release.Latest == nil {
		return release, err
	}
	release.From = release.Latest
	if release.Latest.Status != kube.StatusDeployed {
		if release.From, err = withDeployedObjects(ctx, client, release.Latest); err != nil {
			return release, err
		}
	}
	if isIt, err := holds(named, wanted); isIt || err != nil {
		release.Target, release.IsCurrent = named, isCopy(release.Latest, named)
		return release, err
	}
	// Helm drops old revisions, but a rollback since may have left a copy.
	for number := release.Latest.Revision; number > max(0, release.Latest.Revision-helm.MaxRevisions); number-- {
		revision, err := client.Revision(ctx, wanted.ReleaseName, number)
		if err != nil {
			return release, err
		}
		if isIt, err := holds(revision, wanted); isIt || err != nil {
			release.Target, release.IsCurrent = revision, isCopy(release.Latest, revision)
			return release, err
		}
	}
	return release, nil
}

// isCopy says that a revision is deployed, with all that a rollback to the other would give it.
func isCopy(latest, earlier *kube.Release) bool {
	sameValues := len(latest.Config)+len(earlier.Config) == 0 || reflect.DeepEqual(latest.Config, earlier.Config)
	return latest.Status == kube.StatusDeployed && sameValues &&
		reflect.DeepEqual(latest.Objects, earlier.Objects) && reflect.DeepEqual(latest.Hooks, earlier.Hooks)
}

func holds(revision *kube.Release, wanted history.Release) (bool, error) {
	if revision == nil {
		return false, nil
	}
	hash, err := kube.Hash(revision.Objects)
	return hash == wanted.Hash, err
}

// withDeployedObjects is needed since Helm's rollback deletes only by the newest revision, which
// may never have been applied.
func withDeployedObjects(ctx context.Context, client *kube.Client, latest *kube.Release) (*kube.Release, error) {
	base, err := client.BaseRelease(ctx, latest.FullName())
	if base == nil {
		return latest, err
	}
	listed, whole := ownership.HeldBy(latest), *latest
	whole.Objects = slices.Concat(latest.Objects,
		slices.DeleteFunc(slices.Clone(base.Objects), func(object *unstructured.Unstructured) bool {
			return listed(kube.GuessRef(object, latest.Namespace))
		}))
	return &whole, nil
}
