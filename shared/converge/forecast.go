package converge

import (
	"context"
	"errors"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/diagnose"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/render"
)

// forecast is what the planned deploy would do, as far as that can be known.
type forecast struct {
	// rendered has an entry for each planned component. failed names those whose releases could not be rendered.
	rendered map[string]*rendering
	failed   map[string]error
	warnings []string
	// byRelease holds the changes of each release. Where two components deploy one, as the seed and the registry do, the last wins.
	byRelease map[string][]drift.Change
}

// foresee renders the planned components, and fails on what would stop their deploy, such as a field conflict.
func (r *run) foresee(ctx context.Context, a *assessment) (*forecast, error) {
	in, err := r.renderInputs(ctx, a.Situation, a.deploying())
	if err != nil {
		return nil, err
	}
	renderer, err := render.New(ctx, in)
	if err != nil {
		return nil, err
	}
	f := &forecast{rendered: map[string]*rendering{}, failed: map[string]error{}, byRelease: map[string][]drift.Change{}}
	checker := r.checker(a.Situation)
	byComponent := map[string][]*kube.Release{}
	var obstacles []error
	for _, name := range a.plan.deploy {
		component := a.Find(name)
		if f.rendered[name] = (&rendering{}); component.Inert {
			continue
		}
		rendered, err := renderComponent(ctx, renderer, name)
		if rendered == nil || ctx.Err() != nil || errors.Is(err, render.ErrTemplate) {
			return nil, inComponent(name, errors.Join(err, ctx.Err()))
		}
		// The render may lack what an earlier task or action would provide, so zarf has the last word.
		if f.rendered[name], byComponent[name] = rendered, rendered.plain(); err != nil {
			f.failed[name] = err
		}
		obstacle, err := r.predictComponent(ctx, checker, component, f)
		if err != nil {
			return nil, inComponent(name, err)
		}
		obstacles = append(obstacles, obstacle...)
	}
	if r.Rules != nil {
		obstacles = append(obstacles, r.Rules.Vet(ctx, a.Situation, a.plan.deploy, byComponent))
	}
	if err := errors.Join(obstacles...); err != nil {
		return nil, err
	}
	return f, r.warnAhead(ctx, a, f)
}

func (r *run) predictComponent(ctx context.Context, checker *drift.Checker, component *Component, f *forecast) ([]error, error) {
	rendered := f.rendered[component.Name]
	var obstacles []error
	for i, stored := range component.releases {
		var report *drift.Report
		var err error
		switch {
		case i < len(rendered.releases) && !rendered.releases[i].Unrendered:
			if report, err = checker.Predict(ctx, &rendered.releases[i].Release); err == nil {
				f.byRelease[stored.key()], f.warnings = report.Changes, append(f.warnings, report.Warnings...)
			}
		case stored.latest != nil:
			// With no render, the conflicts with what is stored are the best guess.
			report, err = checker.Detect(ctx, stored.latest)
		default:
			continue
		}
		if err != nil {
			return nil, err
		}
		// An action that runs first may hand the objects over, as git-server's does with its volume claim.
		preparedFor := len(report.Conflicts) == 0 && slices.ContainsFunc(component.Actions.OnDeploy.Before,
			func(action v1alpha1.ZarfComponentAction) bool { return action.Wait == nil })
		if !preparedFor {
			obstacles = append(obstacles, report.Err())
		}
	}
	return obstacles, nil
}

// warnAhead gives check mode's warnings of a deploy that would probably fail.
func (r *run) warnAhead(ctx context.Context, a *assessment, f *forecast) error {
	if !r.task.CheckMode {
		return nil
	}
	for _, warning := range f.warnings {
		r.task.Warn("%s", warning)
	}
	for _, name := range a.plan.deploy {
		if err := f.failed[name]; err != nil {
			r.task.Warn("unless an earlier task or action provides what is missing, this task will fail: %v", err)
		}
	}
	if a.Client == nil {
		return nil
	}
	warnings, err := diagnose.Storage(ctx, a.Client.Typed, f.releases(a.plan)...)
	for _, warning := range warnings {
		r.task.Warn("%s", warning)
	}
	if kube.Denied(err) {
		return nil
	}
	return err
}

// releases lists the rendered releases in the order in which they deploy.
func (f *forecast) releases(p plan) []*kube.Release {
	var releases []*kube.Release
	for _, name := range p.deploy {
		releases = append(releases, f.rendered[name].plain()...)
	}
	return releases
}

// changes lists what would happen to objects, in the order in which their releases deploy.
func (f *forecast) changes(p plan) []drift.Change {
	var changes []drift.Change
	// Releases that share a new namespace each foresee its creation.
	listed := map[kube.Ref]drift.Action{}
	for _, release := range f.releases(p) {
		for _, change := range f.byRelease[releaseKey(release.Namespace, release.Name)] {
			if listed[change.Ref] != change.Action {
				listed[change.Ref] = change.Action
				changes = append(changes, change)
			}
		}
	}
	return changes
}
