package cluster

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// K3s stands in for a host with systemd, on which zarf's k3s component makes a cluster.
// All of it is in one temporary folder.
type K3s struct {
	Root string
	// Cluster is nil while k3s is not installed.
	Cluster *Cluster
	// Start makes the cluster.
	Start func() *Cluster
}

// Kubeconfig is where the stand-in writes its own, as k3s does to /root/.kube/config.
func (k *K3s) Kubeconfig() string { return filepath.Join(k.Root, ".kube/config") }

// InitArgs are those of a task that installs k3s from a package of fixture.WithK3s.
func (k *K3s) InitArgs(pkg string) ansible.Args {
	return ansible.Args{
		"init_package": pkg, "components": "k3s", "directory": k.Root, "set_variables": ansible.Args{"ROOT": k.Root},
	}
}

// Serve starts and stops the cluster for a task, which runs meanwhile.
func (k *K3s) Serve(t *testing.T, task func() ansible.Task) (result ansible.Task) {
	t.Helper()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		result = task()
	}()
	for {
		select {
		case <-ended:
			if t.Failed() {
				t.FailNow()
			}
			return result
		case <-time.After(50 * time.Millisecond):
		}
		for name, act := range map[string]func(*testing.T){"start": k.start, "stop": k.stop} {
			if _, err := os.Stat(filepath.Join(k.Root, name)); err == nil {
				act(t)
				assert.NilError(t, os.Remove(filepath.Join(k.Root, name)))
			}
		}
	}
}

func (k *K3s) start(t *testing.T) {
	if k.Cluster == nil {
		k.Cluster = k.Start()
	}
	tools.WriteFiles(t, k.Root, map[string]string{
		"data/server/tls/server-ca.crt": string(k.Cluster.Config.CAData),
		".kube/config":                  tools.ReadFile(t, k.Cluster.Kubeconfig()),
	})
}

// stop leaves the kubeconfig behind, as zarf's removal script does.
func (k *K3s) stop(t *testing.T) {
	assert.NilError(t, k.Cluster.stop())
	k.Cluster = nil
}
