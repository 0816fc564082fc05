package e2e

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

// workload is a component with one pod. The package holds the image whatever the pod names.
func workload(kind, name, packaged, named, moreSpec string) scenario.Component {
	repository := fixture.ImageHost + "/day2/" + name
	return scenario.Component{Name: name, Waits: true, More: fmt.Sprintf("images: [%s:%s]", repository, packaged), Charts: map[string]string{name: fmt.Sprintf(`apiVersion: apps/v1
kind: %s
metadata: {name: %s}
spec:
  selector: {matchLabels: {app: %[2]s}}
  template:
    metadata: {labels: {app: %[2]s}}
    spec: {terminationGracePeriodSeconds: 1, containers: [{name: app, image: "%s:%s"}]}
  %s
`, kind, name, repository, named, moreSpec)}}
}

func TestRunningPodsThroughAFailedUpgradeARollbackAndAPrune(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.Shared(t), "day2")
	app.InAnsible = true
	web := func(tag string) scenario.Component { return workload("Deployment", "web", tag, tag, "") }
	db := workload("StatefulSet", "db", "1", "1", `persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}}]`)
	webRuns := func(tag string) {
		t.Helper()
		app.InNamespace(t, "rollout", "status", "deployment/web")
		assert.Assert(t, strings.HasSuffix(app.Field(t, "deployment/web", ".spec.template.spec.containers[0].image"), "/web:"+tag))
	}
	first := app.Assembled(t, "1.0.0", web("1"), db)
	first.Deploy(t).Is(t, ansible.Changed)

	broken := app.Assembled(t, "2.0.0", web("2"), db, workload("Deployment", "jobs", "1", "not-packaged", ""))
	broken.With(ansible.Args{"rollback_on_failure": true, "timeout": "40s"}).Deploy(t).Is(t, ansible.Failed, "jobs", "rolled back to "+app.Name+" 1.0.0")
	webRuns("1")
	assert.Equal(t, app.Releases(t), "db web")

	third := app.Assembled(t, "3.0.0", web("3"))
	run := ansible.Tasks(t, `
- {name: undone, airgap.zarf.zarf_package_deploy: {package: "{{ first }}"}}
- {name: upgrade, airgap.zarf.zarf_package_deploy: {package: "{{ third }}"}}
- {name: back, airgap.zarf.zarf_package_rollback: {package: "{{ package }}", to_version: "1.0.0"}}
- {name: old task, airgap.zarf.zarf_package_deploy: {package: "{{ first }}"}}
- {name: prune, airgap.zarf.zarf_package_deploy: {package: "{{ third }}", prune: true}}
- {name: info, airgap.zarf.zarf_package_info: {package: "{{ package }}"}}
`, ansible.On(app), ansible.Vars(ansible.Args{"package": app.Name, "first": first.Args["package"], "third": third.Args["package"]})).OK(t)
	assert.DeepEqual(t, run.Statuses(), []ansible.Status{ansible.OK, ansible.Changed, ansible.Changed, ansible.OK, ansible.Changed, ansible.OK})
	assert.Equal(t, run.Task(t, "info").Text("history.1.action"), "rollback")
	webRuns("3")
	assert.Equal(t, app.Releases(t), "web")
	assert.DeepEqual(t, run.Task(t, "prune").Strings("zarf.package.kept"), []string{"PersistentVolumeClaim " + app.Name + "/data-db-0"})
	app.InNamespace(t, "wait", "--for=delete", "pod/db-0")
	assert.Equal(t, app.Field(t, "pvc/data-db-0", ".metadata.deletionTimestamp")+app.Field(t, "pvc/data-db-0", ".metadata.ownerReferences"), "")
}
