package stack

import (
	"fmt"
	"maps"
	"slices"
)

// refuseRivals fails each item that would undo an earlier one, by deploying one of its components otherwise.
// A bundle only gets a warning: uds-cli deploys it, and its operator may be unable to build another.
func (s *stack) refuseRivals() {
	for at, it := range s.items {
		rival, component := s.rivalOf(at)
		switch {
		case rival == nil:
		case s.params.Bundle != "":
			s.task.Warn("packages %d and %d of the bundle both deploy component %s of %s, "+
				"from different builds or settings, so each undoes the other and the task will never be ok; "+
				"build the bundle with different names for them, or the same settings",
				rival.position, it.position, component, it.name())
		default:
			it.refusal = fmt.Errorf("items %d and %d both deploy component %s of %s, "+
				"from different builds or with other variables or values, so each would undo the other on every run. "+
				"Keep one, or give them the same inputs, different components, or each its own namespace",
				rival.position, it.position, component, it.pkg.name)
			it.planned, it.latest = failure(it.refusal), failure(it.refusal)
		}
	}
}

func (s *stack) rivalOf(at int) (_ *item, component string) {
	it := s.items[at]
	if it.skipped {
		return nil, ""
	}
	asks := it.planned.summary.Asks
	for _, earlier := range slices.Backward(s.items[:at]) {
		switch {
		case earlier.skipped:
		case earlier.absent && earlier.node.SameDeployment(it.node):
			return nil, "" // The stack means to start afresh.
		case earlier.deploysWith(it) && !s.buildsOn(it, earlier):
			for _, name := range slices.Sorted(maps.Keys(asks)) {
				if theirs := earlier.planned.summary.Asks[name]; theirs != "" && theirs != asks[name] {
					return earlier, name
				}
			}
		}
	}
	return nil, ""
}
