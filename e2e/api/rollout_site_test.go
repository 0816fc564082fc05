package api

import (
	"maps"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// rolloutSite takes a stack through the steps of a rollout that has a gate, with no Ansible.
type rolloutSite struct {
	stackTask
	variables, order ansible.Args
}

func (s *rolloutSite) step(t *testing.T, step string, more ansible.Args) ansible.Task {
	t.Helper()
	args := ansible.Args{"step": step, "stack": s.args, "variables": s.variables, "order": s.order}
	maps.Copy(args, more)
	return ansible.Direct(t, "zarf_rollout_site", args, ansible.On(s))
}

// isUnproven previews the site, and gives it its order.
func (s *rolloutSite) isUnproven(t *testing.T) bool {
	t.Helper()
	preview := s.step(t, "preview", nil).Is(t, ansible.OK)
	s.order = ansible.Args{"plan": preview.Get("zarf.plan"), "gate": "gate.yml"}
	return preview.Get("zarf.unproven") == true
}

func TestASiteIsDoneOnlyOnceItHasPassed(t *testing.T) {
	t.Parallel()
	withPart := member{name: "proof-shop"}.build(t, fixture.Replace("components:\n",
		"components:\n  - {name: part, required: true, manifests: [{name: part, namespace: proof-part, files: [manifest.yaml]}]}\n"))
	old := newStack(t, cluster.SharedBare(t), ansible.Args{"path": withPart}, ansible.Args{"path": member{name: "proof-old"}.build(t)})
	old.apply(t).Is(t, ansible.Changed)
	s := &rolloutSite{stackTask: old.with(ansible.Args{"prune": true}).listing(ansible.Args{"path": welcoming(t, "proof-shop")})}
	assert.Assert(t, !s.isUnproven(t))
	hasPart := func() bool {
		return s.Kubectl(t, "get", "configmap/proof-shop", "--namespace=proof-part", "--ignore-not-found").OK(t) != ""
	}

	replaced := *s
	replaced.stackTask = s.listing(ansible.Args{"path": member{name: "proof-shop"}.build(t)})
	replaced.step(t, "deploy", nil).Is(t, ansible.Failed, "proof-shop is not the build that the rollout previewed")

	deployed := s.step(t, "deploy", nil).Is(t, ansible.Changed)
	assert.Equal(t, s.message(t, "proof-shop")+" "+s.message(t, "proof-old"), "welcome hello")
	assert.Assert(t, hasPart())
	s.Kubectl(t, "delete", "configmap/proof-shop", "--namespace=proof-shop").OK(t)
	soaked := s.step(t, "soak", ansible.Args{"baseline": deployed.Get("zarf.baseline")}).Is(t, ansible.Failed, "proof-shop is missing")
	assert.Equal(t, soaked.Get("zarf.rolledBack"), true, soaked.Text("msg"))
	assert.Equal(t, s.message(t, "proof-shop")+" "+s.message(t, "proof-old"), "hello hello")
	assert.Assert(t, !s.isUnproven(t))

	s.step(t, "deploy", nil).Is(t, ansible.Changed)
	s.variables = ansible.Args{"zarf_rollout_rollback": false}
	s.step(t, "gate", ansible.Args{"failure": "no answer"}).Is(t, ansible.Failed, "no answer", "not rolled back")
	assert.Assert(t, s.isUnproven(t))
	assert.Equal(t, s.step(t, "gate", nil).Is(t, ansible.Changed).Get("zarf.passed"), true)
	assert.Equal(t, s.message(t, "proof-shop")+" "+s.message(t, "proof-old"), "welcome ")
	assert.Assert(t, !s.isUnproven(t) && !hasPart())
}

func TestASiteWhoseDeployFailsGoesBackWhole(t *testing.T) {
	t.Parallel()
	old := newStack(t, cluster.SharedBare(t), ansible.Args{"path": member{name: "site-whole-db"}.build(t)}).with(ansible.Args{"name": "", "retries": 1})
	old.apply(t).Is(t, ansible.Changed)
	broken := member{name: "site-whole-shop", actions: "{onDeploy: {after: [{cmd: 'false'}]}}"}.build(t)
	s := &rolloutSite{stackTask: old.listing(ansible.Args{"path": welcoming(t, "site-whole-db")}, ansible.Args{"path": broken})}
	s.isUnproven(t)
	failed := s.step(t, "deploy", nil).Is(t, ansible.Failed, "site-whole-shop")
	assert.Equal(t, failed.Get("zarf.rolledBack"), true, failed.Text("msg"))
	assert.Equal(t, failed.Text("zarf.versions.0"), `{"before":"1.0.0","deployedVersion":"1.0.0","name":"site-whole-db","version":"1.1.0"}`)
	assert.Equal(t, s.message(t, "site-whole-db")+" "+s.message(t, "site-whole-shop"), "hello ")
	assert.Assert(t, !s.isUnproven(t))

	away := &rolloutSite{stackTask: s.with(ansible.Args{"kubeconfig": ansible.Args{
		"clusters": []ansible.Args{{"name": "away", "cluster": ansible.Args{"server": "https://" + server.FreeAddress(t)}}},
		"contexts": []ansible.Args{{"name": "away", "context": ansible.Args{"cluster": "away", "user": "me"}}},
		"users":    []ansible.Args{{"name": "me", "user": ansible.Args{"token": "a-token"}}}, "current-context": "away",
	}})}
	assert.Equal(t, away.step(t, "preview", nil).Is(t, ansible.Failed).Get("zarf.unreachable"), true)
}

func TestARefusedDigestNamesThePackagesThatMoved(t *testing.T) {
	t.Parallel()
	still := ansible.Args{"path": member{name: "moved-still"}.build(t)}
	s := newStack(t, cluster.SharedBare(t), still, ansible.Args{"path": member{name: "moved-shop"}.build(t)})
	reviewed := s.with(ansible.Args{"plan_file": "plan"}).bound(t)
	plan := tools.ReadFile(t, s.path("plan"))
	assert.Assert(t, cmp.Regexp(`\nCluster: \S+ at https://127.0.0.1:\d+\nTime: 20\d\d-`, plan))

	refused := reviewed.listing(still, ansible.Args{"path": welcoming(t, "moved-shop")}).audited(t).Is(t, ansible.Failed)
	_, moved, _ := strings.Cut(refused.Text("msg"), "Since the plan")
	assert.Assert(t, cmp.Contains(moved, "- moved-shop is 1.1.0 now, and was 1.0.0 in the plan"))
	assert.Assert(t, !strings.Contains(moved, "moved-still"), moved)
	assert.Equal(t, tools.ReadFile(t, s.path("plan")), plan)
}

func TestRoleRollsBackOnFailureAndSelectsNothingByAnEmptyList(t *testing.T) {
	roleOnEachCore(t, func(t *testing.T, name string, run func(string, ansible.Args, ...ansible.Option) ansible.Run) {
		broken := member{name: "role-broken", actions: "{onDeploy: {before: [{cmd: 'false'}]}}"}.build(t)
		vars := ansible.Args{
			"zarf_packages_to_deploy":  []ansible.Args{roleItem(t, name+"-undone", nil), {"path": broken, "namespace": name + "-broken"}},
			"zarf_rollback_on_failure": true,
		}
		assert.Assert(t, cmp.Contains(run("", vars).Task(t, "facts").Text("msg.statuses"), "rolled-back "))
		assert.Equal(t, cluster.SharedBare(t).Kubectl(t, "get", "configmap/role", "--namespace="+name+"-undone", "--ignore-not-found").OK(t), "")
		vars["zarf_stack_only"] = []string{}
		assert.Equal(t, run("", vars).Unchanged(t).Task(t, "facts").Text("msg.statuses"), "skipped skipped")
	})
}
