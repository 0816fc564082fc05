package outcome

import (
	"maps"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/preview"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// noteMarks has the receipts of the components that did not deploy say where the newly marked secrets are.
func (r *results) noteMarks(receipts *receipt.Set) {
	marks, secrets := r.seen.Marks(r.Desired), r.Task.Secrets
	receipts.Marks = receipts.Marks.With(marks)
	for _, name := range r.plan.Marks.Trace {
		have, stored := receipts.Receipts[receipt.Key(name, "")], r.seen.Stored(name)
		if have == nil {
			continue
		}
		have.Marks = marks
		have.Sensitive = union(have.Sensitive, preview.SensitiveFields(secrets, stored...))
		for _, candidate := range r.seen.Components[name].Candidates {
			have.Sensitive = union(have.Sensitive, candidate.Sensitive)
			if len(candidate.Rendered()) < len(stored) {
				have.Sensitive = union(have.Sensitive, preview.WholeObjects(stored...))
			}
		}
		if rendered := r.seen.WholeCandidate(name); rendered != nil {
			have.NamespaceLabels, have.NamespaceAnnotations = rendered.NamespaceLabels, rendered.NamespaceAnnotations
		}
		maskMetadata(have.NamespaceLabels, secrets)
		maskMetadata(have.NamespaceAnnotations, secrets)
		maskLookups(have.Capabilities, secrets)
	}
}

func maskLookups(byRelease map[string]kube.Capabilities, secrets *redact.Set) {
	for _, asked := range byRelease {
		for i := 0; asked.Lookups != nil && i < len(asked.Lookups.Asked); i++ {
			if lookup := asked.Lookups.Asked[i]; secrets.Contains(lookup.Namespace) || secrets.Contains(lookup.Name) {
				asked.Lookups.Asked[i] = kube.Lookup{}
			}
		}
	}
}

func maskMetadata(byNamespace map[string]map[string]string, secrets *redact.Set) {
	for _, entries := range byNamespace {
		maps.DeleteFunc(entries, func(key, _ string) bool { return secrets.Contains(key) })
		for key, value := range entries {
			if secrets.Contains(value) {
				entries[key] = redact.Placeholder
			}
		}
	}
}
