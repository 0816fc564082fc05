// Package schedule decides what a real run of a stack does next. It does no I/O.
package schedule

import "slices"

// Step is one item, in an order in which each comes after those that it names.
type Step struct {
	// Waits must all succeed before it runs. After also holds those that merely come first.
	Waits, After []int
	// Providers give it inputs, so it cannot be previewed beside them.
	Providers []int
	// Idle says that its preview found nothing to do.
	Idle    bool
	Skipped bool

	phase phase
	// stale says that a step before it has changed something since its preview began.
	stale  bool
	failed bool
}

type phase int

const (
	waiting phase = iota
	previewing
	applying
	done
)

// Action is what to do with a step.
type Action string

// The actions. Preview is answered with Previewed, and Apply with Applied. The others end the step.
const (
	Preview Action = "preview"
	Apply   Action = "apply"
	Accept  Action = "accept"
	Block   Action = "block"
	Skip    Action = "skip"
)

// Schedule is the state of a run. It is not safe for concurrent use.
type Schedule struct {
	Steps    []Step
	Parallel int

	stopped bool
}

// Next returns an action that is due, or none if the run must wait for an answer or is over.
func (s *Schedule) Next() (index int, action Action, isDue bool) {
	// calm says that nothing up to a step is expected to change any more, so that a preview of it will hold.
	calm := make([]bool, len(s.Steps))
	for i := range s.Steps {
		step := &s.Steps[i]
		calmBefore := !slices.ContainsFunc(step.After, func(j int) bool { return !calm[j] })
		calm[i] = step.phase == done || (calmBefore && (step.Idle || step.Skipped))
		if step.phase != waiting {
			continue
		}
		unfinished := func(j int) bool { return s.Steps[j].phase != done }
		ready := !slices.ContainsFunc(step.After, unfinished)
		blocked := slices.ContainsFunc(step.Waits, func(j int) bool { return s.Steps[j].failed })
		switch {
		case !step.Skipped && !blocked && step.Idle && step.stale &&
			calmBefore && !slices.ContainsFunc(step.Providers, unfinished):
			step.phase, step.stale = previewing, false
			return i, Preview, true
		case !ready:
		case step.Skipped:
			step.phase, step.failed = done, blocked
			return i, Skip, true
		case blocked, s.stopped && !step.Idle:
			step.phase, step.failed = done, true
			return i, Block, true
		case step.Idle:
			step.phase = done
			return i, Accept, true
		case len(s.Applying()) < s.Parallel:
			step.phase = applying
			return i, Apply, true
		}
	}
	return 0, "", false
}

// Previewed takes the answer to Preview.
func (s *Schedule) Previewed(index int, idle bool) {
	s.Steps[index].phase, s.Steps[index].Idle = waiting, idle
}

// Applied takes the answer to Apply. After a failure nothing more is applied.
func (s *Schedule) Applied(index int, changed, failed bool) {
	s.Steps[index].phase, s.Steps[index].failed, s.stopped = done, failed, s.stopped || failed
	follows := make([]bool, len(s.Steps))
	follows[index] = changed
	for i := index + 1; i < len(s.Steps); i++ {
		follows[i] = slices.ContainsFunc(s.Steps[i].After, func(j int) bool { return follows[j] })
		s.Steps[i].stale = s.Steps[i].stale || follows[i]
	}
}

// Stop keeps anything more from being applied.
func (s *Schedule) Stop() { s.stopped = true }

// Applying lists the steps that are being applied.
func (s *Schedule) Applying() (indexes []int) {
	for i, step := range s.Steps {
		if step.phase == applying {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// Over reports whether every step has ended.
func (s *Schedule) Over() bool {
	return !slices.ContainsFunc(s.Steps, func(step Step) bool { return step.phase != done })
}
