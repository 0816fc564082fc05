package outcome

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/plan"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/restore"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
)

// originOf says what rollback_on_failure returns to. Call it before the run's first write. past may be nil.
func originOf(
	ctx context.Context, o *observed.Access, seen *observed.Snapshot, p *plan.Plan, past *history.History,
) (*history.Origin, error) {
	point, err := restore.Capture(ctx, o.Client, seen.Contents, latestRevisions(seen))
	if err != nil {
		return nil, err
	}
	origin := &history.Origin{Point: *point, Components: slices.Concat(p.Deploy, p.Carry)}
	point = &origin.Point
	point.Releases = slices.DeleteFunc(point.Releases, func(release history.Release) bool {
		return !slices.Contains(releasesOf(seen, p.Deploy), release.Key())
	})
	for _, name := range p.Deploy {
		for _, release := range seen.Releases(name) {
			if release.Latest != nil {
				err = errors.Join(err,
					restore.AddRelease(ctx, o.Client, point, name, release.ReleaseName, release.Latest))
			} else if !accountsFor(origin, release.String()) {
				origin.Installed = append(origin.Installed, release.String())
			}
		}
	}
	for _, operation := range seen.Owners().Operations {
		for _, ref := range operation.Next {
			if _, exists := seen.Owners().Live[ref]; !exists {
				origin.Created = append(origin.Created, ref.String())
			}
		}
	}
	// Only the tags that this run pushes can move.
	pushed := packagedImages(o, o.Desired.Named(p.Deploy...))
	maps.DeleteFunc(point.Images, func(reference, _ string) bool { return pushed[reference] == "" })
	if registry := o.Artifacts(seen); registry != nil && err == nil {
		defer registry.Close()
		point.Images, err = registry.Digests(ctx, slices.Sorted(maps.Keys(point.Images)))
	}
	if past != nil && len(past.Entries) > 0 && isHalfDone(past.Entries[0], seen) {
		origin = extended(*past.Entries[0].Origin, origin)
	}
	return origin, err
}

// isHalfDone says that a run which was to be all or nothing has left neither, and that nobody has
// deployed or removed anything since.
func isHalfDone(last *history.Entry, seen *observed.Snapshot) bool {
	if last.Origin == nil || seen.Record == nil {
		return false
	}
	version, before := seen.Record.Data.Metadata.Version, last.Origin.Point.Record
	if before == nil {
		return version == last.Version
	}
	for _, component := range before.DeployedComponents {
		if record.Component(seen.Record, component.Name) == nil {
			return false
		}
	}
	return version == last.Version || version == before.Data.Metadata.Version
}

// extended adds to a half-done run's origin what only the present run touches.
func extended(earlier history.Origin, now *history.Origin) *history.Origin {
	known := func(key string) bool { return accountsFor(&earlier, key) }
	releases := slices.DeleteFunc(now.Point.Releases, func(release history.Release) bool {
		return known(release.Key())
	})
	earlier.Installed = slices.Concat(earlier.Installed, slices.DeleteFunc(now.Installed, known))
	earlier.Point.Releases = slices.Concat(earlier.Point.Releases, releases)
	earlier.Components, earlier.Created = union(earlier.Components, now.Components), union(earlier.Created, now.Created)
	images := map[string]string{}
	maps.Copy(images, now.Point.Images)
	maps.Copy(images, earlier.Point.Images)
	earlier.Point.Images = images
	return &earlier
}

// accountsFor says that a release can be rolled back or uninstalled. One whose installs have only ever failed cannot.
func accountsFor(origin *history.Origin, release string) bool {
	return origin.Point.Revisions()[release] > 0 || slices.Contains(origin.Installed, release)
}

// existedBefore counts every object that the preview did not foresee, if the deploy may have adopted it.
func existedBefore(seen *observed.Snapshot, origin *history.Origin, takesOwnership bool) func(kube.Ref) bool {
	live := seen.Owners().Live
	return func(ref kube.Ref) bool {
		_, existed := live[ref]
		return !slices.Contains(origin.Created, ref.String()) && (existed || takesOwnership)
	}
}
