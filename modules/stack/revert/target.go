package revert

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/stackhistory"
)

// Destination names a run: by its number if that is set, and otherwise by its label.
type Destination struct {
	Label  string
	Number *int
}

// target chooses the run to return to. That of the number 0 is made up, and has no packages.
func target(past *stackhistory.History, to Destination) (*stackhistory.Run, error) {
	if len(past.Runs) == 0 {
		return nil, fmt.Errorf("no stack named %q has a history in this cluster; zarf_stack_info lists those that do. "+
			"A stack's history starts with its first run that has a name and changes something", past.Name)
	}
	if to.Number != nil && *to.Number == 0 {
		return beginning(past)
	}
	asked := fmt.Sprintf("the label %q", to.Label)
	isNamed := func(run *stackhistory.Run) bool { return run.HasLabel(to.Label) }
	if to.Number != nil {
		asked = fmt.Sprintf("the number %d", *to.Number)
		isNamed = func(run *stackhistory.Run) bool { return run.Number == *to.Number }
	}
	for _, run := range past.Runs {
		if isNamed(run) && run.Outcome == stackhistory.Succeeded {
			return run, nil
		}
	}
	if slices.ContainsFunc(past.Runs, isNamed) {
		return nil, fmt.Errorf("no run of the stack %s with %s has succeeded. %s", past.Name, asked, choices(past))
	}
	return nil, fmt.Errorf("the history of the stack %s has no run with %s. %s", past.Name, asked, choices(past))
}

// beginning is there only while the history shows it, so that a stray 0 cannot remove a stack of long standing.
func beginning(past *stackhistory.History) (*stackhistory.Run, error) {
	for _, run := range slices.Backward(past.Runs) {
		if isZero(run.Previous) || isZero(run.ReturnedTo) {
			return &stackhistory.Run{State: stackhistory.State{Others: run.Others}}, nil
		}
	}
	return nil, fmt.Errorf("to_number: 0 stands for the time before the stack's first run, "+
		"and the history of %s does not go back to when it had no packages. To remove the stack, "+
		"run zarf_stack with state: absent. %s", past.Name, choices(past))
}

func isZero(number *int) bool { return number != nil && *number == 0 }

func choices(past *stackhistory.History) string {
	var listed []string
	for _, run := range past.Runs {
		if run.Outcome == stackhistory.Succeeded {
			listed = append(listed, nameOf(run.Number, run.Label, run.LaterLabels...))
		}
	}
	const cure = "run zarf_stack with that release's packages"
	if len(listed) == 0 {
		return "It has no run that succeeded; to return to a release, " + cure
	}
	return "These succeeded: " + strings.Join(listed, ", ") + ". For any other, " + cure
}

// nameOf reads as "run 3 (1.4.0)".
func nameOf(number int, label string, more ...string) string {
	labels := slices.DeleteFunc(append([]string{label}, more...), func(label string) bool { return label == "" })
	switch {
	case number == 0:
		return "the time before its first run"
	case len(labels) == 0:
		return fmt.Sprintf("run %d", number)
	}
	return fmt.Sprintf("run %d (%s)", number, strings.Join(labels, ", "))
}
