package proctree

import (
	"io"
	"os"
	"os/exec"
	"testing"

	"gotest.tools/v3/assert"
)

func TestActivityIncludesWhatADescendantDoes(t *testing.T) {
	const size = 1 << 20
	child := exec.CommandContext(t.Context(), "sh", "-c", "head -c 1048576 /dev/zero >/dev/null; i=0; while [ $i -lt 100000 ]; do i=$((i+1)); done; echo; read -r end")
	input, err := child.StdinPipe()
	assert.NilError(t, err)
	output, err := child.StdoutPipe()
	assert.NilError(t, err)
	before := ActivityOf(os.Getpid())
	assert.NilError(t, child.Start())
	_, err = io.ReadFull(output, make([]byte, 1))
	assert.NilError(t, err)
	after := ActivityOf(os.Getpid())
	assert.Check(t, after.Bytes-before.Bytes >= 2*size)
	assert.Check(t, after.CPU > before.CPU)
	_, err = io.WriteString(input, "\n")
	assert.NilError(t, err)
	assert.NilError(t, child.Wait())
}
