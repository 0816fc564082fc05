package observed

import (
	"maps"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/extension"
)

// excuseMended takes out of the reports what an init's own repairs put right.
func (s *Snapshot) excuseMended() {
	var reports []*drift.Report
	for name, component := range s.Components {
		if component.Live != nil {
			reports = append(reports, component.Live.Reports...)
		}
		if s.Preview != nil && s.Preview.Components[name] != nil {
			prediction := s.Preview.Components[name]
			reports = slices.AppendSeq(reports, maps.Values(prediction.Reports))
			reports = slices.AppendSeq(reports, maps.Values(prediction.StoredReports))
		}
	}
	for _, report := range reports {
		for _, mended := range s.Rules.Mended {
			report.Excuse(mended)
		}
	}
}

// asksRegistry says whether a component's images are looked for in the registry.
func (s *Snapshot) asksRegistry(component string) bool {
	return s.Rules.Registry != extension.RegistryIsDown && !s.Rules.Components[component].PushesNoImages
}
