package converge

import (
	"fmt"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// plan is what a run would do.
type plan struct {
	// deploy lists the components for zarf to run, in order.
	deploy []string
	// pullSecrets are repaired without zarf, which would not.
	pullSecrets []drift.PullSecret
	reasons     []module.Reason
}

func (p plan) empty() bool { return len(p.deploy) == 0 && len(p.pullSecrets) == 0 }

// decide turns the judged components into a plan: those with a cause, and those that cannot be left out beside them.
func decide(components []*Component, force bool) plan {
	var p plan
	causes := map[string][]Cause{}
	for _, component := range components {
		if component.Exempt {
			continue
		}
		if force {
			causes[component.Name] = because(reasonForced, "force is set")
		} else if len(component.Causes) > 0 {
			causes[component.Name] = component.Causes
		}
	}
	for grown := len(causes) > 0; grown; {
		grown = false
		for i, component := range components {
			if why := companionship(components, i, causes); causes[component.Name] == nil && why != "" {
				causes[component.Name], grown = []Cause{{reasonCompanion, why}}, true
			}
		}
	}
	var companions []module.Reason
	for _, component := range components {
		for _, cause := range causes[component.Name] {
			reason := module.Reason{Component: component.Name, Reason: cause.Reason, Detail: cause.Detail}
			if cause.Reason == reasonCompanion {
				companions = append(companions, reason)
			} else {
				p.reasons = append(p.reasons, reason)
			}
		}
		if causes[component.Name] != nil {
			p.deploy = append(p.deploy, component.Name)
		}
		for _, secret := range component.pullSecrets {
			if !slices.Contains(p.pullSecrets, secret) {
				p.pullSecrets = append(p.pullSecrets, secret)
				p.reasons = append(p.reasons, module.Reason{Component: component.Name, Reason: reasonPullSecret, Detail: secret.String()})
			}
		}
	}
	p.reasons = append(p.reasons, companions...)
	return p
}

// companionship says why the component at index must run beside those that have causes, or nothing if it need not.
func companionship(components []*Component, index int, causes map[string][]Cause) string {
	candidate := components[index]
	// Leaving out a member of a group would make zarf choose another.
	if candidate.IsRequired() || candidate.DeprecatedGroup != "" {
		return fmt.Sprintf("zarf runs %s whenever it runs the package", candidate.Name)
	}
	for i, running := range components {
		switch {
		case causes[running.Name] == nil:
		case slices.Contains(running.Needs, candidate.Name):
			return fmt.Sprintf("%s needs %s in the same run", running.Name, candidate.Name)
		case candidate.Exempt:
		case i > index && setsInputs(candidate.ZarfComponent):
			return fmt.Sprintf("the actions of %s set variables or values for %s", candidate.Name, running.Name)
		case i < index && setsInputs(running.ZarfComponent):
			return fmt.Sprintf("the actions of %s set variables or values for %s", running.Name, candidate.Name)
		}
	}
	return ""
}
