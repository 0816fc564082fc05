package learn

import (
	"encoding/base64"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/zarf-ansible/zarf-ansible/modules/support/internal/mask"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
	"github.com/zarf-ansible/zarf-ansible/shared/redact/fieldpath"
)

// Secret learns all of a Secret's data, and what it held when kubectl last applied it.
func (l Learner) Secret(secret *corev1.Secret) {
	for key, value := range secret.Data {
		// A service account's Secret names its own namespace.
		if key != corev1.ServiceAccountNamespaceKey || string(value) != secret.Namespace {
			l.Value(key, string(value))
		}
	}
	l.lastApplied(secret.Annotations[corev1.LastAppliedConfigAnnotation])
}

func (l Learner) lastApplied(text string) {
	if object, err := params.Object([]byte(text)); err == nil && l.depth < deepest {
		l.depth++
		l.Object(object)
	}
}

// Object learns what is secret on its face in an object or a manifest.
func (l Learner) Object(object map[string]any) {
	if object["kind"] == "CustomResourceDefinition" {
		return
	}
	fieldpath.Walk(object, func(node fieldpath.Node) bool {
		text, _ := node.Value.(string)
		parent, _ := node.Parent.Value.(map[string]any)
		switch {
		case node.Field == "/status" || node.Field == "/metadata/managedFields" || node.Key == "image":
			return false
		case node.Key == corev1.LastAppliedConfigAnnotation:
			l.lastApplied(text)
		case !node.IsScalar():
			l.flagValues(node.Value)
		case object["kind"] == "Secret" && fieldpath.IsData(node.Field):
			if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && node.Parent.Key == "data" {
				text = string(decoded)
			}
			l.Value(node.Key, text)
		case redact.IsSecretField(node.Parent.Key, parent, node.Key):
			l.Guess(redact.Spellings(node.Value)...)
		default:
			l.Embedded(text)
		}
		return true
	})
}

// flagValues learns the argument that follows a flag such as --password.
func (l Learner) flagValues(list any) {
	items, _ := list.([]any)
	for i := 1; i < len(items); i++ {
		flag, _ := items[i-1].(string)
		value, _ := items[i].(string)
		isSecret := strings.HasPrefix(flag, "-") && !strings.Contains(flag, "=") &&
			(redact.IsSecretName(flag) || flag == "--requirepass")
		if isSecret && !strings.HasPrefix(value, "-") {
			l.Guess(value)
		}
	}
}

// Given lists the texts that an object hands to a program: variables, arguments and a ConfigMap's data.
func Given(object map[string]any) (texts []string) {
	if object["kind"] == "CustomResourceDefinition" {
		return nil
	}
	for _, leaf := range fieldpath.Leaves(object, nil) {
		text, isText := leaf.Value.(string)
		isVariable := leaf.Key == "value" && leaf.Parent.Parent != nil && leaf.Parent.Parent.Key == "env"
		isArgument := slices.Contains([]string{"args", "command"}, leaf.Parent.Key)
		isData := object["kind"] == "ConfigMap" && leaf.Parent.Field == "/data"
		if isText && (isVariable || isArgument || isData) {
			texts = append(texts, text)
		}
	}
	return texts
}

// Suspect learns a text that may hold a secret anywhere: the whole, each setting, and each part that looks made up.
func (l Learner) Suspect(text string) {
	l.setting(text)
	l.pieces(text)
	if isJSON(text) {
		l.document(text)
	}
	for line := range strings.Lines(text) {
		if setting := settingLine.FindStringSubmatch(strings.TrimSpace(line)); setting != nil {
			l.setting(unquoted(setting[1]))
		}
	}
}

// Sensitive learns a field that is known to depend on a secret.
func (l Learner) Sensitive(value any) {
	for _, leaf := range fieldpath.Leaves(map[string]any{"": value}, nil) {
		for _, text := range redact.Spellings(leaf.Value) {
			l.Masker.Add(mask.Everywhere, text)
			l.Suspect(text)
		}
	}
}
