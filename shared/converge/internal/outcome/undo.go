package outcome

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/history"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/desired"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/observed"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/plan"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/lease"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/ownership"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/restore"
	"github.com/zarf-ansible/zarf-ansible/shared/phrase"
)

// Undone is what rollback_on_failure did, and what it could not.
type Undone struct {
	// Restored and Uninstalled name Helm releases. Kept names volume claims and CRDs.
	Restored, Uninstalled, Kept []string
	// ActionsRan lists the components whose actions were started, and FilesWritten those that may have written to the host.
	ActionsRan, FilesWritten []string
	IsComplete               bool
}

// wayBack describes the package before the run's first write. past may be nil.
func wayBack(ctx context.Context, o *observed.Observer, seen *observed.Snapshot, p *plan.Plan, past *history.History) (_ *restore.Request, err error) {
	params := o.Desired.Params
	request := &restore.Request{
		ForceConflicts: ptr.Deref(params.ForceConflicts, false), TakeOwnership: true, RecoverPending: true, Timeout: params.Timeout,
		Undo: &restore.Undo{Components: p.Deploy, Existed: existedBefore(seen, ptr.Deref(params.TakeOwnership, false))},
	}
	if request.Point, err = restore.Capture(ctx, o.Client, seen.Contents, latestRevisions(seen)); err != nil {
		return nil, err
	}
	point := request.Point
	point.Releases = slices.DeleteFunc(point.Releases, func(release history.Release) bool { return !slices.Contains(releasesOf(seen, p.Deploy), release.Key()) })
	for _, name := range p.Deploy {
		for _, release := range seen.Releases(name) {
			if release.Latest == nil && !slices.Contains(request.Undo.Installed, release.String()) {
				request.Undo.Installed = append(request.Undo.Installed, release.String())
			} else if release.Latest != nil {
				err = errors.Join(err, restore.AddRelease(ctx, o.Client, point, name, release.Namespace, release.Name, release.Latest))
			}
		}
	}
	// Only the tags that this run pushes can move.
	pushed := packagedImages(o, o.Desired.Named(p.Deploy...))
	maps.DeleteFunc(point.Images, func(reference, _ string) bool { return pushed[reference] == "" })
	if registry := o.Artifacts(seen); registry != nil && err == nil {
		defer registry.Close()
		point.Images, err = registry.Digests(ctx, slices.Sorted(maps.Keys(point.Images)))
	}
	// A run that was to be all or nothing, and was stopped, has left no state worth returning to.
	if past != nil && len(past.Entries) > 0 && past.Entries[0].AllOrNothing && past.Entries[0].Outcome == history.Unfinished {
		if good := past.LastGood(); good != nil && good.Point != nil {
			request.Point = good.Point
		}
	}
	return request, err
}

// existedBefore counts every object that the preview did not foresee, if the deploy may have adopted it.
func existedBefore(seen *observed.Snapshot, takesOwnership bool) func(kube.Ref) bool {
	owners := seen.Preview.Owners
	return func(ref kube.Ref) bool {
		_, existed := owners.Live[ref]
		foresaw := func(operation ownership.Operation) bool { return slices.Contains(operation.Next, ref) }
		return existed || (takesOwnership && !slices.ContainsFunc(owners.Operations, foresaw))
	}
}

// undo returns the deploy's failure, with what has been restored and what has not.
func (out *Outcome) undo(lock *lease.Lock, o *observed.Observer, seen *observed.Snapshot, request restore.Request, failure error) error {
	run := &restore.Run{Task: o.Task, Lock: lock, Store: o.Store(), Registry: o.Artifacts(seen), Request: request, Seen: &restore.Observed{}}
	if run.Registry != nil {
		defer run.Registry.Close()
	}
	err := applyUndo(lock.Context, o, seen, run)
	out.Undone = &Undone{Uninstalled: run.Uninstalled, Kept: run.Data.Names(), IsComplete: err == nil}
	for _, release := range run.Seen.Releases {
		// zarf rolls back the release that failed by itself.
		if slices.Contains(run.RolledBack, release.Key()) || (release.IsCurrent && release.Latest.Revision != release.Revision && slices.Contains(out.Started, release.Component)) {
			out.Undone.Restored = append(out.Undone.Restored, release.Key())
		}
	}
	for _, component := range o.Desired.Named(out.Started...) {
		if hasRunCommands(component) {
			out.Undone.ActionsRan = append(out.Undone.ActionsRan, component.Name)
		}
		if len(component.Files) > 0 && component.TouchesHost() {
			out.Undone.FilesWritten = append(out.Undone.FilesWritten, component.Name)
		}
	}
	if after, err := o.ObserveStored(lock.Context); err == nil {
		after.Rules, out.After = seen.Rules, after
	}
	return fmt.Errorf("%w\n%s", failure, out.Undone.describe(request.Point, err))
}

func hasRunCommands(component desired.Component) bool {
	return component.IsOpaque() || len(component.Actions.OnDeploy.OnFailure) > 0
}

func applyUndo(ctx context.Context, o *observed.Observer, seen *observed.Snapshot, run *restore.Run) (err error) {
	if run.Seen.Contents, err = run.Store.Load(ctx, o.Desired.Order()); err != nil {
		return err
	}
	if o.Client != nil {
		o.Client.Refresh()
	}
	if err := restore.Observe(ctx, o.Client, run.Registry, run.Request, run.Seen); err != nil {
		return err
	}
	if run.Plan = restore.For(run.Request, run.Seen); run.Plan.Refusal != nil {
		return run.Plan.Refusal
	}
	run.Seen.RestoreOutputs(seen.Outputs)
	return run.Apply()
}

func (u *Undone) describe(point *history.Point, err error) string {
	var lines []string
	say := func(format string, names []string) {
		if len(names) > 0 {
			lines = append(lines, fmt.Sprintf(format, strings.Join(phrase.Abridge(names, 10), ", ")))
		}
	}
	switch {
	case err != nil:
		lines = append(lines, fmt.Sprintf("The rollback failed too: %v\nPut that right, and then run this task again, or zarf_package_rollback.", kube.Explain(err)))
	case point.Record == nil:
		lines = append(lines, "The deploy was rolled back, and the package is not deployed.")
	default:
		lines = append(lines, strings.TrimSpace("The deploy was rolled back to "+point.Record.Name+" "+point.Record.Data.Metadata.Version)+".")
	}
	say("These Helm releases were restored to their earlier revisions: %s.", u.Restored)
	say("These were new, and were uninstalled: %s.", u.Uninstalled)
	say("These are kept, so that no data is lost: %s.", u.Kept)
	say("Actions cannot be undone, and those of these components ran: %s.", u.ActionsRan)
	say("The files of these components stay on the host until the earlier deploy's task runs again: %s.", u.FilesWritten)
	return strings.Join(lines, "\n")
}
