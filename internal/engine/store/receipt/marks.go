package receipt

import (
	"maps"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
	"github.com/zarf-ansible/zarf-ansible/shared/redact/fieldpath"
)

// Marks name the inputs that have been called secret, as "variable LICENCE" or "value .sentry.dsn". They are sorted.
type Marks []string

const (
	variableMark = "variable "
	valueMark    = "value "
)

// MarksOf gives a task's word in the form that is stored.
func MarksOf(sensitive inputs.Sensitive) Marks {
	var marks Marks
	for _, name := range sensitive.Variables {
		marks = append(marks, variableMark+strings.ToUpper(strings.TrimSpace(name)))
	}
	for _, path := range sensitive.Paths() {
		marks = append(marks, valueMark+"."+path)
	}
	return marks.With(nil)
}

// With returns the marks of both.
func (m Marks) With(more Marks) Marks {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(m, more))))
}

// Covers reports whether all the others are among these.
func (m Marks) Covers(others Marks) bool {
	return !slices.ContainsFunc(others, func(mark string) bool { return !slices.Contains(m, mark) })
}

// Sensitive is the reverse of MarksOf.
func (m Marks) Sensitive() inputs.Sensitive {
	var sensitive inputs.Sensitive
	for _, mark := range m {
		if name, isVariable := strings.CutPrefix(mark, variableMark); isVariable {
			sensitive.Variables = append(sensitive.Variables, name)
		} else if path, isValue := strings.CutPrefix(mark, valueMark); isValue {
			sensitive.Values = append(sensitive.Values, path)
		}
	}
	return sensitive
}

// ForMasking copies the set's receipts, and some earlier ones, to say what a diff may show. A receipt from before one
// of the set's marks or the task's cannot say where that secret went, so its copy describes no release.
func (s *Set) ForMasking(task Marks, earlier map[string]*Receipt) []*Receipt {
	marks := s.Marks.With(task)
	var copies []*Receipt
	for _, receipts := range []map[string]*Receipt{s.Receipts, earlier} {
		for _, have := range receipts {
			copied := *have
			if !have.Marks.Covers(marks) {
				copied.Releases = nil
			}
			copies = append(copies, &copied)
		}
	}
	return copies
}

// Under returns the receipt as it may be kept or put back now that these inputs are secret. One from before a mark
// cannot say which of its texts came from that input, so its copy has none that a chart has rendered.
func (r *Receipt) Under(marks Marks) *Receipt {
	copied := *r
	if r.Marks.Covers(marks) {
		return &copied
	}
	copied.NamespaceLabels, copied.NamespaceAnnotations = masked(r.NamespaceLabels), masked(r.NamespaceAnnotations)
	copied.Capabilities = maps.Clone(r.Capabilities)
	for release, asked := range r.Capabilities {
		if asked.Lookups != nil && len(asked.Lookups.Asked) > 0 {
			asked.Lookups = new(*asked.Lookups)
			asked.Lookups.Asked = []kube.Lookup{{}}
			copied.Capabilities[release] = asked
		}
	}
	return &copied
}

func masked(byNamespace map[string]map[string]string) map[string]map[string]string {
	copied := maps.Clone(byNamespace)
	for namespace, entries := range byNamespace {
		copied[namespace] = map[string]string{}
		for key := range entries {
			copied[namespace][key] = redact.Placeholder
		}
	}
	return copied
}

// NamespaceSecrets lists the fields of Namespaces that any of the receipts knows to hold a secret.
func (s *Set) NamespaceSecrets() (fields []string) {
	for _, have := range s.Receipts {
		for _, field := range have.Sensitive {
			if strings.HasPrefix(field, fieldpath.ObjectKey("Namespace", "", "")) {
				fields = append(fields, field)
			}
		}
	}
	return fields
}
