package remove

import (
	"fmt"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/removing"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

type result struct {
	module.Report
	Package packageResult `json:"package" doc:"The package, and what the task sets out to remove of it."`
	Steps   []flow.Listed `json:"steps" doc:"Every write of the task, in order. Check mode lists the same."`
}

type packageResult struct {
	Name       string   `json:"name" result:"verbatim" doc:"The package's name."`
	Components []string `json:"components" result:"verbatim" doc:"The components that go, in the order of their removal."`
	Releases   []string `json:"releases" result:"verbatim" doc:"The Helm releases that go with them, as namespace/name."`
	Remaining  []string `json:"remaining" result:"verbatim" doc:"The components that stay deployed."`
	ownership.Leaving
}

func (r *removal) report(p plan) {
	described := &r.result.Package
	r.result.ChangedSignal, described.Remaining = module.SignalComplete, p.remaining
	described.Leaving = p.kept.Report(r.task)
	r.result.Steps = p.Steps.List()
	for _, going := range p.uninstalls() {
		described.Releases = append(described.Releases, going.Key())
	}
	for _, step := range p.going {
		described.Components = append(described.Components, step.Name)
		if step.runsCommands() {
			r.result.ChangedSignal = module.SignalPartial
			r.result.ChangedUndeclared = append(r.result.ChangedUndeclared, step.Name)
		}
	}
	verb := map[bool]string{true: "would remove", false: "removed"}[r.task.CheckMode]
	switch {
	case len(p.going) > 0:
		r.task.Msg = fmt.Sprintf("%s %s (%s)", verb, r.subject.Package, strings.Join(described.Components, ", "))
	case p.Changes():
		r.task.Msg = fmt.Sprintf("%s the empty record of %s", verb, r.subject.Package)
	case len(p.remaining) > 0:
		r.task.Msg = fmt.Sprintf("the selected components of %s are not deployed", r.subject.Package)
	default:
		r.task.Msg = r.subject.Package + " is not deployed"
	}
}

// addDiffs shows the objects that go, or the reasons if there are none.
func (r *removal) addDiffs(s *observed, deletions []removing.Deletion, p plan) error {
	if !r.task.WantDiff {
		return nil
	}
	if len(deletions) == 0 {
		for _, reason := range p.Reasons {
			r.task.AddDiff(module.Diff{Prepared: reason.Detail + "\n"})
		}
	}
	err := removing.AddDiffs(r.task, s.receiptsBefore, deletions)
	r.task.AddDiff(p.Steps.CascadeDiffs()...)
	return err
}
