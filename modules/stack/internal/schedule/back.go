package schedule

import (
	"slices"
)

// Return is one step of a stack's way back.
type Return struct {
	// Package is the same for the phases of one, of which none may go back before those ahead of it have.
	Package string
	// HasFailed says that it has been tried already.
	HasFailed bool
}

// Back tries the steps in order, and goes on after one that fails, as the others are better back than not.
// A package may be unable to get healthy until what it needs is back too, so if anything has changed since its failure,
// it gets a second try at the end.
func Back(steps []Return, try func(at int) (changed, failed bool)) {
	var left []int
	isHeldUp := func(at int) bool {
		return slices.ContainsFunc(left, func(other int) bool { return steps[other].Package == steps[at].Package })
	}
	lastChange := -1
	for at, step := range steps {
		if step.HasFailed || isHeldUp(at) {
			left = append(left, at)
			continue
		}
		changed, failed := try(at)
		if failed {
			left = append(left, at)
		} else if changed {
			lastChange = at
		}
	}
	again := left
	left = nil
	for _, at := range again {
		hasBeenHeldUp := slices.ContainsFunc(again, func(other int) bool {
			return other < at && steps[other].Package == steps[at].Package
		})
		if isHeldUp(at) || (at > lastChange && !hasBeenHeldUp) {
			left = append(left, at)
		} else if _, failed := try(at); failed {
			left = append(left, at)
		}
	}
}
