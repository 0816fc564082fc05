package outcome

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/plan"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/restore"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/rollingback"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
)

// reversal says how to take back the run, as far as it has got.
func (r *results) reversal() *rollingback.Reversal {
	want, out, seen, origin := r.Desired, r.out, r.seen, r.origin
	params, point := want.Params, origin.Point
	undo := &restore.Undo{
		Components: origin.Components, Started: out.Started, Taken: takenBy(seen, out.Started),
		Existed: existedBefore(seen, origin, ptr.Deref(params.TakeOwnership, false)),
	}
	added := restore.Added{Releases: origin.Installed}
	added.Components = slices.DeleteFunc(slices.Clone(origin.Components), func(name string) bool {
		return record.Component(point.Record, name) != nil
	})
	var known stackitem.Undone
	// Where the task only repaired or repeated what was there, the earlier receipts would make its next run ok.
	if plan.Repeats(want, seen, r.plan.Deploy, &point) {
		known.Unfinished = slices.DeleteFunc(slices.Clone(out.Started), func(name string) bool {
			return slices.Contains(out.Finished, name)
		})
	}
	for _, component := range want.Named(known.Unfinished...) {
		for _, key := range seen.ReceiptKeys(component) {
			undo.Unfinished = append(undo.Unfinished, key.Key)
		}
	}
	known.Stranded = slices.DeleteFunc(releasesOf(seen, out.Started), func(key string) bool {
		return accountsFor(origin, key)
	})
	for _, component := range want.Named(out.Started...) {
		if hasRunCommands(component) {
			known.ActionsRan = append(known.ActionsRan, component.Name)
		}
		if len(component.Files) > 0 && component.TouchesHost() {
			known.FilesWritten = append(known.FilesWritten, component.Name)
		}
	}
	return &rollingback.Reversal{
		Request: restore.Request{
			Subject: want.Subject, Point: &point, Added: added, Undo: undo,
			// A stack may give data up for the sake of its prunes, and its undo must still lose none.
			Timeout: params.Timeout, KeepData: params.KeepData || want.AllOrNothing,
			ForceConflicts: ptr.Deref(params.ForceConflicts, false), TakeOwnership: true, RecoverPending: true,
		},
		Params: rollingback.Params{
			Locking: params.Locking, PlainHTTP: params.PlainHTTP,
			InsecureSkipTLSVerify: params.InsecureSkipTLSVerify, CAFile: params.CAFile,
		},
		InCluster: r.Client != nil, UsesRegistry: !want.Connected,
		Order: want.Order(), Outputs: r.outputsBefore, Known: known, Entry: r.journal.entry.Number,
	}
}

// undo has an error that says what has been restored and what has not.
func (r *results) undo(context.Context, flow.Step) error {
	// Whoever stops a run wants it to end, so it is not rolled back either.
	if !r.Task.Changed || r.interrupted() {
		return nil
	}
	out, lock, registry := r.out, r.runner.Lock, r.Artifacts(r.seen)
	if registry != nil {
		defer registry.Close()
	}
	undone, err := r.reversal().Apply(r.Task, lock, r.Store(), registry)
	r.isUndone = err == nil
	out.Undone = undone
	out.Kept = slices.Concat(out.Kept, undone.Kept)
	r.readAfter(lock.Context)
	out.settleKept(r.seen)
	undone.Kept = out.Kept
	lines := slices.Insert(undone.Remarks(), 0, verdictOn(undone, &r.origin.Point, err))
	return errors.New(strings.Join(lines, "\n"))
}

// runForStack takes the steps, but for those that delete data. It leaves the stack the way to end the run either way.
func (r *results) runForStack(ctx context.Context) error {
	steps, deletions := ownership.PutOffDeletions(r.plan.Steps)
	err := r.runner.Run(ctx, steps...)
	if r.Task.Changed && !r.isUndone {
		r.out.Reversal = r.reversal()
		r.out.Reversal.Deletions = deletions
	}
	return err
}

// takenBy lists the objects that the releases of some components found in other hands.
func takenBy(seen *observed.Snapshot, components []string) (taken []restore.Taken) {
	owners := seen.Owners()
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

func verdictOn(undone *stackitem.Undone, point *history.Point, err error) string {
	switch {
	case err != nil:
		return fmt.Sprintf("The rollback failed too: %v\nPut that right, "+
			"and then run this task again, or zarf_package_rollback.", kube.Explain(err))
	case len(undone.Stranded) > 0:
		return "The deploy was rolled back in part."
	case point.Record == nil && len(point.Receipts) > 0:
		return "The package has no Helm release to roll back, and is on record as it was before."
	case point.Record == nil:
		return "The deploy was rolled back, and the package is not deployed."
	}
	return strings.TrimSpace("The deploy was rolled back to "+point.Record.Name+" "+undone.Version) + "."
}
