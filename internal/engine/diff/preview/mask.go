package preview

import (
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
	"github.com/zarf-ansible/zarf-ansible/shared/redact/fieldpath"
	"github.com/zarf-ansible/zarf-ansible/shared/redact/objectmask"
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
			unnamed := rendered[fieldpath.ObjectKey(ref.Kind, ref.Group, fieldpath.AnyName)]
			if slices.Contains(unnamed, fieldpath.Name) && secrets.Contains(ref.Name) {
				ref.Name, known = fieldpath.AnyName, unnamed
			}
			for _, leaf := range fieldpath.Leaves(tidy(object), known) {
				isData := ref.IsSecret() && fieldpath.IsData(leaf.Field)
				if !isData && leaf.IsScalar() && leaf.Holds(secrets) {
					found = append(found, objectKey(ref)+" "+leaf.Field)
				}
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// WholeObjects lists all of the releases, for when no render can tell where their secrets are.
func WholeObjects(releases ...*kube.Release) Fields {
	var all Fields
	for _, release := range releases {
		for _, object := range slices.Concat(release.Objects, release.Hooks) {
			key := objectKey(kube.RefOf(object))
			all = append(all, key+" "+fieldpath.Root, key+" "+fieldpath.Metadata)
		}
	}
	return all
}

func objectKey(ref kube.Ref) string {
	if render.HasMarker(ref.Name) {
		return fieldpath.ObjectKey(ref.Kind, ref.Group, fieldpath.AnyName)
	}
	return fieldpath.ObjectKey(ref.Kind, ref.Group, ref.Name)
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

// What follows the mask of a value that changes.
const (
	oldMark = " (before)"
	newMark = " (after)"
)

func (m Masker) rulesFor(ref kube.Ref, fields []string) objectmask.Rules {
	return objectmask.Rules{
		IsSecret: ref.IsSecret(), Secrets: m.Secrets, Fields: fields,
		HideOld: m.HideOld, HideAll: m.HideAll, OldMark: oldMark, NewMark: newMark,
	}
}
