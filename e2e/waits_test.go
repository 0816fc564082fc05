package e2e

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// The Job of the component migrate is deleted as soon as it has ended. That of load ends as soon as it has its data.
var jobsPackage = fixture.Files{
	"zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: PKG, version: 1.0.0}
variables: [{name: STATUS, default: "0"}]
components:
  - name: migrate
    default: true
    images: [registry.test/waits/job:1]
    manifests: [{name: migrate, namespace: PKG, files: [migrate.yaml]}]
    healthChecks: [{apiVersion: batch/v1, kind: Job, namespace: PKG, name: migrate}]
    actions: {onDeploy: {onFailure: [{cmd: touch failed}]}}
  - name: next
    default: true
    manifests: [{name: next, namespace: PKG, files: [next.yaml]}]
  - name: load
    manifests: [{name: load, namespace: PKG, files: [load.yaml]}]
    dataInjections: [{source: data, target: {namespace: PKG, selector: job-name=load, container: load, path: /data}}]
`,
	"next.yaml": scenario.ConfigMap("next", "1"),
	"data/rows": "1",
	"migrate.yaml": `apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  backoffLimit: 0
  ttlSecondsAfterFinished: 0
  template:
    spec:
      restartPolicy: Never
      containers: [{name: migrate, image: "registry.test/waits/job:1", command: [sh, -c, "sleep 5; exit ###ZARF_VAR_STATUS###"]}]
`,
	// Its init container takes the data and fails, so that the pod is never running, however quickly zarf looks.
	"load.yaml": `apiVersion: batch/v1
kind: Job
metadata: {name: load}
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers: [{name: idle, image: "registry.test/waits/job:1"}]
      initContainers:
        - name: load
          image: registry.test/waits/job:1
          command: [sh, -c, "until test -e /data/###ZARF_DATA_INJECTION_MARKER###; do sleep 1; done; sleep 2; exit 1"]
`,
}

func TestADeployWaitsForAJobAndNoLongerThanItsTimeout(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.Shared(t), "jobs")
	app.Args["package"] = fixture.FromFiles(t, jobsPackage, fixture.Replace("PKG", app.Name))
	run := ansible.Tasks(t, `
- module_defaults: {airgap.zarf.zarf_package_deploy: {package: "{{ package }}", directory: "{{ directory }}"}}
  ignore_errors: true
  block:
    - {name: fails, airgap.zarf.zarf_package_deploy: {set_variables: {STATUS: 3}}}
    - {name: not ok, airgap.zarf.zarf_package_deploy: {set_variables: {STATUS: 3}}, check_mode: true}
`, ansible.On(app), ansible.Vars(app.Args))
	run.Task(t, "fails").Is(t, ansible.Failed, "component migrate", "Job "+app.Name+"/migrate has failed")
	run.Task(t, "not ok").Is(t, ansible.Changed)
	assert.Equal(t, app.Texts(t), "")
	assert.Equal(t, tools.ReadFile(t, app.Path("failed")), "")

	app.InNamespace(t, "wait", "--for=delete", "job/migrate", "--timeout=2m")
	app.Deploy(t).Is(t, ansible.Changed)
	assert.Equal(t, app.Texts(t), "next=1")
	app.IsOK(t)
	record := string(app.Secret(t, "zarf", "zarf-package-"+app.Name)["data"])
	assert.Check(t, strings.Contains(record, `"kind":"Job"`) && !strings.Contains(record, "zarf-ansible runs"), record)

	app.With(ansible.Args{"components": "load", "timeout": "30s"}).Deploy(t).
		Is(t, ansible.Failed, "component load: the data injection has copied its data", "job-name=load", "timeout of 30s")
}

func TestAStatefulSetsCrashingPodIsReplaced(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.Shared(t), "stuck")
	build := func(version, script string, waits bool) any {
		return app.Assembled(t, version, scenario.Component{Name: "db", Waits: waits, More: "images: [registry.test/waits/db:1]", Charts: map[string]string{"db": fmt.Sprintf(`apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - {name: db, image: "registry.test/waits/db:1", command: [sh, -c, %q], readinessProbe: {exec: {command: [test, -e, /up]}, periodSeconds: 1}}
`, script)}}).Args["package"]
	}
	run := ansible.Tasks(t, `
- {name: first, airgap.zarf.zarf_package_deploy: {package: "{{ first }}"}}
- {name: undone, airgap.zarf.zarf_package_deploy: {package: "{{ crashing }}", rollback_on_failure: true, timeout: 25s}, ignore_errors: true}
- {name: old task, airgap.zarf.zarf_package_deploy: {package: "{{ first }}"}}
- {name: unnoticed, airgap.zarf.zarf_package_deploy: {package: "{{ unwatched }}"}}
- &crash {airgap.zarf.zarf_kubectl: {args: [wait, pod/db-0, "--namespace={{ package }}", "--for=jsonpath={.status.containerStatuses[0].lastState.terminated.exitCode}=3"]}, register: crashed, until: crashed is succeeded, delay: 1, retries: 10}
- {name: back, airgap.zarf.zarf_package_rollback: {package: "{{ package }}", to_version: "1", timeout: 2m}}
- {name: unnoticed again, airgap.zarf.zarf_package_deploy: {package: "{{ unwatched }}"}}
- *crash
- {name: corrected, airgap.zarf.zarf_package_deploy: {package: "{{ corrected }}", timeout: 2m}}
`, ansible.On(app), ansible.Vars(ansible.Args{
		"package": app.Name, "first": build("1", "touch /up; sleep inf", true), "crashing": build("2", "exit 3", true),
		"unwatched": build("3", "exit 3", false), "corrected": build("4", "touch /up /corrected; sleep inf", true),
	})).OK(t)
	run.Task(t, "undone").Is(t, ansible.Failed, "exited with status 3", "rolled back to "+app.Name+" 1")
	assert.Check(t, cmp.Len(run.Task(t, "old task").Is(t, ansible.OK).Strings("warnings"), 0))
	for _, name := range []string{"undone", "back", "corrected"} {
		assert.Check(t, cmp.Contains(run.Task(t, name).Text("warnings"), "Pod "+app.Name+"/db-0 was deleted"), name)
		assert.Check(t, cmp.Contains(run.Task(t, name).Text("zarf.steps"), "stuck pods of StatefulSet "+app.Name+"/db"), name)
	}
	assert.Check(t, cmp.Contains(app.Field(t, "pod/db-0", ".spec.containers[0].command"), "/corrected"))
}
