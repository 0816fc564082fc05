package kubectl

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/zarf-ansible/zarf-ansible/modules/kubectl/internal/child"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
	"github.com/zarf-ansible/zarf-ansible/shared/textfile"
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

// render writes an object without kubectl's bookkeeping. Of a Secret's values it shows only which differ from earlier.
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
		if meta["annotations"] = annotations; len(annotations) == 0 {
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
			if masked[key] = redact.Placeholder; old[key] != nil && old[key] != value {
				masked[key] += " (changed)"
			}
		}
		visible[field] = masked
	}
	text, err := textfile.Marshal(visible)
	if err != nil {
		return "", fmt.Errorf("cannot write the diff: %w", err)
	}
	return string(text), nil
}

// secretValues lists the values of the Secret in a write: kubectl's errors can quote a whole object or patch.
func secretValues(write child.Write) []string {
	if !strings.Contains(write.Path+"/", "/secrets/") {
		return nil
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
