// Command node runs a one-node Kubernetes in private network, mount, PID, UTS and cgroup namespaces, with no route out.
//
// Its one argument is a folder that the harness has filled, and descriptor 3 is a listener, which it relays to the API
// server. When its standard input closes, or on SIGTERM, it ends everything it started and removes the folder.
package main

import (
	"errors"
	"io"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"syscall"
)

const listenerDescriptor = 3

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: node FOLDER")
	}
	role := supervise
	if os.Getpid() == 1 {
		role = boot
	}
	if err := os.Chdir(os.Args[1]); err != nil {
		log.Fatal(err)
	}
	if err := role(os.Args[1], os.NewFile(listenerDescriptor, "listener")); err != nil {
		log.Fatal(err)
	}
}

// supervise stays outside the namespaces, so that it can clean up however the tests end.
func supervise(dir string, listener *os.File) (err error) {
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT)
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // Any end of input means stop.
		stop <- syscall.SIGTERM
	}()
	defer func() {
		<-stop
		err = errors.Join(err, os.RemoveAll(dir))
	}()
	// The harness reads the logs of a node that failed, so the folder stays until it says stop.
	defer func() {
		if err != nil {
			err = errors.Join(err, os.WriteFile("failed", []byte(err.Error()), 0o600))
		}
	}()

	groups, err := enterCgroups()
	defer func() { err = errors.Join(err, groups.remove()) }()
	if err != nil {
		return err
	}
	pid1 := exec.Command("/proc/self/exe", dir)
	pid1.Stdout, pid1.Stderr, pid1.ExtraFiles = os.Stdout, os.Stderr, []*os.File{listener}
	pid1.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWNET | syscall.CLONE_NEWNS |
			syscall.CLONE_NEWPID | syscall.CLONE_NEWUTS | syscall.CLONE_NEWCGROUP,
		Pdeathsig: syscall.SIGKILL,
	}
	if err := pid1.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- pid1.Wait() }()
	err = errors.Join(groups.leave(),
		os.WriteFile("pid", []byte(strconv.Itoa(pid1.Process.Pid)), 0o600))
	if err == nil {
		select {
		case err := <-ended:
			return errors.Join(errors.New("the node stopped by itself"), err)
		case received := <-stop:
			signal.Stop(stop)
			signal.Ignore(syscall.SIGTERM, syscall.SIGINT)
			go func() { stop <- received }()
		}
	}
	// The kernel ends every process of a PID namespace with its first, and the mounts go with them.
	err = errors.Join(err, pid1.Process.Kill())
	<-ended
	return err
}
