// Package server runs a real OCI registry and a real git server on loopback, for the length of one test.
// Cluster.Expose makes either answer on a node too.
package server

import (
	"net"
	"os/exec"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// FreeAddress returns a loopback address where nothing listens.
func FreeAddress(t suite.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	assert.NilError(t, err)
	assert.NilError(t, listener.Close())
	return listener.Addr().String()
}

// serve starts a server and waits until it listens.
func serve(t suite.T, cmd *exec.Cmd, address string) {
	t.Helper()
	process := tools.Start(t, cmd)
	suite.Eventually(t, cmd.Path, func() error {
		if process.Exited() {
			t.Fatalf("the server ended: %+v", process.Wait())
		}
		connection, err := net.Dial("tcp", address)
		if err != nil {
			return err
		}
		return connection.Close()
	})
}
