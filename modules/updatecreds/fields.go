package updatecreds

import (
	"encoding/base64"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// editText passes each piece of text in a value through edit, with its key. A variable's value goes under its name.
func editText(value any, edit func(key, text string) string) {
	switch typed := value.(type) {
	case []any:
		for _, item := range typed {
			editText(item, edit)
		}
	case map[string]any:
		name, isNamed := typed["name"].(string)
		for key, child := range typed {
			switch text, isText := child.(string); {
			case !isText:
				editText(child, edit)
			case key == "value" && isNamed:
				typed[key] = edit(name, text)
			default:
				typed[key] = edit(key, text)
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
	editText(object.Object, func(key, text string) string {
		if slices.Contains(rewrittenKeys[service], key) || (service == git && isPassword(key)) {
			return ""
		}
		return text
	})
}

// replacePassword goes by key as well as by value, since a password can be a common word. It reports whether it found one.
func replacePassword(object map[string]any, old, updated string) (found bool) {
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	replacements := map[string]string{old: updated, encode(old): encode(updated)}
	editText(object, func(key, text string) string {
		if replacement, matches := replacements[text]; matches && isPassword(key) {
			found = true
			return replacement
		}
		return text
	})
	return found
}
