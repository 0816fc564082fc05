package remove

import (
	"errors"
	"fmt"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/k3s"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/removing"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

type request struct {
	subject                 receipt.Subject
	components              []string
	force, skipVersionCheck bool
	rules                   ownership.Rules
	// isPrune says that a stack has dropped the package, and no task names it.
	isPrune bool
}

// plan is what a run would do.
type plan struct {
	flow.Verdict
	// going are the components to remove, last deployed first, each with only the releases that go with it.
	going []component
	// remaining names the components that stay deployed, and staying holds their releases.
	remaining []string
	staying   []*kube.Release
	removal   removing.Removal
	// kept is the data that outlives the releases.
	kept ownership.Kept
}

func (p *plan) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

// uninstalls lists the releases that go and that Helm still has, each once.
func (p *plan) uninstalls() []*kube.Release { return releasesOf(p.going...) }

func releasesOf(components ...component) []*kube.Release {
	var releases []*kube.Release
	for _, c := range components {
		for _, listed := range c.releases {
			if listed.latest != nil &&
				!slices.ContainsFunc(releases, func(r *kube.Release) bool { return r.Key() == listed.String() }) {
				releases = append(releases, listed.latest)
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
	p.Refusal = p.choose(have, asked)
	if p.Refusal == nil && len(p.going) > 0 && !asked.skipVersionCheck {
		p.Refusal = versionRefusal(have)
	}
	if p.Refusal != nil {
		return p
	}
	if len(p.uninstalls()) > 0 {
		p.Incomplete = have.objects == nil
		if p.Incomplete {
			return p
		}
		p.removal = removing.Plan(removing.Request{
			Rules: asked.rules, Subject: asked.subject, Releases: p.uninstalls(),
			Objects: *have.objects, Staying: p.staying,
			Spares: func(ref kube.Ref) bool { return have.taken[ref] },
		})
		p.Warnings = append(p.Warnings, p.removal.Warnings...)
		p.Refusal = p.removal.Refusal
	}
	p.Steps = p.steps(have, asked)
	p.Reasons = p.Steps.Reasons()
	// Nothing outlives the cluster itself.
	if p.Changes() && !slices.ContainsFunc(p.going, func(c component) bool { return k3s.Is(c.ZarfComponent) }) {
		p.kept = slices.Concat(p.removal.Data.Kept, ownership.KeptEarlier(have.holds).Unused(p.staying...))
	}
	return p
}

func (p *plan) choose(have inventory, asked request) error {
	deployed := have.hasRecord || slices.ContainsFunc(have.components, component.present)
	selected, err := selection(have, asked.components, deployed || have.fromSource)
	if err != nil {
		return err
	}
	if asked.components != nil && len(asked.components) == 0 {
		p.warn("components is an empty list, so nothing is removed; to remove the whole package, leave it out")
	}
	var staying []component
	for _, candidate := range have.components {
		if candidate.present() && !selected[candidate.Name] {
			staying = append(staying, candidate)
			p.remaining = append(p.remaining, candidate.Name)
		}
	}
	p.staying = releasesOf(staying...)
	var problems []error
	for _, candidate := range slices.Backward(have.components) {
		forced := asked.force && have.fromSource && candidate.runsCommands() &&
			!candidate.RequiresCluster() && candidate.runsHere()
		if !selected[candidate.Name] || (!candidate.present() && !forced) {
			continue
		}
		problems = append(problems, componentRefusal(have, candidate, asked.force))
		candidate.reason = reasonFor(candidate)
		candidate.releases = p.releasesToGo(candidate, staying, asked)
		p.going = append(p.going, candidate)
		for _, key := range candidate.remainsOn() {
			p.warn("%s is still deployed; to remove it, run this task there too, with the package's file or address",
				key)
		}
	}
	return errors.Join(problems...)
}

func reasonFor(going component) module.Reason {
	reason := module.Reason{
		Component: going.Name, Reason: "deployed", Detail: "component " + going.Name + " is deployed",
	}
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
func (p *plan) releasesToGo(going component, staying []component, asked request) []release {
	var uninstalled []release
	for _, candidate := range going.releases {
		holder := ""
		for _, other := range staying {
			shares := slices.ContainsFunc(other.releases, func(r release) bool {
				return r.current && r.String() == candidate.String()
			})
			if shares && other.Name == seed {
				p.warn("%s shares Helm release %s with %s, and loses it too", seed, candidate, going.Name)
			} else if shares {
				holder = other.Name
			}
		}
		switch title := removing.TitleTo(candidate.latest, asked.subject); {
		case holder != "":
			p.warn("Helm release %s stays, because component %s deploys it too", candidate, holder)
		case title == removing.Others, title == removing.Unlabelled && asked.isPrune:
			p.warn("%s", removing.Stays(candidate.latest, going.Name))
		default:
			uninstalled = append(uninstalled, candidate)
		}
	}
	// The seed loses its release too.
	p.staying = slices.DeleteFunc(p.staying, func(latest *kube.Release) bool {
		return slices.ContainsFunc(uninstalled, func(r release) bool { return r.String() == latest.Key() })
	})
	return uninstalled
}
