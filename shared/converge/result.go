package converge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/record"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Result holds the result keys of init and deploy.
type Result struct {
	module.Report
	Package PackageResult `json:"package" doc:"The package, as it stands after the task."`
}

// PackageResult describes the package of a task.
type PackageResult struct {
	Name           string                         `json:"name" result:"verbatim" doc:"The package's name."`
	Version        string                         `json:"version" result:"verbatim" doc:"The package's own version."`
	Identity       string                         `json:"identity" result:"verbatim" doc:"The SHA-256 of the built zarf.yaml, which covers all of the package's content."`
	Components     []string                       `json:"components" result:"verbatim" doc:"The components that the task selects."`
	Releases       []ReleaseResult                `json:"releases" result:"verbatim" doc:"The Helm releases of those components that exist."`
	ConnectStrings map[string]state.ConnectString `json:"connectStrings" doc:"The names for zarf connect, each with a description and a url."`
	Leftovers      []string                       `json:"leftovers" result:"verbatim" doc:"Components and releases that an earlier build of the package deployed and this one has dropped. They stay until they are removed."`
}

// ReleaseResult describes one Helm release.
type ReleaseResult struct {
	Component string `json:"component" doc:"The component that deploys it."`
	Name      string `json:"name" doc:"The release's name."`
	Namespace string `json:"namespace" doc:"The release's namespace."`
	Revision  int    `json:"revision" doc:"Its latest revision."`
	Status    string `json:"status" doc:"Helm's status of that revision."`
}

// report fills in the result from an assessment.
func (r *run) report(a *assessment) {
	r.reportPlan(a.Situation, a.plan)
	r.describe(a.Situation)
	for _, component := range a.Components {
		for _, warning := range component.warnings {
			if r.task.CheckMode || !slices.Contains(a.plan.deploy, component.Name) {
				r.task.Warn("%s", warning)
			}
		}
	}
}

// describe fills in what the situation says of the package.
func (r *run) describe(s *Situation) {
	described := &r.result.Package
	described.Releases = nil
	for _, component := range s.Components {
		for _, release := range component.stored() {
			described.Releases = append(described.Releases,
				ReleaseResult{component.Name, release.Name, release.Namespace, release.Revision, release.Status})
		}
	}
	if s.Record != nil {
		described.ConnectStrings = s.Record.ConnectStrings
		r.reportLeftovers(s)
	}
}

// reportLeftovers names what the record holds and the package no longer does.
func (r *run) reportLeftovers(s *Situation) {
	var current []string
	for _, component := range s.Components {
		for _, release := range component.releases {
			current = append(current, release.key())
		}
	}
	var leftovers []string
	for _, deployed := range s.Record.DeployedComponents {
		if !slices.Contains(componentNames(r.Package.Definition.Components), deployed.Name) {
			leftovers = append(leftovers, "component "+deployed.Name)
			r.task.Warn("component %s is deployed, but this build of %s no longer has it; to remove it, name it in the components of zarf_package_remove",
				deployed.Name, r.subject.Package)
		}
	}
	for _, component := range s.Components {
		deployed := record.Component(s.Record, component.Name)
		if deployed == nil || component.Inert {
			continue
		}
		for _, chart := range deployed.InstalledCharts {
			if key := releaseKey(chart.Namespace, chart.ChartName); !slices.Contains(current, key) {
				leftovers = append(leftovers, "release "+key)
				r.task.Warn("Helm release %s is deployed, but this build of %s no longer has it; it goes when component %s is removed",
					key, r.subject.Package, component.Name)
			}
		}
	}
	r.result.Package.Leftovers = leftovers
}

// reportPlan says why the task changes something, and how far that can be known.
func (r *run) reportPlan(s *Situation, p plan) {
	r.result.Reasons = p.reasons
	r.result.ChangedSignal, r.result.ChangedUndeclared = module.SignalComplete, nil
	for _, component := range s.Components {
		if isOpaque(component.ZarfComponent) && !component.Inert {
			r.result.ChangedSignal = module.SignalPartial
			r.result.ChangedUndeclared = append(r.result.ChangedUndeclared, component.Name)
		}
	}
	name := strings.TrimSpace(r.subject.Package + " " + r.Package.Definition.Metadata.Version)
	verb := map[bool]string{true: "would deploy", false: "deployed"}[r.task.CheckMode]
	switch {
	case p.empty():
		r.task.Msg = name + " is converged"
	case len(p.deploy) == 0:
		r.task.Msg = fmt.Sprintf("%s needs no deploy, only its pull Secrets: %s", name, summarise(p.reasons))
	default:
		r.task.Msg = fmt.Sprintf("%s %s (%s): %s", verb, name, strings.Join(p.deploy, ", "), summarise(p.reasons))
	}
}

func summarise(reasons []module.Reason) string {
	var details []string
	for _, reason := range reasons {
		if !slices.Contains(details, reason.Detail) {
			details = append(details, reason.Detail)
		}
	}
	const shown = 3
	if len(details) > shown {
		details = append(details[:shown], fmt.Sprintf("and %d more", len(details)-shown))
	}
	return strings.Join(details, "; ")
}

func componentNames(components []v1alpha1.ZarfComponent) []string {
	names := make([]string, len(components))
	for i, component := range components {
		names[i] = component.Name
	}
	return names
}
