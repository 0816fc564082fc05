package stackitem

import (
	"fmt"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
)

// Scope is what a plan may touch. A stack compares each package's last plan, made under its lock,
// with the one that was reviewed.
type Scope struct {
	// Identity is the package's, and Inputs a hash of the rest that the task gives, or empty
	// while some of that is unknown.
	Identity, Inputs string
	Components       []string
	// Objects holds the changes, without their content.
	Objects []drift.Change
	// AnyField says that earlier packages or unknown values may change which fields differ.
	// AnyObject says that some objects could not be foreseen at all.
	AnyField, AnyObject bool
}

// ScopeOf describes a plan by its steps.
func ScopeOf(identity, inputs string, steps flow.Sequence) Scope {
	scope := Scope{Identity: identity, Inputs: inputs}
	for step := range steps.All() {
		for _, ref := range step.Cascade {
			scope.Objects = append(scope.Objects, drift.Change{Ref: ref, Action: drift.Delete})
		}
	}
	for _, reason := range steps.Reasons() {
		scope.Components = append(scope.Components, reason.Component)
	}
	for _, change := range steps.Changes() {
		scope.Objects = append(scope.Objects, drift.Change{Ref: change.Ref, Action: change.Action, Paths: change.Paths})
	}
	return scope
}

// Allows refuses a plan that goes beyond the scope.
// A nil scope allows all, and any scope allows a plan that does nothing.
func (s *Scope) Allows(now Scope) error {
	if s == nil || len(now.Components) == 0 {
		return nil
	}
	if excess := s.excess(now); excess != "" {
		return fmt.Errorf("%s since the stack was planned, so this package was not touched. "+
			"Run the task with --check --diff, review what is left to do, and give its zarf.planDigest", excess)
	}
	return nil
}

func (s *Scope) excess(now Scope) string {
	switch {
	case now.Identity != s.Identity:
		return "the package was replaced"
	case s.Inputs != "" && now.Inputs != s.Inputs:
		return "its inputs have changed"
	}
	for _, component := range now.Components {
		if !slices.Contains(s.Components, component) {
			return fmt.Sprintf("component %s has come to need a change", component)
		}
	}
	planned := map[string]drift.Change{}
	for _, change := range s.Objects {
		planned[change.Ref.String()] = change
	}
	for _, change := range now.Objects {
		switch was, isPlanned := planned[change.Ref.String()]; {
		case s.AnyObject:
		case change.Action == drift.Delete && was.Action != drift.Delete:
			return change.Ref.String() + " has come to be deleted"
		case change.Action != drift.Update || s.AnyField || was.Action == drift.Create:
		case !isPlanned ||
			slices.ContainsFunc(change.Paths, func(path string) bool { return !slices.Contains(was.Paths, path) }):
			return change.Ref.String() + " has changed"
		}
	}
	return ""
}
