package ansible

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
)

// Status is how a task ended.
type Status string

// The statuses that Ansible displays.
const (
	OK          Status = "ok"
	Changed     Status = "changed"
	Failed      Status = "failed"
	Skipped     Status = "skipped"
	Unreachable Status = "unreachable"
)

// Recap is the play recap, summed over the hosts.
type Recap struct {
	OK          int `json:"ok"`
	Changed     int `json:"changed"`
	Failed      int `json:"failures"`
	Skipped     int `json:"skipped"`
	Unreachable int `json:"unreachable"`
}

// Run is a finished playbook.
type Run struct {
	// Output is all that an operator would have seen, from both streams.
	Output   string
	ExitCode int
	Tasks    []Task
	Recap    Recap
}

// Task is one task's result on one host.
type Task struct {
	Name   string `json:"name"`
	Host   string `json:"host"`
	Status Status `json:"status"`
	Result Args   `json:"result"`
	// Output is that of the whole run.
	Output string `json:"-"`
}

func (r *Run) parse(t suite.T, record string) {
	t.Helper()
	for line := range strings.Lines(record) {
		var entry struct {
			Task  *Task `json:"task"`
			Recap Recap `json:"recap"`
		}
		assert.NilError(t, json.Unmarshal([]byte(line), &entry))
		if entry.Task != nil {
			entry.Task.Output = r.Output
			r.Tasks = append(r.Tasks, *entry.Task)
		}
		r.Recap.OK += entry.Recap.OK
		r.Recap.Changed += entry.Recap.Changed
		r.Recap.Failed += entry.Recap.Failed
		r.Recap.Skipped += entry.Recap.Skipped
		r.Recap.Unreachable += entry.Recap.Unreachable
	}
}

// OK fails the test unless the playbook ran tasks and succeeded.
func (r Run) OK(t suite.T) Run {
	t.Helper()
	if r.ExitCode != 0 || len(r.Tasks) == 0 {
		t.Fatalf("ansible-playbook: exit status %d after %d tasks\n%s", r.ExitCode, len(r.Tasks), r.Output)
	}
	return r
}

// Unchanged fails the test unless the playbook succeeded with changed=0.
func (r Run) Unchanged(t suite.T) Run {
	t.Helper()
	for _, task := range r.OK(t).Tasks {
		if task.Status == Changed {
			task.Is(t, OK)
		}
	}
	assert.Equal(t, r.Recap.Changed, 0)
	return r
}

// Task returns the one result of the task with that name.
func (r Run) Task(t suite.T, name string) Task {
	t.Helper()
	var found []Task
	for _, task := range r.Tasks {
		if task.Name == name {
			found = append(found, task)
		}
	}
	if len(found) != 1 {
		t.Fatalf("%d results for the task %q, want 1\n%s", len(found), name, r.Output)
	}
	return found[0]
}

// Statuses returns the status of every result, in order.
func (r Run) Statuses() []Status {
	statuses := make([]Status, len(r.Tasks))
	for i, task := range r.Tasks {
		statuses[i] = task.Status
	}
	return statuses
}

// Is fails the test unless the task has that status, and its msg holds each of the phrases.
func (k Task) Is(t suite.T, want Status, phrases ...string) Task {
	t.Helper()
	if k.Status != want {
		t.Fatalf("task %q is %s, want %s: %s", k.Name, k.Status, want, k.Text(""))
	}
	for _, phrase := range phrases {
		if !strings.Contains(k.Text("msg"), phrase) {
			t.Fatalf("the msg of task %q lacks %q: %s", k.Name, phrase, k.Text(""))
		}
	}
	return k
}

// Get returns the value at a dotted path, such as "zarf.reasons.0.reason", or nil. The empty path is the whole result.
func (k Task) Get(path string) any {
	var value any = k.Result
	for step := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		switch parent := value.(type) {
		case Args:
			value = parent[step]
		case []any:
			index, err := strconv.Atoi(step)
			if err != nil || index >= len(parent) {
				return nil
			}
			value = parent[index]
		default:
			return nil
		}
	}
	return value
}

// Text is Get as text: a string as it is, nothing for nil, and anything else as JSON.
func (k Task) Text(path string) string {
	switch value := k.Get(path).(type) {
	case nil:
		return ""
	case string:
		return value
	default:
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(value); err != nil {
			return fmt.Sprint(value)
		}
		return strings.TrimSpace(text.String())
	}
}

// Strings is Get for a list, with each item as Text.
func (k Task) Strings(path string) []string {
	items, _ := k.Get(path).([]any)
	texts := make([]string, len(items))
	for i := range items {
		texts[i] = k.Text(path + "." + strconv.Itoa(i))
	}
	return texts
}

// Decode fills a struct from the value at a path.
func (k Task) Decode(t suite.T, path string, into any) {
	t.Helper()
	text, err := json.Marshal(k.Get(path))
	assert.NilError(t, err)
	assert.NilError(t, json.Unmarshal(text, into))
}
