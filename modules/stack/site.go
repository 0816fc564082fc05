package stack

import (
	"context"
	"errors"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/modules/rollback"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/rollout/report"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/rollout/site"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

func rolloutModules(stack module.Module) []module.Module {
	return []module.Module{
		site.Module(version, site.Modules{
			Stack: stack, PackageRollback: rollback.Modules()[0], Remove: removeModule,
		}),
		report.Module(version),
	}
}

// tellRollout shows the plan to the step of a rollout that runs this stack, if one does. That may refuse it,
// or leave some items for later.
func (s *stack) tellRollout(ctx context.Context, refusal error) error {
	review := site.ReviewerOf(ctx)
	if review == nil {
		return refusal
	}
	head, headErr := s.planHead(ctx)
	details, detailsErr := s.planDetails()
	cluster, clusterErr := s.oneCluster()
	if err := errors.Join(headErr, detailsErr, clusterErr); err != nil {
		return errors.Join(refusal, err)
	}
	shown := &site.Stack{
		Name: s.params.Name, Head: head, Details: details, IsRefused: refusal != nil,
		Args:       s.arguments(&item{}, nil, deployModule.Parameters()),
		LacksLabel: s.history.past != nil && !s.isPartial() && s.history.past.Lacks(s.releaseLabel()),
		KeepParts:  func() { s.keepsParts = true },
		Visit: func(ctx context.Context, work func(context.Context, *kube.Client) error) error {
			return s.visit(ctx, cluster, work)
		},
	}
	previews := s.previews()
	for at, it := range s.items {
		if it.skipped {
			continue
		}
		shown.Members = append(shown.Members, site.Member{
			Place: at, Line: head.Packages[at], Subject: receipt.Subject(it.id()),
			Args:   s.arguments(it, it.own, it.installer().Parameters()),
			IsInit: it.isInit(), IsAbsent: it.absent, NeedsCluster: it.pkg.needsCluster,
			Version: it.pkg.version, DeployedVersion: it.planned.summary.DeployedVersion,
			DropsParts: previews[at].DropsParts(), Unhealthy: it.planned.summary.Unhealthy,
			Postpone: func() { it.skipped, it.leftOut = true, "left for another step of the rollout" },
		})
	}
	return errors.Join(refusal, review(ctx, shown))
}

// oneCluster leads to the cluster that the items use, or else to the stack's own.
func (s *stack) oneCluster() (map[string]any, error) {
	var first *item
	for _, it := range s.items {
		switch {
		case it.skipped || (!it.pkg.needsCluster && !it.byName()):
		case first == nil:
			first = it
		case it.node.Cluster != first.node.Cluster:
			return nil, errors.New("a site of a rollout is one cluster, and " + s.label(first) + " and " + s.label(it) +
				" differ in kubeconfig or context; give the inventory a host for each cluster")
		}
	}
	if first == nil {
		return s.homeArguments(), nil
	}
	return s.clusterArguments(first), nil
}
