package remove

import (
	"errors"
	"fmt"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/flow"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/ownership"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/removing"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

type request struct {
	components                        []string
	force, skipVersionCheck, keepData bool
}

// plan is what a run would do.
type plan struct {
	flow.Verdict
	// steps are the components to remove, last deployed first, each with only the releases that go with it.
	steps []component
	// remaining names the components that stay deployed.
	remaining []string
	// deletions are the objects that go, and kept those that outlive each release.
	deletions []removing.Deletion
	kept      map[string][]kube.Ref
	data      ownership.Data
}

func (p *plan) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

// uninstalls lists the releases that go and that Helm still has, each once.
func (p *plan) uninstalls() []*kube.Release {
	var releases []*kube.Release
	for _, step := range p.steps {
		for _, going := range step.releases {
			if going.latest != nil && !slices.ContainsFunc(releases, func(r *kube.Release) bool { return r.Key() == going.String() }) {
				releases = append(releases, going.latest)
			}
		}
	}
	return releases
}

func decide(have inventory, asked request) (p plan) {
	if have.clusterNotAsked != nil {
		// It is no error, since a component such as k3s takes its cluster and kubeconfig with it.
		p.warn("only this host was asked, and %s may be recorded in a cluster: %v", have.name, have.clusterNotAsked)
	}
	if p.Refusal = p.planSteps(have, asked); p.Refusal != nil {
		return p
	}
	if have.hasRecord && len(p.steps)+len(p.remaining) == 0 {
		p.Reasons = []module.Reason{{Reason: "record", Detail: "zarf's record of the package is left, with no component"}}
	}
	if len(p.steps) > 0 && !asked.skipVersionCheck {
		p.Refusal = versionRefusal(have)
	}
	if p.Refusal == nil && len(p.uninstalls()) > 0 {
		if p.Incomplete = have.objects == nil; !p.Incomplete {
			p.planObjects(*have.objects, asked.keepData)
		}
	}
	return p
}

func (p *plan) planSteps(have inventory, asked request) error {
	deployed := have.hasRecord || slices.ContainsFunc(have.components, component.present)
	selected, err := selection(have, asked.components, deployed || have.fromSource)
	if err != nil {
		return err
	}
	var staying []component
	for _, candidate := range have.components {
		if candidate.present() && !selected[candidate.Name] {
			staying, p.remaining = append(staying, candidate), append(p.remaining, candidate.Name)
		}
	}
	var problems []error
	for _, candidate := range slices.Backward(have.components) {
		forced := asked.force && have.fromSource && candidate.runsCommands() && !candidate.RequiresCluster() && candidate.runsHere()
		if !selected[candidate.Name] || (!candidate.present() && !forced) {
			continue
		}
		problems = append(problems, componentRefusal(have, candidate, asked.force))
		p.Reasons = append(p.Reasons, reasonFor(candidate))
		candidate.releases = p.releasesToGo(candidate, staying)
		p.steps = append(p.steps, candidate)
		for _, key := range candidate.remainsOn() {
			p.warn("%s is still deployed; to remove it, run this task there too, with the package's file or address", key)
		}
	}
	return errors.Join(problems...)
}

func (p *plan) planObjects(objects ownership.Observed, keepData bool) {
	uninstall := ownership.PlanUninstall(objects)
	if keepData {
		uninstall = ownership.PlanUninstallKeepingData(objects)
	}
	p.kept, p.Warnings, p.Refusal = uninstall.Kept, append(p.Warnings, uninstall.Warnings...), uninstall.Refusal
	p.data, p.deletions = uninstall.Data, removing.Deletions(p.uninstalls(), objects, uninstall)
}

func reasonFor(going component) module.Reason {
	reason := module.Reason{Component: going.Name, Reason: "deployed", Detail: "component " + going.Name + " is deployed"}
	switch {
	case going.recorded:
	case going.onHost:
		reason.Detail += " on this host"
	case going.present():
		reason.Detail += ", though zarf's record has lost it"
	default:
		reason.Reason, reason.Detail = "forced", "force is set"
	}
	return reason
}

// releasesToGo spares the releases that something else lives on, which zarf would uninstall.
func (p *plan) releasesToGo(going component, staying []component) []release {
	var uninstalled []release
	for _, candidate := range going.releases {
		holder := candidate.takenBy
		for _, other := range staying {
			shares := slices.ContainsFunc(other.releases, func(r release) bool { return r.current && r.String() == candidate.String() })
			if shares && other.Name == seed {
				p.warn("%s shares Helm release %s with %s, and loses it too", seed, candidate, going.Name)
			} else if shares {
				holder = "component " + other.Name
			}
		}
		if holder == "" {
			uninstalled = append(uninstalled, candidate)
		} else {
			p.warn("Helm release %s stays, because %s deploys it too", candidate, holder)
		}
	}
	return uninstalled
}
