package stack

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/rollingback"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/stackhistory"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/membership"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/schedule"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/revert"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// undo takes back every item that has changed something, in the reverse of the order in which they ended.
// One that has failed has already tried to take itself back.
func (s *stack) undo(ctx context.Context) {
	changed := slices.DeleteFunc(slices.Clone(s.applied), func(it *item) bool { return !it.latest.answer.Changed })
	if len(changed) == 0 {
		return
	}
	slices.Reverse(changed)
	reversible := slices.DeleteFunc(slices.Clone(changed), func(it *item) bool {
		return it.latest.summary.Reversal == nil
	})
	steps := make([]schedule.Return, len(reversible))
	for at, it := range reversible {
		it.staysChanged = "its undo was not started"
		steps[at] = schedule.Return{
			Package: it.node.Cluster + it.id().String(), HasFailed: it.latest.summary.Undone != nil,
		}
		if steps[at].HasFailed {
			it.staysChanged = "its undo failed, as its message says"
		}
	}
	schedule.Back(steps, func(at int) (changed, failed bool) {
		return true, ctx.Err() != nil || !s.undoItem(ctx, reversible[at])
	})
	s.undone = &rollbackResult{}
	for _, it := range changed {
		s.accountFor(it)
	}
	s.undone.Complete = len(s.undone.NotUndone) == 0
}

// undoItem reports whether the undo has ended well.
func (s *stack) undoItem(ctx context.Context, it *item) bool {
	s.task.Progress.Step("undoing: %s", s.label(it))
	summary, answer := &it.latest.summary, &it.latest.answer
	var undone *stackitem.Undone
	undoing := s.runFor(ctx, it, func(ctx context.Context, task *module.Task) (err error) {
		undone, err = summary.Reversal.Undo(ctx, task)
		return err
	})
	answer.Warnings = append(answer.Warnings, undoing.Warnings...)
	summary.Undone = cmp.Or(undone, summary.Undone)
	if undoing.Failed {
		it.staysChanged = "its undo failed: " + undoing.Msg
		return false
	}
	it.staysChanged = ""
	// What its run had left behind, and what that showed and set, no longer holds.
	answer.Warnings = slices.DeleteFunc(answer.Warnings, func(warning string) bool {
		return warning == summary.Kept.Warning()
	})
	answer.Diffs = nil
	delete(answer.Keys, "outputs")
	summary.Kept = undone.Kept
	summary.Deployed = undone.Deployed
	summary.DeployedVersion = undone.Version
	summary.Unhealthy = nil
	if it.status != statusFailed {
		it.status = statusUndone
	}
	lines := append([]string{answer.Msg, "The stack has since undone this."}, undone.Remarks()...)
	answer.Msg = strings.Join(lines, "\n")
	return true
}

// accountFor adds an item that the run has changed to the result of the undo.
func (s *stack) accountFor(it *item) {
	label, summary, result := s.label(it), it.latest.summary, s.undone
	undone := cmp.Or(summary.Undone, &stackitem.Undone{ActionsRan: actionsOf(it.latest.answer.Report)})
	for _, component := range undone.ActionsRan {
		result.ActionsRan = append(result.ActionsRan, label+"/"+component)
	}
	for _, component := range undone.FilesWritten {
		result.FilesWritten = append(result.FilesWritten, label+"/"+component)
	}
	it.staysChanged = cmp.Or(it.staysChanged, s.whyNotUndone(it))
	switch {
	case it.staysChanged != "":
		result.NotUndone = append(result.NotUndone, label)
		result.causes = append(result.causes, label+" stays as the run left it, since "+it.staysChanged)
	case summary.Undone == nil: // It has only repaired what was there.
	case undone.Deployed:
		result.Restored = append(result.Restored, label)
	case it.pkg.needsCluster:
		result.Removed = append(result.Removed, label)
	}
}

// actionsOf names the components with actions that a run has started.
func actionsOf(report module.Report) []string {
	return slices.DeleteFunc(slices.Clone(report.ChangedUndeclared), func(component string) bool {
		return !slices.Contains(report.ComponentsRan, component)
	})
}

func (s *stack) whyNotUndone(it *item) string {
	summary := it.latest.summary
	switch {
	case it.isInit() || summary.IsInit:
		return "an init is not undone"
	case summary.Undone != nil && len(summary.Undone.Stranded) > 0:
		return "these Helm releases had no earlier revision that succeeded: " + abridge(summary.Undone.Stranded)
	case summary.Undone != nil:
		return ""
	case it.absent:
		return "the cluster had no record from which to bring it back; deploy it again"
	case s.optsOut(it):
		return "it sets rollback_on_failure to false"
	}
	return ""
}

func (s *stack) optsOut(it *item) bool {
	own := struct {
		RollbackOnFailure bool `param:"rollback_on_failure" default:"true"`
	}{}
	args, _ := split(it.own, params.Fields(reflect.TypeOf(own)))
	return params.Read(args, &own) == nil && !own.RollbackOnFailure
}

// returned says what the undo means for the stack's members.
func (s *stack) returned() membership.Return {
	before, _ := s.members()
	back, home := membership.Return{Earlier: before.Own.Members}, clusterKey(s.homeArguments())
	for _, it := range s.applied {
		switch id := it.id(); {
		case it.node.Cluster != home:
		case it.staysChanged != "":
			back.Staying = append(back.Staying, id)
		case before.Own.Member(id).Stamp == before.Deployed[id].Stamp:
			back.Restored = append(back.Restored, id)
		}
	}
	return back
}

// undoEarlierRuns goes on to where the first of some stopped runs began, of which only the history knows.
func (s *stack) undoEarlierRuns(ctx context.Context, resumed []*stackhistory.Run) {
	if len(resumed) == 0 || ctx.Err() != nil {
		return
	}
	s.undone = cmp.Or(s.undone, &rollbackResult{})
	request := revert.Request{
		Name: s.params.Name, To: revert.Destination{Number: resumed[0].Previous}, IsUndo: true,
		Params: &rollingback.Params{}, Listed: map[membership.ID]string{}, LeavesDrift: true,
	}
	for _, entry := range s.listing().Entries {
		request.Listed[entry.ID] = entry.Version
	}
	args := s.arguments(&item{}, nil, params.Fields(reflect.TypeFor[rollingback.Params]()))
	var result revert.Result
	err := params.Read(args, request.Params)
	request.Params.KeepData = true
	if err == nil {
		err = s.atHome(ctx, func(ctx context.Context, client *kube.Client) error {
			return revert.Run(ctx, s.task, client, request, &result)
		})
	}
	for _, p := range result.Packages {
		id := membership.ID{Package: p.Name, Namespace: p.Namespace}
		isDeployed := p.FromVersion != ""
		if p.Differs && isDeployed {
			s.history.isStillHalfway = true
			s.undone.NotUndone = append(s.undone.NotUndone, id.String())
			s.undone.causes = append(s.undone.causes, id.String()+" stays as it is, since "+p.Msg)
		}
		list := map[string]*[]string{revert.Present: &s.undone.Restored, revert.Absent: &s.undone.Removed}[p.State]
		if p.Status != revert.StatusChanged || slices.Contains(*list, id.String()) {
			continue
		}
		*list = append(*list, id.String())
		for _, it := range s.items {
			if it.id() == id && it.latest != nil {
				it.latest.summary.Deployed = p.State == revert.Present
				it.latest.summary.DeployedVersion = p.Version
				it.status = cmp.Or(map[string]string{statusOK: statusUndone}[it.status], it.status)
			}
		}
	}
	s.undone.ActionsRan = append(s.undone.ActionsRan, result.ChangedUndeclared...)
	if err != nil {
		s.history.isStillHalfway = true
		s.undone.causes = append(s.undone.causes, fmt.Sprintf("Run %d had stopped halfway, and is not undone: %v",
			resumed[0].Number, err))
	}
	s.undone.Complete = len(s.undone.causes) == 0
}

// undoSteps stand for the return of the packages that the run removes. A deploy lists its own undo.
func (s *stack) undoSteps() flow.Sequence {
	undo := flow.Step{Kind: flow.Undo, IfFailed: true}
	for _, it := range s.items {
		if !s.params.RollbackOnFailure || !it.absent || it.skipped || s.isPruneAfterAll(it) {
			continue
		}
		for step := range it.planned.summary.Steps.All() {
			if step.Kind == flow.Uninstall || step.Kind == flow.Record {
				undo.Targets = append(undo.Targets, step.Targets...)
			}
		}
	}
	undo.Targets = slices.Compact(slices.Sorted(slices.Values(undo.Targets)))
	return flow.Sequence{{CleanUp: flow.Sequence{undo}}}
}

// describeUndo ends the message of a run that has failed.
func (s *stack) describeUndo(kept ownership.Kept) string {
	switch {
	case s.isCommitted:
		return "\nThe run was not undone, since every package had been deployed when the pruning failed."
	case s.undone == nil:
		return ""
	}
	text := "\nThe whole run was undone."
	if !s.undone.Complete {
		text = "\nThe run was undone in part."
	}
	say := func(format string, names []string) {
		if len(names) > 0 {
			text += "\n" + fmt.Sprintf(format, abridge(names))
		}
	}
	say("These are back at their earlier deploys: %s.", s.undone.Restored)
	say("These had been added, and are gone again: %s.", s.undone.Removed)
	say("These are kept, so that no data is lost: %s.", kept.Names())
	say("Actions cannot be undone, and those of these components ran: %s.", s.undone.ActionsRan)
	say("The files of these components stay on the host until the earlier release's task runs again: %s.",
		s.undone.FilesWritten)
	for _, cause := range s.undone.causes {
		text += "\n" + strings.TrimSuffix(strings.ReplaceAll(cause, "\n", "\n  "), ".") + "."
	}
	return text
}
