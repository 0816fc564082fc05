// Package launch starts the worker, which then initialises while its supervisor still does.
//
// It does so from init, because initialising is over half of a converged run: from main, the two would do it in turn.
// Even a start from package supervise adds about a tenth, since that comes a quarter of the initialisation later.
// Go initialises this package soon after package os, as long as it imports no more than it does.
package launch

import (
	"errors"
	"os"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/proctree"
	"github.com/zarf-ansible/zarf-ansible/shared/internal/guard"
	"github.com/zarf-ansible/zarf-ansible/shared/internal/quickstart"
)

// Worker is a second copy of this process, and the supervisor's ends of its pipes.
type Worker struct {
	*os.Process
	Stderr, Messages, Control *os.File
}

// What this process turned out to be. It is the supervisor if it is neither a worker nor a program.
var (
	IsWorker bool
	// Program is the name under which it was started as an ordinary program.
	Program string
	// Started is the supervisor's worker, unless Err says why there is none.
	Started Worker
	Err     error
)

func init() {
	_, IsWorker = os.LookupEnv(guard.WorkerVariable)
	switch name := os.Args[0][strings.LastIndexByte(os.Args[0], '/')+1:]; {
	case IsWorker:
	case name == "zarf", name == "kubectl", name == "zarf-ansible-oidc":
		Program = name
	default:
		Started, Err = start()
	}
}

func start() (w Worker, err error) {
	proctree.AdoptOrphans()
	self, selfErr := os.Executable()
	stderr, stderrEnd, stderrErr := os.Pipe()
	messages, messagesEnd, messagesErr := os.Pipe()
	controlEnd, control, controlErr := os.Pipe()
	if err := errors.Join(selfErr, stderrErr, messagesErr, controlErr); err != nil {
		return w, err
	}
	w = Worker{Stderr: stderr, Messages: messages, Control: control}
	// The guard has pointed stdout at /dev/null.
	w.Process, err = os.StartProcess(self, os.Args, &os.ProcAttr{
		Env:   append(quickstart.Environment(os.Environ()), guard.WorkerVariable+"=1"),
		Files: []*os.File{os.Stdin, os.Stdout, stderrEnd, messagesEnd, controlEnd},
	})
	return w, errors.Join(err, stderrEnd.Close(), messagesEnd.Close(), controlEnd.Close())
}
