package observed

import (
	"context"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
)

// Images is what the registry says of the images that a deploy pushes, and the git server of what goes with them.
type Images struct {
	// Missing is what it lacks of the first batch. It is nil if an action runs before that, or if Err is set.
	Missing *artifact.Missing
	Err     error
	// Room is that of zarf's own registry, where it is known.
	Room *artifact.Room
	// AreThere says that an init has none to push.
	AreThere bool
	// Repos has an entry for each component that pushes any.
	Repos map[string]Repos
}

// ToPush names the images of some components as zarf's deploy tags them.
func ToPush(components ...desired.Component) artifact.Images {
	return artifact.Images{Components: desired.Definitions(components), Tags: artifact.ChecksumTag | artifact.PlainTag}
}

// observeImages also adds to use the blobs that the pushes may read.
func (o *Observer) observeImages(
	ctx context.Context, s *Snapshot, deploying []desired.Component, use *source.Use,
) (seen Images, err error) {
	checker := o.Artifacts(s)
	if checker == nil {
		return seen, nil
	}
	defer checker.Close()
	ctx = checker.Remembering(ctx)
	seen.Repos = o.observeRepos(ctx, checker, s, deploying)
	if !s.State.RegistryInfo.IsConfigured() {
		return seen, nil
	}
	o.findLostLayersToDeploy(ctx, checker, s, deploying)
	if o.Desired.IsInit() {
		seen.Room, seen.AreThere = o.observeInitImages(ctx, checker, s, deploying)
		use.Connected = seen.AreThere
	}
	batches := o.Desired.ImageBatches(deploying)
	if len(batches) == 0 {
		return seen, nil
	}
	var need int64
	if !batches[0].AfterActions {
		seen.Missing, seen.Err = checker.Missing(ctx, o.Package, ToPush(batches[0].Components...))
		switch {
		case source.IsUnsound(seen.Err):
			return seen, seen.Err
		case seen.Err == nil:
			batches = batches[1:]
			need = seen.Missing.Size()
			use.Blobs = seen.Missing.Blobs()
		default:
			seen.Missing = nil
		}
	}
	var later []desired.Component
	for _, batch := range batches {
		later = append(later, batch.Components...)
	}
	all, err := artifact.AllOf(ctx, o.Package, desired.Definitions(later))
	if err != nil {
		return seen, err
	}
	use.Connected, use.Blobs = true, slices.Concat(use.Blobs, all.Blobs())
	if seen.Err != nil {
		return seen, nil // The plan weighs it.
	}
	room := checker.Room(ctx, need+all.Size())
	if room.Err() != nil && len(later) > 0 {
		// So far every later image has been counted as missing.
		exact, err := checker.Missing(ctx, o.Package, ToPush(deploying...))
		if err != nil {
			return seen, context.Cause(ctx) // An action may yet put the registry right.
		}
		room.Need = exact.Size()
	}
	seen.Room = room
	return seen, nil
}
