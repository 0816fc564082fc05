package observed

import (
	"context"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/extension"
)

// observeInitImages is for an init, whose images zarf pushes. What cannot be learnt here, that push finds out.
func (o *Observer) observeInitImages(
	ctx context.Context, checker *artifact.Checker, s *Snapshot, deploying []desired.Component,
) (room *artifact.Room, areThere bool) {
	if s.Rules.Registry != extension.RegistryIsUp {
		return nil, false
	}
	var lacking []v1alpha1.ZarfComponent
	for _, component := range deploying {
		if s.Rules.Components[component.Name].PushesNoImages {
			return nil, false // The seed may bring another volume.
		}
		definition := []v1alpha1.ZarfComponent{component.ZarfComponent}
		tags := artifact.DeployTags(o.Package, component.ZarfComponent) | artifact.PlainTag
		missing, err := checker.Missing(ctx, o.Package, artifact.Images{Components: definition, Tags: tags})
		if err != nil {
			return nil, false
		}
		if !missing.Empty() {
			lacking = append(lacking, component.ZarfComponent)
		}
	}
	if len(lacking) == 0 {
		return nil, true
	}
	// Asked together, a layer that two components share counts once.
	missing, err := checker.Missing(ctx, o.Package, artifact.Images{Components: lacking, Tags: artifact.PlainTag})
	if err != nil {
		return nil, false
	}
	return checker.Room(ctx, missing.Size()), false
}
