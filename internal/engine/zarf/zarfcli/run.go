package zarfcli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/zarf-ansible/zarf-ansible/internal/base/proctree"
	"github.com/zarf-ansible/zarf-ansible/shared/kubeconfig"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// The contract between Run and the child.
const (
	// ChildVariable is set for the child that Run starts, but not for the `./zarf` of a package's action.
	ChildVariable = "ZARF_ANSIBLE_CHILD"
	// NoDetail is the value of ChildVariable for a child that is to drop the records of which IsDetail is true.
	NoDetail = "no-detail"
	// LifelineDescriptor gives a byte for each turn that the module has taken, and ends when the module is gone.
	LifelineDescriptor = 3
	// LogMarker starts each of zarf's log records, which share a pipe with the output of actions to keep their order.
	LogMarker = "\x1ezarf-log\x1f"
)

// ErrStopNow has Run kill zarf rather than let it roll back, when it is the cause of a cancelled context.
var ErrStopNow = errors.New("stopped at once")

// rollbackGrace is how long an interrupted zarf may take to leave its Helm release in order.
const rollbackGrace = time.Minute

// Outcome says how far zarf got.
type Outcome struct {
	// Started lists the components that zarf began. Finished lists those that ended well, last actions included.
	Started, Finished []string
}

// Run runs the command to its end, and reports its steps as progress. The child gets the task's kubeconfig, if any.
func Run(ctx context.Context, task *module.Task, command *Command) (Outcome, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	child, err := command.child(ctx, task)
	if err != nil {
		return Outcome{}, fmt.Errorf("cannot prepare zarf's run: %w", err)
	}
	lifeline, held, err := os.Pipe()
	if err != nil {
		return Outcome{}, err
	}
	defer func() { _, _ = lifeline.Close(), held.Close() }()

	log := newLogReader(task, command)
	log.turns = &turns{beforeHelm: command.BeforeHelm, child: child, lifeline: held}
	child.Stdout, child.Stderr, child.ExtraFiles = log, log, []*os.File{lifeline}
	child.WaitDelay = rollbackGrace + time.Second
	child.Cancel = func() error {
		if errors.Is(context.Cause(ctx), ErrStopNow) {
			return proctree.KillChild(child.Process)
		}
		time.AfterFunc(rollbackGrace, func() { _ = proctree.KillChild(child.Process) })
		return child.Process.Signal(syscall.SIGINT)
	}
	if err := child.Start(); err != nil {
		return Outcome{}, fmt.Errorf("cannot start zarf: %w", err)
	}
	overdue := make(chan error, 1)
	go func() {
		cause := log.watchdog.guard(ctx, child.Process.Pid)
		stop(cause)
		overdue <- cause
	}()
	err = child.Wait()
	stop(nil)
	stopped := <-overdue
	task.Progress.Component(0, 0, "")
	if stopped == nil && child.ProcessState != nil && child.ProcessState.Success() {
		return Outcome{Started: log.started, Finished: log.started}, nil
	}
	finished := log.started[:max(0, len(log.started)-1)]
	failure := fmt.Errorf("%w%s", log.failure(err), log.watchdog.cause())
	if stopped != nil {
		failure = fmt.Errorf("%w%s", stopped, log.lastOutput())
	}
	return Outcome{Started: log.started, Finished: finished}, cmp.Or(log.turns.err, failure)
}

func (c *Command) child(ctx context.Context, task *module.Task) (*exec.Cmd, error) {
	folder, err := task.TempDir("zarf")
	if err != nil {
		return nil, err
	}
	programs, scratch, config := filepath.Join(folder,
		"bin"), filepath.Join(folder, "tmp"), filepath.Join(folder, "config.json")
	// Progress and the watchdog need their records, whatever the log takes.
	level, mark := "info", "1"
	switch {
	case task.Log.Wants(slog.LevelDebug):
		level = "debug"
	case c.InjectsData, slices.Contains(c.words, "init"):
		level, mark = "debug", NoDetail
	}
	args := slices.Concat(
		[]string{"--log-format=json", "--log-level=" + level, "--no-color=true", "--tmpdir=" + scratch}, c.Argv())
	child, err := task.Child(ctx, "zarf", args...)
	if err != nil {
		return nil, err
	}
	settings, err := json.Marshal(c.Settings())
	if err != nil {
		return nil, err
	}
	// The link serves `./zarf` and `zarf` in actions. Only its target's file system must allow execution.
	err = errors.Join(os.Mkdir(programs, 0o700), os.Mkdir(scratch, 0o700),
		os.Symlink(child.Path, filepath.Join(programs, "zarf")), os.WriteFile(config, settings, 0o600))
	if err != nil {
		return nil, err
	}
	clusterFile, err := c.kubeconfig(task)
	if err != nil {
		return nil, err
	}
	child.Env = append(slices.DeleteFunc(child.Env, func(entry string) bool {
		return strings.HasPrefix(entry, "ZARF_")
	}),
		ChildVariable+"="+mark, "ZARF_CONFIG="+config, "TMPDIR="+scratch,
		"KUBECONFIG="+clusterFile, "KUBECACHEDIR="+filepath.Join(folder, "kube-cache"),
		"PATH="+programs+string(os.PathListSeparator)+task.Env.Get("PATH"))
	for name, value := range c.env {
		child.Env = append(child.Env, name+"="+value)
	}
	return child, nil
}

func (c *Command) kubeconfig(task *module.Task) (string, error) {
	if c.NoCluster {
		return os.DevNull, nil
	}
	own := strings.Join(task.Common.Kubeconfig.In(task.Env).Paths(), string(os.PathListSeparator))
	private, err := task.Kubeconfig()
	overridden := task.Common.Context != "" || len(task.Env.Names("K8S_AUTH_")) > 0
	switch {
	case errors.Is(err, kubeconfig.ErrNotFound): // A component such as k3s writes it mid-run.
	case c.MayCreateCluster && own != "" && !overridden:
	case err != nil && !task.NamesCluster(): // A task that needed the host's kubeconfig has failed on it already.
	default:
		return private, err
	}
	return own, nil
}
