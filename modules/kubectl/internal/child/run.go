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

// Run starts the child and waits for it. An exit of kubectl's own, with any status, is no error.
func Run(ctx context.Context, orders Orders, stdin string) (Outcome, error) {
	outcome := Outcome{ExitCode: -1}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	command, err := module.Self(ctx, Name, marker)
	if err != nil {
		return outcome, err
	}
	stdout, stderr := &bounded{stop: stop}, &bounded{stop: stop}
	command.Stdin, command.Stdout, command.Stderr, command.WaitDelay = strings.NewReader(stdin), stdout, stderr, outputGrace
	ordersPipe, writesPipe, err := start(command)
	if err != nil {
		return outcome, fmt.Errorf("cannot start kubectl: %w", err)
	}
	defer func() { _, _ = ordersPipe.Close(), writesPipe.Close() }()

	sendErr := json.NewEncoder(ordersPipe).Encode(orders)
	for decoder := json.NewDecoder(writesPipe); ; {
		var write Write
		if decoder.Decode(&write) != nil {
			break
		}
		outcome.Writes = append(outcome.Writes, write)
	}
	err = command.Wait()
	outcome.Stdout, outcome.Stderr, outcome.ExitCode = stdout.text.String(), stderr.text.String(), command.ProcessState.ExitCode()
	switch {
	case ctx.Err() != nil:
		return outcome, context.Cause(ctx)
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
