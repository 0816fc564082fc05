package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// loginPackage puts a sensitive variable and zarf's push password in a Secret. Its last action waits while ./hold exists.
func loginPackage(t *testing.T, name string) string {
	t.Helper()
	return fixture.FromFiles(t, fixture.Files{
		"zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: ` + name + `}
variables: [{name: DB_PASSWORD, sensitive: true}]
components:
  - name: login
    required: true
    manifests: [{name: login, namespace: ` + name + `, files: [secret.yaml]}]
    actions:
      onDeploy:
        after: [{cmd: "touch reached; while [ -e hold ]; do sleep 0.2; done"}]
`,
		"secret.yaml": `apiVersion: v1
kind: Secret
metadata: {name: login}
stringData: {db: "###ZARF_VAR_DB_PASSWORD###", registry: "###ZARF_REGISTRY_AUTH_PUSH###"}
`,
	})
}

// deployAround deploys loginPackage, and calls meanwhile between its release and its receipt.
func deployAround(t *testing.T, c *cluster.Cluster, args ansible.Args, meanwhile func()) {
	t.Helper()
	folder := args["directory"].(string)
	tools.WriteFiles(t, folder, map[string]string{"hold": ""})
	running := tools.Start(t, ansible.DirectCommand(t, deployModule, args, ansible.On(c)))
	suite.Eventually(t, "the last action", func() error { return os.Remove(filepath.Join(folder, "reached")) })
	meanwhile()
	assert.NilError(t, os.Remove(filepath.Join(folder, "hold")))
	ansible.Answer(t, running.Wait()).Is(t, ansible.Changed)
}

// receiptsMissNoUpdateOfCredentials changes the cluster's push password.
func receiptsMissNoUpdateOfCredentials(t *testing.T, c *cluster.Cluster) {
	const name, password = "overlapped", "changed-during-a-deploy"
	args := ansible.Args{"package": loginPackage(t, name), "directory": t.TempDir()}
	deployAround(t, c, args, func() {
		credsUpdate(t, c, "registry", ansible.Args{"registry_push_password": password}).Is(t, ansible.Changed)
	})
	ansible.Module(t, deployModule, args, ansible.On(c)).Is(t, ansible.Changed, "the registry push password in zarf's state changed")
	assert.Equal(t, string(c.Secret(t, name, "login")["registry"]), password)
	ansible.Direct(t, deployModule, args, ansible.On(c)).Is(t, ansible.OK)
}

func TestReceiptsVouchOnlyForWhatTheRunApplied(t *testing.T) {
	t.Parallel()
	c, name := cluster.Shared(t), cluster.Unique("vouched")
	pkg := loginPackage(t, name)
	args := ansible.Args{"package": pkg, "directory": t.TempDir(), "set_variables": ansible.Args{"DB_PASSWORD": "the-real-one"}}
	deployAround(t, c, args, func() { c.Zarf(t, "package", "deploy", pkg, "--confirm", "--set-variables=DB_PASSWORD=by-hand").OK(t) })
	ansible.Direct(t, deployModule, args, ansible.On(c)).Is(t, ansible.Changed, "holds other objects than this task deploys")

	// The receipt also knows that the variable had a value.
	watched := c.NewUser(t)
	run := ansible.Tasks(t, `
- module_defaults:
    airgap.zarf.zarf_package_deploy: {package: "{{ package }}", directory: "{{ folder }}"}
  ignore_errors: true
  block:
    - {name: omitted, airgap.zarf.zarf_package_deploy: , check_mode: true}
    - {name: misspelt, airgap.zarf.zarf_package_deploy: {set_variables: {DB_PASWORD: the-real-one}}}
`, ansible.On(watched), ansible.Vars(ansible.Args{"package": pkg, "folder": args["directory"]}))
	run.Task(t, "omitted").Is(t, ansible.Failed, "the sensitive variable DB_PASSWORD is not set")
	run.Task(t, "misspelt").Is(t, ansible.Failed, "the sensitive variable DB_PASSWORD is not set", "DB_PASWORD")
	assert.Equal(t, len(watched.Writes(t)), 0)
	assert.Equal(t, string(c.Secret(t, name, "login")["db"]), "the-real-one")

	args["set_variables"] = ansible.Args{"DB_PASSWORD": ""}
	ansible.Direct(t, deployModule, args, ansible.On(c)).Is(t, ansible.Changed)
	delete(args, "set_variables")
	ansible.Direct(t, deployModule, args, ansible.On(c)).Is(t, ansible.OK)
}
