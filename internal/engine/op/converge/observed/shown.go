package observed

import (
	"context"
	"maps"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/preview"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
)

// What this file observes is only for a diff, and decides nothing.

func (o *Observer) fileChanges(
	ctx context.Context, renderer *render.Renderer, component desired.Component,
) (changes []preview.FileChange, _ error) {
	if !o.Task.WantDiff || len(component.Files) == 0 {
		return nil, nil
	}
	files, err := renderer.FileTexts(ctx, component.Name, preview.LargestFile)
	for _, file := range files {
		if change := preview.ReadFileChange(file); change != nil {
			changes = append(changes, *change)
		}
	}
	return changes, err
}

// pushes lists the images and git refs that the components would push.
// A server that cannot be asked, as before an init, is taken to have none of them.
func (o *Observer) pushes(
	ctx context.Context, s *Snapshot, deploying []desired.Component, registryErr error,
) (all []artifact.Finding, _ error) {
	if !o.Task.WantDiff || o.Desired.Connected {
		return nil, nil
	}
	checker := o.Artifacts(s)
	if checker != nil {
		defer checker.Close()
	}
	askRegistry := checker != nil && registryErr == nil && s.State.RegistryInfo.IsConfigured()
	askGit := checker != nil && !s.GitServerMissing && s.State.GitServer.IsConfigured()
	for _, component := range deploying {
		constraint := s.Rules.Components[component.Name]
		if constraint.SkippedByZarf {
			continue
		}
		images, refs, err := o.packaged(ctx, component)
		if err != nil {
			return nil, err
		}
		if askRegistry && s.asksRegistry(component.Name) {
			found, err := checker.Images(ctx, o.Package, component.ZarfComponent,
				artifact.DeployTags(o.Package, component.ZarfComponent))
			if err == nil {
				images = found
			}
		}
		if askGit {
			if found, err := checker.Repos(ctx, o.Package, component.ZarfComponent); err == nil {
				refs = found
			}
		}
		if !constraint.PushesNoImages {
			all = append(all, images...)
		}
		all = append(all, refs...)
	}
	return slices.DeleteFunc(all, func(finding artifact.Finding) bool { return !finding.Repairable }), nil
}

func (o *Observer) packaged(
	ctx context.Context, component desired.Component,
) (images, refs []artifact.Finding, _ error) {
	listed, err := o.Package.Images(component.ZarfComponent)
	if err != nil {
		return nil, nil, err
	}
	for _, image := range listed {
		images = append(images, artifact.Finding{
			Kind: artifact.KindImage, Name: image.Reference, Want: image.Digest, Repairable: true,
		})
	}
	repos, err := o.Package.Repos(ctx, component.ZarfComponent)
	for _, repo := range repos {
		for _, ref := range slices.Sorted(maps.Keys(repo.Refs)) {
			refs = append(refs, artifact.Finding{
				Kind: artifact.KindRepo, Name: repo.URL, Ref: ref, Want: repo.Refs[ref], Repairable: true,
			})
		}
	}
	return images, refs, err
}
