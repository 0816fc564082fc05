package updatecreds

import (
	"encoding/base64"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/gitea"
)

// textField is one piece of text in an object. An environment variable's value has the variable's name as its key.
type textField struct {
	key, text string
	isEnv     bool
}

// editText replaces each piece of text in a value, which lies under the key parent, with what edit returns.
func editText(parent string, value any, edit func(textField) string) {
	switch typed := value.(type) {
	case []any:
		for _, item := range typed {
			editText(parent, item, edit)
		}
	case map[string]any:
		name, isNamed := typed["name"].(string)
		for key, child := range typed {
			switch text, isText := child.(string); {
			case !isText:
				editText(key, child, edit)
			case key == "value" && isNamed:
				typed[key] = edit(textField{key: name, text: text, isEnv: parent == "env"})
			default:
				typed[key] = edit(textField{key: key, text: text})
			}
		}
	}
}

func isPassword(key string) bool { return strings.HasSuffix(strings.ToLower(key), "password") }

// rewrittenKeys are the fields that zarf's update changes in the registry's and the agent's objects.
var rewrittenKeys = map[string][]string{
	registry: {"htpasswd", "checksum/secret", "checksum/tls-secret"},
	agent:    {"caBundle", "tls.crt", "tls.key"},
}

// blank empties the fields that an update of the service rewrites.
func blank(service string, object *unstructured.Unstructured) {
	editText("", object.Object, func(field textField) string {
		if slices.Contains(rewrittenKeys[service], field.key) || (service == git && isPassword(field.key)) {
			return ""
		}
		return field.text
	})
}

// withPassword returns a copy of an object with the password replaced, or nil if that changes nothing.
// It goes by key as well as by value, since a password can be a common word.
func withPassword(object *unstructured.Unstructured, old, updated string) *unstructured.Unstructured {
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	edited := object.DeepCopy()
	editText("", edited.Object, func(field textField) string {
		switch {
		case !isPassword(field.key):
		case field.isEnv && (field.text == old || field.text == gitea.EnvValue(old)):
			return gitea.EnvValue(updated)
		case field.text == old:
			return updated
		case field.text == encode(old):
			return encode(updated)
		}
		return field.text
	})
	if reflect.DeepEqual(edited, object) {
		return nil
	}
	return edited
}
