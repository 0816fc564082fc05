package mirror

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/packager/filters"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// selectComponents refuses what zarf would pass over in silence: a name that matches nothing, and an empty selection.
func (r *run) selectComponents() (err error) {
	if r.params.Components != nil && len(r.params.Components) == 0 {
		return nil
	}
	var known []string
	for _, component := range r.pkg.Definition.Components {
		known = append(known, component.Name)
	}
	for _, given := range r.params.Components {
		matches := func(name string) bool {
			matched, err := path.Match(strings.ToLower(strings.TrimPrefix(given, "-")), name)
			return matched && err == nil
		}
		if !slices.ContainsFunc(known, matches) {
			return fmt.Errorf("components: the package has no component %s; %s", given, params.Suggest(given, known))
		}
	}
	r.components, err = r.pkg.Filter(filters.BySelectState(r.params.Components.String()))
	if err == nil && len(r.components) == 0 && len(r.params.Components) > 0 {
		return fmt.Errorf("components: %s selects nothing; an exclusion needs something to exclude from, as in '*,-%s'",
			r.params.Components, known[0])
	}
	return err
}

func (r *run) holds(component v1alpha1.ZarfComponent) kinds {
	meant := r.params.kinds()
	return kinds{images: meant.images && len(component.GetImages()) > 0, repos: meant.repos && len(component.Repos) > 0}
}

func (r *run) tags() artifact.Tags {
	if r.params.NoImgChecksum {
		return artifact.PlainTag
	}
	return artifact.PlainTag | artifact.ChecksumTag
}

func (r *run) named(names []string) []v1alpha1.ZarfComponent {
	return slices.DeleteFunc(slices.Clone(r.components), func(c v1alpha1.ZarfComponent) bool {
		return !slices.Contains(names, c.Name)
	})
}

func (r *run) observe(ctx context.Context) ([]observation, error) {
	r.task.Progress.Step("comparing with the target")
	checker := artifact.NewChecker(r.task, r.target)
	defer checker.Close()
	ctx = checker.Remembering(ctx)
	search := artifact.LayerSearch{Tags: r.tags(), EveryRepository: r.params.VerifyLayers}
	observations := make([]observation, 0, len(r.components))
	for _, component := range r.components {
		seen := observation{component: component.Name, holds: r.holds(component)}
		var images, repos []artifact.Finding
		var err error
		if seen.holds.images {
			images, err = checker.Images(ctx, r.pkg, component, r.tags())
		}
		if seen.holds.images && err == nil {
			seen.lostLayers, err = checker.MissingLayers(ctx, r.pkg, component, search)
		}
		if seen.holds.repos && err == nil {
			repos, err = checker.Repos(ctx, r.pkg, component)
		}
		if err != nil {
			return nil, err
		}
		seen.findings = slices.Concat(images, repos)
		observations = append(observations, seen)
	}
	return observations, nil
}

// observeNoTarget finds everything missing, as it is from servers that do not exist yet.
func (r *run) observeNoTarget(context.Context) ([]observation, error) {
	var observations []observation
	for _, component := range r.components {
		seen := observation{component: component.Name, holds: r.holds(component)}
		expect := func(kind artifact.Kind, names []string) {
			for _, name := range names {
				detail := fmt.Sprintf("%s %s has nowhere to be yet", kind, name)
				seen.findings = append(seen.findings, artifact.Finding{
					Kind: kind, Name: name, Ref: name, Want: "(new)", Detail: detail, Repairable: true,
				})
			}
		}
		if seen.holds.images {
			expect(artifact.KindImage, component.GetImages())
		}
		if seen.holds.repos {
			expect(artifact.KindRepo, component.Repos)
		}
		observations = append(observations, seen)
	}
	return observations, nil
}
