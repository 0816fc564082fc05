package api

import (
	"fmt"
	"slices"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

func TestLockLetsOneOfSeveralRunsDeploy(t *testing.T) {
	t.Parallel()
	app := newApp(t, "lock-race", "leftovers")
	var runs []*tools.Process
	for range 3 {
		runs = append(runs, tools.Start(t, ansible.DirectCommand(t, deployModule, app.Args, ansible.On(app))))
	}
	var statuses []ansible.Status
	for _, run := range runs {
		statuses = append(statuses, ansible.Answer(t, run.Wait()).Status)
	}
	slices.Sort(statuses)
	assert.DeepEqual(t, statuses, []ansible.Status{ansible.Changed, ansible.OK, ansible.OK})
	assert.DeepEqual(t, app.Revisions(t, app.Name), map[string]int{app.Name + "/extra": 1, app.Name + "/kept": 1, app.Name + "/dropped": 1})
	assert.Check(t, cmp.Contains(app.Kubectl(t, "get", "--namespace=zarf", "lease/zarf-ansible."+app.Name).Stderr, "NotFound"))
}

func TestLockStopsOnlyARunThatWouldWrite(t *testing.T) {
	t.Parallel()
	app := newApp(t, "lock-held", "leftovers").With(ansible.Args{"lock_timeout": "1s"})
	app.Deploy(t).Is(t, ansible.Changed)
	revisions := app.Revisions(t, app.Name)
	app.Apply(t, fmt.Sprintf(`{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: zarf-ansible.%s, namespace: zarf},
  spec: {holderIdentity: another-host, leaseDurationSeconds: 3600}}`, app.Name))

	app.IsOK(t)
	app.Args["set_variables"] = ansible.Args{"MESSAGE": "other"}
	app.Play(t, scenario.Check).Task(t, scenario.Check).Is(t, ansible.Changed)
	app.Deploy(t).Is(t, ansible.Failed, "is held by another-host", "raise lock_timeout")
	ansible.Direct(t, "zarf_package_remove", ansible.Args{"package": app.Name, "lock_timeout": "1s"}, ansible.On(app)).
		Is(t, ansible.Failed, "is held by another-host")
	assert.DeepEqual(t, app.Revisions(t, app.Name), revisions)

	app.Kubectl(t, "delete", "--namespace=zarf", "lease/zarf-ansible."+app.Name).OK(t)
	app.Converges(t, "variable MESSAGE changed")
}
