package observed

import (
	"context"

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
	// zarf gives every image its plain tag, and all but the agent's a checksum tag too.
	plain, checksum := artifact.Images{Tags: artifact.PlainTag}, artifact.Images{Tags: artifact.ChecksumTag}
	for _, component := range deploying {
		if s.Rules.Components[component.Name].PushesNoImages {
			return nil, false // The seed may bring another volume.
		}
		plain.Components = append(plain.Components, component.ZarfComponent)
		if artifact.DeployTags(o.Package, component.ZarfComponent) == artifact.ChecksumTag {
			checksum.Components = append(checksum.Components, component.ZarfComponent)
		}
	}
	for _, images := range []artifact.Images{plain, checksum} {
		missing, err := checker.Missing(ctx, o.Package, images)
		if err != nil {
			return nil, false
		}
		if !missing.Empty() {
			return checker.Room(ctx, missing.Size()), false
		}
	}
	return nil, true
}
