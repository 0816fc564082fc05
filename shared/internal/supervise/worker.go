package supervise

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"

	"github.com/zarf-ansible/zarf-ansible/internal/base/proctree"
	"github.com/zarf-ansible/zarf-ansible/shared/internal/guard"
)

// The descriptors that package launch passes after stdin, stdout and stderr.
const (
	messagesDescriptor = 3
	controlDescriptor  = 4
)

// Worker is the module's side of the link to its supervisor.
var Worker worker

type worker struct {
	// Context ends at the first SIGINT, SIGTERM or SIGHUP.
	Context context.Context

	mutex    sync.Mutex
	messages *os.File
}

func connectWorker() {
	_ = os.Unsetenv(guard.WorkerVariable)
	syscall.CloseOnExec(messagesDescriptor)
	syscall.CloseOnExec(controlDescriptor)
	proctree.AdoptOrphans()
	ctx, cancel := context.WithCancelCause(context.Background())
	Worker.Context = ctx
	Worker.messages = os.NewFile(messagesDescriptor, "messages")
	interrupt := func(name string) { cancel(fmt.Errorf("interrupted by a signal (%s)", name)) }

	// A signal to the whole process group arrives here too. Only the supervisor counts them.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, stopSignals...)
	go func() { interrupt((<-signals).String()) }()
	go func() {
		control := bufio.NewReader(os.NewFile(controlDescriptor, "control"))
		for {
			name, err := control.ReadString('\n')
			if err != nil {
				// The supervisor was killed. The next run sweeps this one's files.
				proctree.Abandon()
			}
			interrupt(strings.TrimSpace(name))
		}
	}()
}

// Secret has the supervisor mask a secret in a crash report.
func (w *worker) Secret(secret string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	_, _ = fmt.Fprintf(w.messages, "%c%q\n", tagSecret, secret)
}

// TempRoot has the supervisor sweep a folder after a crash.
func (w *worker) TempRoot(folder string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	_, _ = fmt.Fprintf(w.messages, "%c%q\n", tagTempRoot, folder)
}

// Exit hands the supervisor the text to print, and ends the process.
func (w *worker) Exit(output []byte) {
	// After a normal run, a service that a package's action left running is meant to stay.
	if w.Context.Err() != nil {
		proctree.Kill()
	}
	w.mutex.Lock()
	if _, err := w.messages.Write(append([]byte{tagOutput, '\n'}, output...)); err != nil {
		os.Exit(1)
	}
	os.Exit(0)
}
