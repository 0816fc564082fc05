package cluster

import (
	"os"
	"path/filepath"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

var shared suite.Once[*Cluster]

// Shared returns the run's one initialised cluster, which has a registry, an agent and a git server. Tests use it in
// parallel, so each keeps to packages and namespaces named by Unique, and leaves the init package alone.
//
// With E2E_KEEP set to a folder, the cluster lives there and outlasts the run, and later runs use it again.
func Shared(t suite.T) *Cluster {
	t.Helper()
	return shared.Get(func() *Cluster {
		if dir := os.Getenv("E2E_KEEP"); dir != "" {
			return kept(t, dir)
		}
		c := start(t, newFolder(t), settings{})
		c.Init(t)
		return c
	})
}

func kept(t suite.T, dir string) *Cluster {
	t.Helper()
	assert.Assert(t, filepath.IsAbs(dir), "E2E_KEEP must be an absolute path")
	defer tools.Lock(t, dir)()
	if _, err := os.Stat(filepath.Join(dir, "initialised")); err == nil {
		kind, err := chooseProvider()
		assert.NilError(t, err)
		return connect(t, kind, dir)
	}
	assert.NilError(t, os.Mkdir(dir, 0o700), "E2E_KEEP must name a new folder or a kept cluster")
	c := start(t, dir, settings{keep: true})
	c.Init(t)
	tools.WriteFiles(t, dir, map[string]string{"initialised": ""})
	return c
}
