package collect

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/zarf-ansible/zarf-ansible/modules/support/internal/mask"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// withheld stands for a value that is never shown, secret or not, because nothing can tell which it is.
const withheld = "(withheld)"

var (
	// noise changes all the time or repeats the object, and tells an expert nothing.
	noise = []string{
		"managedFields", "resourceVersion", "lastHeartbeatTime", "lastProbeTime", corev1.LastAppliedConfigAnnotation,
	}
	// freeValues hold whatever someone wrote: in a pod, a storage class, a webhook or a package's definition.
	freeValues = []string{
		"annotations", "volumeAttributes", "options", "parameters", "mountOptions", "caBundle", "expression",
		"default", "cmd", "pattern", "condition",
	}
	// namedValues are the lists whose items have a name and a value.
	namedValues = []string{"env", "httpHeaders", "constants"}
	prose       = []string{"message", "description", "label", "later_labels"}

	harmlessAnnotation = regexp.MustCompile(
		`^(zarf\.dev/original-image|meta\.helm\.sh/|(deployment|volume|volume\.beta|storageclass|pv)\.kubernetes\.io/)`)
	// flag takes only words in lower case, since a password may start with dashes too.
	flag    = regexp.MustCompile(`^(--[a-z]+(?:[.-][a-z]+)*|-[a-z])(=|$)`)
	program = regexp.MustCompile(`^[\w./-]+$`)
)

// redactor makes a tree fit to be shown.
type redactor struct {
	masker *mask.Masker
	// hidesMessages is for an object whose secrets the masker may not know.
	hidesMessages bool
}

// tree takes anything that JSON can hold.
func (r redactor) tree(content any) (any, error) {
	text, err := json.Marshal(map[string]any{"": content})
	if err != nil {
		return nil, err
	}
	plain, err := params.Object(text)
	if err != nil {
		return nil, err
	}
	return r.value("", plain[""]), nil
}

func (r redactor) value(key string, value any) any {
	switch typed := value.(type) {
	case map[string]any:
		return r.mapping(key, typed)
	case []any:
		shown := make([]any, len(typed))
		for i, item := range typed {
			if argument, isText := item.(string); isText && (key == "command" || key == "args") {
				shown[i] = r.argument(argument, key == "command" && i == 0)
			} else {
				shown[i] = r.value(key, item)
			}
		}
		return shown
	case string:
		return r.text(key, typed)
	}
	return value
}

func (r redactor) text(key, text string) string {
	switch {
	case text == "":
		return text
	case slices.Contains(freeValues, key) || key == "env" || (key == "message" && r.hidesMessages):
		return withheld
	case slices.Contains(prose, key):
		return r.masker.Message(text)
	}
	if path, _, hasQuery := strings.Cut(text, "?"); hasQuery && key == "path" {
		return r.masker.Name(path) + "?" + withheld
	}
	return r.masker.Name(text)
}

func (r redactor) mapping(section string, entries map[string]any) map[string]any {
	shown := map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		value := entries[key]
		if value == nil || slices.Contains(noise, key) {
			continue
		}
		_, isText := value.(string)
		isFree := slices.Contains(freeValues, section) && !harmlessAnnotation.MatchString(key)
		isGiven := key == "value" && slices.Contains(namedValues, section)
		switch {
		case isText && (isFree || isGiven) && value != "" && !redact.IsSwitch(value):
			value = withheld
		case isText && redact.IsSecretField(section, entries, key):
			value = redact.Placeholder
		default:
			value = r.value(key, value)
		}
		name := r.masker.Name(key)
		for number := 2; shown[name] != nil; number++ {
			name = r.masker.Name(key) + strconv.Itoa(number)
		}
		shown[name] = value
	}
	return shown
}

// argument shows a program and the names of its flags.
func (r redactor) argument(text string, isProgram bool) string {
	parts := flag.FindStringSubmatch(text)
	switch {
	case isProgram && program.MatchString(text), parts != nil && parts[2] == "":
		return r.masker.Sentence(text)
	case parts != nil:
		return r.masker.Sentence(parts[1]) + "=" + withheld
	}
	return withheld
}

// object leaves only its name and its status where the namespace's Secrets are not known.
func (c *collector) object(at place, object map[string]any) (any, error) {
	isSealed := at.namespace != "" && !c.secrets.known[at.namespace]
	if isSealed {
		object = map[string]any{
			"kind": object["kind"], "metadata": map[string]any{"name": nameOf(object)}, "status": object["status"],
		}
	}
	if state, _ := object["status"].(map[string]any); at.resource == "nodes" {
		delete(state, "images")
	}
	if at.resource == "pods" && c.secrets.outdated[podName{at.namespace, nameOf(object)}] {
		isSealed = true
	}
	return redactor{c.Learner.Masker, isSealed}.tree(object)
}
