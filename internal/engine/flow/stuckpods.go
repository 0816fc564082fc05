package flow

import (
	"context"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/stuckpods"
)

// ReplacePodsSteps come before Helm acts on a release that has StatefulSets, and last for as long as anything waits.
func ReplacePodsSteps(release *kube.Release) []Step {
	sets := stuckpods.SetsOf(release)
	if len(sets) == 0 {
		return nil
	}
	step := Step{Kind: ReplacePods, Work: sets}
	for _, set := range sets {
		step.Targets = append(step.Targets, "stuck pods of "+set.String())
	}
	return []Step{step}
}

// ReplacePodsHand takes those steps.
func ReplacePodsHand(replacer *stuckpods.Replacer) Hand {
	return func(_ context.Context, step Step) error {
		sets, _ := step.Work.([]kube.Ref)
		replacer.Add(sets...)
		return nil
	}
}
