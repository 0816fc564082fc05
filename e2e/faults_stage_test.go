package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// gateScript waits in a grandchild of zarf that holds its pipes, which is the hardest kind of action to stop.
const gateScript = `if [ -e "hold-$1" ]; then
  (touch reached; while [ -e "hold-$1" ]; do sleep 0.2; done) &
  wait
fi
`

// gated runs one module on the package of testdata/faults/gated, whose runs can be held at each stage.
type gated struct {
	*cluster.Cluster
	module, name   string
	folder, tmpdir string
	args           ansible.Args
}

func newGated(t *testing.T, c *cluster.Cluster, module, label string) gated {
	t.Helper()
	g := gated{Cluster: c, module: module, name: cluster.Unique(label), folder: t.TempDir(), tmpdir: t.TempDir()}
	parameter, kind := "package", "ZarfPackageConfig"
	if module == "zarf_init" {
		parameter, kind = "init_package", "ZarfInitConfig"
	}
	pkg := fixture.Package(t, "testdata/faults/gated", fixture.Replace("PACKAGE", g.name), fixture.Replace("ZarfPackageConfig", kind))
	g.args = ansible.Args{parameter: pkg, "directory": g.folder, "tmpdir": g.tmpdir, "components": "gated"}
	tools.WriteFiles(t, g.folder, map[string]string{"gate": gateScript})
	return g
}

func (g gated) with(more ansible.Args) gated {
	g.args = maps.Clone(g.args)
	maps.Copy(g.args, more)
	return g
}

func (g gated) run(t *testing.T, options ...ansible.Option) ansible.Task {
	t.Helper()
	return ansible.Direct(t, g.module, g.args, append([]ansible.Option{ansible.On(g.Cluster)}, options...)...)
}

// start starts a run in the folder, by which noProcessLeft finds the supervisor and the worker too.
func (g gated) start(t *testing.T, options ...ansible.Option) *tools.Process {
	t.Helper()
	cmd := ansible.DirectCommand(t, g.module, g.args, append([]ansible.Option{ansible.On(g.Cluster)}, options...)...)
	cmd.Dir = g.folder
	return tools.Start(t, cmd)
}

// holdAt starts a run, and returns once it is at the stage: "before", "helm" or "last".
func (g gated) holdAt(t *testing.T, stage string, options ...ansible.Option) *tools.Process {
	t.Helper()
	reached := func() error { return os.Remove(filepath.Join(g.folder, "reached")) }
	if stage == "helm" {
		g, reached = g.with(ansible.Args{"set_variables": ansible.Args{"REPLICAS": 1}}), func() error { return g.waitingInHelm(t) }
	} else {
		tools.WriteFiles(t, g.folder, map[string]string{"hold-" + stage: ""})
	}
	process := g.start(t, options...)
	suite.Eventually(t, "the run to reach the stage "+stage, func() error {
		if process.Exited() {
			t.Fatalf("the run ended before the stage %s: %s", stage, process.Wait().Stdout)
		}
		return reached()
	})
	return process
}

func (g gated) waitingInHelm(t *testing.T) error {
	t.Helper()
	deployment, err := g.Client.AppsV1().Deployments(g.name).Get(t.Context(), "gated", metav1.GetOptions{})
	if err == nil && *deployment.Spec.Replicas == 0 {
		return errors.New("the Deployment is not upgraded yet")
	}
	return err
}

func (g gated) open(t *testing.T, stage string) {
	t.Helper()
	assert.NilError(t, os.RemoveAll(filepath.Join(g.folder, "hold-"+stage)))
}

// noProcessLeft finds a run's processes by their working directory, which all of them inherit.
func (g gated) noProcessLeft(t *testing.T) {
	t.Helper()
	suite.Eventually(t, "the run's processes to end", func() error {
		links, err := filepath.Glob("/proc/[0-9]*/cwd")
		for _, link := range links {
			if target, _ := os.Readlink(link); target == g.folder {
				return fmt.Errorf("%s is still running", filepath.Dir(link))
			}
		}
		return err
	})
}

func (g gated) noFileLeft(t *testing.T) {
	t.Helper()
	left, err := os.ReadDir(g.tmpdir)
	assert.NilError(t, err)
	assert.Check(t, cmp.Len(left, 0))
}

// dropLease saves the wait for a dead holder's Lease to lapse, which has a test of its own.
// The Lease must be there: no part of a killed run lives on to release it.
func (g gated) dropLease(t *testing.T) {
	t.Helper()
	name := g.name
	if g.module == "zarf_init" {
		name = "init"
	}
	removeLease(t, g.Cluster, name)
}

// recorded lists the components in zarf's record of a package.
func (g gated) recorded(t *testing.T) []string {
	t.Helper()
	var record struct{ DeployedComponents []struct{ Name string } }
	assert.NilError(t, json.Unmarshal(g.Secret(t, "zarf", "zarf-package-"+g.name)["data"], &record))
	var names []string
	for _, component := range record.DeployedComponents {
		names = append(names, component.Name)
	}
	return names
}

func (g gated) claimID(t *testing.T) string {
	t.Helper()
	claim, err := g.Client.CoreV1().PersistentVolumeClaims(g.name).Get(t.Context(), "data", metav1.GetOptions{})
	assert.NilError(t, err)
	return string(claim.UID)
}
