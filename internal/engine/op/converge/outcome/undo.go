package outcome

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/plan"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/restore"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
)

// Undone is what rollback_on_failure did, and what it could not.
type Undone struct {
	// Restored and Uninstalled name Helm releases.
	Restored, Uninstalled []string
	// ActionsRan lists the components whose actions were started, and FilesWritten those that may
	// have written to the host.
	ActionsRan, FilesWritten []string
	IsComplete               bool

	// stranded are the releases with no revision to return to, and unfinished the components that
	// the next run deploys again.
	stranded, unfinished []string
}

// undo is a plan of its own, since only now is it known how far the deploy got. Its error says what has been restored
// and what has not.
func (r *results) undo(context.Context, flow.Step) error {
	// Whoever stops a run wants it to end, so it is not rolled back either.
	if !r.Task.Changed || r.interrupted() {
		return nil
	}
	o, out, seen, p, origin, lock := r.Access, r.out, r.seen, r.plan, r.origin, r.runner.Lock
	params, point := o.Desired.Params, origin.Point
	existed := existedBefore(seen, origin, ptr.Deref(params.TakeOwnership, false))
	request := restore.Request{
		Subject: o.Desired.Subject, Point: &point, Timeout: params.Timeout, KeepData: params.KeepData,
		ForceConflicts: ptr.Deref(params.ForceConflicts, false), TakeOwnership: true, RecoverPending: true,
		Undo: &restore.Undo{
			Components: origin.Components, Started: out.Started, Installed: origin.Installed, Existed: existed,
			Taken: takenBy(seen, out.Started),
		},
	}
	request.Undo.Owners = map[kube.Ref]string{}
	for ref, live := range seen.Preview.Owners.Live {
		request.Undo.Owners[ref] = live.Owner
	}
	// Where the task only repaired or repeated what was there, the earlier receipts would make its next run ok.
	var unfinished []string
	if plan.Repeats(o.Desired, seen, p.Deploy, &point) {
		unfinished = slices.DeleteFunc(slices.Clone(out.Started), func(name string) bool {
			return slices.Contains(out.Finished, name)
		})
	}
	for _, component := range o.Desired.Named(unfinished...) {
		for _, key := range seen.ReceiptKeys(component) {
			request.Undo.Unfinished = append(request.Undo.Unfinished, key.Key)
		}
	}
	run := &restore.Run{
		Task: o.Task, Lock: lock, Store: o.Store(), Registry: o.Artifacts(seen),
		Request: request, Seen: &restore.Observed{},
	}
	if run.Registry != nil {
		defer run.Registry.Close()
	}
	err := applyUndo(lock.Context, o, seen, run)
	out.Undone = &Undone{unfinished: unfinished}
	for _, release := range slices.Backward(run.Seen.Installed) {
		if run.HasDone(release.Key()) {
			out.Undone.Uninstalled = append(out.Undone.Uninstalled, release.Key())
		}
	}
	out.Undone.stranded = slices.DeleteFunc(releasesOf(seen, out.Started), func(key string) bool {
		return accountsFor(origin, key)
	})
	out.Undone.IsComplete = err == nil && len(out.Undone.stranded) == 0
	for _, release := range run.Seen.Releases {
		// zarf rolls back the release that failed by itself.
		if run.HasDone(release.Key()) ||
			(release.IsCurrent && release.Latest.Revision != release.Revision &&
				slices.Contains(out.Started, release.Component)) {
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
	if run.Plan != nil {
		out.Kept = slices.Concat(out.Kept, run.Plan.Kept)
	}
	r.readAfter(lock.Context)
	out.settleKept(seen)
	return errors.New(out.Undone.describe(request.Point, out.Kept, err))
}

// takenBy lists the objects that the releases of some components found in other hands.
func takenBy(seen *observed.Snapshot, components []string) (taken []restore.Taken) {
	owners := seen.Preview.Owners
	for _, name := range components {
		for _, release := range seen.Preview.Components[name].Rendered() {
			for _, operation := range owners.Of([]*kube.Release{release}).Operations {
				for _, ref := range operation.Next {
					live, existed := owners.Live[ref]
					if existed && live.Owner != release.Key() && release.Find(ref) != nil {
						taken = append(taken, restore.Taken{Ref: ref, By: release, From: live.Owner})
					}
				}
			}
		}
	}
	return taken
}

func hasRunCommands(component desired.Component) bool {
	return component.IsOpaque() || len(component.Actions.OnDeploy.OnFailure) > 0
}

func applyUndo(ctx context.Context, o *observed.Access, seen *observed.Snapshot, run *restore.Run) (err error) {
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
	for _, warning := range run.Plan.Warnings {
		o.Task.Warn("%s", warning)
	}
	run.Seen.RestoreOutputs(seen.Outputs)
	return run.Apply(nil)
}

func (u *Undone) describe(point *history.Point, kept ownership.Kept, err error) string {
	var lines []string
	say := func(format string, names []string) {
		if len(names) > 0 {
			lines = append(lines, fmt.Sprintf(format, strings.Join(phrase.Abridge(names, 10), ", ")))
		}
	}
	switch {
	case err != nil:
		lines = append(lines, fmt.Sprintf("The rollback failed too: %v\nPut that right, "+
			"and then run this task again, or zarf_package_rollback.", kube.Explain(err)))
	case len(u.stranded) > 0:
		lines = append(lines, "The deploy was rolled back in part.")
	case point.Record == nil && len(point.Receipts) > 0:
		lines = append(lines, "The package has no Helm release to roll back, and is on record as it was before.")
	case point.Record == nil:
		lines = append(lines, "The deploy was rolled back, and the package is not deployed.")
	default:
		lines = append(lines,
			strings.TrimSpace("The deploy was rolled back to "+
				point.Record.Name+" "+point.Record.Data.Metadata.Version)+
				".")
	}
	say("These Helm releases were restored to their earlier revisions: %s.", u.Restored)
	say("These were new, and were uninstalled: %s.", u.Uninstalled)
	say("These had no earlier revision that succeeded, and stay as this deploy left them: %s.", u.stranded)
	say("These are kept, so that no data is lost: %s.", kept.Names())
	say("Actions cannot be undone, and those of these components ran: %s.", u.ActionsRan)
	say("The files of these components stay on the host until the earlier deploy's task runs again: %s.",
		u.FilesWritten)
	say("The next run deploys these components again: %s.", u.unfinished)
	return strings.Join(lines, "\n")
}
