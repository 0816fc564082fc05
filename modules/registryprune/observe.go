package registryprune

import (
	"context"
	"maps"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/zarfstate"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/imagelist"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/stackhistory"
	"github.com/zarf-ansible/zarf-ansible/modules/registryprune/internal/plan"
	"github.com/zarf-ansible/zarf-ansible/modules/registryprune/internal/server"
)

// observe reads the cluster. The registry is asked only when the plan names what it needs from there.
func (r *prune) observe(ctx context.Context) (seen *plan.Facts, err error) {
	r.task.Progress.Step("finding the images in use")
	seen = &plan.Facts{}
	if seen.State, err = zarfstate.Load(ctx, r.client.Zarf, r.task.Secrets); err != nil ||
		seen.State == nil || !seen.State.RegistryInfo.IsConfigured() {
		return seen, err
	}
	if seen.IsZarfs() {
		if seen.Server, err = server.Observe(ctx, r.client); err != nil {
			return nil, err
		}
	}
	if seen.Unfinished, err = imagelist.LoadUnfinished(ctx, r.client.Typed); err != nil {
		return nil, err
	}
	if err := readUses(ctx, r.client, &seen.Cluster); err != nil {
		return nil, err
	}
	seen.Others, err = r.observeOthers(ctx)
	return seen, err
}

// readUses adds a cluster's workloads and, if zarf has initialised it, its packages and their releases.
func readUses(ctx context.Context, client *kube.Client, into *plan.Cluster) (err error) {
	if into.State != nil {
		if into.Packages, err = packages(ctx, client); err != nil {
			return err
		}
	}
	if into.Mentioned, err = releaseImages(ctx, client, into.Packages); err != nil {
		return err
	}
	into.Workloads, err = workloadImages(ctx, client.Typed)
	return err
}

// packages joins each list to its package's record, either of which may be missing.
func packages(ctx context.Context, client *kube.Client) (all []plan.Package, _ error) {
	imageLists, err := imagelist.All(ctx, client.Typed)
	if err != nil {
		return nil, err
	}
	records, err := record.List(ctx, client.Zarf)
	if err != nil {
		return nil, err
	}
	for _, deployed := range records {
		subject := receipt.Subject{Package: deployed.Name, Namespace: deployed.NamespaceOverride}
		if !slices.ContainsFunc(imageLists, func(stored *imagelist.List) bool {
			return !stored.Mirrored && stored.Subject() == subject
		}) {
			imageLists = append(imageLists, imagelist.Of(subject))
		}
	}
	stacks, err := stackhistory.All(ctx, client.Typed)
	if err != nil {
		return nil, err
	}
	for _, stored := range imageLists {
		known, err := join(ctx, client, stored, stacks)
		if err != nil {
			return nil, err
		}
		all = append(all, known)
	}
	return all, nil
}

func join(
	ctx context.Context, client *kube.Client, stored *imagelist.List, stacks []*stackhistory.History,
) (known plan.Package, err error) {
	known.ImageList = stored
	if stored.Mirrored {
		return known, nil
	}
	// After a killed run, the receipts hold the components that the record has lost.
	known.Contents, err = store.Store{Client: client, Subject: stored.Subject()}.Load(ctx, nil)
	if err != nil || known.Record == nil {
		return known, err
	}
	stored.Learn(known.Contents)
	past, err := history.Load(ctx, client, stored.Subject())
	if err != nil {
		return known, err
	}
	for _, entry := range past.Entries {
		if entry.Point != nil && entry.Point.Record != nil {
			known.Points = append(known.Points, entry.Point)
		}
	}
	for _, stack := range stacks {
		var points []*history.Point
		id := stackhistory.ID{Name: stored.Package, Namespace: stored.Namespace}
		for _, deployed := range stackhistory.DeploysOf(id, stack) {
			if entry := past.Find(deployed); entry != nil {
				points = append(points, entry.Point)
			}
		}
		known.StackPoints = append(known.StackPoints, points)
	}
	return known, nil
}

// survey reads the repositories that the plan asks for.
func (r *prune) survey(ctx context.Context, seen *plan.Facts, asking *plan.Plan) (*plan.Facts, error) {
	r.task.Progress.Step("reading the registry")
	registry := r.registry(seen)
	defer registry.Close()
	paths := asking.Survey
	if seen.Whole = asking.SurveyAll; seen.Whole {
		// Only a plan that restarts the registry asks for it all.
		err := seen.Server.ObserveNodes(ctx, r.client)
		if err != nil {
			return nil, err
		}
		if paths, err = registry.Catalog(ctx); err != nil {
			return nil, err
		}
	}
	wanted := map[string]artifact.Known{}
	for _, path := range paths {
		if _, isRead := seen.Repositories[path]; !isRead {
			wanted[path] = asking.Known[path]
		}
	}
	found, err := registry.Survey(ctx, wanted)
	if err != nil {
		return nil, err
	}
	maps.Copy(found, seen.Repositories)
	seen.Repositories = found
	return seen, nil
}

func (r *prune) registry(seen *plan.Facts) *artifact.Checker {
	return artifact.NewChecker(r.task, artifact.Target{Cluster: r.client.Zarf,
		Registry: seen.State.RegistryInfo, Options: source.Options{
			PlainHTTP:             r.params.PlainHTTP,
			InsecureSkipTLSVerify: r.params.InsecureSkipTLSVerify, CAFile: r.params.CAFile,
		}})
}
