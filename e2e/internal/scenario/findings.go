package scenario

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
)

// Findings lists those of a task of zarf_health_info, as in "critical agent-down, warning lock-stuck".
func Findings(t *testing.T, task ansible.Task) string {
	t.Helper()
	var findings []struct{ ID, Severity string }
	task.Is(t, ansible.OK).Decode(t, "findings", &findings)
	var names []string
	for _, finding := range findings {
		names = append(names, finding.Severity+" "+finding.ID)
	}
	return strings.Join(names, ", ")
}

// Finds requires the task to have those Findings, and their problems and cures to hold the phrases.
func Finds(t *testing.T, task ansible.Task, want string, phrases ...string) ansible.Task {
	t.Helper()
	assert.Equal(t, Findings(t, task), want, task.Text("findings"))
	for _, phrase := range phrases {
		assert.Assert(t, cmp.Contains(task.Text("findings"), phrase))
	}
	return task
}
