package plan

import (
	"cmp"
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

// checkRepos refuses a deploy whose git push would fail, unless an action may see to the server first.
// An earlier component may also start the server, or give it the login.
func (p *Plan) checkRepos(want *desired.Desired, seen *observed.Snapshot) {
	afterAction := false
	for i, component := range want.Named(p.Deploy...) {
		afterAction = afterAction || len(component.CommandsBefore()) > 0
		repos := seen.Preview.Images.Repos[component.Name]
		fault := inComponent(component.Name, cmp.Or(repos.Err, artifact.PushRefusal(repos.Findings)))
		mayPass := afterAction || errors.Is(repos.Err, artifact.ErrUnreachable) || (repos.Err != nil && i > 0)
		switch {
		case fault == nil:
		case repos.Err != nil && want.Supply.State != nil: // An earlier init of the stack sees to the server.
		case !mayPass:
			p.refuseAs(stackitem.ForNow, fault)
		case want.CheckMode:
			p.warn("unless an earlier task, component or action sees to it, this task will fail: %v", fault)
		}
		afterAction = afterAction || len(component.CommandsAfter()) > 0
	}
}
