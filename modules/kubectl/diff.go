package kubectl

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/modules/kubectl/internal/child"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/redact/fieldpath"
	"github.com/zarf-ansible/zarf-ansible/shared/redact/objectmask"
)

var secretFields = []string{"data", "stringData"}

func (c change) diff() (module.Diff, error) {
	old, updated := withoutBookkeeping(c.before), withoutBookkeeping(c.after)
	isSecret := old["kind"] == "Secret" || updated["kind"] == "Secret"
	objectmask.Rules{IsSecret: isSecret, NewMark: " (changed)"}.Mask(old, updated)
	before, err := render(old)
	if err != nil {
		return module.Diff{}, err
	}
	after, err := render(updated)
	if before == after {
		return module.Diff{Prepared: c.object + ": only kubectl's record of the fields that it manages differs\n"}, err
	}
	return module.Diff{BeforeHeader: c.object, AfterHeader: c.object, Before: before, After: after}, err
}

// withoutBookkeeping returns a deep copy that lacks what kubectl keeps for itself.
func withoutBookkeeping(object map[string]any) map[string]any {
	visible := runtime.DeepCopyJSON(object)
	meta := metadata(visible)
	delete(meta, "managedFields")
	annotations, _ := meta["annotations"].(map[string]any)
	delete(annotations, corev1.LastAppliedConfigAnnotation)
	if len(annotations) == 0 {
		delete(meta, "annotations")
	}
	return visible
}

func render(object map[string]any) (string, error) {
	if object == nil {
		return "", nil
	}
	text, err := textfile.Marshal(object)
	if err != nil {
		return "", fmt.Errorf("cannot write the diff: %w", err)
	}
	return string(text), nil
}

// secretValues lists the secrets in a write, which are all the values of a Secret: kubectl's errors can quote a whole
// object or patch.
func secretValues(write child.Write) []string {
	if !strings.Contains(write.Path+"/", "/secrets/") {
		return secretFieldValues(decodeObject(write.Request), decodeObject(write.Before))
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

func secretFieldValues(objects ...map[string]any) []string {
	var secrets []string
	for _, object := range objects {
		for _, leaf := range fieldpath.Leaves(object, nil) {
			if leaf.LooksSecret() {
				secrets = append(secrets, fmt.Sprint(leaf.Value))
			}
		}
	}
	return secrets
}
