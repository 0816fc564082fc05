package rollback

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/restore"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/rollingback"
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

func (r *rollback) describe(seen *rollingback.Observed, p *restore.Plan) {
	described := &r.result.Package
	described.Version = seen.Entry.Version
	described.Identity = seen.Entry.Identity
	described.FromVersion = seen.Record.Data.Metadata.Version
	described.Leftovers = p.Leftovers
	described.Leaving = p.Kept.Report(r.task)
	r.result.Steps = p.Steps.List()
	for _, release := range p.Rollbacks {
		described.Releases = append(described.Releases, releaseResult{
			release.Component, release.Name, release.Namespace, release.Target.Revision, release.Latest.Revision,
		})
	}
	to := cmp.Or(described.Version, fmt.Sprintf("deploy %d", seen.Entry.Number))
	if !p.Changes() {
		r.task.Msg = fmt.Sprintf("%s is at %s", described.Name, to)
		return
	}
	if described.FromVersion == described.Version {
		to = fmt.Sprintf("deploy %d", seen.Entry.Number)
	}
	verb := map[bool]string{true: "would roll", false: "rolled"}[r.task.CheckMode]
	r.task.Msg = fmt.Sprintf("%s %s back to %s", verb, strings.TrimSpace(described.Name+" "+described.FromVersion), to)
	r.warnOfWhatStays(seen, p)
}

func (r *rollback) warnOfWhatStays(seen *rollingback.Observed, p *restore.Plan) {
	if len(p.Leftovers) > 0 {
		r.task.Warn("what was deployed later stays: %s. To remove it, run the earlier deploy's task with prune: true",
			strings.Join(p.Leftovers, ", "))
	}
	if names := rollingback.Effects(seen, p); len(names) > 0 {
		r.result.ChangedSignal = module.SignalPartial
		r.result.ChangedUndeclared = names
		r.task.Warn("a rollback does not undo the actions, host files, git repositories or injected data of %s. "+
			"The earlier deploy's task restores the files and repositories",
			strings.Join(names, ", "))
	}
}
