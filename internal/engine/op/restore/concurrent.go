package restore

import (
	"context"
	"fmt"

	"github.com/zarf-ansible/zarf-ansible/internal/base/concurrently"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
)

// parallelReleases bounds how many are read at once. Each checks its objects in parallel too.
const parallelReleases = 16

func readReleases(ctx context.Context, client *kube.Client, wanted []history.Release) ([]Release, error) {
	if len(wanted) > 0 {
		client.DiscoverAhead()
	}
	return concurrently.Map(ctx, parallelReleases, wanted,
		func(ctx context.Context, past history.Release) (Release, error) {
			release, err := observeRelease(ctx, client, past)
			return release, inComponent(past.Component, err)
		})
}

// withDrift gives each current release its Report. Unlike a rollback's dry run, none depends on those before it.
func withDrift(ctx context.Context, checker *drift.Checker, releases []Release) ([]Release, error) {
	return concurrently.Map(ctx, parallelReleases, releases,
		func(ctx context.Context, release Release) (_ Release, err error) {
			if release.IsCurrent {
				release.Report, err = checker.Detect(ctx, release.Latest)
			}
			return release, inComponent(release.Component, err)
		})
}

func inComponent(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("component %s: %w", name, err)
}
