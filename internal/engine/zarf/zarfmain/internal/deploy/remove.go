package deploy

import (
	"context"

	"github.com/zarf-dev/zarf/src/api"
	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/packager"
	"github.com/zarf-dev/zarf/src/pkg/value"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/deployoptions"
)

// remove is zarf's removal of a component that no package at hand defines any more.
func remove(ctx context.Context, removal *deployoptions.Removal) (err error) {
	options := packager.RemoveOptions{Timeout: removal.Timeout, NamespaceOverride: removal.Namespace}
	if options.Values, err = value.ParseLocalFile(ctx, removal.Values); err != nil {
		return err
	}
	if removal.IsRecorded {
		if options.Cluster, err = cluster.New(ctx); err != nil {
			return err
		}
	}
	return packager.Remove(ctx, api.NewPackageDefinitionFromV1alpha1(removal.Definition), options)
}
