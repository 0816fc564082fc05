package module

import (
	"context"
	"reflect"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/shared/params"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// Given is what a task was given, undecoded, for a module that passes it on to subtasks.
type Given struct {
	// Args are the task's own arguments, and GroupDefaults those that only the action group's module_defaults gave.
	Args, GroupDefaults map[string]any
	// ModuleDefaults holds the module_defaults of the modules in Spec.Subtasks, by name.
	ModuleDefaults map[string]map[string]any
}

// Subtask is a run of one module within the task of another.
type Subtask struct {
	Module              Module
	Args                map[string]any
	CheckMode, WantDiff bool
	// Label starts each line that it adds to the task's progress. Without one, it adds none.
	Label string
	// Prepare, if set, gets the decoded parameters before the module does.
	Prepare func(params any)
}

// Answer is what a subtask returns. All of it is masked.
type Answer struct {
	Changed, Failed bool
	Msg             string
	Warnings        []string
	Diffs           []Diff
	Report          Report
	// Keys are the module's own result keys, as a task would return them.
	Keys map[string]any
}

// Run runs a subtask in this task's directory and environment. Its secrets become this task's too.
func (t *Task) Run(ctx context.Context, sub Subtask) Answer {
	task := &Task{
		Env: t.Env, CheckMode: sub.CheckMode, WantDiff: sub.WantDiff, Verbosity: t.Verbosity,
		Secrets: &redact.Set{OnAdd: func(secret string) { t.Secrets.Add(secret) }}, parent: t, label: sub.Label,
	}
	if sub.Label != "" {
		task.Progress = t.Progress.Labelled(sub.Label)
	}
	report, keys, err := sub.Module.execute(ctx, task, request{args: sub.Args, prepare: sub.Prepare})
	// One of this task's secrets may hold one of the subtask's.
	secrets := redact.Union(task.Secrets, t.Secrets)
	answer := Answer{
		Changed: task.Changed, Failed: err != nil, Msg: task.message(secrets, err),
		Warnings: task.maskedWarnings(secrets), Report: *report, Keys: keys,
	}
	answer.Report.Command = secrets.Mask(report.Command)
	answer.Report.Reasons = slices.Clone(report.Reasons)
	for i, reason := range report.Reasons {
		answer.Report.Reasons[i].Detail = secrets.Mask(reason.Detail)
	}
	for _, diff := range task.diffs {
		for _, text := range []*string{
			&diff.BeforeHeader, &diff.AfterHeader, &diff.Before, &diff.After, &diff.Prepared,
		} {
			*text = secrets.Mask(*text)
		}
		answer.Diffs = append(answer.Diffs, diff)
	}
	return answer
}

// Parameters lists all that a module takes, the common ones included.
func (m Module) Parameters() []params.Field {
	return slices.Concat(params.Fields(reflect.TypeFor[Common]()), params.Fields(m.paramsType))
}

// Check reports what is wrong with the arguments, as params.Problems, and runs nothing.
func (m Module) Check(args map[string]any, secrets *redact.Set) error {
	own := reflect.New(m.paramsType).Interface()
	err := params.Read(args, &Common{}, own)
	secrets.Add(params.Secrets(own)...)
	return err
}

// borrowed lists the parameters that a module takes only to pass them on.
func (m Module) borrowed() (fields []params.Field) {
	taken := slices.Clone(m.Withheld)
	for _, field := range m.Parameters() {
		taken = append(taken, field.Name)
	}
	for _, lender := range m.Subtasks {
		for _, field := range params.Fields(lender.paramsType) {
			if !slices.Contains(taken, field.Name) {
				taken = append(taken, field.Name)
				fields = append(fields, field)
			}
		}
	}
	return fields
}
