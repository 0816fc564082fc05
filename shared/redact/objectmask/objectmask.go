// Package objectmask decides what the diff of a Kubernetes object may not show, in every module.
package objectmask

import (
	"maps"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/shared/redact"
	"github.com/zarf-ansible/zarf-ansible/shared/redact/fieldpath"
)

// Rules say what to mask in one object, beside the fields that are secret on their face.
type Rules struct {
	// IsSecret says that the object is a Secret, whose data is never shown.
	IsSecret bool
	// Secrets are the sensitive values that the task knows, or nil.
	Secrets *redact.Set
	// Fields are known to hold a sensitive value, or to have held one. Each covers all below it.
	Fields []string
	// HideOld masks every value that the change removes, and HideAll every value.
	HideOld, HideAll bool
	// OldMark and NewMark follow the mask of a value that the other side lacks.
	OldMark, NewMark string
}

// Mask rewrites both versions of the object in place. Either may be nil.
func (r Rules) Mask(before, after map[string]any) {
	for _, object := range []map[string]any{before, after} {
		if slices.Contains(r.Fields, fieldpath.Root) {
			hideEntries(object, "apiVersion", "kind", "metadata")
		}
		section, _ := object["metadata"].(map[string]any)
		if slices.Contains(r.Fields, fieldpath.Metadata) {
			hideEntries(section, "name", "namespace")
		}
	}
	old, updated := fieldpath.Leaves(before, r.Fields), fieldpath.Leaves(after, r.Fields)
	sensitive := map[string]bool{}
	for _, field := range r.Fields {
		sensitive[field] = true
	}
	for _, leaf := range slices.Concat(old, updated) {
		sensitive[leaf.Field] = sensitive[leaf.Field] || r.hides(leaf)
	}
	oldValues, newValues := fieldpath.Index(old), fieldpath.Index(updated)
	for _, leaf := range old {
		kept := newValues.Has(leaf)
		if sensitive[leaf.Field] || (r.HideOld && !kept && !leaf.Identifies()) {
			leaf.Set(maskFor(kept || after == nil, r.OldMark))
		}
	}
	for _, leaf := range updated {
		if sensitive[leaf.Field] {
			leaf.Set(maskFor(oldValues.Has(leaf) || before == nil, r.NewMark))
		}
	}
}

func (r Rules) hides(leaf fieldpath.Node) bool {
	return (r.IsSecret && fieldpath.IsData(leaf.Field)) || leaf.LooksSecret() ||
		(r.Secrets != nil && leaf.Holds(r.Secrets)) || (r.HideAll && !leaf.Identifies())
}

func maskFor(unremarkable bool, mark string) string {
	if unremarkable {
		return redact.Placeholder
	}
	return redact.Placeholder + mark
}

// hideEntries masks the keys of a section that cannot be masked whole, as it says which object this is.
func hideEntries(section map[string]any, kept ...string) {
	size := len(section)
	maps.DeleteFunc(section, func(key string, _ any) bool { return !slices.Contains(kept, key) })
	if len(section) < size {
		section[redact.Placeholder] = redact.Placeholder
	}
}
