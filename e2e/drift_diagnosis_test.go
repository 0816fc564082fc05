package e2e

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
)

func TestDriftATimeoutSaysWhyPodsDoNotStart(t *testing.T) {
	t.Parallel()
	app := newDriftApp(t, "drift-stuck", "stuck")
	t.Cleanup(func() { app.InNamespace(t, "delete", "namespace", app.Name, "--wait=false", "--ignore-not-found") })
	const noClass = `its StorageClass "gold" does not exist`

	// The first build does not wait, so that the pods have all the time they need to get stuck.
	run := app.Play(t, scenario.Check, scenario.Apply)
	assert.Assert(t, cmp.Contains(run.Task(t, scenario.Check).Text("warnings.0"), noClass))
	run.Task(t, scenario.Apply).Is(t, ansible.Changed)
	suite.Eventually(t, "the pods to get stuck", func() error {
		if pods := app.Field(t, "pods", ".items[*].status"); !strings.Contains(pods, "ImagePullBackOff") || !strings.Contains(pods, "CrashLoopBackOff") {
			return errors.New(pods)
		}
		return nil
	})

	app.Build(t, "stuck", fixture.Replace("noWait: true", "noWait: false"))
	app.with(ansible.Args{"timeout": "5s"}).Deploy(t).Is(t, ansible.Failed, noClass,
		"homeless needs a node with example.test/role=infra", "imageless cannot pull the image", "crashing keeps crashing: container app exited with status 7",
		"kubectl logs crashing --namespace=")
}

func TestACrashingUpgradeSaysWhyThoughHelmRollsItBack(t *testing.T) {
	t.Parallel()
	app := scenario.New(t, cluster.Shared(t), "crashing", "crashing")
	t.Cleanup(func() { app.InNamespace(t, "delete", "namespace", app.Name, "--wait=false") })
	app.Deploy(t).Is(t, ansible.Changed)

	broken := app.With(ansible.Args{"timeout": "40s", "set_variables": ansible.Args{"SCRIPT": "echo cannot log in with $phrase; exit 3"}})
	broken.InAnsible = true
	message := broken.Deploy(t).Is(t, ansible.Failed,
		"container app exited with status 3", "cannot log in with ********", "was rolled back, so the earlier version, 1.0.0, is running").Text("msg")
	assert.Assert(t, !strings.Contains(message, "package remove") && !strings.Contains(message, "known-only-to-the-chart"), message)

	t.Log("the command that is suggested for a failed hook runs")
	hooked := app.With(ansible.Args{"set_variables": ansible.Args{"MIGRATION": "echo no such table; exit 4"}})
	message = hooked.Deploy(t).Is(t, ansible.Failed, "failed: container migrate exited with status 4", "no such table").Text("msg")
	suggested := regexp.MustCompile("`kubectl (logs migrate[^`]+)`").FindStringSubmatch(message)
	assert.Assert(t, suggested != nil, message)
	assert.Equal(t, app.Kubectl(t, strings.Fields(suggested[1])...).OK(t), "no such table\n")
}
