package stack

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/judge"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// outcome is what one run of an item's module, and of the check of its prerequisites, came to.
type outcome struct {
	answer  module.Answer
	summary stackitem.Summary
	// prerequisites holds the keys of their verdict.
	prerequisites map[string]any
	// isUnmet says that the verdict fails the item.
	isUnmet bool
}

func failure(err error) *outcome {
	return &outcome{answer: module.Answer{Failed: true, Msg: err.Error()}}
}

// idle says that a real run has nothing to do.
func (o *outcome) idle() bool { return !o.answer.Failed && !o.answer.Changed && !o.summary.Bookkeeping }

// runModule previews the item, or applies it.
func (s *stack) runModule(ctx context.Context, it *item, c call, part stackitem.Context, preview bool) *outcome {
	sub := module.Subtask{
		Module: it.module(), Args: c.args, CheckMode: preview, WantDiff: s.task.WantDiff, Prepare: it.prepare,
	}
	if preview {
		sub.Args = maps.Clone(c.args)
		sub.WantDiff = s.params.PlanFile != "" || (s.task.WantDiff && s.task.CheckMode)
		delete(sub.Args, "status_file")
	} else {
		sub.Label = it.name()
	}
	part.Pending, part.Shared, part.CheckHealth = c.pending, c.shared, s.params.CheckHealth
	part.Moves = it.moves
	if it.dropped != nil {
		part.ConfirmPrune = func(ctx context.Context) error { return s.confirmPrune(ctx, it, c.listing) }
	}
	// Under positions, another call of the task may yet deploy a skipped item.
	part.AsDeployed, part.TasksHaveRun = it.skipped && s.params.Positions == nil, !s.task.CheckMode
	answer := s.task.Run(stackitem.With(ctx, &part), sub)
	if it.dropped != nil && answer.Changed {
		answer.Report.Reasons = slices.Insert(answer.Report.Reasons, 0, s.droppedReason())
	}
	if !preview {
		part.Summary.Supply = stackitem.Supply{}
	}
	return &outcome{answer: answer, summary: part.Summary}
}

type verdict struct {
	judge.Verdict
	Document *document.Document `json:"document"`
}

// judgePrerequisites returns an outcome with no summary, which is empty if there is nothing to judge.
func (s *stack) judgePrerequisites(ctx context.Context, it *item, supplied prerequisite.Supplied, wait bool) *outcome {
	doc := it.pkg.prerequisites
	switch {
	case it.absent || it.skipped || !s.checksPrerequisites(it) || (doc == nil && it.pkg.prose == ""):
		return &outcome{}
	case doc == nil:
		return &outcome{answer: module.Answer{Warnings: []string{it.pkg.prose}}}
	}
	p := s.params
	settings := prerequisite.Settings{
		Enforce: p.EnforcePrerequisites, CheckPackages: p.CheckPackages, EngineNamespaces: p.EngineNamespaces,
	}
	sub := module.Subtask{Args: s.arguments(it, it.own, commonFields), CheckMode: s.task.CheckMode}
	delete(sub.Args, "status_file")
	if wait {
		settings.Wait = s.prerequisitesWait(it)
		sub.Label = it.name()
	}
	sub.Module = module.Define(module.Spec{Name: "zarf_stack"},
		func(ctx context.Context, task *module.Task, _ *struct{}, result *verdict) (err error) {
			result.Document = doc
			result.Verdict, _, err = prerequisite.Check(ctx, task, doc, settings, supplied)
			return err
		})
	answer := s.task.Run(ctx, sub)
	return &outcome{
		answer:        module.Answer{Failed: answer.Failed, Msg: answer.Msg, Warnings: answer.Warnings},
		prerequisites: answer.Keys,
	}
}

// after adds the verdict on the item's prerequisites, which came first.
func (o *outcome) after(judged *outcome) *outcome {
	o.prerequisites = judged.prerequisites
	o.answer.Warnings = slices.Concat(judged.answer.Warnings, o.answer.Warnings)
	o.isUnmet = judged.answer.Failed
	switch {
	case judged.answer.Failed && o.answer.Failed && o.answer.Msg != judged.answer.Msg:
		o.answer.Msg = judged.answer.Msg + "\n" + o.answer.Msg
	case judged.answer.Failed:
		o.answer.Failed = true
		o.answer.Changed = false
		o.answer.Msg = cmp.Or(judged.answer.Msg, o.answer.Msg)
	}
	return o
}
