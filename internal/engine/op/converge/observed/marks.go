package observed

import (
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// Marks names the inputs that this task, an earlier one or a new build has called secret, and that a receipt
// may have taken for plain.
func (s *Snapshot) Marks(want *desired.Desired) receipt.Marks {
	called := want.Params.Sensitive()
	called.Variables = slices.DeleteFunc(receipt.MarksOf(called).Sensitive().Variables, func(name string) bool {
		// A stack names the variables of all its packages.
		_, isGiven := want.Variables[name]
		isSet := slices.ContainsFunc(want.Definition.Components, func(component v1alpha1.ZarfComponent) bool {
			return desired.Component{ZarfComponent: component}.Sets(name)
		})
		return (!isGiven && !isSet && !s.hadVariable(name)) || isSecretIn(want.Definition, name)
	})
	for _, variable := range want.Definition.Variables {
		if variable.Sensitive && s.Record != nil && !isSecretIn(s.Record.Data, variable.Name) &&
			s.hadVariable(variable.Name) {
			called.Variables = append(called.Variables, variable.Name)
		}
	}
	return s.Receipts.Marks.With(receipt.MarksOf(called))
}

// Sensitive is the task's word, with that of earlier tasks.
func (s *Snapshot) Sensitive(want *desired.Desired) inputs.Sensitive {
	return s.Receipts.Marks.With(receipt.MarksOf(want.Params.Sensitive())).Sensitive()
}

// WholeCandidate is the component's first candidate, if all its releases could be rendered.
func (s *Snapshot) WholeCandidate(component string) *Rendering {
	candidates := s.Components[component].Candidates
	if len(candidates) == 0 || candidates[0].Err != nil || len(candidates[0].Rendered()) < len(candidates[0].Releases) {
		return nil
	}
	return candidates[0]
}

func (s *Snapshot) hadVariable(name string) bool {
	for _, have := range s.Receipts.Receipts {
		if have.Inputs[desired.VariablePrefix+name] != "" {
			return true
		}
	}
	return false
}

// isSecretIn reports whether a variable of a build is secret with no task's word.
func isSecretIn(definition v1alpha1.ZarfPackage, name string) bool {
	variable := v1alpha1.Variable{Name: name}
	for _, declared := range definition.Variables {
		if declared.Name == name {
			variable = declared.Variable
		}
	}
	return inputs.Sensitive{}.MayBeSecret(variable)
}
