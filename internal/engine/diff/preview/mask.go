package preview

import (
	"maps"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/fieldpath"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// Fields lists the fields that hold sensitive values, but not the values. Receipts store it, so that a later diff
// can mask a secret that the task no longer knows.
// An entry reads "Deployment.apps/web /spec/...", and covers all below it.
type Fields []string

// SensitiveFields finds the fields of the releases that hold one of the secrets, or that a render
// found to depend on one.
// Give it rendered releases as well as stored ones: only a render shows where a reshaped secret, or an action's, goes.
func SensitiveFields(secrets *redact.Set, releases ...*kube.Release) Fields {
	var found Fields
	for _, release := range releases {
		found = append(found, release.Sensitive...)
	}
	rendered := found.byObject()
	for _, release := range releases {
		for _, object := range slices.Concat(release.Objects, release.Hooks, release.Namespaces) {
			ref := kube.RefOf(object)
			// What lies below a masked section is left out, since its keys can be the secret.
			known := rendered[objectKey(ref)]
			if unnamed := rendered[fieldpath.ObjectKey(ref, fieldpath.AnyName)]; slices.Contains(unnamed,
				fieldpath.Name) && secrets.Contains(ref.Name) {
				ref.Name, known = fieldpath.AnyName, unnamed
			}
			for _, leaf := range fieldpath.Leaves(tidy(object), known) {
				if !fieldpath.IsSecretData(ref, leaf.Field) && leaf.IsScalar() && holdsSecret(leaf, secrets) {
					found = append(found, objectKey(ref)+" "+leaf.Field)
				}
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func objectKey(ref kube.Ref) string {
	if render.HasMarker(ref.Name) {
		return fieldpath.ObjectKey(ref, fieldpath.AnyName)
	}
	return fieldpath.ObjectKey(ref, ref.Name)
}

func (f Fields) byObject() map[string][]string {
	grouped := map[string][]string{}
	for _, entry := range f {
		key, field, _ := strings.Cut(entry, " /")
		grouped[key] = append(grouped[key], "/"+field)
	}
	return grouped
}

// Masker decides what a diff may not show. The data of Secrets is never shown, nor a field with a secret's name.
type Masker struct {
	// Secrets are the sensitive values that the task knows.
	Secrets *redact.Set
	// Fields are those that hold a sensitive value now, or did after the last deploy.
	Fields Fields
	// HideOld masks every value that the change removes. Set it if the package has sensitive variables,
	// and no receipt tells where the last deploy put them.
	HideOld bool
	// HideAll masks every value. Set it if an action sets a sensitive variable, and no render tells where it goes.
	HideAll bool
}

// The masks of a value that changes.
const (
	maskedOld = redact.Placeholder + " (before)"
	maskedNew = redact.Placeholder + " (after)"
)

// mask rewrites both objects in place. Either may be nil.
func (m Masker) mask(ref kube.Ref, recorded []string, before, after map[string]any) {
	for _, object := range []map[string]any{before, after} {
		if slices.Contains(recorded, fieldpath.Root) {
			hideEntries(object, "apiVersion", "kind", "metadata")
		}
		section, _ := object["metadata"].(map[string]any)
		if slices.Contains(recorded, fieldpath.Metadata) {
			hideEntries(section, "name", "namespace")
		}
	}
	old, updated := fieldpath.Leaves(before, recorded), fieldpath.Leaves(after, recorded)
	sensitive := map[string]bool{}
	for _, field := range recorded {
		sensitive[field] = true
	}
	for _, leaf := range slices.Concat(old, updated) {
		sensitive[leaf.Field] = sensitive[leaf.Field] ||
			fieldpath.IsSecretData(ref, leaf.Field) || leaf.HasSecretName() ||
			holdsSecret(leaf, m.Secrets) || (m.HideAll && !leaf.Identifies())
	}
	oldValues, newValues := fieldpath.Index(old), fieldpath.Index(updated)
	for _, leaf := range old {
		kept := newValues.Has(leaf)
		if sensitive[leaf.Field] || (m.HideOld && !kept && !leaf.Identifies()) {
			leaf.Set(maskFor(kept || after == nil, maskedOld))
		}
	}
	for _, leaf := range updated {
		if sensitive[leaf.Field] {
			leaf.Set(maskFor(oldValues.Has(leaf) || before == nil, maskedNew))
		}
	}
}

func maskFor(unremarkable bool, changed string) string {
	if unremarkable {
		return redact.Placeholder
	}
	return changed
}

func holdsSecret(leaf fieldpath.Node, secrets *redact.Set) bool {
	return slices.ContainsFunc(redact.Spellings(leaf.Value), secrets.Contains)
}

// hideEntries masks the keys of a section that cannot be masked whole, as it says which object this is.
func hideEntries(section map[string]any, kept ...string) {
	size := len(section)
	maps.DeleteFunc(section, func(key string, _ any) bool { return !slices.Contains(kept, key) })
	if len(section) < size {
		section[redact.Placeholder] = redact.Placeholder
	}
}
