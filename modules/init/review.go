package zarfinit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/zarf-dev/zarf/src/pkg/state"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/extension"
)

// review is the extension.Reviewer: it refuses a plan that would harm zarf's own registry or git server.
type review struct {
	registry registryFacts
	git      gitFacts
	// hasSeed is about the package, whether or not the task selects its seed.
	hasSeed, checkMode bool
	step               preparation
	// downgrade is the refusal of any deploy on a cluster that a newer zarf initialised.
	downgrade error
}

func (r review) Review(deploy []string, rendered map[string][]*kube.Release) (extension.Step, error) {
	if r.downgrade != nil {
		return nil, r.downgrade
	}
	step, running := r.step, r.registry.release
	if slices.Contains(deploy, gitServer) {
		err := errors.Join(r.git.checkClaim(),
			checkGitPassword(step.next.GitServer.PushPassword, rendered[gitServer]))
		if err != nil {
			return nil, err
		}
		step.gitClaim = r.git.claim
	}
	if !step.next.RegistryInfo.IsInternal() {
		return step, nil
	}
	seeding, hosting := slices.Contains(deploy, seed), slices.Contains(deploy, registry)
	step.renewPayload = r.hasSeed && hosting && !seeding && running != nil &&
		step.stored.RegistryInfo.RegistryMode == state.RegistryModeProxy &&
		payloadStale(step.stored.InjectorInfo, running, rendered[registry])
	switch {
	case seeding && !slices.Contains(deploy, injector):
		return nil, fmt.Errorf("%s needs %s in the same task; add it to components", seed, injector)
	case seeding && r.registry.permanent && !hosting:
		return nil, fmt.Errorf("this package requires %s, "+
			"which would replace the permanent registry; add %s to components", seed, registry)
	case seeding && r.registry.permanent && holdClaim(running) && !holdClaim(rendered[seed]...):
		return nil,
			errors.New(
				"the registry needs a new seed, but this package's seed claims no volume, " +
					"and deploying it would delete the registry's " +
					"claim and every image in it. Leave " + seed + " out of components to " +
					"repair the registry in place, " +
					"or use an init package whose seed " +
					"claims the volume. Only if you can deploy every package again to put its images back, " +
					"start afresh: remove " + registry +
					" with zarf_package_remove first")
	case hosting && !seeding && running == nil && !r.checkMode:
		return nil, fmt.Errorf("%s has nowhere to push its image: add %s and %s to components, "+
			"or run them in an earlier task", registry, injector, seed)
	}
	return step, nil
}

func holdClaim(releases ...*kube.Release) bool {
	isClaim := func(object *unstructured.Unstructured) bool { return object.GetKind() == "PersistentVolumeClaim" }
	return slices.ContainsFunc(releases, func(release *kube.Release) bool {
		return slices.ContainsFunc(release.Objects, isClaim)
	})
}
