package e2e

import (
	"errors"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
)

func TestDriftATimeoutSaysWhyPodsDoNotStart(t *testing.T) {
	t.Parallel()
	app := newDriftApp(t, "drift-stuck", "stuck")
	t.Cleanup(func() { app.kubectl(t, "delete", "namespace", app.name, "--wait=false", "--ignore-not-found") })
	const noClass = `its StorageClass "gold" does not exist`

	// The first build does not wait, so that the pods have all the time they need to get stuck.
	run := app.play(t, driftCheck, driftApply)
	assert.Assert(t, cmp.Contains(run.Task(t, driftCheck).Text("warnings.0"), noClass))
	run.Task(t, driftApply).Is(t, ansible.Changed)
	suite.Eventually(t, "the pods to get stuck", func() error {
		if pods := app.field(t, "pods", ".items[*].status"); !strings.Contains(pods, "ImagePullBackOff") || !strings.Contains(pods, "CrashLoopBackOff") {
			return errors.New(pods)
		}
		return nil
	})

	app.build(t, "stuck", fixture.Replace("noWait: true", "noWait: false"))
	app.with(ansible.Args{"timeout": "5s"}).apply(t).Is(t, ansible.Failed, noClass,
		"homeless needs a node with example.test/role=infra", "imageless cannot pull the image", "crashing keeps crashing: container app exited with status 7",
		"kubectl logs crashing --namespace=")
}
