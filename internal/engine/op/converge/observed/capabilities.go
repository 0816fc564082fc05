package observed

import (
	"context"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
)

// CapabilityChange says that the cluster would give a chart other answers than its last deploy had.
type CapabilityChange struct {
	Release kube.ReleaseName
	Details []string
	// Matters says that the chart would render differently, or that this cannot be told.
	Matters bool
	// Now holds the new answers.
	Now kube.Capabilities
}

// Capabilities is as in a receipt.
func (r *Rendering) Capabilities() map[string]kube.Capabilities {
	asked := map[string]kube.Capabilities{}
	for _, release := range r.Releases {
		if !release.Capabilities.Empty() {
			asked[release.Key()] = release.Capabilities
		}
	}
	return asked
}

// CapabilityChanges asks the cluster again what a component's charts have asked. It renders only if an answer differs.
func (o *Observer) CapabilityChanges(
	ctx context.Context, s *Snapshot, component desired.Component, asked map[string]kube.Capabilities,
) (changes []CapabilityChange, _ error) {
	if len(asked) == 0 || o.Client == nil {
		return nil, nil
	}
	served, err := render.Served(o.Client, o.Desired.Supply.CRDObjects()...)
	if err != nil {
		return nil, err
	}
	var rendering *Rendering
	for i, stored := range s.Releases(component.Name) {
		earlier := asked[stored.String()]
		change := CapabilityChange{
			Release: stored.ReleaseName, Details: earlier.AnsweredBy(served).ChangesSince(earlier), Matters: true,
		}
		if len(change.Details) == 0 {
			continue
		}
		if rendering == nil {
			if rendering, err = o.renderAgain(ctx, s, component.Name, asked); err != nil {
				return nil, err
			}
		}
		if rendering.Err == nil {
			next := rendering.Releases[i]
			// The second holds where the deploy met an API that its preview could not foresee, such as an operator's.
			same := next.SameAsDeployed || (!next.Unrendered && next.Hash == stored.Hash && next.SameHooks)
			change.Matters, change.Now = !same, next.Capabilities
		}
		changes = append(changes, change)
	}
	return changes, nil
}

func (o *Observer) renderAgain(
	ctx context.Context, s *Snapshot, component string, asked map[string]kube.Capabilities,
) (*Rendering, error) {
	in, err := o.renderInputs(ctx, s, o.Desired.Components)
	if err != nil {
		return nil, err
	}
	in.KeepSalts, in.Capabilities = true, asked
	renderer, err := render.New(ctx, in)
	if err != nil {
		return nil, err
	}
	return o.render(ctx, renderer, s, component)
}
