package observed

import (
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// Foreseen is what a component's deploy may mean for others. It only grows from one preview to the next, so that a plan
// which adds components because of it comes to an end.
type Foreseen struct {
	// Holds are the objects and hooks that its releases will have.
	Holds []kube.Ref
	// APIs names the CRDs and APIServices that it creates, alters or deletes.
	APIs []string
	// IsPartial says that some release could not be rendered.
	IsPartial bool
}

// SetPreview adds the preview of these components.
func (s *Snapshot) SetPreview(components []string, preview *Preview) {
	s.Preview = preview
	if s.Foreseen == nil {
		s.Foreseen = map[string]Foreseen{}
	}
	for _, name := range components {
		s.Foreseen[name] = s.Foreseen[name].with(preview.Components[name])
	}
}

func (f Foreseen) with(prediction *Prediction) Foreseen {
	if prediction == nil || prediction.Rendering == nil {
		return f
	}
	f.IsPartial = f.IsPartial || len(prediction.Rendered()) < len(prediction.Releases)
	f.Holds = append(f.Holds, RefsOf(prediction.Rendered())...)
	for _, report := range prediction.Reports {
		for _, change := range report.Changes {
			if change.Ref.Kind == "CustomResourceDefinition" || change.Ref.Kind == "APIService" {
				f.APIs = append(f.APIs, change.Ref.Name)
			}
		}
	}
	return f
}

// RefsOf names the objects and hooks of some releases, without asking a cluster.
func RefsOf(releases []*kube.Release) (refs []kube.Ref) {
	for _, release := range releases {
		for _, object := range slices.Concat(release.Objects, release.Hooks) {
			if object.GetName() != "" {
				refs = append(refs, kube.GuessRef(object, release.Namespace))
			}
		}
	}
	return refs
}
