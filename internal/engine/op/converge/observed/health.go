package observed

import (
	"context"
	"fmt"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/health"
)

// Unhealthy has a sentence for each object of the selected components that is missing or not ready.
// Health that cannot be read is no reason to fail a deploy, and must not pass for good either.
func (o *Observer) Unhealthy(ctx context.Context, s *Snapshot) []string {
	sentences, err := o.readHealth(ctx, s)
	if err != nil {
		return []string{fmt.Sprintf("Its health is unknown: %v", kube.Explain(err))}
	}
	return sentences
}

// readHealth judges what is deployed, so it includes the releases of an earlier version that the package no longer has.
func (o *Observer) readHealth(ctx context.Context, s *Snapshot) (missing []string, _ error) {
	if o.Client == nil || s.Record == nil {
		return nil, nil
	}
	var releases []*kube.Release
	for _, component := range o.Desired.Components {
		releases = append(releases, s.Stored(component.Name)...)
	}
	for _, recorded := range s.Record.DeployedComponents {
		isDefined := slices.ContainsFunc(o.Desired.Definition.Components, func(c v1alpha1.ZarfComponent) bool {
			return c.Name == recorded.Name
		})
		if isDefined && s.Components[recorded.Name] == nil {
			continue
		}
		for _, chart := range recorded.InstalledCharts {
			name := kube.RecordedName(chart)
			if slices.ContainsFunc(releases, func(r *kube.Release) bool {
				return r.Namespace == name.Namespace && r.Name == name.Name
			}) {
				continue
			}
			switch latest, err := o.Client.LastRelease(ctx, name); {
			case err != nil:
				return nil, err
			case latest != nil:
				releases = append(releases, latest)
			case slices.Contains(o.Desired.Releases, name):
				missing = append(missing,
					fmt.Sprintf("The Helm release %s of component %s is missing.", name, recorded.Name))
			}
		}
	}
	unready, err := health.Health(ctx, o.Client, releases, o.Desired.Params.IgnoreDrift)
	return append(missing, unready...), err
}
