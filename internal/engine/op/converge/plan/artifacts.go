package plan

import (
	"errors"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// restoreLayers plans the repair of lost layers, which needs no deploy.
func (p *Plan) restoreLayers(want *desired.Desired, seen *observed.Snapshot) {
	for _, component := range want.Components {
		for _, layer := range seen.Components[component.Name].LostLayers {
			same := func(other artifact.Layer) bool {
				return other.Repository == layer.Repository && other.Descriptor.Digest == layer.Descriptor.Digest
			}
			if !slices.ContainsFunc(p.Layers, same) {
				p.Layers = append(p.Layers, layer)
				p.Reasons = append(p.Reasons, module.Reason{
					Component: component.Name, Reason: string(artifact.KindImage), Detail: layer.String(),
				})
			}
		}
	}
}

// checkBaseImages refuses a differential package whose pods could not pull, unless an action may
// push their images first.
func (p *Plan) checkBaseImages(want *desired.Desired, seen *observed.Snapshot) {
	afterAction := false
	for _, component := range want.Named(p.Deploy...) {
		afterAction = afterAction || len(component.CommandsBefore()) > 0
		if prediction := seen.Preview.Components[component.Name]; prediction != nil {
			for _, need := range prediction.Unpackaged {
				text := need.Describe(want.Definition.Build.DifferentialPackageVersion)
				if need.Idle || afterAction {
					p.warn("%s", text)
				} else {
					p.refuseAs(stackitem.ForNow, errors.New(text))
				}
			}
		}
		afterAction = afterAction || len(component.CommandsAfter()) > 0
	}
}
