package module

import (
	"errors"
	"fmt"
	"log/slog"

	"github.com/zarf-ansible/zarf-ansible/shared/redact"
	"github.com/zarf-ansible/zarf-ansible/shared/runlog"
)

// openLog refuses a log_file that cannot be kept, before the module does anything.
func (t *Task) openLog(label string) error {
	path, root := t.Common.LogFile, t
	if path == "" {
		return nil
	}
	for root.parent != nil {
		root = root.parent
	}
	check := runlog.Try
	if root.CheckMode {
		check = runlog.Check
	}
	switch err := check(path); {
	case errors.Is(err, runlog.ErrNoFolder) && root.CheckMode:
		root.Warn("unless an earlier task makes the folder of log_file %s, this task will fail", path)
	case err != nil:
		return fmt.Errorf("log_file: cannot write %s: %w; "+
			"name a file of the task's user, in a folder that exists on the host", path, err)
	case !t.CheckMode:
		mask := t.rootAndOwnSecrets().MaskMessage
		// For the root itself, that is still nil.
		t.Log = runlog.New(path, t.Common.LogLevel, label, mask).Within(root.Log)
		t.Progress = t.Progress.Tee(t.logStep)
	}
	return nil
}

// logStep begins the log once the task has begun to act, as not every module runs zarf, and a killed one has no end.
func (t *Task) logStep(line string) {
	if t.Changed {
		t.Log.Begin()
	}
	t.Log.Print(slog.LevelInfo, line)
}

// closeLog ends the log with the task's own words, if it has acted or failed.
func (t *Task) closeLog(failure error) {
	if t.Changed || failure != nil {
		t.Log.Begin()
	}
	for _, warning := range t.maskedWarnings(t.rootAndOwnSecrets()) {
		t.Log.Print(slog.LevelWarn, warning)
	}
	if failure != nil {
		t.Log.Print(slog.LevelError, "failed: "+failure.Error())
	} else {
		t.Log.Print(slog.LevelInfo, t.Msg)
	}
	if err := t.Log.Close(); err != nil {
		t.Warn("log_file is incomplete: %v", err)
	}
}

// rootAndOwnSecrets has those of every subtask, since the root knows them.
func (t *Task) rootAndOwnSecrets() *redact.Set {
	if t.parent == nil {
		return t.Secrets
	}
	return redact.Union(t.Secrets, t.parent.rootAndOwnSecrets())
}
