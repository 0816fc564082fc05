package plan

import (
	"fmt"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
)

// ReasonCompanion is that of a converged component that must run beside one that is not.
const ReasonCompanion = "companion"

// company finds the converged components that must run beside those that have causes.
type company struct {
	want   *desired.Desired
	seen   *observed.Snapshot
	causes map[string][]cause
	needs  map[string][]string
	// peers is nil for an init, whose companions are only those that its actions or its extension call for.
	peers []peer
	// isUpgrade says that the run brings another build or other inputs, and is more than a repair.
	isUpgrade bool
}

func (p *Plan) addCompanions(
	want *desired.Desired, seen *observed.Snapshot, statuses map[string]status, causes map[string][]cause,
) {
	c := company{want: want, seen: seen, causes: causes}
	if !want.IsInit() && len(causes) < len(want.Components) {
		for _, component := range want.Components {
			p.requestReads(seen, component.Name)
		}
		if !p.Request.Empty() {
			return
		}
		for at, component := range want.Components {
			found := statuses[component.Name]
			c.peers = append(c.peers, newPeer(want, seen, at, found.asked))
			c.isUpgrade = c.isUpgrade || found.carried != nil || slices.ContainsFunc(found.causes, isNews)
		}
	}
	c.needs = p.needs(want, seen)
	for grown := true; grown; {
		grown = false
		for at, candidate := range want.Components {
			if causes[candidate.Name] != nil {
				continue
			}
			if why := c.whyAlongside(at); why != "" {
				causes[candidate.Name] = because(ReasonCompanion, "%s", why)
				grown = true
			}
		}
	}
}

func isNews(found cause) bool { return found.Reason == reasonPackage || found.Reason == reasonInput }

// isInZarfsEveryRun counts a member of a group, since leaving it out would make zarf choose another.
func isInZarfsEveryRun(component desired.Component) bool {
	return component.IsRequired() || component.DeprecatedGroup != ""
}

// needs names, for each component, those that must run whenever it does.
//
// An init's host-side component that reads zarf's state needs the cluster component before it: zarf loads its state for
// the first such component that it runs, so without one the templates would stay unfilled. One that holds a shared
// object needs the one that has the last word on it.
func (p *Plan) needs(want *desired.Desired, seen *observed.Snapshot) map[string][]string {
	needs := map[string][]string{}
	loader := ""
	for _, component := range want.Components {
		name, constraint := component.Name, seen.Rules.Components[component.Name]
		needs[name] = constraint.Needs
		switch {
		case !want.IsInit(), constraint.OnlyWhenNeeded:
		case component.RequiresCluster():
			loader = name
		case loader != "" && p.requestReads(seen, name) && len(StateInputs(want, seen, component)) > 0:
			needs[name] = append(slices.Clip(constraint.Needs), loader)
		}
	}
	for _, object := range seen.Shared {
		for _, holder := range object.Holders {
			needs[holder.Component] = append(slices.Clip(needs[holder.Component]), object.Last().Component)
		}
	}
	return needs
}

// loadsState spares any other package that companion. It names the first host-side component that would have zarf's
// state in a deploy of the whole selection, may read it, and would go without.
func loadsState(want *desired.Desired, seen *observed.Snapshot, deploy []string) string {
	wouldBeLoaded := false
	for _, component := range want.Components {
		deploys := slices.Contains(deploy, component.Name)
		switch {
		case want.IsInit(), component.RequiresCluster() && deploys:
			return ""
		case component.RequiresCluster():
			wouldBeLoaded = true
		case wouldBeLoaded && deploys && len(component.Commands())+len(StateInputs(want, seen, component)) > 0:
			return component.Name
		}
	}
	return ""
}

// whyAlongside says why the component at this place must run beside those that have causes, or nothing if it need not.
func (c company) whyAlongside(at int) string {
	candidate := c.want.Components[at]
	for place, running := range c.want.Components {
		first, second := min(at, place), max(at, place)
		switch {
		case c.causes[running.Name] == nil:
		case slices.Contains(c.needs[running.Name], candidate.Name):
			return fmt.Sprintf("%s needs %s in the same run", running.Name, candidate.Name)
		case c.seen.Rules.Components[candidate.Name].OnlyWhenNeeded:
		case c.handsOn(first, second):
			return fmt.Sprintf("the actions of %s set variables or values for %s",
				c.want.Components[first].Name, c.want.Components[second].Name)
		// A task may always leave an optional component out, so no other can count on it in a repair.
		case c.peers != nil && (c.isUpgrade || isInZarfsEveryRun(candidate)):
			if why := bondBetween(c.peers[place], c.peers[at]); why != "" {
				return why
			}
		}
	}
	return ""
}

func (c company) handsOn(first, second int) bool {
	setter := c.want.Components[first]
	if c.peers == nil {
		return setter.SetsInputs()
	}
	return len(handedOn(setter, c.peers[second].inputs)) > 0
}
