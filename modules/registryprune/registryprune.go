// Package registryprune is the Ansible module zarf_registry_prune.
package registryprune

import (
	"context"
	_ "embed"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/modules/registryprune/internal/plan"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

var (
	//go:embed VERSION
	version string
	//go:embed examples.yml
	examples string
)

const description = `Deletes the images that were pushed for old versions of packages and for removed packages, and
then collects garbage in zarf's own registry, so that its disk shrinks.

An image stays if a deployed package or a workload names it, if it belongs to one of a package's last keep_versions
versions, if it matches keep, or if it is pinned by digest. So does every image that is not known to have been pushed
for a package, such as a mirrored one, and every image that zarf does not rename.

zarf's registry restarts twice, and serves pulls meanwhile. Deploys wait for the prune, and it waits for them.

An external registry is pruned only if other_clusters names the other clusters that use it, or is an empty list. The
task collects no garbage there.

Check mode lists what would go, with the bytes that it would free. docs/reference/registry-prune.md has the rules.`

// Modules returns zarf_registry_prune.
func Modules() []module.Module {
	return []module.Module{module.Define(module.Spec{
		Name: "zarf_registry_prune", Version: version,
		Short:       "Delete old images from zarf's registry, and free their space",
		Description: description, Examples: examples,
	}, run)}
}

// prune is one run of the module.
type prune struct {
	task   *module.Task
	params *parameters
	result *result
	client *kube.Client
}

func run(ctx context.Context, task *module.Task, p *parameters, result *result) error {
	config, err := task.RESTConfig()
	if err != nil {
		return err
	}
	r := &prune{task: task, params: p, result: result}
	if r.client, err = kube.New(config); err != nil {
		return err
	}
	rules := plan.Rules{KeepVersions: p.KeepVersions, Keep: p.Keep, CheckMode: task.CheckMode}
	rules.KnowsOthers = p.OtherClusters != nil
	return kube.Explain(flow.Run(ctx, task, &result.Report, flow.Stages[*plan.Facts, *plan.Plan]{
		Observe: r.observe, Deepen: r.survey,
		Plan: func(seen *plan.Facts) *plan.Plan { return plan.For(rules, seen) },
		Lock: func(*plan.Facts) flow.Locker { return flow.OnLease(task, p.Locking, r.client.Typed, lease.Prune) },
		Report: func(_ context.Context, seen *plan.Facts, decided *plan.Plan) error {
			r.describe(seen, decided.Deletions, decided.Collect, sum(decided.Garbage))
			return decided.Shortfall
		},
		Apply: r.apply,
	}))
}
