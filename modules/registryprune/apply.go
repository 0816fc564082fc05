package registryprune

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/imagelist"
	"github.com/zarf-ansible/zarf-ansible/modules/registryprune/internal/plan"
	"github.com/zarf-ansible/zarf-ansible/modules/registryprune/internal/server"
	"github.com/zarf-ansible/zarf-ansible/shared/maintenance"
)

// parallelRepositories bounds the deletions in flight.
const parallelRepositories = 8

// apply stores what it sets out to do before it does it, so that the next prune can carry on from any point.
func (r *prune) apply(lock *lease.Lock, seen *plan.Facts, p *plan.Plan) (err error) {
	ctx := lock.Context
	if p.Collect {
		if err := seen.Server.Rehearse(ctx, r.client); err != nil {
			return fmt.Errorf("nothing was deleted, as the garbage could not be collected afterwards: %w", err)
		}
	}
	work := imagelist.Unfinished{Collect: p.Collect, Blobs: p.Garbage, Manifests: slices.Clone(p.Postponed)}
	work.Unknown = seen.Unfinished.Unknown
	for _, deletion := range p.Deletions {
		work.Manifests = append(work.Manifests, imagelist.Image{
			Repository: deletion.Repository, Digest: deletion.Digest, Tags: deletion.Tags,
		})
	}
	if err := work.Save(ctx, r.client.Typed); err != nil {
		return err
	}
	var deleted []plan.Deletion
	var freed int64
	defer func() {
		r.describe(seen, deleted, p.Collect && !work.Collect, freed)
		err = errors.Join(lock.Lost(), err, p.Shortfall)
	}()
	if deleted, err = r.delete(ctx, seen, p.Deletions); err != nil {
		return err
	}
	if err := r.updateImageLists(ctx, seen, p.Gone); err != nil {
		return err
	}
	work.Manifests = p.Postponed
	if !p.Collect {
		return work.Save(ctx, r.client.Typed)
	}
	return r.whileReadOnly(lock, seen.Server, func() error {
		r.task.Progress.Step("collecting garbage")
		removed, err := server.Collect(ctx, r.client, r.params.Timeout)
		if err != nil {
			return err
		}
		for blob := range removed {
			freed += p.Garbage[blob]
		}
		work = imagelist.Unfinished{Manifests: p.Postponed, Unknown: work.Unknown}
		return work.Save(ctx, r.client.Typed)
	})
}

// delete keeps the plan's order within each repository, and stops there at the first failure.
// The other repositories go on.
func (r *prune) delete(ctx context.Context, seen *plan.Facts, deletions []plan.Deletion) ([]plan.Deletion, error) {
	r.task.Progress.Step("deleting images")
	registry := r.registry(seen)
	defer registry.Close()
	byRepository := map[string][]plan.Deletion{}
	for _, deletion := range deletions {
		byRepository[deletion.Repository] = append(byRepository[deletion.Repository], deletion)
	}
	paths := slices.Sorted(maps.Keys(byRepository))
	done, failures := make([][]plan.Deletion, len(paths)), make([]error, len(paths))
	var group errgroup.Group
	group.SetLimit(parallelRepositories)
	for i, path := range paths {
		group.Go(func() error {
			for _, deletion := range byRepository[path] {
				if failures[i] = deleteOne(ctx, registry, deletion); failures[i] != nil {
					return failures[i]
				}
				done[i] = append(done[i], deletion)
			}
			return nil
		})
	}
	_ = group.Wait() // It has only the first of the failures.
	deleted := slices.Concat(done...)
	failures = slices.DeleteFunc(failures, func(err error) bool { return err == nil })
	// After any other failure, a request may have been carried out though it was not answered.
	onlyRefused := !slices.ContainsFunc(failures, func(err error) bool {
		return !errors.Is(err, artifact.ErrNoDeletes)
	})
	r.task.Changed = r.task.Changed || len(deleted) > 0 || !onlyRefused
	switch {
	case len(failures) == 0:
		return deleted, nil
	case onlyRefused:
		return deleted, fmt.Errorf("%w. That holds for %d of %d repositories: let the push user delete there, "+
			"or name their images in keep", failures[0], len(failures), len(paths))
	}
	return deleted, fmt.Errorf("%w. Run the task again, and it carries on from here",
		errors.Join(failures[:min(len(failures), 3)]...))
}

func deleteOne(ctx context.Context, registry *artifact.Checker, deletion plan.Deletion) error {
	handOver := func() error {
		for tag, heir := range deletion.Heirs {
			if err := registry.Tag(ctx, deletion.Repository, heir, tag); err != nil {
				return err
			}
		}
		return nil
	}
	// Moving a tag takes a little room. On a full disk the deletion goes first, and frees that much.
	err := handOver()
	isFull := errors.Is(err, artifact.ErrFull)
	if err != nil && !isFull {
		return err
	}
	if err := registry.Delete(ctx, deletion.Repository, deletion.Digest, deletion.Tags); err != nil || !isFull {
		return err
	}
	return handOver()
}

// updateImageLists stores what the records say. It takes out the images that are gone, so that what someone else pushes
// under those names is not taken for a package's.
func (r *prune) updateImageLists(ctx context.Context, seen *plan.Facts, gone []imagelist.Image) error {
	for _, known := range seen.Packages {
		if known.ImageList.Mirrored {
			continue
		}
		err := imagelist.Of(known.ImageList.Subject()).Update(ctx, r.client.Typed, func(l *imagelist.List) {
			l.Forget(gone)
			l.Learn(known.Contents)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// whileReadOnly makes the registry writable again whatever happens, unless the Lease is lost: the next task then does.
func (r *prune) whileReadOnly(lock *lease.Lock, registry *server.Server, work func() error) error {
	r.task.Changed = true
	r.task.Progress.Step("restarting the registry read-only")
	err := maintenance.Begin(lock.Context, r.client.Typed, registry.IsTiedToNode(), r.params.Timeout)
	if err != nil {
		err = server.ExplainRestart(lock.Context, r.client, err)
	} else {
		err = work()
	}
	if err != nil {
		err = fmt.Errorf("the images are deleted, and their space is not yet free: %w\nThe next prune collects it", err)
	}
	if lock.Lost() != nil {
		return err
	}
	r.task.Progress.Step("restarting the registry writable")
	ctx := context.WithoutCancel(lock.Context)
	if ending := maintenance.End(ctx, r.client.Typed, r.params.Timeout); ending != nil {
		return errors.Join(err, fmt.Errorf("zarf's registry may still be read-only, "+
			"until the next task that changes this cluster: %w", server.ExplainRestart(ctx, r.client, ending)))
	}
	if after, unread := maintenance.Observe(ctx, r.client.Typed); unread == nil && after.IsPinned() {
		r.task.Warn("the scheduler put a new pod of zarf's registry away from its volume's node, so the Deployment "+
			"%s/%s keeps the required pod affinity that brought it back. It does no harm, and the next prune tries "+
			"again without it", maintenance.Namespace, maintenance.Deployment)
	}
	return err
}
