package converge

import (
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/plan"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/removing"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// describePrune adds what goes to the result and to the message.
func (r *Result) describePrune(task *module.Task, want *desired.Desired, p *plan.Plan) {
	r.Package.Pruned = nil
	for _, step := range p.Prune.Parts {
		r.Package.Pruned = append(r.Package.Pruned, step.Names()...)
		if removing.RunsCommands(step.Component) {
			r.ChangedSignal = module.SignalPartial
			r.ChangedUndeclared = append(r.ChangedUndeclared, step.Component.Name)
		}
	}
	if len(r.Package.Pruned) == 0 {
		return
	}
	verb := "pruned "
	if task.CheckMode {
		verb = "would prune "
	}
	pruned := verb + strings.Join(phrase.Abridge(r.Package.Pruned, 3), ", ")
	if p.BringsBuild() {
		task.Msg += "\n" + pruned
	} else {
		task.Msg = pruned + " of " + strings.TrimSpace(want.Subject.Package+" "+want.Version())
	}
}

func (r *Result) describeKept(task *module.Task, summary *stackitem.Summary, kept ownership.Kept) {
	summary.Kept = kept
	r.Package.Leaving = kept.Report(task)
}

func showPruned(task *module.Task, p *plan.Plan, deletions []removing.Deletion) error {
	if !task.WantDiff {
		return nil
	}
	err := removing.AddDiffs(task, p.Prune.Receipts, deletions)
	task.AddDiff(p.Steps.CascadeDiffs()...)
	return err
}
