package desired

import "slices"

// ImageBatch is some components whose images are pushed together, since no action runs between them.
type ImageBatch struct {
	Components []Component
	// AfterActions says that an action runs first, which may well prepare the registry.
	AfterActions bool
}

// ImageBatches groups the images of the components that deploy. There are none where zarf pushes them, or nobody does.
func (d *Desired) ImageBatches(deploying []Component) (batches []ImageBatch) {
	if d.IsInit() || d.Connected {
		return nil
	}
	actionsRan := false
	for _, component := range deploying {
		actions := component.Actions.OnDeploy
		actionsRan = actionsRan || len(actions.Before) > 0
		if len(component.GetImages()) > 0 {
			if actionsRan || len(batches) == 0 {
				batches = append(batches, ImageBatch{AfterActions: actionsRan})
				actionsRan = false
			}
			batches[len(batches)-1].Components = append(batches[len(batches)-1].Components, component)
		}
		actionsRan = actionsRan || len(slices.Concat(actions.After, actions.OnSuccess)) > 0
	}
	return batches
}
