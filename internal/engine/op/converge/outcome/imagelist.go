package outcome

import (
	"context"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/imagelist"
)

// noteImages comes before any push, so that a prune also knows the images of a deploy that failed or was killed.
func (r *run) noteImages(ctx context.Context, _ flow.Step) error {
	return updateImageList(ctx, r.Access, r.seen, func(l *imagelist.List, images []imagelist.Image) {
		l.Learn(r.seen.Contents)
		l.Add(r.Desired.Definition, images)
	})
}

// confirmImages lets a version count among those that a prune keeps, if its deploy has succeeded.
// It adds the images again, for a run that has made its own cluster.
func (r *run) confirmImages(ctx context.Context, _ flow.Step) error {
	err := updateImageList(ctx, r.Access, r.seen, func(l *imagelist.List, images []imagelist.Image) {
		l.Add(r.Desired.Definition, images)
		l.Confirm(r.Desired.Definition)
	})
	if err != nil {
		r.Task.Warn("the deploy could not be noted for zarf_registry_prune, which will go by zarf's record: %v", err)
	}
	return nil
}

func updateImageList(ctx context.Context, o *observed.Access, seen *observed.Snapshot, edit func(
	*imagelist.List, []imagelist.Image,
)) error {
	if o.Client == nil {
		return nil
	}
	pushing := slices.DeleteFunc(slices.Clone(o.Desired.Components), func(c desired.Component) bool {
		constraint := seen.Rules.Components[c.Name]
		return o.Desired.Connected || constraint.PushesNoImages || constraint.SkippedByZarf
	})
	images, err := imagelist.Packaged(o.Package, desired.Definitions(pushing))
	if err != nil {
		return err
	}
	return imagelist.Of(o.Desired.Subject).Update(ctx, o.Client.Typed, func(l *imagelist.List) { edit(l, images) })
}
