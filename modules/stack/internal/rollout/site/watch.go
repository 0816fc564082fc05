package site

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/rollout/soak"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// A deploy waits for its workloads unless they have noWait, so a site is nearly always healthy at once.
const shortestSettling, longestSettling = time.Minute, 15 * time.Minute

// settle waits until the stack is healthy, for its timeout or else for about as long as the soak.
func (r *run) settle(ctx context.Context) (baseline soak.Look, err error) {
	limit := min(max(r.settings.Soak, shortestSettling), longestSettling)
	if timeout, err := params.Duration(r.params.Stack["timeout"]); err == nil {
		limit = timeout
	}
	r.task.Progress.Step("checking that the stack is healthy")
	err = r.watch(ctx, func(ctx context.Context, take soak.Looker) (err error) {
		baseline, err = soak.Settle(ctx, take, limit)
		return err
	})
	return baseline, err
}

// watch lends a way to look at the whole stack, since a release can also break a package that it leaves alone.
func (r *run) watch(ctx context.Context, work func(context.Context, soak.Looker) error) error {
	return r.stack.Visit(ctx, func(ctx context.Context, client *kube.Client) error {
		cluster := &soak.Cluster{Client: client}
		return work(ctx, func(ctx context.Context) (look soak.Look, err error) {
			if cluster.Packages == nil {
				if cluster.Packages, err = r.deployedPackages(ctx, client); err != nil {
					return nil, err
				}
			}
			return cluster.Look(ctx)
		})
	})
}

func (r *run) deployedPackages(ctx context.Context, client *kube.Client) (packages []soak.Package, _ error) {
	for _, subject := range r.stack.subjects() {
		at := slices.IndexFunc(r.stack.Members, func(m Member) bool { return m.Subject == subject && !m.IsAbsent })
		if at < 0 {
			continue
		}
		var given struct {
			Rules drift.Rules `param:"ignore_drift"`
		}
		rules := r.stack.Members[at].Args["ignore_drift"]
		if err := params.Read(map[string]any{"ignore_drift": rules}, &given); err != nil {
			return nil, err
		}
		recorded, err := record.Load(ctx, client.Zarf, subject)
		if err != nil {
			return nil, err
		}
		if recorded == nil && r.stack.Members[at].NeedsCluster {
			return nil, fmt.Errorf("the package %s is no longer deployed", subject.Package)
		} else if recorded == nil {
			continue
		}
		deployed := soak.Package{IgnoreDrift: given.Rules}
		for _, component := range recorded.DeployedComponents {
			for _, chart := range component.InstalledCharts {
				release, err := client.LastRelease(ctx, kube.RecordedName(chart))
				if err != nil {
					return nil, err
				}
				if release != nil {
					deployed.Releases = append(deployed.Releases, release)
				}
			}
		}
		packages = append(packages, deployed)
	}
	return packages, nil
}
