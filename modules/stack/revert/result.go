package revert

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/restore"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/rollingback"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/stackhistory"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/journal"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/plan"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Result holds the result keys of zarf_stack_rollback.
type Result struct {
	module.Report
	Name       string                `json:"name" result:"verbatim" doc:"The stack's name."`
	ToNumber   int                   `json:"toNumber" doc:"The number of the run to which it returns."`
	Run        stackhistory.Standing `json:"run" doc:"Where the stack stands in its history after the task. In check mode, where it stands now."`
	PlanDigest string                `json:"planDigest" result:"verbatim" doc:"Names the plan that the task found. Give it as plan_digest to apply exactly that plan. Empty if a package cannot go back."`
	Packages   []PackageResult       `json:"packages" doc:"Every package concerned, in the order in which they go back."`
	Steps      []plan.Listed         `json:"steps" doc:"Every write of the task, in order. Check mode lists the same."`
	ownership.Leaving
}

// PackageResult says what became of one package.
type PackageResult struct {
	Name        string          `json:"name" result:"verbatim" doc:"The package's name."`
	Namespace   string          `json:"namespace" result:"verbatim" doc:"The namespace that overrides the package's own, or empty."`
	Version     string          `json:"version" result:"verbatim" doc:"The version that it had at that run, or empty if it has been added since."`
	FromVersion string          `json:"fromVersion" result:"verbatim" doc:"The version in zarf's record before the task."`
	State       string          `json:"state" result:"verbatim" doc:"present, or absent if it has been added since."`
	Status      string          `json:"status" result:"verbatim" doc:"ok, changed, failed, blocked by a refusal, or skipped."`
	Msg         string          `json:"msg" doc:"What happened to it, or why it failed or was skipped."`
	Reasons     []module.Reason `json:"reasons" doc:"Why it changed, or would change, something."`
	Differs     bool            `json:"differs" doc:"Whether it is skipped though it may not be as it was at that run."`
}

// The values of a package's status, and of its state.
const (
	StatusOK      = "ok"
	StatusChanged = "changed"
	StatusFailed  = "failed"
	StatusBlocked = "blocked"
	StatusSkipped = "skipped"

	Present = "present"
	Absent  = "absent"
)

const listedAtMost = 10

func abridge(names []string) string { return strings.Join(phrase.Abridge(names, listedAtMost), ", ") }

// report fills in the result, and returns the failures of all the packages.
func (r *rollback) report(result *Result, isRefused bool) error {
	result.ToNumber = r.target.Number
	result.Run = r.past.Standing()
	result.PlanDigest = r.digest
	result.ChangedSignal = module.SignalComplete
	result.Reasons = nil // They return with their packages' names.
	var changed, failures []string
	var kept ownership.Kept
	for _, p := range r.parts {
		described := r.describe(p, isRefused)
		result.Packages = append(result.Packages, described)
		for _, reason := range described.Reasons {
			reason.Component = strings.TrimSuffix(p.id.String()+"/"+reason.Component, "/")
			result.Reasons = append(result.Reasons, reason)
		}
		switch described.Status {
		case StatusFailed:
			failures = append(failures, p.id.String()+": "+strings.ReplaceAll(described.Msg, "\n", "\n  "))
		case StatusChanged:
			changed = append(changed, described.Msg)
			kept = append(kept, p.plan.Kept...)
			r.noteLastingEffects(result, p)
		}
		r.passOn(p)
	}
	if !isRefused {
		result.Steps = r.steps()
	}
	result.Leaving = kept.Report(r.task)
	if names := result.ChangedUndeclared; len(names) > 0 {
		result.ChangedSignal = module.SignalPartial
		r.task.Warn("a rollback does not undo the actions, host files, git repositories or injected data of %s. "+
			"The earlier release's task restores the files and repositories", abridge(names))
	}
	return r.conclude(changed, failures, isRefused)
}

func (r *rollback) conclude(changed, failures []string, isRefused bool) error {
	to, list := nameOf(r.target.Number, r.label()), "\n- "+strings.Join(failures, "\n- ")
	var amiss []string
	for _, p := range r.parts {
		if p.isAmiss {
			amiss = append(amiss, p.id.String())
		}
	}
	if len(amiss) > 0 && len(failures) == 0 {
		to += ", except for " + abridge(amiss)
	}
	switch {
	case len(failures) > 0 && isRefused:
		return fmt.Errorf("the stack %s cannot return to %s, so nothing was written:%s", r.Name, to, list)
	case len(failures) > 0:
		return fmt.Errorf("the stack %s has returned to %s only in part:%s", r.Name, to, list)
	case isRefused:
	case len(changed) == 0:
		r.task.Msg = fmt.Sprintf("stack %s is as it was at %s", r.Name, to)
	case r.task.CheckMode:
		r.task.Msg = fmt.Sprintf("stack %s would return to %s: %s", r.Name, to, abridge(changed))
	default:
		r.task.Msg = fmt.Sprintf("stack %s has returned to %s: %s", r.Name, to, abridge(changed))
	}
	return nil
}

func (r *rollback) describe(p *part, isRefused bool) PackageResult {
	described := PackageResult{Name: p.id.Package, Namespace: p.id.Namespace, FromVersion: p.now.Version, State: Absent}
	if p.then != nil {
		described.Version = p.then.Version
		described.State = Present
	}
	changes := p.plan != nil && p.plan.Changes()
	if p.answer != nil {
		changes = p.answer.Changed
		described.Reasons = p.answer.Report.Reasons
	} else if p.plan != nil {
		described.Reasons = p.plan.Reasons
	}
	name := strings.TrimSpace(p.id.String() + " " + p.now.Version)
	switch {
	case !p.isActive():
		described.Status, described.Msg = StatusSkipped, p.stays
		described.Differs = p.isAmiss
	case p.failure != nil:
		described.Status, described.Msg = StatusFailed, kube.Explain(p.failure).Error()
	case p.hasFailed():
		described.Status, described.Msg = StatusFailed, p.answer.Msg
	case !changes:
		described.Status, described.Msg = StatusOK, name+" is as it was"
	case isRefused, p.answer == nil && !r.task.CheckMode:
		described.Status, described.Msg = StatusBlocked, "not started, as the task was refused or stopped"
	case p.then == nil:
		described.Status, described.Msg = StatusChanged, name+" removed"
	case p.then.Version == p.now.Version:
		described.Status, described.Msg = StatusChanged, fmt.Sprintf("%s back to deploy %d", name, p.seen.Entry.Number)
	default:
		described.Status, described.Msg = StatusChanged, name+" back to "+cmp.Or(p.then.Version, "no version")
	}
	return described
}

// passOn gives the task a package's warnings, and the diffs of its run.
func (r *rollback) passOn(p *part) {
	var warnings []string
	switch {
	case p.answer != nil:
		warnings = p.answer.Warnings
		r.task.AddDiff(p.answer.Diffs...)
	case p.plan != nil:
		warnings = p.plan.Warnings
	case p.isAmiss:
		warnings = []string{"it stays as it is, since " + p.stays}
	}
	for _, warning := range warnings {
		r.task.Warn("%s: %s", p.id, warning)
	}
	if p.plan != nil && p.seen.Entry != nil && p.seen.Entry.Mark() != p.then.Mark {
		r.task.Warn("%s has been removed and deployed afresh since that run, "+
			"and goes by that deploy of the same build, whose variables and values may differ", p.id)
	}
}

// noteLastingEffects names what the package's actions have done, and those that its removal passes over.
func (r *rollback) noteLastingEffects(result *Result, p *part) {
	for _, component := range rollingback.Effects(p.seen, p.plan) {
		result.ChangedUndeclared = append(result.ChangedUndeclared, p.id.String()+"/"+component)
	}
	if names := restore.WithRemovalActions(p.seen.Record, p.seen.Added.Components); len(names) > 0 {
		r.task.Warn("%s: a rollback runs no action, and so not the removal actions of %s. "+
			"Where they matter, use zarf_package_remove before the rollback", p.id, abridge(names))
	}
}

func (r *rollback) steps() []plan.Listed {
	var steps []plan.Listed
	for _, p := range r.active() {
		steps = append(steps, plan.List(p.id.String(), p.plan.Steps)...)
	}
	if r.changes() {
		steps = append(steps, plan.List("", journal.Steps(r.Name))...)
	}
	return steps
}
