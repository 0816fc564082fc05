package module

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/zarf-ansible/zarf-ansible/internal/base/environ"
	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
	"github.com/zarf-ansible/zarf-ansible/shared/progress"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// Call is one invocation of a binary.
type Call struct {
	// Program is argv[0].
	Program string
	// Input is Ansible's argument object.
	Input []byte
	// Env is the directory and the variables that the task starts with. Unset, they are the process's.
	Env environ.Env
	// OnSecret and OnTempRoot, if set, tell a supervisor what it needs to tidy up after a crash.
	OnSecret   func(secret string)
	OnTempRoot func(folder string)
}

// Execute runs the module that the call names, and returns its answer for Ansible.
// It changes nothing in the process, so calls may run side by side.
func Execute(ctx context.Context, modules []Module, call Call) map[string]any {
	task := &Task{Env: call.Env, Secrets: &redact.Set{OnAdd: call.OnSecret}, onTempRoot: call.OnTempRoot}
	request, err := parseRequest(call.Input)
	if err != nil {
		return task.answer(err)
	}
	chosen, err := request.choose(modules, call)
	if err != nil {
		return task.answer(err)
	}
	_, keys, err := chosen.execute(ctx, task, request)
	if !chosen.ReadOnly {
		keys = map[string]any{"zarf": keys}
	}
	answer := task.answer(err)
	maps.Copy(answer, keys)
	return answer
}

// execute runs the module, releases the task's resources, and returns the result's keys, masked.
func (m Module) execute(ctx context.Context, task *Task, request request) (*Report, map[string]any, error) {
	result := reflect.New(m.resultType)
	report := &Report{}
	if acting, ok := reflect.TypeAssert[reporter](result); ok {
		report = acting.report()
	}
	report.ChangedSignal = SignalComplete

	err := explain(ctx, task, m.invoke(ctx, task, request, result.Interface()))
	task.finishLogins()
	if statusErr := task.Progress.Finish(err); statusErr != nil {
		task.Warn("cannot write status_file: %v", statusErr)
	}
	task.closeLog(err)
	if closeErr := task.Close(); closeErr != nil {
		task.Warn("cannot remove the temporary folder, which the next run will sweep: %v", closeErr)
	}

	report.Module, report.Version, report.ModuleVersion = m.Name, ZarfVersion, m.Version
	report.StatusFile = task.Common.StatusFile
	if report.Directory == "" {
		report.Directory = task.Env.Dir()
	}
	keys := map[string]any{}
	encoder{task.Secrets}.members(result.Elem(), false, keys)
	return report, keys, err
}

func (m Module) invoke(ctx context.Context, task *Task, request request, result any) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error in %s, please report it with this text: %v\n%s",
				m.Name, cause, debug.Stack())
		}
	}()
	if err := request.apply(task); err != nil {
		return err
	}
	own := reflect.New(m.paramsType).Interface()
	err = request.decode(task, own, m.borrowed())
	task.Secrets.Add(params.Secrets(own)...)
	if errors.Is(err, params.ErrUnknown) {
		return fmt.Errorf("%w\nTo list the parameters, run: ansible-doc airgap.zarf.%s", err, m.Name)
	} else if err != nil {
		return err
	}
	if err := task.enter(own); err != nil {
		return err
	}
	if err := task.openLog(cmp.Or(task.label, m.Name)); err != nil {
		return err
	}
	if request.prepare != nil {
		request.prepare(own)
	}
	return m.run(ctx, task, own, result)
}

// enter gives the task its directory, and makes the paths among its parameters absolute.
func (t *Task) enter(own any) (err error) {
	common := &t.Common
	params.ExpandPaths(t.Env, common)
	params.ExpandPaths(t.Env, own)
	if common.Directory != "" {
		if t.Env, err = t.Env.Enter(common.Directory); err != nil {
			return fmt.Errorf("directory: %w; it must exist on the host where the task runs", err)
		}
		common.Directory = t.Env.Dir()
	}
	if t.parent == nil {
		common.StatusFile = cmp.Or(common.StatusFile, t.Env.Get("ZARF_STATUS_FILE"))
	}
	params.AnchorPaths(t.Env, common)
	if common.Kubeconfig.Path != "" {
		common.Kubeconfig.Path = strings.Join(common.Kubeconfig.In(t.Env).Paths(), string(filepath.ListSeparator))
	}
	if common.StatusFile != "" {
		t.Progress = progress.Start(common.StatusFile, t.Secrets.MaskMessage)
	}
	if chooser, chooses := own.(DirectoryChooser); chooses && common.Directory == "" {
		t.Env = chooser.ChooseDirectory(t.Env)
	}
	params.AnchorPaths(t.Env, own)
	common.Kubeconfig = common.Kubeconfig.In(t.Env)
	t.SetTmpdir(common.Tmpdir)
	return nil
}

const diskFull = "A disk is full."

// explain adds the causes that any module can meet. A child's error is only text, so a full disk is matched as text.
func explain(ctx context.Context, task *Task, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil && !errors.Is(err, context.Cause(ctx)):
		return fmt.Errorf("%w: %w", context.Cause(ctx), err)
	// A subtask may have said so.
	case strings.Contains(err.Error(), syscall.ENOSPC.Error()) && !strings.Contains(err.Error(), diskFull):
		return fmt.Errorf("%w\n%s The task's temporary files go to %s: "+
			"free space there, or set tmpdir to a folder with more",
			err, diskFull, task.tempRoot())
	}
	return err
}

func (t *Task) answer(failure error) map[string]any {
	answer := map[string]any{"changed": t.Changed, "failed": failure != nil, "msg": t.message(t.Secrets, failure)}
	if failure == nil && t.Skipped {
		answer["skipped"] = true
	}
	if warnings := t.maskedWarnings(t.Secrets); len(warnings) > 0 {
		answer["warnings"] = t.Encode(warnings)
	}
	if t.WantDiff && len(t.diffs) > 0 {
		answer["diff"] = t.Encode(t.diffs)
	}
	return answer
}

// messageWidth bounds each line in which a changed task says what it did. Its reasons hold the rest.
const messageWidth = 300

func (t *Task) message(secrets *redact.Set, failure error) string {
	if failure != nil {
		return secrets.MaskMessage(failure.Error())
	}
	if t.Changed {
		return phrase.Clip(secrets.Mask(t.Msg), messageWidth)
	}
	return secrets.Mask(t.Msg)
}

func (t *Task) maskedWarnings(secrets *redact.Set) []string {
	warnings := t.Warnings()
	for i, warning := range warnings {
		warnings[i] = secrets.MaskMessage(warning)
	}
	return phrase.GroupSubjects(warnings)
}

// Encode turns a value into plain JSON values, masked as a result would be.
func (t *Task) Encode(value any) any {
	return encoder{t.Secrets}.encode(reflect.ValueOf(value), false)
}
