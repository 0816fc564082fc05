package registryprune

import (
	"context"
	"fmt"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/base/concurrently"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/modules/registryprune/internal/plan"
)

// parallelReleases bounds the Helm releases that are read at once.
const parallelReleases = 8

// releaseImages lists the images that the packages' Helm releases name, in objects of any kind.
func releaseImages(ctx context.Context, client *kube.Client, packages []plan.Package) ([]string, error) {
	var names []kube.ReleaseName
	for _, known := range packages {
		for i := 0; known.Record != nil && i < len(known.Record.DeployedComponents); i++ {
			for _, chart := range known.Record.DeployedComponents[i].InstalledCharts {
				if name := kube.RecordedName(chart); name.Name != "" && !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
	}
	images, err := concurrently.Map(ctx, parallelReleases, names,
		func(ctx context.Context, name kube.ReleaseName) ([]string, error) {
			return imagesOfRelease(ctx, client, name)
		})
	if err != nil {
		return nil, fmt.Errorf("reading the deployed packages' Helm releases, whose images must stay: %w", err)
	}
	return slices.Concat(images...), nil
}

func imagesOfRelease(ctx context.Context, client *kube.Client, name kube.ReleaseName) ([]string, error) {
	last, err := client.LastRelease(ctx, name)
	if last == nil {
		return nil, err
	}
	images := plan.Mentioned(last)
	if last.Status == kube.StatusDeployed {
		return images, nil
	}
	// After an upgrade that failed, objects of both revisions may be live.
	base, err := client.BaseRelease(ctx, name)
	if base == nil {
		return images, err
	}
	return append(images, plan.Mentioned(base)...), nil
}
