package scenario

import (
	"encoding/base64"
	"encoding/json"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
)

// Diff is one entry of a task's diff.
type Diff struct {
	Header   string `json:"after_header"`
	Before   string `json:"before"`
	After    string `json:"after"`
	Prepared string `json:"prepared"`
}

// Diffs returns the entries of a task's diff.
func Diffs(t *testing.T, task ansible.Task) []Diff {
	t.Helper()
	var diffs []Diff
	task.Decode(t, "diff", &diffs)
	return diffs
}

// Edits reduces the objects and files in a task's diff to the lines that differ, by header, with
// the app's name written as PKG.
func (a *App) Edits(t *testing.T, task ansible.Task) map[string][]string {
	t.Helper()
	edits := map[string][]string{}
	for _, diff := range Diffs(t, task) {
		if diff.Prepared != "" {
			continue
		}
		lines := []string{}
		if diff.Before != "" && diff.After != "" {
			lines = append(linesOnlyIn("-", diff.Before, diff.After), linesOnlyIn("+", diff.After, diff.Before)...)
		}
		edits[strings.ReplaceAll(diff.Header, a.Name, "PKG")] = lines
	}
	return edits
}

func linesOnlyIn(sign, text, other string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if !strings.Contains("\n"+other, "\n"+line) {
			lines = append(lines, sign+strings.TrimSpace(line))
		}
	}
	return lines
}

// JSON returns a value as JSON text.
func JSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	assert.NilError(t, err)
	return string(text)
}

// Hides requires that a run shows none of the secrets, as text or as base64.
func Hides(t *testing.T, run ansible.Run, secrets ...string) {
	t.Helper()
	shown := run.Output + JSON(t, run.Tasks)
	for _, secret := range secrets {
		for _, form := range []string{secret, base64.StdEncoding.EncodeToString([]byte(secret))} {
			assert.Assert(t, !strings.Contains(shown, form), "%s is shown:\n%s", form, run.Output)
		}
	}
}
