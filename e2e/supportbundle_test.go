package e2e

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

const talkativeManifest = `apiVersion: v1
kind: Secret
metadata: {name: db}
stringData: {login: "###ZARF_VAR_LOGIN###"}
---
apiVersion: v1
kind: Pod
metadata: {name: talkative}
spec:
  containers:
    - name: app
      image: ` + fixture.ImageHost + `/apps/talkative:1
      terminationMessagePolicy: FallbackToLogsOnError
      env:
        - {name: LOGIN, valueFrom: {secretKeyRef: {name: db, key: login}}}
        - {name: LICENCE, value: "###ZARF_VAR_LICENCE###"}
        - {name: PEER, value: "db.example:5432"}
      command: [sh, -c, 'echo "I use $LOGIN and $LICENCE"; echo "$LOGIN" | base64; echo "no route to $PEER"; exit 3']
`

func TestSupportBundleOfAPodThatPrintsItsPassword(t *testing.T) {
	t.Parallel()
	const login, licence = "Xk4-talkative-Qm7!pw", "gold edition for site nine"
	c, name := cluster.Shared(t), cluster.Unique("talkative")
	pkg := fixture.FromFiles(t, fixture.Files{"manifest.yaml": talkativeManifest, "zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: ` + name + `, version: 1.0.0}
variables: [{name: LOGIN, sensitive: true}, {name: LICENCE, sensitive: true}]
components:
  - name: app
    required: true
    images: [` + fixture.ImageHost + `/apps/talkative:1]
    manifests: [{name: app, namespace: ` + name + `, noWait: true, files: [manifest.yaml]}]
`})
	ansible.Direct(t, "zarf_stack", ansible.Args{
		"name": name, "packages": []string{pkg}, "set_variables": ansible.Args{"LOGIN": login, "LICENCE": licence},
	}, ansible.On(c)).Is(t, ansible.Changed)
	t.Cleanup(func() { c.Kubectl(t, "delete", "pod", "talkative", "--namespace="+name, "--wait=false") })
	suite.Eventually(t, "a crash", func() error {
		if statuses := c.Pods(t, name, "")[0].Status.ContainerStatuses; len(statuses) == 0 || statuses[0].RestartCount == 0 {
			return errors.New("it has not restarted")
		}
		return nil
	})

	dest := filepath.Join(t.TempDir(), "support.tar.gz")
	example := strings.NewReplacer("/srv/zarf/support.tar.gz", dest, "[shop]", "["+name+"]").
		Replace(tools.Examples(t, "reference/support-bundle.md", 1)[0])
	run := ansible.Tasks(t, example, ansible.On(c), ansible.Diff(), ansible.Verbosity(3)).OK(t)
	run.Tasks[0].Is(t, ansible.Changed)
	scenario.Hides(t, run, login, licence)

	bundle, state := scenario.OpenSupportBundle(t, dest), c.State(t)
	bundle.Hides(t, login, licence, state.Registry.PushPassword, state.Registry.PullPassword, state.Git.PushPassword, "PRIVATE KEY")
	var logs, zarfsLogs string
	for file, text := range bundle {
		if strings.HasPrefix(file, "namespaces/"+name+"/logs/talkative/") {
			logs += text
		} else if strings.HasPrefix(file, "namespaces/zarf/logs/") {
			zarfsLogs += text
		}
	}
	scenario.SupportBundle{"logs": logs}.Shows(t, "logs", "Z I use ******** and ********\n", "no route to db.example:5432")
	assert.Check(t, strings.Contains(zarfsLogs, "/v2/"), bundle["index.txt"])
	bundle.Shows(t, "namespaces/"+name+"/pods.yaml", "exitCode: 3", "I use ********")
	bundle.Shows(t, "namespaces/"+name+"/events.txt", "Pod/talkative")
	bundle.Shows(t, "namespaces/zarf/deployments.yaml", "name: zarf-docker-registry", "name: agent-hook")
	bundle.Shows(t, "zarf/history/"+name+".yaml", "outcome: succeeded")
	bundle.Shows(t, "index.txt", "zarf/stacks/"+name)
}
