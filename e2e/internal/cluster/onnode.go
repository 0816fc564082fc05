package cluster

import (
	"path/filepath"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// NodeCommand is the command line that runs a program among the node's own mounts.
func (c *Cluster) NodeCommand(t suite.T, args ...string) []string {
	t.Helper()
	_, isNative := c.kind.(native)
	assert.Assert(t, isNative, "only a native cluster's node can be entered")
	pid := tools.ReadFile(t, filepath.Join(c.dir, "pid"))
	return append([]string{"nsenter", "--mount", "--target=" + pid, "--"}, args...)
}

// OnNode runs a shell script there, with ctr for the kubelet's images.
func (c *Cluster) OnNode(t suite.T, script string) string {
	t.Helper()
	prelude := "ctr() { " + tools.Path("debian/node/usr/bin/ctr") + ` --namespace=k8s.io "$@"; }; `
	command := c.NodeCommand(t, "sh", "-ec", prelude+script)
	return tools.Run(t, tools.Command(command[0], command[1:]...)).OK(t)
}
