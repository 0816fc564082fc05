package zarfinit

import (
	"errors"
	"fmt"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/converge"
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

// registryFacts is what the cluster says of zarf's own registry.
type registryFacts struct {
	// exists says that the Helm release that the seed and the registry share is there,
	// and permanent that it is the registry's by now.
	exists, permanent bool
	// serving says that a pod of it is ready to take images.
	serving bool
	// miswired says that it has another mode or port than zarf's state, as when a change of them failed midway.
	miswired bool
	// certificatesAging says that zarf would renew the proxy's certificates.
	certificatesAging bool
}

// planPhases tells the selected components how they depend on each other, and on the settings.
func planPhases(s *converge.Situation, wanted *settings, facts registryFacts) error {
	injecting, seeding, hosting := s.Find(injector), s.Find(seed), s.Find(registry)
	if injecting != nil {
		// It only puts a file in zarf's temporary folder, for the seed of the same run.
		injecting.Exempt = true
	}
	if seeding != nil {
		seeding.PushesNoImages, seeding.Needs = true, []string{injector, registry}
	}
	if git := s.Find(gitServer); git != nil {
		git.Guesses = []map[string]string{{"GIT_SERVER_CREATE_PVC": "true"}, {"GIT_SERVER_CREATE_PVC": "false"}}
	}
	if wanted.next.RegistryInfo.IsInternal() {
		if err := planOwnRegistry(seeding, hosting, wanted, facts); err != nil {
			return err
		}
	} else {
		for _, skipped := range []*converge.Component{seeding, hosting} {
			if skipped != nil {
				skipped.Inert = true
			}
		}
	}
	return blameSettings(s, wanted)
}

func planOwnRegistry(seeding, hosting *converge.Component, wanted *settings, facts registryFacts) error {
	if seeding != nil && facts.permanent {
		// Deploying it now would point the registry at an injector that is gone, and could delete the registry's volume.
		seeding.Exempt = true
	}
	if wanted.rewired && facts.permanent && (seeding == nil || hosting == nil) {
		return fmt.Errorf("changing %s takes a new seed and registry: select %s, %s and %s in one task, or leave the setting out to keep it",
			strings.Join(wanted.changes, ", "), injector, seed, registry)
	}
	if hosting == nil {
		return nil
	}
	if seeding != nil && (wanted.rewired || facts.miswired || !facts.serving) {
		hosting.Needs = []string{seed}
	}
	if facts.certificatesAging {
		hosting.Causes = append(hosting.Causes, converge.Cause{Reason: "setting", Detail: "the registry's certificates are missing or past half their life"})
	}
	return nil
}

// blameSettings gives changed settings to a component, as zarf saves its state only when it deploys one.
// Components that read a setting notice by themselves, so this is the last one, on which no other depends.
func blameSettings(s *converge.Situation, wanted *settings) error {
	if len(wanted.changes) == 0 {
		return nil
	}
	names := strings.Join(wanted.changes, ", ")
	var bearer *converge.Component
	for _, component := range s.Components {
		if component.RequiresCluster() && !component.Exempt && (bearer == nil || !wanted.rewired) {
			bearer = component
		}
	}
	if bearer == nil {
		return errors.New("this task changes " + names + ", but its components are superseded by the permanent registry and will not run again; " +
			"set it in the task of a later phase, and the same or not at all here")
	}
	bearer.Causes = append(bearer.Causes, converge.Cause{Reason: "setting", Detail: "zarf's state lacks the task's setting of " + names})
	return nil
}
