package drift

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// Assume has the predictions count on what earlier packages of a stack will do:
// their changes, and the CRDs that they promise by name.
func (c *Checker) Assume(changes []Change, promised []string) {
	c.predicted = slices.Clone(changes)
	c.promised = promised
	c.defined = definitions{}
	c.assumed = map[kube.Ref]Change{}
	c.rememberDefinitions(&Report{Changes: changes})
	for _, change := range changes {
		c.assumed[change.Ref] = change
		if change.Action == Create {
			c.claimAddresses(change.Ref, change.After)
		}
	}
}

// ownCreation is the creation of one of the release's objects, which is foreign to it if an
// earlier release or package makes it first.
func (p *prediction) ownCreation(ctx context.Context, t target, live *unstructured.Unstructured) (Report, error) {
	report, err := p.creation(ctx, t, live)
	report.Changes[0].Owner = t.release.Key()
	owner := ""
	for _, earlier := range p.predicted {
		if earlier.Ref == t.ref {
			owner = earlier.Owner
		}
	}
	if owner != "" && owner != t.release.Key() && !p.TakeOwnership &&
		t.ref.Name != "" && !strings.Contains(t.ref.String(), MarkerSuffix) {
		report.Foreign = []kube.Ref{t.ref}
	}
	return report, err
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
