package zarfinit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/extension"
)

// The components that zarf knows by name.
const (
	injector  = "zarf-injector"
	seed      = "zarf-seed-registry"
	registry  = "zarf-registry"
	agent     = "zarf-agent"
	gitServer = "git-server"
)

func isRegistryComponent(name string) bool {
	return name == injector || name == seed || name == registry
}

// planPhases says how the selected components depend on each other, and on the settings.
func planPhases(
	selected []v1alpha1.ZarfComponent, wanted *settings, facts registryFacts, git gitFacts,
) extension.Rules {
	names := namesOf(selected)
	rules := extension.Rules{
		Next: wanted.next, Provisional: wanted.generated, Components: constraints(names, wanted, facts, git),
		Warnings: wanted.warnings,
	}
	for _, component := range wanted.unused {
		rules.Warnings = append(rules.Warnings,
			"the credentials for "+component+
				" are stored only by the task that first deploys it; give them there too, or zarf generates others")
	}
	if slices.Contains(names, injector) && !slices.Contains(names, seed) {
		rules.Warnings = append(rules.Warnings, injector+" does nothing without "+seed+" in the same task")
	}
	if len(wanted.changes) == 0 {
		return rules
	}

	changes, bearer := strings.Join(wanted.changes, ", "), settingsBearer(selected, rules.Components, wanted.rewired)
	switch {
	case wanted.rewired && facts.permanent && (!slices.Contains(names, seed) || !slices.Contains(names, registry)):
		rules.Refusal = fmt.Errorf("changing %s takes a new seed and registry: "+
			"select %s, %s and %s in one task, or leave the setting out to keep it",
			changes, injector, seed, registry)
	case bearer == "":
		rules.Refusal = errors.New("this task changes " + changes +
			", but its components are superseded by the permanent registry and will not run again; " +
			"set it in the task of a later phase, and the same or not at all here")
	default:
		constraint := rules.Components[bearer]
		constraint.Causes = append(constraint.Causes, extension.Cause{
			Reason: "setting", Detail: "zarf's state lacks the task's setting of " + changes,
		})
		rules.Components[bearer] = constraint
	}
	return rules
}

func constraints(
	selected []string, wanted *settings, facts registryFacts, git gitFacts,
) map[string]extension.Constraint {
	external := !wanted.next.RegistryInfo.IsInternal()
	hosting := extension.Constraint{SkippedByZarf: external}
	if !external && slices.Contains(selected, seed) && (wanted.rewired || facts.miswired || !facts.IsServing()) {
		hosting.Needs = []string{seed}
	}
	if facts.certificatesAging {
		hosting.Causes = []extension.Cause{
			{Reason: "setting", Detail: "the registry's certificates are missing or past half their life"},
		}
	}
	var mutating extension.Constraint
	if wanted.blankPolicy {
		asDeployed := *wanted.next
		asDeployed.AgentMutationPolicy = ""
		mutating.DeployedWith = &asDeployed
	}
	return map[string]extension.Constraint{
		agent: mutating,
		// It only puts a file in zarf's temporary folder, for the seed of the same run.
		injector: {OnlyWhenNeeded: true},
		// Over the permanent registry, it would point that at an injector that is gone, and could delete its volume.
		seed: {
			OnlyWhenNeeded: facts.permanent, SkippedByZarf: external,
			PushesNoImages: true, Needs: []string{injector, registry},
		},
		registry:  hosting,
		gitServer: git.constraint(wanted.next.GitServer),
	}
}

// settingsBearer picks the component that deploys for changed settings, as zarf saves its state
// only when it deploys one.
// Components that read a setting notice by themselves, so this is the last one, on which no other depends.
// A registry that is rewired comes first.
func settingsBearer(
	selected []v1alpha1.ZarfComponent, constraints map[string]extension.Constraint, rewired bool,
) (bearer string) {
	for _, component := range selected {
		switch {
		case !component.RequiresCluster() || constraints[component.Name].OnlyWhenNeeded:
		case rewired:
			bearer = cmp.Or(bearer, component.Name)
		default:
			bearer = component.Name
		}
	}
	return bearer
}
