// Package restore returns a package to a point in its history:
// its Helm revisions, its images' tags, zarf's record and the receipts.
// Package rollingback builds the rollbacks on it, and the undo of a run that has failed under rollback_on_failure.
package restore

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/state"
	"github.com/zarf-dev/zarf/src/pkg/transform"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/document"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
)

// Capture describes the package as it stands, with no digests for its images. known holds the latest revisions that
// the caller has read already, by their Key. The point shares nothing with the contents.
func Capture(
	ctx context.Context, client *kube.Client, contents store.Contents, known map[string]*kube.Release,
) (*history.Point, error) {
	point := &history.Point{}
	valid := maps.Clone(contents.Receipts.Receipts)
	maps.DeleteFunc(valid, func(key string, _ *receipt.Receipt) bool { return contents.Receipt(key) == nil })
	text, err := document.Marshal(history.Point{Record: contents.Record, Receipts: valid})
	if err == nil {
		err = document.Unmarshal(text, point)
	}
	if err != nil || point.Record == nil {
		return point, err
	}
	point.Images = imagesOf(point.Record)
	for _, component := range point.Record.DeployedComponents {
		for _, chart := range component.InstalledCharts {
			name := kube.RecordedName(chart)
			if err := AddRelease(ctx, client, point, component.Name, name, known[name.Key()]); err != nil {
				return nil, err
			}
		}
	}
	return point, nil
}

// AddRelease adds the deployed revision of a release to a point, if it has one.
// latest may be nil where it is not known.
func AddRelease(
	ctx context.Context, client *kube.Client, point *history.Point,
	component string, name kube.ReleaseName, latest *kube.Release,
) (err error) {
	if name.Name == "" || point.Revisions()[name.Key()] > 0 {
		return nil
	}
	if latest == nil || latest.Status != kube.StatusDeployed {
		latest, err = client.BaseRelease(ctx, name)
	}
	if latest == nil || latest.Status != kube.StatusDeployed {
		return err
	}
	release := history.Release{
		Component: component, ReleaseName: name,
		Revision: latest.Revision, NoWait: skipsWait(point.Record, name.Name),
	}
	release.Hash, err = kube.Hash(latest.Objects)
	point.Releases = append(point.Releases, release)
	return err
}

// skipsWait is also true of a release that the record no longer defines, as nothing says that it can become ready.
func skipsWait(deployed *state.DeployedPackage, release string) bool {
	for i := 0; deployed != nil && i < len(deployed.Data.Components); i++ {
		component := deployed.Data.Components[i]
		at := slices.IndexFunc(render.Names(deployed.Name, component), func(name kube.ReleaseName) bool {
			return name.Name == release
		})
		switch {
		case at >= len(component.Charts):
			return component.Manifests[at-len(component.Charts)].NoWait
		case at >= 0:
			return component.Charts[at].NoWait
		}
	}
	return true
}

func usesRegistry(deployed *state.DeployedPackage) bool {
	return deployed.GetPackageConnectivity() != state.PackageConnectivityConnected && !deployed.Data.Metadata.YOLO
}

func imagesOf(deployed *state.DeployedPackage) map[string]string {
	images := map[string]string{}
	if !usesRegistry(deployed) {
		return images
	}
	for _, component := range deployed.Data.Components {
		for _, name := range component.GetImages() {
			// zarf could not have pushed one whose name does not parse.
			if image, err := transform.ParseImageRef(name); err == nil &&
				record.Component(deployed, component.Name) != nil {
				images[image.Reference] = ""
			}
		}
	}
	return images
}

// CatchUp adds to the history a whole deploy that it does not know of, so that a rollback can return to it.
// It also closes the entries that killed runs have left open, so store the history only under the package's lock.
// The registry may be nil. If it cannot be asked, the images' digests stay unknown.
func CatchUp(
	ctx context.Context, client *kube.Client, registry *artifact.Checker,
	past *history.History, contents store.Contents,
) error {
	finished := closeEntries(past, contents)
	if !contents.IsWhole() || contents.Record.Data.IsInitConfig() ||
		(finished == nil && isAt(past.LastGood(), contents)) {
		return nil
	}
	point, err := Capture(ctx, client, contents, nil)
	if err != nil {
		return err
	}
	if registry != nil {
		digests, _ := registry.Digests(ctx, slices.Sorted(maps.Keys(point.Images)))
		maps.Copy(point.Images, digests)
	}
	if finished != nil {
		finished.Revisions = point.Revisions()
		finished.Point = point
		return nil
	}
	found := history.Deploy{
		Action: history.ActionFound, Outcome: history.Succeeded,
		Version: point.Record.Data.Metadata.Version, Revisions: point.Revisions(),
	}
	for _, component := range point.Record.DeployedComponents {
		found.Components = append(found.Components, component.Name)
		if have := point.Receipts[component.Name]; have != nil &&
			have.Version == found.Version && have.Identity != "unknown" {
			found.Identity = have.Identity
		}
	}
	past.Add(&history.Entry{Deploy: found, Point: point}, time.Now())
	return nil
}

// closeEntries returns the newest entry, if its run was killed with all done but to say so. Any other has failed.
func closeEntries(past *history.History, contents store.Contents) (finished *history.Entry) {
	for i, entry := range past.Entries {
		if entry.Outcome != history.Unfinished {
			continue
		}
		isItsOwn := func(component string) bool {
			have := contents.Receipt(component)
			return have == nil || have.Identity == entry.Identity
		}
		isDone := i == 0 && contents.IsWhole() && !contents.Outdated() &&
			contents.Record.Data.Metadata.Version == entry.Version &&
			!slices.ContainsFunc(entry.Components, func(component string) bool { return !isItsOwn(component) }) &&
			!isAt(past.LastGood(), contents)
		entry.Outcome = history.Failed
		if isDone {
			entry.Outcome = history.Succeeded
			entry.Origin = nil
			finished = entry
		}
	}
	return finished
}

// isAt goes by the receipts' salts, which every deploy replaces.
func isAt(entry *history.Entry, contents store.Contents) bool {
	if entry == nil || entry.Point == nil || entry.Point.Record == nil {
		return entry != nil && entry.Version == contents.Record.Data.Metadata.Version
	}
	for key, had := range entry.Point.Receipts {
		if have := contents.Receipt(key); !had.Void && (have == nil || have.Salt != had.Salt) {
			return false
		}
	}
	return isSameBuild(entry.Point.Record, contents.Record)
}

// isSameBuild allows for zarf before v0.80, which records no digest.
func isSameBuild(a, b *state.DeployedPackage) bool {
	return a.Digest == b.Digest && a.Data.Metadata.Version == b.Data.Metadata.Version &&
		a.Data.Build.Timestamp == b.Data.Build.Timestamp
}
