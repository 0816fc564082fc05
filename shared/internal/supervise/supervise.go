// Package supervise splits a module's binary into a small supervisor and a worker that runs the module.
//
// No process can answer for itself after a panic in another goroutine, a library's os.Exit or the OOM killer. So the
// process that Ansible starts only watches a second copy of itself, and prints one JSON object whatever happens to it.
// It takes over during package initialisation, before the large libraries pay for theirs: keep its imports few.
package supervise

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"github.com/zarf-ansible/zarf-ansible/internal/base/proctree"
	"github.com/zarf-ansible/zarf-ansible/shared/internal/guard"
	"github.com/zarf-ansible/zarf-ansible/shared/internal/launch"
)

// The worker writes lines that start with one of these tags. After tagOutput, the rest is its output.
const (
	tagSecret   = 'S'
	tagTempRoot = 'T'
	tagOutput   = 'O'
)

// repeatWindow is the time within which two signals count as one: sudo and ssh relay a signal that also came directly.
const repeatWindow = 250 * time.Millisecond

var stopSignals = []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP}

func init() {
	if launch.IsWorker {
		connectWorker()
	}
	if launch.IsWorker || launch.Program != "" {
		return
	}
	s := &supervisor{}
	output, err := s.run()
	if err == nil {
		Answer(output)
	}
	proctree.Kill()
	Crashed = &Crash{Err: err, Secrets: s.secrets, TempRoot: s.tempRoot}
}

// Crash is what is known of a worker that has left no answer.
type Crash struct {
	// Err may hold any of the Secrets.
	Err      error
	Secrets  []string
	TempRoot string
}

// Crashed is for package postmortem, which is then the one to answer.
var Crashed *Crash

// Answer prints the supervisor's one answer, and ends the process.
func Answer(output []byte) {
	_, _ = os.NewFile(uintptr(guard.Stdout), "stdout").Write(output)
	os.Exit(0)
}

type supervisor struct {
	secrets  []string
	tempRoot string
	stderr   lastWords
}

func (s *supervisor) run() ([]byte, error) {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, stopSignals...)
	if launch.Err != nil {
		return nil, fmt.Errorf("the module cannot start a copy of itself: %w", launch.Err)
	}
	worker, forced, heard := launch.Started, make(chan struct{}), make(chan struct{})
	go func() {
		_, _ = io.Copy(&s.stderr, worker.Stderr)
		close(heard)
	}()
	// A hang-up may come with a signal, or before one, and so does not count as the first.
	go func() {
		if awaitHangup(guard.Stdout) {
			_, _ = fmt.Fprintln(worker.Control, syscall.SIGHUP)
		}
	}()
	go func() {
		first := <-signals
		_, _ = fmt.Fprintln(worker.Control, first)
		for since := time.Now(); time.Since(since) < repeatWindow; {
			<-signals
		}
		close(forced)
		proctree.Kill()
		_ = worker.Kill()
	}()
	output := s.read(worker.Messages)
	ended, err := worker.Wait()
	if output != nil && err == nil && ended.Success() {
		return output, nil
	}
	// A descendant may hold the worker's stderr open.
	_ = worker.Stderr.SetReadDeadline(time.Now().Add(time.Second))
	<-heard
	select {
	case <-forced:
		return nil, errors.New("stopped at once by a second signal; run the task again to converge")
	default:
		return nil, fmt.Errorf("the module ended with no result (%s); "+
			"if it was killed, check the host's free memory\n%s", ended, s.stderr.text)
	}
}

// read takes the worker's messages, and returns its output, or nil if it ended without any.
func (s *supervisor) read(messages io.Reader) []byte {
	reader := bufio.NewReader(messages)
	for {
		line, err := reader.ReadString('\n')
		if err != nil {
			return nil
		}
		text, _ := strconv.Unquote(line[1 : len(line)-1])
		switch line[0] {
		case tagSecret:
			s.secrets = append(s.secrets, text)
		case tagTempRoot:
			s.tempRoot = text
		case tagOutput:
			output, _ := io.ReadAll(reader)
			return output
		}
	}
}
