package kubectl

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/modules/kubectl/internal/child"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

var secretFields = []string{"data", "stringData"}

func (c change) diff() (module.Diff, error) {
	before, err := render(c.before, c.before)
	if err != nil {
		return module.Diff{}, err
	}
	after, err := render(c.after, c.before)
	if before == after {
		return module.Diff{Prepared: c.object + ": only kubectl's record of the fields that it manages differs\n"}, err
	}
	return module.Diff{BeforeHeader: c.object, AfterHeader: c.object, Before: before, After: after}, err
}

// render writes an object without kubectl's bookkeeping. Of a Secret's values, and of fields with a secret's name,
// it shows only which differ from earlier.
func render(object, earlier map[string]any) (string, error) {
	if object == nil {
		return "", nil
	}
	visible, meta := maps.Clone(object), maps.Clone(metadata(object))
	visible["metadata"] = meta
	delete(meta, "managedFields")
	if annotations, ok := meta["annotations"].(map[string]any); ok {
		annotations = maps.Clone(annotations)
		delete(annotations, corev1.LastAppliedConfigAnnotation)
		meta["annotations"] = annotations
		if len(annotations) == 0 {
			delete(meta, "annotations")
		}
	}
	for _, field := range secretFields {
		values, ok := object[field].(map[string]any)
		if !ok || object["kind"] != "Secret" {
			continue
		}
		old, _ := earlier[field].(map[string]any)
		masked := map[string]string{}
		for key, value := range values {
			masked[key] = redact.Placeholder
			if old[key] != nil && old[key] != value {
				masked[key] += " (changed)"
			}
		}
		visible[field] = masked
	}
	text, err := textfile.Marshal(maskNamed("", visible, earlier))
	if err != nil {
		return "", fmt.Errorf("cannot write the diff: %w", err)
	}
	return string(text), nil
}

// maskNamed returns a copy of a value in which the fields with a secret's name are masked.
func maskNamed(section string, value, earlier any) any {
	switch typed := value.(type) {
	case map[string]any:
		old, _ := earlier.(map[string]any)
		masked := make(map[string]any, len(typed))
		for key, child := range typed {
			switch {
			case !redact.IsSecretField(section, typed, key):
				masked[key] = maskNamed(key, child, old[key])
			case old[key] != nil && old[key] != child:
				masked[key] = redact.Placeholder + " (changed)"
			default:
				masked[key] = redact.Placeholder
			}
		}
		return masked
	case []any:
		old, _ := earlier.([]any)
		masked := make([]any, len(typed))
		for i, item := range typed {
			masked[i] = maskNamed(section, item, counterpart(old, i, item))
		}
		return masked
	}
	return value
}

// counterpart finds an item in an earlier list: by its name if it has one, and otherwise by its place.
func counterpart(earlier []any, index int, item any) any {
	nameOf := func(item any) string {
		fields, _ := item.(map[string]any)
		name, _ := fields["name"].(string)
		return name
	}
	for i, old := range earlier {
		if nameOf(old) == nameOf(item) && (nameOf(item) != "" || i == index) {
			return old
		}
	}
	return nil
}

// secretValues lists the secrets in a write, which are all the values of a Secret: kubectl's errors can quote a whole
// object or patch.
func secretValues(write child.Write) []string {
	if !strings.Contains(write.Path+"/", "/secrets/") {
		return secretFieldValues("", []any{decodeObject(write.Request), decodeObject(write.Before)})
	}
	var secrets []string
	for _, text := range [][]byte{write.Request, write.Before} {
		object := decodeObject(text)
		for _, field := range secretFields {
			values, _ := object[field].(map[string]any)
			for _, value := range values {
				encoded, _ := value.(string)
				if number, isNumber := value.(json.Number); isNumber {
					encoded = number.String()
				}
				secrets = append(secrets, encoded)
				if decoded, err := base64.StdEncoding.DecodeString(encoded); err == nil && field == "data" {
					secrets = append(secrets, string(decoded))
				}
			}
		}
	}
	return secrets
}

func secretFieldValues(section string, value any) []string {
	var secrets []string
	switch typed := value.(type) {
	case map[string]any:
		for key, child := range typed {
			if redact.IsSecretField(section, typed, key) {
				secrets = append(secrets, fmt.Sprint(child))
			}
			secrets = append(secrets, secretFieldValues(key, child)...)
		}
	case []any:
		for _, item := range typed {
			secrets = append(secrets, secretFieldValues(section, item)...)
		}
	}
	return secrets
}
