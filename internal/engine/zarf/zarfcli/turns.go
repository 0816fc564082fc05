package zarfcli

import (
	"bytes"
	"io"
	"os/exec"

	"github.com/zarf-ansible/zarf-ansible/internal/base/proctree"
)

// HelmOperation is one that zarf is about to begin.
type HelmOperation struct {
	Component string
	// Release counts the component's releases from 0.
	Release int
	// IsRollback says that the release's upgrade has just failed.
	IsRollback bool
}

// AwaitsTurn reports whether the child waits for the module after it has logged this record.
func AwaitsTurn(record []byte) bool {
	return bytes.Contains(record, []byte(`"msg":"`+helmStep))
}

// turns lets the module act between zarf's Helm operations.
type turns struct {
	beforeHelm func(HelmOperation) error
	child      *exec.Cmd
	lifeline   io.Writer

	last HelmOperation
	// err is why zarf was ended.
	err error
}

func (t *turns) take(started []string, isRollback bool) {
	if t.beforeHelm != nil && len(started) > 0 {
		switch component := started[len(started)-1]; {
		case component != t.last.Component:
			t.last = HelmOperation{Component: component}
		case isRollback:
			t.last.IsRollback = true
		default:
			t.last.Release++
		}
		t.err = t.beforeHelm(t.last)
	}
	if t.err != nil {
		_ = proctree.KillChild(t.child.Process)
		return
	}
	_, _ = t.lifeline.Write([]byte{0}) // It fails only if zarf has gone.
}
