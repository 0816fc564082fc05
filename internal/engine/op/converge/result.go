package converge

import (
	"fmt"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/outcome"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/plan"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Result holds the result keys of init and deploy.
type Result struct {
	module.Report
	Package        PackageResult     `json:"package" doc:"The package, as it stands after the task."`
	Outputs        map[string]string `json:"outputs" result:"verbatim" doc:"The variables that outputs names, by upper-case name. A sensitive one is masked, unless include_credentials is set."`
	Rollback       *RollbackResult   `json:"rollback" doc:"What rollback_on_failure did. Null unless the deploy failed with it set."`
	OutputsUnknown []string          `json:"outputsUnknown" result:"verbatim" doc:"The outputs that an action has yet to set, as in check mode. Each has a stand-in that starts with unknown-."`
	Unrepaired     []string          `json:"unrepaired" doc:"The ways in which the cluster still differs from the package, where no repair is safe. Each is also a warning."`
	Steps          []flow.Listed     `json:"steps" doc:"Every write of the task, in order. Check mode lists the same."`
	PlanDigest     string            `json:"planDigest" result:"verbatim" doc:"Names the plan that the task found. Give it as plan_digest to apply exactly that plan. Empty if the task is refused for another cause."`
}

// PackageResult describes the package of a task.
type PackageResult struct {
	Name           string                         `json:"name" result:"verbatim" doc:"The package's name."`
	Version        string                         `json:"version" result:"verbatim" doc:"The package's own version."`
	Identity       string                         `json:"identity" result:"verbatim" doc:"The SHA-256 of the built zarf.yaml, which covers all of the package's content."`
	Components     []string                       `json:"components" result:"verbatim" doc:"The components that the task selects."`
	Releases       []ReleaseResult                `json:"releases" result:"verbatim" doc:"The Helm releases of those components that exist."`
	ConnectStrings map[string]state.ConnectString `json:"connectStrings" doc:"The names for zarf connect, each with a description and a url."`
	Leftovers      []string                       `json:"leftovers" result:"verbatim" doc:"Components and releases that an earlier build of the package deployed and this one has dropped. They stay unless prune is set."`
	Pruned         []string                       `json:"pruned" result:"verbatim" doc:"The components and releases that prune removed, or in check mode would."`
	ownership.Leaving
}

// ReleaseResult describes one Helm release.
type ReleaseResult struct {
	Component string `json:"component" doc:"The component that deploys it."`
	Name      string `json:"name" doc:"The release's name."`
	Namespace string `json:"namespace" doc:"The release's namespace."`
	Revision  int    `json:"revision" doc:"Its latest revision."`
	Status    string `json:"status" doc:"Helm's status of that revision."`
}

// describePlan says why the task changes something, and how far that can be known.
func (r *Result) describePlan(task *module.Task, want *desired.Desired, seen *observed.Snapshot, p *plan.Plan) {
	r.Package.Leftovers, r.ChangedUndeclared, r.ChangedSignal = p.Leftovers, p.Opaque, module.SignalComplete
	if len(p.Opaque) > 0 {
		r.ChangedSignal = module.SignalPartial
	}
	r.Steps = p.Steps.List()
	r.Unrepaired = p.Unrepaired
	r.describeStored(want, seen)
	name := strings.TrimSpace(want.Subject.Package + " " + want.Version())
	components := phrase.Fit(p.Deploy, ", ", componentsWidth)
	switch {
	case !p.Changes():
		task.Msg = name + " is converged"
	case len(p.Deploy) == 0 && len(p.Carry) > 0 && task.CheckMode:
		task.Msg = fmt.Sprintf("would record %s, of which no component needs a deploy: %s", name, summarise(p))
	case len(p.Deploy) == 0 && len(p.Carry) > 0:
		task.Msg = fmt.Sprintf("recorded %s, of which no component needed a deploy: %s", name, summarise(p))
	case len(p.Deploy) == 0:
		task.Msg = fmt.Sprintf("%s needs no deploy, only a repair: %s", name, summarise(p))
	case task.CheckMode:
		task.Msg = fmt.Sprintf("would deploy %s (%s): %s", name, components, summarise(p))
	default:
		task.Msg = fmt.Sprintf("deployed %s (%s): %s", name, components, inThePast.Replace(summarise(p)))
	}
}

func (r *Result) describeOutcome(
	task *module.Task, want *desired.Desired, out *outcome.Outcome, summary *stackitem.Summary,
) {
	r.ComponentsRan = out.Started
	if out.After != nil {
		r.describeStored(want, out.After)
		summary.Outputs = r.describeOutputs(task, want, out.After, nil)
		summary.DeployedVersion, summary.Deployed = plan.DeployedVersion(out.After)
	}
}

func (r *Result) describeStored(want *desired.Desired, s *observed.Snapshot) {
	r.Package.Releases = nil
	for _, component := range want.Components {
		for _, release := range s.Stored(component.Name) {
			r.Package.Releases = append(r.Package.Releases, ReleaseResult{
				component.Name, release.Name, release.Namespace, release.Revision, release.Status,
			})
		}
	}
	if s.Record != nil {
		r.Package.ConnectStrings = s.Record.ConnectStrings
	}
}
