package restore

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
)

// parallelReleases bounds how many are read at once. Each checks its objects in parallel too.
const parallelReleases = 16

func readReleases(ctx context.Context, client *kube.Client, wanted []history.Release) ([]Release, error) {
	releases := make([]Release, len(wanted))
	for i := range releases {
		releases[i].Release = wanted[i]
	}
	if len(releases) > 0 {
		client.DiscoverAhead()
	}
	return releases, eachRelease(ctx, releases, func(ctx context.Context, release *Release) (err error) {
		*release, err = observeRelease(ctx, client, release.Release)
		return err
	})
}

// detectDrift gives each current release its Report. Unlike a rollback's dry run, none depends on those before it.
func detectDrift(ctx context.Context, checker *drift.Checker, releases []Release) error {
	return eachRelease(ctx, releases, func(ctx context.Context, release *Release) (err error) {
		if release.IsCurrent {
			release.Report, err = checker.Detect(ctx, release.Latest)
		}
		return err
	})
}

func eachRelease(ctx context.Context, releases []Release, observe func(context.Context, *Release) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReleases)
	for i := range releases {
		group.Go(func() error {
			if err := observe(ctx, &releases[i]); err != nil {
				return fmt.Errorf("component %s: %w", releases[i].Component, err)
			}
			return nil
		})
	}
	return group.Wait()
}
