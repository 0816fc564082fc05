package child

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	cmdutil "k8s.io/kubectl/pkg/cmd/util"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

const (
	// maxOutput bounds each of kubectl's streams, as Ansible holds several copies of a result in memory.
	maxOutput = 256 << 20
	// outputGrace is how long a program that kubectl left behind may hold its output open.
	outputGrace = 10 * time.Second
)

var errTooMuch = fmt.Errorf("kubectl was stopped, as it printed more than the limit of %d MiB; "+
	"ask for less, with a selector, -o jsonpath or --tail", maxOutput>>20)

// Outcome is what a run of kubectl did. It is filled in as far as possible after an error too.
type Outcome struct {
	Stdout, Stderr string
	// ExitCode is -1 if kubectl did not exit by itself.
	ExitCode int
	Writes   []Write
}

// Process is a child that waits for its orders, so that it initialises while they are worked out.
// That overlap is what keeps a run under half the time of zarf's own kubectl, as docs/reference/performance.md asks.
type Process struct {
	command        *exec.Cmd
	stdout, stderr *bounded
	orders, writes *os.File
	stop           context.CancelCauseFunc
	// stopped returns the reason for which it was, or nil.
	stopped func() error
}

// Start starts the child, which does nothing until Run. Close must follow.
func Start(ctx context.Context, task *module.Task, stdin string) (*Process, error) {
	cache, err := task.TempDir("kube-cache")
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	p := &Process{stdout: &bounded{stop: stop}, stderr: &bounded{stop: stop}, stop: stop, stopped: func() error {
		return context.Cause(ctx)
	}}
	if p.command, err = task.Child(ctx, Name, marker); err == nil {
		p.command.Env = append(p.command.Env, "KUBECACHEDIR="+cache, string(cmdutil.KubeRC)+"=false")
		p.command.Stdin = strings.NewReader(stdin)
		p.command.Stdout = p.stdout
		p.command.Stderr = p.stderr
		p.command.WaitDelay = outputGrace
		p.orders, p.writes, err = start(p.command)
	}
	if err != nil {
		stop(nil)
		return nil, fmt.Errorf("cannot start kubectl: %w", err)
	}
	return p, nil
}

// Close ends the child, if it was never run.
func (p *Process) Close() {
	p.stop(nil)
	_, _, _ = p.command.Wait(), p.orders.Close(), p.writes.Close()
}

// Run gives the child its orders and waits for it. An exit of kubectl's own, with any status, is no error.
func (p *Process) Run(orders Orders) (outcome Outcome, err error) {
	sendErr := json.NewEncoder(p.orders).Encode(orders)
	for decoder := json.NewDecoder(p.writes); ; {
		var write Write
		if decoder.Decode(&write) != nil {
			break
		}
		outcome.Writes = append(outcome.Writes, write)
	}
	err = p.command.Wait()
	outcome.Stdout = p.stdout.text.String()
	outcome.Stderr = p.stderr.text.String()
	outcome.ExitCode = p.command.ProcessState.ExitCode()
	switch {
	case p.stopped() != nil:
		return outcome, p.stopped()
	case outcome.ExitCode > 0:
		return outcome, nil
	case err != nil:
		return outcome, fmt.Errorf("kubectl did not finish: %w", err)
	}
	return outcome, sendErr
}

func start(command *exec.Cmd) (orders, writes *os.File, err error) {
	ordersEnd, orders, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	writes, writesEnd, err := os.Pipe()
	if err != nil {
		return nil, nil, errors.Join(err, ordersEnd.Close(), orders.Close())
	}
	command.ExtraFiles = []*os.File{ordersEnd, writesEnd}
	if err := errors.Join(command.Start(), ordersEnd.Close(), writesEnd.Close()); err != nil {
		return nil, nil, errors.Join(err, orders.Close(), writes.Close())
	}
	return orders, writes, nil
}

// bounded collects a stream, and stops the run when it grows too large.
type bounded struct {
	text bytes.Buffer
	stop context.CancelCauseFunc
}

func (b *bounded) Write(data []byte) (int, error) {
	if b.text.Len()+len(data) > maxOutput {
		b.text = bytes.Buffer{}
		b.stop(errTooMuch)
		return 0, errTooMuch
	}
	return b.text.Write(data)
}
