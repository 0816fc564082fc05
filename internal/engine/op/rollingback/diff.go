package rollingback

import (
	"errors"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/preview"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/removing"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/restore"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// ShowDiff adds the diff of a plan that is not applied.
func (o *Operation) ShowDiff(seen *Observed, p *restore.Plan) error {
	shown, err := o.differ(seen, p)
	if err != nil {
		return err
	}
	return shown.add(changesOfRollbacks(p))
}

// changesOfRollbacks leaves out what the uninstalls delete, which is masked by their own revisions.
func changesOfRollbacks(p *restore.Plan) []drift.Change {
	var changes []drift.Change
	for step := range p.Steps.All() {
		if step.Kind != flow.Uninstall {
			changes = append(changes, step.Changes...)
		}
	}
	return changes
}

// differ hides the values on each side that no receipt describes: the task knows none of the inputs.
type differ struct {
	task     *module.Task
	plan     *restore.Plan
	receipts []*receipt.Receipt
	masker   preview.Masker
}

// differ must be called before the receipts change.
func (o *Operation) differ(seen *Observed, p *restore.Plan) (*differ, error) {
	d := &differ{task: o.Task, plan: p, receipts: seen.Receipts.ForMasking(nil, seen.point().Receipts)}
	d.masker.Secrets = o.Task.Secrets
	for _, release := range p.Rollbacks {
		from, fromErr := removing.Masker(o.Task.Secrets, d.receipts, release.Latest)
		to, toErr := removing.Masker(o.Task.Secrets, d.receipts, release.Target)
		if err := errors.Join(fromErr, toErr); err != nil {
			return nil, err
		}
		d.masker.Fields = from.Fields
		d.masker.HideOld = d.masker.HideOld || from.HideOld
		d.masker.HideAll = d.masker.HideAll || to.HideOld
	}
	return d, nil
}

// add shows the objects, and then the reasons that have none to show.
func (d *differ) add(changes []drift.Change) error {
	if !d.task.WantDiff {
		return nil
	}
	deletions := d.plan.Removal.Deletions
	if err := removing.AddDiffs(d.task, d.receipts, deletions); err != nil {
		return err
	}
	diffs, err := d.masker.Diffs(changes)
	d.task.AddDiff(append(diffs, d.plan.Steps.CascadeDiffs()...)...)
	for _, reason := range d.plan.Reasons {
		if len(changes)+len(deletions) == 0 || reason.Reason == "image" {
			d.task.AddDiff(module.Diff{Prepared: reason.Detail + "\n"})
		}
	}
	return err
}
