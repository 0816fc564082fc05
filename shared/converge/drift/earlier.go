package drift

import (
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
)

// Assume has the predictions count on what earlier packages of a stack will do: their changes, and the CRDs that they promise by name.
func (c *Checker) Assume(changes []Change, promised []string) {
	c.predicted, c.promised, c.defined, c.deleted = slices.Clone(changes), promised, definitions{}, map[kube.Ref]bool{}
	c.rememberDefinitions(&Report{Changes: changes})
	for _, change := range changes {
		c.deleted[change.Ref] = change.Action == Delete
	}
}

// isPromised goes by the group, since a CRD's name does not give its kind.
func (c *Checker) isPromised(ref kube.Ref) bool {
	return slices.ContainsFunc(c.promised, func(name string) bool {
		_, group, _ := strings.Cut(name, ".")
		return group == ref.Group
	})
}

// ValuesBefore lists what an update's fields hold now.
func (c Change) ValuesBefore() []any {
	values := make([]any, len(c.Paths))
	for i, pointer := range c.Paths {
		values[i] = valueAt(c.Before.Object, pointer)
	}
	return values
}
