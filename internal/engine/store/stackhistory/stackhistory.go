// Package stackhistory keeps each named stack's last runs. A run points into the histories of its packages, and so
// holds nothing of their content or inputs. docs/contributing/stored-formats.md defines the format.
package stackhistory

import (
	"maps"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/document"
)

// Length is how many runs are kept, and how many later labels on each.
const Length = 10

// History is that of one stack.
type History struct {
	Format int    `json:"format"`
	Name   string `json:"name"`
	// Runs are newest first. Past Length, there is only what a rollback may still need.
	Runs []*Run `json:"runs"`

	Unknown document.Unknown `json:"-"`
}

// Standing says where a stack stands.
type Standing struct {
	Number   int    `json:"number" doc:"The run at which the stack stands. 0 if it stands at none, as after a run that stopped halfway."`
	Label    string `json:"label" result:"verbatim" doc:"The label at which it stands, or empty."`
	Outcome  string `json:"outcome" result:"verbatim" doc:"The outcome of its newest run, or empty if it has had none."`
	Previous *int   `json:"previous" doc:"The to_number with which zarf_stack_rollback takes this release back: 0 if there was nothing before it, and null if there is nothing to take back."`
}

// Standing is by the history alone, which does not know of a deploy outside the stack.
func (h *History) Standing() Standing {
	var standing Standing
	if len(h.Runs) > 0 {
		standing.Outcome = h.Runs[0].Outcome
	}
	if stopped := h.Halfway(); stopped != nil {
		standing.Previous = stopped.Previous
	}
	if current := h.Current(); current != nil {
		standing.Number = current.Number
		standing.Label = current.LastLabel()
		// A later label's release has changed nothing here, so there is nothing of it to take back.
		if standing.Label == current.Label {
			standing.Previous = current.Previous
		}
	}
	return standing
}

func (h *History) find(matches func(*Run) bool) *Run {
	if at := slices.IndexFunc(h.Runs, matches); at >= 0 {
		return h.Runs[at]
	}
	return nil
}

// Numbered returns nil if the history has no such run.
func (h *History) Numbered(number int) *Run {
	return h.find(func(run *Run) bool { return run.Number == number })
}

func (h *History) lastGood() *Run {
	return h.find(func(run *Run) bool { return run.Outcome == Succeeded })
}

// lasting is the newest run that has left anything behind.
func (h *History) lasting() *Run {
	return h.find(func(run *Run) bool { return run.Outcome != RolledBack })
}

// Current returns the run at which the stack stands, or nil.
func (h *History) Current() *Run {
	if run := h.lasting(); run != nil && run.Outcome == Succeeded {
		return run
	}
	return nil
}

// Halfway returns the run that has left the stack between two states, or nil.
func (h *History) Halfway() *Run {
	if run := h.lasting(); run != nil && run.Outcome != Succeeded {
		return run
	}
	return nil
}

func (h *History) standsAt(state State) bool {
	current := h.Current()
	return current != nil && maps.Equal(current.marks(), state.marks())
}

func (h *History) add(run *Run) {
	run.Number = 1
	if len(h.Runs) > 0 {
		run.Number = h.Runs[0].Number + 1
	}
	h.Runs = slices.Insert(h.Runs, 0, run)
}

func found(by Summary, state State) *Run {
	return &Run{State: state, Summary: Summary{
		Time: by.Time, User: by.User, KubernetesUser: by.KubernetesUser, Action: ActionFound, Outcome: Succeeded,
	}}
}

// lastWhole is the way back from a run that stopped halfway.
func (h *History) lastWhole(stopped *Run) *int {
	if good := h.lastGood(); good != nil {
		return new(good.Number)
	}
	return stopped.Previous
}

// Open adds a run that is about to change the stack, and returns it with its number. The state before it becomes a run
// too, unless the history has that already or it is the wreck of a run that stopped halfway.
func (h *History) Open(run Run, before State) *Run {
	switch stopped := h.Halfway(); {
	case stopped != nil:
		run.Previous = h.lastWhole(stopped)
	case h.standsAt(before):
		run.Previous = new(h.Current().Number)
	case h.Current() == nil && len(before.marks()) == 0:
		run.Previous = new(0)
	default:
		h.add(found(run.Summary, before))
		run.Previous = new(h.Runs[0].Number)
	}
	if run.ReturnedTo != nil {
		run.Previous = run.ReturnedTo // Until it has succeeded, the way back is to finish it.
	}
	run.Outcome = Unfinished
	run.Others = before.Others
	h.add(&run)
	return &run
}

// Close gives an open run its outcome, and the state that it has left.
func (h *History) Close(number int, outcome string, after State) {
	run := h.Numbered(number)
	if run == nil {
		return
	}
	run.Outcome = outcome
	run.State = after
	if run.ReturnedTo != nil && outcome == Succeeded {
		// What takes a rollback's release back is not the release that it has just left.
		run.Previous = nil
		if target := h.Numbered(*run.ReturnedTo); target != nil && target.Label == run.Label {
			run.Previous = target.Previous
		}
	}
	h.trim()
}

// Withdraw takes out the open run, if it has changed nothing after all.
func (h *History) Withdraw(number int) {
	h.Runs = slices.DeleteFunc(h.Runs, func(run *Run) bool { return run.Number == number })
	h.trim()
}

// Resumed lists the runs before this one that were to be all or nothing, and have left neither.
func (h *History) Resumed(number int) []*Run {
	var resumed []*Run
	for _, run := range h.Runs {
		switch {
		case run.Number >= number, run.Outcome == RolledBack:
		case run.Outcome == Succeeded || !run.AllOrNothing:
			return resumed
		default:
			resumed = append(resumed, run)
		}
	}
	return resumed
}

// Lacks reports whether a task with this label that finds nothing to change has anything to Confirm.
func (h *History) Lacks(label string) bool {
	return h.Halfway() != nil || (label != "" && label != h.Standing().Label)
}

// Confirm notes that a task has found the stack just as it would have left it.
func (h *History) Confirm(by Summary, state State) {
	if !h.Lacks(by.Label) || (len(h.Runs) == 0 && len(state.Packages) == 0) {
		return
	}
	if h.standsAt(state) {
		current := h.Current()
		labels := slices.DeleteFunc(current.LaterLabels, func(label string) bool { return label == by.Label })
		labels = append(labels, by.Label)
		current.LaterLabels = labels[max(0, len(labels)-Length):]
		return
	}
	run := found(by, state)
	run.Label = by.Label
	if stopped := h.Halfway(); stopped != nil && stopped.Action == ActionDeploy && stopped.Label == by.Label {
		run.Previous = stopped.Previous
	}
	h.add(run)
	h.trim()
}

// trim spares the last run that succeeded, and those to which a task may be about to return, or to return again.
func (h *History) trim() {
	spared := map[int]bool{}
	for _, run := range []*Run{h.lastGood(), h.lasting()} {
		if run == nil {
			continue
		}
		for _, number := range []*int{&run.Number, run.Previous, run.ReturnedTo} {
			if number != nil {
				spared[*number] = true
			}
		}
	}
	kept := slices.Clone(h.Shown())
	for _, run := range h.Runs[len(kept):] {
		if spared[run.Number] {
			kept = append(kept, run)
		}
	}
	h.Runs = kept
}

// Shown lists the last Length runs, newest first.
func (h *History) Shown() []*Run { return h.Runs[:min(len(h.Runs), Length)] }

// DeploysOf lists a package's deploys to which the stacks can return, each stack's newest first.
func DeploysOf(id ID, stacks ...*History) []Package {
	var deploys []Package
	for _, stack := range stacks {
		for _, run := range stack.Runs {
			if deployed := run.Package(id); deployed != nil && deployed.Mark != "" && run.Outcome == Succeeded {
				deploys = append(deploys, *deployed)
			}
		}
	}
	return deploys
}
