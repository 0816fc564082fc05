package zarfcli

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/redact"
	"github.com/zarf-ansible/zarf-ansible/shared/redact/secretlines"
	"github.com/zarf-ansible/zarf-ansible/shared/runlog"
)

// transcript copies zarf's records and its actions' output to the task's log, which masks the secrets that the task
// knows. It leaves out whatever could hold one that the task does not know.
type transcript struct {
	log     *runlog.Log
	secrets *redact.Set
	// generatesSecrets is true of an init, whose new passwords the task learns only afterwards.
	generatesSecrets bool
	// secretive names the component from which on an action may have set a secret.
	secretive string
	// interrupted is the start of a line of output into which a record fell.
	interrupted string
	// byLooks is for what an action fetches or makes itself, such as the password of a first login.
	byLooks secretlines.Masker
}

const omitted = "(omitted)"

var (
	// documentKeys hold whole templates and outputs, commandKeys at the debug level a command
	// with its values filled in.
	documentKeys = []string{"str", "stdout", "stderr"}
	commandKeys  = []string{"cmd", "newCmd"}
	errorKeys    = []string{"error", "err"}
	// nameKeys hold only the package's own names.
	nameKeys = []string{"name", "component", "chart"}
)

func (t *transcript) withholdFrom(component string) {
	if t.secretive == "" {
		t.secretive = component
		t.log.Print(slog.LevelWarn, "component "+component+
			" sets a sensitive variable or value from an action, so from here on only zarf's steps are logged")
	}
}

// output takes what an action printed, up to the end of a line or else to a record.
func (t *transcript) output(text string, endsLine bool) {
	if t.secretive != "" || t.generatesSecrets || !t.log.Wants(slog.LevelInfo) {
		return
	}
	t.interrupted += text
	if !endsLine {
		return
	}
	// Colours go first: a tool may have put one within a secret.
	if line := colours.ReplaceAllString(t.interrupted, ""); strings.TrimSpace(line) != "" {
		line = t.secrets.Mask(line) // A known secret is found only while it is whole.
		t.log.Print(slog.LevelInfo, "| "+t.byLooks.Mask(line, line))
	}
	t.interrupted = ""
}

func (t *transcript) record(entry record, logged string) {
	var level slog.Level
	if level.UnmarshalText([]byte(entry.Level)) != nil || !t.log.Wants(level) {
		return
	}
	message := entry.Msg
	switch {
	case strings.HasPrefix(message, configNotice): // It is about the module's own file.
		return
	case level >= slog.LevelError && (t.secretive != "" || t.generatesSecrets):
		message = strings.TrimSpace(zarfsOwnWords.FindString(message) + omitted)
	case t.secretive != "" && (level != slog.LevelInfo || !isStep(message)):
		return
	}
	var attributes map[string]any
	decoder := json.NewDecoder(strings.NewReader(logged))
	decoder.UseNumber()
	_ = decoder.Decode(&attributes) // An early error is plain text.
	for _, key := range slices.Sorted(maps.Keys(attributes)) {
		if key != slog.TimeKey && key != slog.LevelKey && key != slog.MessageKey && key != slog.SourceKey {
			message += " " + key + "=" + t.show(level, key, attributes[key])
		}
	}
	t.log.Print(level, "zarf: "+message)
}

// show gives only plain values. Structures hold charts' values, manifests and zarf's state.
func (t *transcript) show(level slog.Level, key string, value any) string {
	switch value.(type) {
	case map[string]any, []any:
		return omitted
	}
	text := fmt.Sprint(value)
	switch {
	case slices.Contains(documentKeys, key), level < slog.LevelInfo && slices.Contains(commandKeys, key),
		t.generatesSecrets && slices.Contains(errorKeys, key), t.secretive != "" && !slices.Contains(nameKeys, key):
		return omitted
	case redact.IsSecret(key, text):
		return redact.Placeholder
	}
	return text
}

func isStep(message string) bool {
	return steps[message] != "" || strings.HasPrefix(message, helmStep) ||
		message == ComponentStep || message == actionDone
}
