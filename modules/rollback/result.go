package rollback

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/preview"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/removing"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/restore"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

type result struct {
	module.Report
	Package packageResult `json:"package" doc:"The package, as it stands after the task."`
	Steps   []flow.Listed `json:"steps" doc:"Every write of the task, in order. Check mode lists the same."`
}

type packageResult struct {
	Name        string          `json:"name" result:"verbatim" doc:"The package's name."`
	Version     string          `json:"version" result:"verbatim" doc:"The version that it returns to."`
	Identity    string          `json:"identity" result:"verbatim" doc:"The identity of that build. Empty if the zarf command line deployed it."`
	FromVersion string          `json:"fromVersion" result:"verbatim" doc:"The version in zarf's record before the task."`
	Releases    []releaseResult `json:"releases" result:"verbatim" doc:"The Helm releases that are rolled back."`
	Leftovers   []string        `json:"leftovers" result:"verbatim" doc:"Components and releases that were deployed later, and stay."`
	ownership.Leaving
}

type releaseResult struct {
	Component  string `json:"component" doc:"The component that deploys it."`
	Name       string `json:"name" doc:"The release's name."`
	Namespace  string `json:"namespace" doc:"The release's namespace."`
	ToRevision int    `json:"toRevision" doc:"The revision that it returns to."`
	Revision   int    `json:"revision" doc:"Its latest revision, which after a rollback is a copy of that one."`
}

func (r *rollback) report(_ context.Context, seen *observed, p *restore.Plan) error {
	r.describe(seen, p)
	masker, err := r.masker(seen, p)
	if err != nil {
		return err
	}
	return r.addDiffs(masker, p.Steps.Changes(), p)
}

func (r *rollback) describe(seen *observed, p *restore.Plan) {
	described := &r.result.Package
	described.Version = seen.entry.Version
	described.Identity = seen.entry.Identity
	described.FromVersion = seen.Record.Data.Metadata.Version
	described.Leftovers = p.Leftovers
	described.Leaving = p.Kept.Report(r.task)
	r.result.Steps = p.Steps.List()
	for _, release := range p.Rollbacks {
		described.Releases = append(described.Releases, releaseResult{
			release.Component, release.Name, release.Namespace, release.Target.Revision, release.Latest.Revision,
		})
	}
	to := cmp.Or(described.Version, fmt.Sprintf("deploy %d", seen.entry.Number))
	if !p.Changes() {
		r.task.Msg = fmt.Sprintf("%s is at %s", described.Name, to)
		return
	}
	if described.FromVersion == described.Version {
		to = fmt.Sprintf("deploy %d", seen.entry.Number)
	}
	verb := map[bool]string{true: "would roll", false: "rolled"}[r.task.CheckMode]
	r.task.Msg = fmt.Sprintf("%s %s back to %s", verb, strings.TrimSpace(described.Name+" "+described.FromVersion), to)
	r.warnOfWhatStays(seen, p)
}

func (r *rollback) warnOfWhatStays(seen *observed, p *restore.Plan) {
	if len(p.Leftovers) > 0 {
		r.task.Warn("what was deployed later stays: %s. To remove it, run the earlier deploy's task with prune: true",
			strings.Join(p.Leftovers, ", "))
	}
	for _, component := range seen.Record.Data.Components {
		actions := component.Actions.OnDeploy
		effects := len(actions.Before) + len(actions.After) + len(actions.OnSuccess) +
			len(component.Files) + len(component.Repos) + len(component.DataInjections)
		if effects > 0 && slices.Contains(p.Components, component.Name) {
			r.result.ChangedSignal = module.SignalPartial
			r.result.ChangedUndeclared = append(r.result.ChangedUndeclared, component.Name)
		}
	}
	if names := r.result.ChangedUndeclared; len(names) > 0 {
		r.task.Warn("a rollback does not undo the actions, host files, git repositories or injected data of %s. "+
			"The earlier deploy's task restores the files and repositories",
			strings.Join(names, ", "))
	}
}

// masker hides the values on each side that no receipt describes: the task knows none of the inputs.
// Call it before the receipts change.
func (r *rollback) masker(seen *observed, p *restore.Plan) (preview.Masker, error) {
	receipts := seen.Receipts.ForMasking(nil, seen.request.Point.Receipts)
	masker := preview.Masker{Secrets: r.task.Secrets}
	for _, release := range p.Rollbacks {
		from, fromErr := removing.Masker(r.task.Secrets, receipts, release.Latest)
		to, toErr := removing.Masker(r.task.Secrets, receipts, release.Target)
		if err := errors.Join(fromErr, toErr); err != nil {
			return masker, err
		}
		masker.Fields = from.Fields
		masker.HideOld = masker.HideOld || from.HideOld
		masker.HideAll = masker.HideAll || to.HideOld
	}
	return masker, nil
}

// addDiffs shows the objects, and then the reasons that have none to show.
func (r *rollback) addDiffs(masker preview.Masker, changes []drift.Change, p *restore.Plan) error {
	if !r.task.WantDiff {
		return nil
	}
	diffs, err := masker.Diffs(changes)
	r.task.AddDiff(append(diffs, p.Steps.CascadeDiffs()...)...)
	for _, reason := range p.Reasons {
		if len(changes) == 0 || reason.Reason == "image" {
			r.task.AddDiff(module.Diff{Prepared: reason.Detail + "\n"})
		}
	}
	return err
}
