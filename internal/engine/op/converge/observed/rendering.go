package observed

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/preview"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
)

func (o *Observer) renderInputs(
	ctx context.Context, s *Snapshot, components []desired.Component,
) (render.Inputs, error) {
	layout, err := o.Package.Layout(ctx, desired.Definitions(o.Desired.Components))
	if err != nil {
		return render.Inputs{}, err
	}
	folder, err := o.Task.TempDir("render")
	pkg := o.Desired.Definition
	pkg.Components = desired.Definitions(components)
	outputs := map[string]map[string]string{}
	for name, constraint := range s.Rules.Components {
		outputs[name] = constraint.NextOutputs
	}
	return render.Inputs{
		Layout: layout, Package: pkg, Variables: o.Desired.Params.SetVariables, Values: o.Desired.Overrides,
		Namespace: o.Desired.Subject.Namespace, Connected: o.Desired.Connected,
		UpgradeCRDs: o.Desired.Params.UpgradeCRDs, Outputs: outputs, ChartOverrides: o.Desired.ChartOverrides,
		Client: o.Client, State: s.NextState(), ProvisionalState: s.Rules.Provisional,
		EarlierCRDs: o.Desired.Supply.CRDObjects(), Pending: o.Desired.Pending,
		Env: o.Task.Env, TempDir: folder, Secrets: o.Task.Secrets, Sensitive: s.Sensitive(o.Desired),
	}, err
}

// render keeps a failure of the package's templates in the rendering, where the plan weighs it.
func (o *Observer) render(
	ctx context.Context, renderer *render.Renderer, s *Snapshot, component string,
) (*Rendering, error) {
	r := &Rendering{}
	var releases []*render.Release
	if r.Files, r.Err = renderer.Files(ctx, component); r.Err == nil {
		releases, r.Err = renderer.Releases(ctx, component)
	}
	r.CRDs = map[string]drift.Fingerprints{}
	for i, release := range releases {
		if len(release.CRDs) > 0 || release.Unrendered {
			r.CRDs[release.Key()] = drift.FingerprintsOf(&release.Release)
		}
		hash, err := kube.Hash(release.Objects)
		sameHooks, hooksErr := haveSameHooks(&release.Release, s.Releases(component)[i].Latest)
		if err := errors.Join(err, hooksErr); err != nil {
			return nil, err
		}
		r.Releases = append(r.Releases, RenderedRelease{Release: release, Hash: hash, SameHooks: sameHooks})
	}
	r.NamespaceAnnotations = drift.NamespaceAnnotations(o.Task.Secrets, r.Rendered()...)
	r.NamespaceLabels = drift.NamespaceLabels(o.Task.Secrets, r.Rendered()...)
	r.Sensitive = preview.SensitiveFields(o.Task.Secrets, r.Rendered()...)
	return r, context.Cause(ctx)
}

func haveSameHooks(rendered, stored *kube.Release) (bool, error) {
	if stored == nil {
		return false, nil
	}
	ours, ourErr := kube.Hash(rendered.Hooks)
	theirs, theirErr := kube.Hash(stored.Hooks)
	return ours == theirs, errors.Join(ourErr, theirErr)
}

// renderCandidates renders a component as a deploy of the whole selection would have.
func (o *Observer) renderCandidates(
	ctx context.Context, s *Snapshot, component desired.Component,
) ([]*Rendering, error) {
	possibleOutputs := s.Rules.Components[component.Name].ActionOutputs
	if len(possibleOutputs) == 0 {
		possibleOutputs = []map[string]string{nil}
	}
	var candidates []*Rendering
	for _, outputs := range possibleOutputs {
		in, err := o.renderInputs(ctx, s, o.Desired.Components)
		if err != nil {
			return nil, err
		}
		in.KeepSalts = true
		in.State = cmp.Or(s.Rules.Components[component.Name].DeployedWith, in.State)
		if outputs != nil {
			in.Variables = map[string]string{}
			maps.Copy(in.Variables, o.Desired.Params.SetVariables)
			maps.Copy(in.Variables, outputs)
			in.Package.Components[slices.Index(desired.Names(in.Package.Components),
				component.Name)].Actions = v1alpha1.ZarfComponentActions{}
		}
		renderer, err := render.New(ctx, in)
		candidate := &Rendering{Err: err}
		if err == nil {
			if candidate, err = o.render(ctx, renderer, s, component.Name); err != nil {
				return nil, err
			}
		}
		candidates = append(candidates, candidate)
	}
	return candidates, nil
}
