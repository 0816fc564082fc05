package observed

import (
	"context"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
)

// observeOwners reads who owns the objects that the previewed releases hold now, or will.
func (o *Observer) observeOwners(
	ctx context.Context, s *Snapshot, deploying []desired.Component, p *Preview,
) (err error) {
	var upgrades []ownership.Upgrade
	for _, component := range deploying {
		prediction := p.Components[component.Name]
		if o.Client == nil || prediction == nil || prediction.Err != nil {
			return nil //nolint:nilerr // The plan refuses a render that failed.
		}
		for i, stored := range s.Releases(component.Name) {
			upgrade := ownership.Upgrade{
				Next:       &kube.Release{Namespace: stored.Namespace, Name: stored.Name},
				Unrendered: true, Latest: stored.Latest,
			}
			if i < len(prediction.Releases) {
				rendered := prediction.Releases[i].Release
				upgrade.Next = &rendered.Release
				upgrade.Unrendered = rendered.Unrendered
				upgrade.Incomplete = len(rendered.Incomplete) > 0
			}
			upgrades = append(upgrades, upgrade)
		}
	}
	p.Owners, err = ownership.ObserveUpgrades(ctx, o.Client, upgrades)
	return err
}
