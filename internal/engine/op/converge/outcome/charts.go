package outcome

import (
	"context"
	"maps"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
)

// learnCapabilities takes in the APIs and objects that the run itself has brought, so that the next run need not render
// to see that they change nothing.
func (out *Outcome) learnCapabilities(ctx context.Context, o *observed.Observer, seen *observed.Snapshot) {
	out.Capabilities = map[string]map[string]kube.Capabilities{}
	for _, component := range o.Desired.Named(out.Finished...) {
		previewed := seen.Preview.Components[component.Name].Rendering
		asked := previewed.Capabilities()
		// The preview's answers are safe to keep, so the next run can try again.
		changes, _ := o.CapabilityChanges(ctx, out.After, component, asked, previewed)
		for _, change := range changes {
			if change.Matters {
				o.Task.Warn("the next run will deploy component %s again: "+
					"%s, which the chart of Helm release %s asks about",
					component.Name, strings.Join(phrase.Abridge(change.Details, 5), ", "), change.Release)
			}
		}
		out.Capabilities[component.Name] = withNewAnswers(asked, changes)
	}
}

func withNewAnswers(
	asked map[string]kube.Capabilities, changes []observed.CapabilityChange,
) map[string]kube.Capabilities {
	updated := maps.Collect(maps.All(asked))
	for _, change := range changes {
		if !change.Matters {
			updated[change.Release.String()] = change.Now
		}
	}
	return updated
}
