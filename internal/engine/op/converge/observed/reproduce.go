package observed

import (
	"context"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// Is reports whether the render is just what Helm has stored.
func (r RenderedRelease) Is(stored Release) bool { return r.Hash == stored.Hash && r.SameHooks }

// reproduce finds where uds-cli's deploy of a component put the secrets of its overrides, which no receipt tells.
// It renders the charts with the values that Helm has stored, and believes each render that equals its release.
func (o *Observer) reproduce(
	ctx context.Context, s *Snapshot, in render.Inputs, component desired.Component, prediction *Prediction,
) {
	if !o.Task.WantDiff || o.Desired.Params.Bundled == nil || s.Receipt(receipt.Key(component.Name, "")) != nil {
		return
	}
	releases, stored := s.Releases(component.Name), map[string]map[string]any{}
	for i, release := range releases {
		if release.Latest != nil && o.Desired.OverridesSecretly(component, i, release.Latest) {
			stored[component.Charts[i].Name] = release.Latest.Config
		}
	}
	if len(stored) == 0 {
		return
	}
	in.ChartOverrides = inputs.ChartOverrides{component.Name: stored}
	renderer, err := render.New(ctx, in)
	if err != nil {
		return // The diff then masks every old value.
	}
	earlier, err := o.render(ctx, renderer, s, component.Name)
	if err != nil || earlier.Err != nil {
		return
	}
	prediction.Reproduced = map[kube.ReleaseName]bool{}
	for i, release := range releases {
		prediction.Reproduced[release.ReleaseName] = earlier.Releases[i].Is(release)
	}
	prediction.Sensitive = append(prediction.Sensitive, earlier.Sensitive...)
}
