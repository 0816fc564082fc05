// Package suite holds what lasts for one run of the tests: its temporary folder and its teardown.
package suite

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// T is the part of testing.TB that the harness needs, so that the demo can use the harness too.
type T interface {
	Helper()
	Log(args ...any)
	Logf(format string, args ...any)
	Fatalf(format string, args ...any)
	Fail()
	FailNow()
	Failed() bool
	Cleanup(func())
	TempDir() string
}

const interruptedStatus = 130

var (
	mu        sync.Mutex
	teardowns []func() error
	finishing sync.Mutex
)

// Start points TMPDIR at a folder that Finish removes, and makes an interrupt call Finish.
func Start() error {
	dir, err := os.MkdirTemp("", "e2e")
	if err != nil {
		return err
	}
	Defer(func() error { return os.RemoveAll(dir) })
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		<-interrupts
		signal.Ignore(syscall.SIGPIPE) // go test may be gone already, and with it our output.
		if err := Finish(); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
		os.Exit(interruptedStatus)
	}()
	// The folder is like /tmp because some tests become another user.
	return errors.Join(os.Chmod(dir, os.ModeSticky|0o777), os.Setenv("TMPDIR", dir))
}

// Defer makes Finish call teardown. The returned function calls it earlier. Either way it runs once.
func Defer(teardown func() error) func() error {
	once := sync.OnceValue(teardown)
	mu.Lock()
	defer mu.Unlock()
	teardowns = append(teardowns, once)
	return once
}

// Finish runs the teardowns, newest first.
func Finish() error {
	finishing.Lock()
	defer finishing.Unlock()
	var errs []error
	for teardown := pop(); teardown != nil; teardown = pop() {
		errs = append(errs, teardown())
	}
	return errors.Join(errs...)
}

func pop() func() error {
	mu.Lock()
	defer mu.Unlock()
	if len(teardowns) == 0 {
		return nil
	}
	last := teardowns[len(teardowns)-1]
	teardowns = teardowns[:len(teardowns)-1]
	return last
}

// Cleanup runs teardown when the test ends, or when the run is interrupted.
func Cleanup(t T, teardown func() error) {
	once := Defer(teardown)
	t.Cleanup(func() {
		if err := once(); err != nil {
			t.Logf("teardown: %v", err)
			t.Fail()
		}
	})
}

// Once makes one value for the whole run, with the first test that asks. If that test fails to, the next one tries.
type Once[V any] struct {
	mu    sync.Mutex
	done  bool
	value V
}

// Get returns the value, calling create if there is none yet.
func (o *Once[V]) Get(create func() V) V {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.done {
		o.value = create()
		o.done = true
	}
	return o.value
}
