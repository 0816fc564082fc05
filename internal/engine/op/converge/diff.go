package converge

import (
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/preview"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/outcome"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/plan"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// showOutcome is the diff of a real run, which also masks where the deploy turned out to put secrets.
func showOutcome(task *module.Task, p *plan.Plan, out *outcome.Outcome) error {
	var sensitive preview.Fields
	for _, fields := range out.Sensitive {
		sensitive = append(sensitive, fields...)
	}
	return showDiff(task, p, out.Changes, nil, sensitive...)
}

// showDiff shows the changes to objects and host files, then those that have no before and after,
// and then what is unknown.
func showDiff(
	task *module.Task, p *plan.Plan, changes []drift.Change, unknowns []module.Diff, sensitive ...string,
) error {
	if !task.WantDiff || !p.Changes() {
		return nil
	}
	masker := p.Diff.Masker
	masker.Secrets = task.Secrets
	masker.Fields = slices.Concat(masker.Fields, sensitive)
	diffs, err := masker.Diffs(slices.Concat(p.Steps.Changes(flow.Relabel), changes))
	if err != nil {
		return err
	}
	task.AddDiff(slices.Concat(diffs, masker.FileDiffs(p.Diff.Files), preview.Lines(p.Diff.Pushes))...)
	if notes := p.Notes(len(diffs) > 0); notes != "" {
		task.AddDiff(module.Diff{Prepared: notes})
	}
	task.AddDiff(unknowns...)
	return nil
}
