package observed

import (
	"context"
	"slices"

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
	// OnlyLookups says that the cluster serves what it did.
	OnlyLookups bool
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
// previewed is the rendering that got those answers, if this run made it.
func (o *Observer) CapabilityChanges(
	ctx context.Context, s *Snapshot, component desired.Component,
	asked map[string]kube.Capabilities, previewed *Rendering,
) (changes []CapabilityChange, _ error) {
	var rendering *Rendering
	for i, stored := range s.Releases(component.Name) {
		if o.Client == nil || stored.Latest == nil {
			continue
		}
		earlier := asked[stored.Key()]
		apis, err := o.changedAPIs(earlier)
		if err != nil {
			return nil, err
		}
		lookups, err := o.changedLookups(stored.Latest, earlier.Lookups)
		if err != nil {
			return nil, err
		}
		if len(apis)+len(lookups) == 0 {
			continue
		}
		if rendering == nil {
			if rendering, err = o.renderAgain(ctx, s, component.Name, asked); err != nil {
				return nil, err
			}
		}
		change := CapabilityChange{
			Release: stored.ReleaseName, Details: slices.Concat(apis, lookups), OnlyLookups: len(apis) == 0,
			Matters: len(apis) > 0 || earlier.Lookups != nil,
		}
		if rendering.Err == nil {
			next := rendering.Releases[i]
			before := next.Unanswered
			if previewed != nil {
				before = previewed.Releases[i].Steady
			}
			// This holds where the deploy met what its preview could not foresee, such as an operator's API.
			isStored := !next.Unrendered && next.Hash == stored.Hash && next.SameHooks
			sameAPIs := len(apis) == 0 || next.SameAsDeployed
			sameLookups := len(lookups) == 0 || next.looksUpAlike(earlier.Lookups, before, stored.Latest)
			change.Matters = !isStored && (!sameAPIs || !sameLookups)
			change.Now = next.Capabilities
		}
		changes = append(changes, change)
	}
	return changes, nil
}

func (o *Observer) changedAPIs(earlier kube.Capabilities) ([]string, error) {
	if earlier.KubeVersion == "" && len(earlier.APIs) == 0 {
		return nil, nil
	}
	served, err := render.Served(o.Client, o.Desired.Supply.CRDObjects()...)
	return earlier.AnsweredBy(served).ChangesSince(earlier), err
}

// changedLookups also meets a receipt that notes none, of a chart that may well have some.
func (o *Observer) changedLookups(stored *kube.Release, earlier *kube.Lookups) (details []string, _ error) {
	if earlier == nil || earlier.Format > kube.LookupsFormat {
		if stored.MayLookUp {
			details = []string{"an object may have changed"}
		}
		return details, nil
	}
	changed, err := render.AnsweredAnew(o.Client, stored, earlier.Asked)
	for _, lookup := range changed {
		details = append(details, "there is another answer for "+lookup.String())
	}
	return details, err
}

// looksUpAlike reports whether the new answers to the chart's lookups leave its objects as they are stored.
func (r RenderedRelease) looksUpAlike(noted *kube.Lookups, before render.Steady, stored *kube.Release) bool {
	if noted == nil && (before.Digest == "" || r.Steady.Digest == "") {
		return true // Nothing says that it looks anything up.
	}
	isSame := noted != nil && noted.Render != "" && noted.Render == r.Steady.Digest
	return isSame || r.Steady.IsStoredSince(before, stored)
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
