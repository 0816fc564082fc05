package observed

import (
	"cmp"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/extension"
)

// assumeSupply makes a snapshot what the earlier packages of a stack will leave.
func (o *Observer) assumeSupply(s *Snapshot) {
	supply := o.Desired.Supply
	s.Rules.Next = cmp.Or(s.Rules.Next, supply.State)
	s.Rules.Provisional = s.Rules.Provisional || supply.Provisional
	s.GitServerMissing = s.GitServerMissing && !supply.GitServer
	if !slices.Contains(supply.Removed, o.Desired.Subject) {
		return
	}
	if s.Rules.Components == nil {
		s.Rules.Components = map[string]extension.Constraint{}
	}
	for _, component := range o.Desired.Components {
		constraint := s.Rules.Components[component.Name]
		constraint.Causes = append(constraint.Causes, extension.Cause{
			Reason: "new", Detail: "an earlier item of the stack removes it",
		})
		s.Rules.Components[component.Name] = constraint
	}
}
