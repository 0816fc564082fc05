package e2e

import (
	"errors"
	"syscall"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// SIGKILL comes last at each stage: the others must find no pending release.
var stopSignals = []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGKILL}

// stop signals the module alone, so that ending its descendants is left to it.
func (g gated) stop(t *testing.T, process *tools.Process, signal syscall.Signal) {
	t.Helper()
	assert.NilError(t, process.Signal(signal))
	output := process.Wait()
	g.noProcessLeft(t)
	if signal == syscall.SIGKILL {
		g.dropLease(t)
		return
	}
	assert.Equal(t, ansible.Answer(t, output).Is(t, ansible.Failed, "interrupted by a signal").Get("changed"), true)
	g.noFileLeft(t)
}

// interruptEverywhere stops a later phase with each signal at each stage. A run that took the interrupted one for
// converged would end without reaching its stage, which fails the test.
func interruptEverywhere(t *testing.T, g gated) {
	t.Helper()
	g.with(ansible.Args{"components": "earlier,gated"}).run(t).Is(t, ansible.Changed)
	claim := g.claimID(t)
	next := g.with(ansible.Args{"set_variables": ansible.Args{"ROUND": 2}})
	for _, stage := range []string{"before", "last", "helm"} {
		for _, signal := range stopSignals {
			g.stop(t, next.holdAt(t, stage), signal)
			if signal != syscall.SIGKILL {
				assert.DeepEqual(t, g.recorded(t), []string{"earlier", "gated"})
			}
		}
		g.open(t, stage)
	}

	// The kill left the release pending, and zarf's record without the earlier phase, which a converged task repairs.
	assert.DeepEqual(t, g.recorded(t), []string{"gated"})
	g.with(ansible.Args{"components": "earlier"}).run(t).Is(t, ansible.OK)
	assert.DeepEqual(t, g.recorded(t), []string{"earlier", "gated"})
	healed := g.run(t).Is(t, ansible.Changed, "did not finish")
	assert.Check(t, cmp.Regexp("release "+g.name+"/zarf-.* was pending-upgrade", healed.Text("warnings")))
	g.run(t).Is(t, ansible.OK)
	assert.Equal(t, g.claimID(t), claim)
	g.noFileLeft(t)
}

func TestFaultsSignalsDuringDeployAndRemove(t *testing.T) {
	t.Parallel()
	g := newGated(t, cluster.Shared(t), deployModule, "faults-signals")
	interruptEverywhere(t, g)

	removal := g
	removal.module, removal.args = "zarf_package_remove", ansible.Args{"package": g.name, "directory": g.folder, "tmpdir": g.tmpdir}
	for _, stage := range []string{"before", "last"} {
		for _, signal := range stopSignals {
			g.stop(t, removal.holdAt(t, stage), signal)
		}
		g.open(t, stage)
		g.run(t, ansible.Check()).Is(t, ansible.Changed)
	}
	removal.run(t).Is(t, ansible.Changed)
	removal.run(t).Is(t, ansible.OK)
	assert.Check(t, cmp.Len(g.Revisions(t, g.name), 0), "the earlier phase goes too")
	g.noFileLeft(t)
}

// An async timeout kills the whole process group, here during a first install, from which zarf never recovers.
func TestFaultsAsyncTimeoutDuringAFirstInstall(t *testing.T) {
	t.Parallel()
	g := newGated(t, cluster.Shared(t), deployModule, "faults-async")
	stuck := g.with(ansible.Args{"set_variables": ansible.Args{"REPLICAS": 1}})
	ansible.Module(t, g.module, stuck.args, ansible.On(g.Cluster), ansible.Keywords(ansible.Args{"async": 60, "poll": 0})).Is(t, ansible.Changed)
	suite.Eventually(t, "the install to start", func() error { return g.waitingInHelm(t) })
	suite.Eventually(t, "the claim", func() error {
		if g.Kubectl(t, "get", "pvc/data", "--namespace="+g.name).ExitCode != 0 {
			return errors.New("not created yet")
		}
		return nil
	})
	claim := g.claimID(t)
	g.noProcessLeft(t)

	// Nobody deletes the dead holder's Lease this time.
	healed := g.with(ansible.Args{"lock_timeout": 30}).run(t).Is(t, ansible.Changed)
	assert.Check(t, cmp.Contains(healed.Text("warnings"), "was pending-install"))
	g.run(t).Is(t, ansible.OK)
	assert.Equal(t, g.claimID(t), claim)
	g.noFileLeft(t)
}

func TestFaultsTheNextRunSweepsTheTmpDirOfZarfConfig(t *testing.T) {
	t.Parallel()
	g := newGated(t, cluster.Shared(t), deployModule, "faults-sweep")
	tools.WriteFiles(t, g.folder, map[string]string{"config.yaml": "tmp_dir: " + g.tmpdir})
	g = g.with(ansible.Args{"tmpdir": nil, "zarf_config": "config.yaml"})
	g.stop(t, g.holdAt(t, "before"), syscall.SIGKILL)
	assert.Check(t, cmp.Len(sourceFiles(t, g.tmpdir), 1))
	g.run(t, ansible.Check()).Is(t, ansible.Changed)
	g.noFileLeft(t)
}
