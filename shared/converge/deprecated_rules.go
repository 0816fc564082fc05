package converge

import (
	"context"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/extension"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/zarfcli"
)

// Rules are callbacks that add to an ordinary deploy.
//
// Deprecated: use extension.Observer.
type Rules interface {
	// Adjust may change the Next state and the Components. It writes nothing.
	Adjust(ctx context.Context, situation *Situation) error
	// Vet refuses a plan that would do harm, given what it renders. It writes nothing.
	Vet(ctx context.Context, situation *Situation, deploy []string, rendered map[string][]*kube.Release) error
	// Prepare runs under the lock, just before zarf.
	Prepare(ctx context.Context, situation *Situation, command *zarfcli.Command) error
}

// Situation is what Rules are given.
//
// Deprecated: use extension.Cluster and extension.Rules.
type Situation struct {
	Client      *kube.Client
	State, Next *state.State
	Provisional bool
	Record      *state.DeployedPackage
	Components  []*Component
}

// Find returns the selected component of that name, or nil.
func (s *Situation) Find(name string) *Component {
	if i := slices.IndexFunc(s.Components, func(c *Component) bool { return c.Name == name }); i >= 0 {
		return s.Components[i]
	}
	return nil
}

// Component is a selected component, as Rules have it.
//
// Deprecated: use extension.Constraint.
type Component struct {
	v1alpha1.ZarfComponent
	Exempt, Inert, PushesNoImages bool
	Needs                         []string
	Guesses                       []map[string]string
	Causes                        []Cause
}

// Cause is one reason to deploy a component.
//
// Deprecated: use extension.Cause.
type Cause extension.Cause

func (d Deployment) extension() extension.Observer {
	if d.Extension == nil && d.Rules != nil {
		return rulesAdapter{rules: d.Rules}
	}
	return d.Extension
}

// rulesAdapter is an extension.Observer, and once it has observed, its Reviewer and its Step.
type rulesAdapter struct {
	rules     Rules
	ctx       context.Context
	situation *Situation
}

func (a rulesAdapter) Observe(ctx context.Context, cluster extension.Cluster, selected []v1alpha1.ZarfComponent) (extension.Rules, error) {
	s := &Situation{Client: cluster.Client, State: cluster.State, Next: cluster.State, Record: cluster.Record}
	for _, definition := range selected {
		s.Components = append(s.Components, &Component{ZarfComponent: definition})
	}
	err := a.rules.Adjust(ctx, s)
	constraints := map[string]extension.Constraint{}
	for _, c := range s.Components {
		var causes []extension.Cause
		for _, cause := range c.Causes {
			causes = append(causes, extension.Cause(cause))
		}
		constraints[c.Name] = extension.Constraint{
			OnlyWhenNeeded: c.Exempt, SkippedByZarf: c.Inert, PushesNoImages: c.PushesNoImages, Needs: c.Needs, ActionOutputs: c.Guesses, Causes: causes,
		}
	}
	return extension.Rules{Next: s.Next, Provisional: s.Provisional, Components: constraints, Reviewer: rulesAdapter{a.rules, ctx, s}}, err
}

func (a rulesAdapter) Review(deploy []string, rendered map[string][]*kube.Release) (extension.Step, error) {
	return a, a.rules.Vet(a.ctx, a.situation, deploy, rendered)
}

func (a rulesAdapter) Run(ctx context.Context, _ *kube.Client, command *zarfcli.Command) error {
	return a.rules.Prepare(ctx, a.situation, command)
}
