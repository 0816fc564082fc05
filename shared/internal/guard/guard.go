// Package guard takes stdout and stderr away from the process before any other package can print.
//
// It imports only runtime and syscall.
// Go then initialises it before package os, and so before every package that uses os.
package guard

import "syscall"

// WorkerVariable marks the process that a supervisor started. Its output is the supervisor's to catch.
const WorkerVariable = "ZARF_ANSIBLE_WORKER"

// Stdout is a descriptor for the real stdout, which children do not inherit.
var Stdout = syscall.Stdout

var stderr = syscall.Stderr

func init() {
	if _, isWorker := syscall.Getenv(WorkerVariable); isWorker {
		return
	}
	null, err := syscall.Open("/dev/null", syscall.O_WRONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	Stdout = setAside(syscall.Stdout, null)
	stderr = setAside(syscall.Stderr, null)
	_ = syscall.Close(null)
}

func setAside(descriptor, replacement int) int {
	saved, err := syscall.Dup(descriptor)
	if err != nil {
		return descriptor
	}
	syscall.CloseOnExec(saved)
	_ = redirect(replacement, descriptor)
	return saved
}

// Release gives stdout and stderr back, for a process that turns out to be an ordinary program.
func Release() {
	_ = redirect(Stdout, syscall.Stdout)
	_ = redirect(stderr, syscall.Stderr)
}
