// Package zarfmain links zarf's command tree into a binary, which is then zarf itself when started under that name.
package zarfmain

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/zarf-dev/zarf/src/cmd"
	"github.com/zarf-dev/zarf/src/config"
	"github.com/zarf-dev/zarf/src/pkg/logger"

	"github.com/zarf-ansible/zarf-ansible/internal/base/linkedkubectl"
	"github.com/zarf-ansible/zarf-ansible/internal/base/proctree"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/deployoptions"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfmain/internal/deploy"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfmain/internal/early"
)

// Run is zarf's main function. The program of any module that calls zarfcli.Run must hold it.
func Run() int {
	early.Undo()
	// Actions then find our link on PATH. Otherwise zarf would resolve it, and start this binary as a module.
	config.ActionsUseSystemZarf = true
	linkedkubectl.SetVersion()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)

	_, isChild := os.LookupEnv(zarfcli.ChildVariable)
	if isChild {
		if err := becomeChild(); err != nil {
			fmt.Fprintln(os.Stderr, zarfcli.LogMarker+err.Error())
			return 1
		}
	}
	go func() {
		<-signals
		cancel()
		if isChild {
			// zarf ends only an action's shell, and then waits for whatever still holds its pipes.
			proctree.Kill()
		} else {
			signal.Reset()
		}
	}()
	err := execute(ctx, isChild)
	if isChild && ctx.Err() != nil {
		proctree.Kill() // Whatever the onFailure actions left running.
	}
	if err != nil {
		return 1
	}
	return 0
}

func execute(ctx context.Context, isChild bool) error {
	path := os.Getenv(deployoptions.RequestVariable)
	if !isChild || path == "" {
		return cmd.Execute(ctx)
	}
	request, err := deployoptions.Receive(path)
	if err = errors.Join(err, os.Unsetenv(deployoptions.RequestVariable)); err != nil {
		fmt.Fprintln(os.Stderr, zarfcli.LogMarker+err.Error())
		return err
	}
	return deploy.Execute(ctx, request)
}

func becomeChild() error {
	answers := make(answerChannel)
	logger.DestinationDefault = markedLog{answers, os.Getenv(zarfcli.ChildVariable) == zarfcli.NoDetail}
	proctree.AdoptOrphans()
	syscall.CloseOnExec(zarfcli.LifelineDescriptor)
	go func() {
		_, _ = io.Copy(answers, os.NewFile(zarfcli.LifelineDescriptor, "lifeline"))
		proctree.Abandon()
	}()
	// The config file has been read by now. It holds secrets, and actions inherit the variable.
	private := os.Getenv("ZARF_CONFIG")
	empty := filepath.Join(filepath.Dir(private), "empty.yaml")
	return errors.Join(os.Remove(private), os.WriteFile(empty, []byte("{}\n"), 0o600),
		os.Setenv("ZARF_CONFIG", empty), os.Unsetenv(zarfcli.ChildVariable))
}

// answerChannel passes on each byte with which the module ends a turn.
type answerChannel chan struct{}

func (c answerChannel) Write(answers []byte) (int, error) {
	for range answers {
		c <- struct{}{}
	}
	return len(answers), nil
}

// markedLog also gives the module its turns. zarf logs each Helm operation before it begins, and has no other hook.
type markedLog struct {
	answers     answerChannel
	dropsDetail bool
}

func (l markedLog) Write(record []byte) (int, error) {
	if l.dropsDetail && zarfcli.IsDetail(record) {
		return len(record), nil
	}
	if !zarfcli.AwaitsTurn(record) {
		_, err := os.Stderr.WriteString(zarfcli.LogMarker + string(record))
		return len(record), err
	}
	// On a line of its own, the record cannot be dropped with an action's overlong output.
	if _, err := os.Stderr.WriteString("\n" + zarfcli.LogMarker + string(record)); err != nil {
		return 0, err
	}
	<-l.answers
	return len(record), nil
}
