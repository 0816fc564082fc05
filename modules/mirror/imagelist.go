package mirror

import (
	"context"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/imagelist"
)

// noteImages keeps a prune from deleting the images, should a deploy push them too. It writes once for each build.
// A user who may only mirror gets a warning.
func (r *run) noteImages(ctx context.Context) error {
	if !r.fromState.images || r.target.Registry.Address == "" || r.task.CheckMode {
		return nil
	}
	images, err := imagelist.Packaged(r.pkg, r.components)
	if err != nil {
		return err
	}
	err = imagelist.OfMirrored(r.pkg.Definition.Metadata.Name).
		Update(ctx, r.target.Cluster.Clientset, func(l *imagelist.List) { l.Add(r.pkg.Definition, images) })
	if kube.Denied(err) {
		r.task.Warn("the images could not be noted as mirrored, "+
			"so zarf_registry_prune may delete one that a deploy also pushed: %v", kube.Explain(err))
		return nil
	}
	return kube.Explain(err)
}
