package converge

import (
	"context"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/render"
)

// rendering is what a deploy of one component would store in Helm and put on the host.
type rendering struct {
	releases []*render.Release
	files    []drift.File
}

func (r *run) renderInputs(ctx context.Context, s *Situation, components []v1alpha1.ZarfComponent) (render.Inputs, error) {
	layout, err := r.Package.Layout(ctx)
	if err != nil {
		return render.Inputs{}, err
	}
	folder, err := r.task.TempDir("render")
	pkg := r.Package.Definition
	pkg.Components = components
	return render.Inputs{
		Env:    r.task.Env,
		Layout: layout, Package: pkg, Variables: r.Params.SetVariables, Values: r.overrides,
		Namespace: r.Namespace, Connected: r.Connected,
		Client: s.Client, State: s.Next, ProvisionalState: s.Provisional,
		TempDir: folder, Secrets: r.task.Secrets,
	}, err
}

func renderComponent(ctx context.Context, renderer *render.Renderer, name string) (*rendering, error) {
	files, err := renderer.Files(ctx, name)
	if err != nil {
		return nil, err
	}
	releases, err := renderer.Releases(ctx, name)
	return &rendering{releases: releases, files: files}, err
}

// plain returns the releases that could be rendered.
func (r *rendering) plain() []*kube.Release {
	var releases []*kube.Release
	for _, release := range r.releases {
		if !release.Unrendered {
			releases = append(releases, &release.Release)
		}
	}
	return releases
}

func (r *rendering) namespaces() map[string][]string {
	names := map[string][]string{}
	for _, release := range r.plain() {
		key := releaseKey(release.Namespace, release.Name)
		for _, namespace := range release.Namespaces {
			if !render.HasMarker(namespace.GetName()) {
				names[key] = append(names[key], namespace.GetName())
			}
		}
	}
	return names
}
