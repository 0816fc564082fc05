package registryprune

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/zarfstate"
	"github.com/zarf-ansible/zarf-ansible/modules/registryprune/internal/plan"
	"github.com/zarf-ansible/zarf-ansible/shared/kubeconfig"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// parallelClusters bounds the clusters that are read at once.
const parallelClusters = 8

// otherCluster is one more cluster that uses the registry.
type otherCluster struct {
	Kubeconfig kubeconfig.Source `param:"kubeconfig" doc:"The path of its kubeconfig on the host, or the kubeconfig itself as a mapping, as text or in base64. Unset, the task's own."`
	Context    string            `param:"context" doc:"Its context in that kubeconfig. Unset, the current one."`
}

// Validate implements params.Validator.
func (o *otherCluster) Validate() []error {
	if !o.Kubeconfig.IsSet() && o.Context == "" {
		return []error{errors.New("kubeconfig or context is required, to say which cluster is meant")}
	}
	return nil
}

// observeOthers fails if any of them cannot be read whole. It writes to none.
func (r *prune) observeOthers(ctx context.Context) ([]plan.Cluster, error) {
	others := make([]plan.Cluster, len(r.params.OtherClusters))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelClusters)
	for i, named := range r.params.OtherClusters {
		group.Go(func() error {
			if err := r.observeOther(ctx, named, &others[i]); err != nil {
				return fmt.Errorf("nothing was deleted, as other_clusters[%d] cannot be read; take it off that "+
					"list only if it no longer uses the registry: %w", i, kube.Explain(err))
			}
			return nil
		})
	}
	return others, group.Wait()
}

func (r *prune) observeOther(ctx context.Context, named otherCluster, into *plan.Cluster) error {
	// A task is what knows how to keep a kubeconfig's login renewed and masked.
	there := &module.Task{Env: r.task.Env, Secrets: r.task.Secrets}
	there.Common.Kubeconfig, there.Common.Context = named.Kubeconfig, named.Context
	if !named.Kubeconfig.IsSet() {
		there.Common.Kubeconfig = r.task.Common.Kubeconfig
	}
	config, err := there.RESTConfig()
	if err != nil {
		return err
	}
	client, err := kube.New(config)
	if err != nil {
		return err
	}
	if into.State, err = zarfstate.Load(ctx, client.Zarf, r.task.Secrets); err != nil {
		return err
	}
	return readUses(ctx, client, into)
}
