package api

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// neighbours are two packages whose objects are all in the first one's namespace.
func neighbours(t *testing.T, name string) (first *scenario.App, build func(of *scenario.App, version, objects string) ansible.Args, second *scenario.App) {
	t.Helper()
	first = scenario.Empty(t, cluster.SharedBare(t), name+"-a")
	second = scenario.Empty(t, first.Cluster, name+"-b")
	build = func(of *scenario.App, version, objects string) ansible.Args {
		placed := strings.ReplaceAll(objects, "\nmetadata: {", "\nmetadata: {namespace: "+first.Name+", ")
		return ansible.Args{"path": of.Assembled(t, version, holding(of.Name, placed)).Args["package"]}
	}
	return first, build, second
}

func TestAnObjectMovesBetweenAStacksPackages(t *testing.T) {
	t.Parallel()
	a, build, b := neighbours(t, "move")
	// A Job's template cannot take the other package's label.
	const job = "---\napiVersion: batch/v1\nkind: Job\nmetadata: {name: load}\n" +
		"spec: {template: {metadata: {labels: {app: load}}, spec: {restartPolicy: Never, containers: [{name: c, image: none}]}}}\n"
	moving := scenario.Claim("data") + scenario.ConfigMap("settings", "1")
	s := newStack(t, a.Cluster, build(a, "1", moving+job), build(b, "1", ""))
	s.apply(t).Is(t, ansible.Changed)
	identities := func() string { return identity(t, a, "pvc/data") + identity(t, a, "configmap/settings") }
	before, oldJob := identities(), identity(t, a, "job/load")

	_, applied, _ := s.listing(build(a, "2", ""), build(b, "2", moving+job)).converges(t, "changed changed")
	assert.Equal(t, identities(), before)
	assert.Assert(t, identity(t, a, "job/load") != oldJob)
	assert.Check(t, cmp.Len(applied.Strings("zarf.kept"), 0))

	t.Log("and back, from a package that is pruned")
	s.listing(build(a, "3", moving)).with(withPrune).apply(t).Is(t, ansible.Changed, "1 pruned")
	assert.Equal(t, identities(), before)
}

func TestAStackWritesNothingIfALaterPackageIsSureToFail(t *testing.T) {
	t.Parallel()
	first, second := member{name: "sure-first", actions: scripted}, member{name: "sure-second"}
	s := newStack(t, cluster.SharedBare(t), ansible.Args{"path": first.build(t)}, ansible.Args{"path": second.build(t)})
	s.apply(t).Is(t, ansible.Changed)
	s.Kubectl(t, "patch", "configmap", second.name, "--namespace="+second.name, `--patch={"data": {"message": "edited"}}`).OK(t)
	next := s.with(ansible.Args{"set_variables": saying("new")})
	next.isRefused(t, "conflict")
	hasStatuses(t, next.audited(t), "blocked failed")
}

func TestAPruneThatWaitsForALockLeavesWhatAnotherStackHasListed(t *testing.T) {
	t.Parallel()
	stays, shared := ansible.Args{"path": member{name: "race-stays"}.build(t)}, ansible.Args{"path": member{name: "race-shared"}.build(t)}
	old := newStack(t, cluster.SharedBare(t), stays, shared)
	old.apply(t).Is(t, ansible.Changed)
	old.Apply(t, "apiVersion: coordination.k8s.io/v1\nkind: Lease\nmetadata: {name: zarf-ansible.race-shared, namespace: zarf}\n"+
		"spec: {holderIdentity: somebody, leaseDurationSeconds: 3600}")
	waitFor := func(s stackTask) *tools.Process {
		status := s.path("status")
		started := tools.Start(t, ansible.DirectCommand(t, "zarf_stack", s.with(ansible.Args{"status_file": status}).args, ansible.On(s)))
		suite.Eventually(t, "the wait for the lock", func() error {
			if text, _ := os.ReadFile(status); !strings.Contains(string(text), "held by somebody") {
				return fmt.Errorf("the status is %s", text)
			}
			return nil
		})
		return started
	}
	pruner := waitFor(old.listing(stays).with(withPrune))
	joiner := waitFor(newStack(t, old.Cluster, shared))
	old.Kubectl(t, "delete", "lease", "zarf-ansible.race-shared", "--namespace=zarf").OK(t)

	ansible.Answer(t, pruner.Wait()).Is(t, ansible.Failed, "it was not pruned")
	ansible.Answer(t, joiner.Wait()).Is(t, ansible.OK)
	assert.Equal(t, old.message(t, "race-shared"), "hello")
}
