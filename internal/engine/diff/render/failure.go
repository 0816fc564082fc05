package render

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// Failure is why a release cannot be rendered now, where something that comes first could change that.
type Failure struct {
	Err error
	// Missing names what the render went without.
	Missing []string
	// EarlierTask says that a task before this one could supply it, and EarlierStep that this deploy itself could.
	EarlierTask, EarlierStep bool
}

func (f *Failure) lacks(byTask, byStep bool, missing ...string) {
	if len(missing) > 0 && (byTask || byStep) {
		f.Missing = slices.Compact(slices.Sorted(slices.Values(append(f.Missing, missing...))))
		f.EarlierTask, f.EarlierStep = f.EarlierTask || byTask, f.EarlierStep || byStep
	}
}

// failed returns an error if nothing could keep zarf from meeting the same failure, and otherwise
// an unrendered release.
func (r *Renderer) failed(ctx context.Context, again secondRender, cause error) (*Release, error) {
	s := again.first
	if _, isFixed := errors.AsType[refusal](cause); isFixed {
		return nil, cause
	}
	if ctx.Err() != nil || errors.Is(cause, textfile.ErrLimit) {
		return nil, again.maskFailure(ctx, cause)
	}
	release := &Release{
		Release:    kube.Release{Name: again.from.Name, Namespace: again.from.Namespace, CRDs: s.helm.crds},
		Unrendered: true,
	}
	failure := &Failure{}
	if !strings.HasPrefix(cause.Error(), "parse error") {
		failure.lacks(true, true,
			slices.DeleteFunc(slices.Clone(s.incomplete), func(what string) bool { return what == injectionMarker })...)
		// A stand-in is itself the likeliest cause of any failure but the chart's own complaint.
		release.Incomplete = failure.Missing
		if len(failure.Missing) > 0 && (!isComplaint(cause) || HasMarker(cause.Error())) {
			return release, nil
		}
		failure.lacks(true, s.filesWritten, s.missingFiles...)
		failure.lacks(true, false, s.blankState...)
		r.askCluster(ctx, again, cause, failure)
	}
	failure.Err = withCure(cause, again.maskFailure(ctx, cause))
	if len(failure.Missing) == 0 {
		return nil, failure.Err
	}
	release.Incomplete, release.Failure = failure.Missing, failure
	return release, nil
}

// askCluster adds the objects and the APIs whose arrival could change the outcome.
func (r *Renderer) askCluster(ctx context.Context, again secondRender, cause error, failure *Failure) {
	s := again.first
	if s.helm.capabilities == nil || breaksSchema(cause) {
		return
	}
	p := newProbe(s.helm, r.in.Client)
	_, asked, _ := p.render(kube.Capabilities{}) // It fails again, or the fault is in what it prints.
	followsSteps := r.followsSteps(s, again.from)
	failure.lacks(true, followsSteps, p.notFound...)
	failure.lacks(false, followsSteps, p.lookups...)
	if asked.AllAPIs {
		failure.lacks(true, followsSteps, "an API that the chart looks for")
	}

	absent := slices.DeleteFunc(slices.Sorted(maps.Keys(asked.APIs)), func(api string) bool {
		group, _, _ := strings.Cut(api, "/")
		return asked.APIs[api] || scheme.Scheme.IsGroupRegistered(group)
	})
	if len(absent) == 0 {
		return
	}
	// Most charts ask about APIs that they can do without.
	again.renderer.capabilities = s.helm.capabilities.Copy()
	again.renderer.capabilities.APIVersions = slices.Concat(s.helm.capabilities.APIVersions, absent)
	fresh, err := again.renderer.scopeOf(s.component.Name)
	if err == nil {
		fresh.begin(again.past.base)
		_, err = again.renderer.dryRun(ctx, fresh, again.from, again.folder, again.past)
	}
	if err == nil || err.Error() != cause.Error() {
		failure.lacks(true, followsSteps, "the API "+strings.Join(absent, " or "))
	}
}

// followsSteps reports whether the deploy runs anything before this release that can add to the
// cluster, or wait for it.
func (r *Renderer) followsSteps(s *scope, from source) bool {
	index := slices.IndexFunc(r.in.Package.Components, func(c v1alpha1.ZarfComponent) bool {
		return c.Name == s.component.Name
	})
	acts := func(c v1alpha1.ZarfComponent) bool {
		actions := c.Actions.OnDeploy
		return len(c.Charts)+len(c.Manifests)+len(c.HealthChecks)+len(c.Repos)+
			len(actions.Before)+len(actions.After)+len(actions.OnSuccess) > 0
	}
	return r.in.ProvisionalState || len(s.component.Actions.OnDeploy.Before) > 0 ||
		Names(r.in.Package.Metadata.Name, s.component)[0] != from.ReleaseName ||
		slices.ContainsFunc(r.in.Package.Components[:index], acts)
}

func breaksSchema(err error) bool {
	return strings.Contains(err.Error(), "values don't meet the specifications")
}

// isComplaint reports whether the chart itself rejects its values, by required, fail or its schema.
func isComplaint(err error) bool {
	return breaksSchema(err) || strings.HasPrefix(err.Error(), "execution error at")
}

func withCure(cause, masked error) error {
	switch {
	case errors.Is(cause, ErrTemplate):
		return masked
	case isComplaint(cause):
		return fmt.Errorf("%w\nGive the chart what it asks for in set_variables, "+
			"set_values or values, or correct the package", masked)
	}
	return fmt.Errorf("%w\nCorrect the package, or the variables and values that it is given", masked)
}
