package preview

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/render"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// Fields lists the fields that hold sensitive values, but not the values. Receipts store it, so that a later diff
// can mask a secret that the task no longer knows. An entry reads "Deployment.apps/web /spec/...".
type Fields []string

// SensitiveFields finds the fields of the releases that hold one of the secrets.
// Give it rendered releases as well as stored ones: only a render shows where an action's secret goes.
func SensitiveFields(secrets *redact.Set, releases ...*kube.Release) Fields {
	var found Fields
	for _, release := range releases {
		for _, object := range slices.Concat(release.Objects, release.Hooks) {
			ref := kube.RefOf(object)
			for _, l := range leaves(tidy(object)) {
				if !isSecretData(ref, l) && l.holds(secrets) {
					found = append(found, objectKey(ref)+" "+l.field)
				}
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// anyName stands for a name that is not known until an action has run.
const anyName = "*"

// objectKey leaves out the namespace, which a manifest may not state: to mask a namesake's field does no harm.
func objectKey(ref kube.Ref) string {
	if render.HasMarker(ref.Name) {
		ref.Name = anyName
	}
	return strings.TrimSuffix(ref.Kind+"."+ref.Group, ".") + "/" + ref.Name
}

func (f Fields) byObject() map[string][]string {
	fields := map[string][]string{}
	for _, entry := range f {
		key, field, _ := strings.Cut(entry, " /")
		fields[key] = append(fields[key], "/"+field)
	}
	return fields
}

// Masker decides what a diff may not show. The data of Secrets is never shown.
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
	old, updated := leaves(before), leaves(after)
	sensitive := map[string]bool{}
	for _, field := range recorded {
		sensitive[field] = true
	}
	for _, l := range slices.Concat(old, updated) {
		if isSecretData(ref, l) || l.holds(m.Secrets) || (m.HideAll && !l.identifies()) {
			sensitive[l.field] = true
		}
	}
	oldValues, newValues := valuesByField(old), valuesByField(updated)
	for _, l := range old {
		kept := l.isAmong(newValues)
		if sensitive[l.field] || (m.HideOld && !kept && !l.identifies()) {
			l.set(maskFor(kept || after == nil, maskedOld))
		}
	}
	for _, l := range updated {
		if sensitive[l.field] {
			l.set(maskFor(l.isAmong(oldValues) || before == nil, maskedNew))
		}
	}
}

func maskFor(unremarkable bool, changed string) string {
	if unremarkable {
		return redact.Placeholder
	}
	return changed
}

func isSecretData(ref kube.Ref, l leaf) bool {
	return ref.IsSecret() && (strings.HasPrefix(l.field, "/data") || strings.HasPrefix(l.field, "/stringData"))
}

// leaf is a scalar within an object.
type leaf struct {
	// field survives the reordering of lists: an item is known by its name if it has one, and otherwise is "*".
	field string
	value any
	set   func(any)
}

func (l leaf) holds(secrets *redact.Set) bool {
	switch value := l.value.(type) {
	case string:
		return secrets.Contains(value)
	case float64:
		return secrets.Contains(strconv.FormatFloat(value, 'f', -1, 64))
	default:
		return secrets.Contains(fmt.Sprint(value))
	}
}

// identifies reports whether the leaf says which object or item this is, rather than what it holds.
func (l leaf) identifies() bool {
	return slices.Contains([]string{"/apiVersion", "/kind", "/metadata/name", "/metadata/namespace"}, l.field) ||
		strings.HasSuffix(l.field, fmt.Sprintf("/name=%v/name", l.value))
}

func (l leaf) isAmong(values map[string][]any) bool {
	return slices.ContainsFunc(values[l.field], func(value any) bool { return reflect.DeepEqual(value, l.value) })
}

func valuesByField(all []leaf) map[string][]any {
	values := map[string][]any{}
	for _, l := range all {
		values[l.field] = append(values[l.field], l.value)
	}
	return values
}

func leaves(object map[string]any) []leaf {
	var found []leaf
	var walk func(value any, field string, set func(any))
	walk = func(value any, field string, set func(any)) {
		switch value := value.(type) {
		case nil:
		case map[string]any:
			for key, child := range value {
				walk(child, field+"/"+key, func(masked any) { value[key] = masked })
			}
		case []any:
			for i, item := range value {
				walk(item, field+"/"+itemKey(item), func(masked any) { value[i] = masked })
			}
		default:
			found = append(found, leaf{field: field, value: value, set: set})
		}
	}
	walk(object, "", nil)
	return found
}

func itemKey(item any) string {
	fields, _ := item.(map[string]any)
	if name, ok := fields["name"].(string); ok {
		return "name=" + name
	}
	return "*"
}
