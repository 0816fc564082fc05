package api

import (
	"errors"
	"os"
	"path/filepath"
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

const talkative = `kind: ZarfPackageConfig
metadata: {name: PKG}
variables: [{name: PHRASE, sensitive: true}]
components:
  - name: loud
    required: true
    manifests: [{name: loud, namespace: PKG, files: [secret.yaml]}]
    actions:
      onDeploy:
        before:
          - cmd: printf 'given %.6s' "$ZARF_VAR_PHRASE"; sleep 0.1; echo "${ZARF_VAR_PHRASE#??????}"; echo "$ZARF_VAR_PHRASE" | base64
          - {cmd: 'true {{ .Variables.PHRASE | upper }}', template: true}
      onRemove:
        before: [{cmd: echo going}]
  - name: secretive
    required: true
    actions:
      onDeploy:
        before:
          - {cmd: printf 'made-%s\n' canary, setVariables: [{name: MADE, sensitive: true}]}
          - cmd: echo "$ZARF_VAR_MADE"
      onRemove:
        before: [{cmd: printf 'last-%s\n' canary, setValues: [{key: .db.password, type: string}]}]
`

func assertLog(t *testing.T, path string, phrases ...string) string {
	t.Helper()
	log := tools.ReadFile(t, path)
	for _, phrase := range phrases {
		assert.Check(t, cmp.Contains(log, phrase))
	}
	info, err := os.Stat(path)
	assert.NilError(t, err)
	assert.Equal(t, info.Mode().Perm(), os.FileMode(0o600))
	return log
}

func TestLogFileHoldsAMaskedLog(t *testing.T) {
	t.Parallel()
	app := newApp(t, "log-file", "leftovers").With(ansible.Args{"log_file": "zarf.log", "log_level": "debug", "set_variables": ansible.Args{"PHRASE": "given-canary"}})
	app.Args["package"] = fixture.FromFiles(t, fixture.Files{
		"zarf.yaml": talkative, "secret.yaml": "apiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData: {own: packaged-canary, given: '###ZARF_VAR_PHRASE###'}\n",
	}, fixture.Replace("PKG", app.Name))
	path := app.Path("zarf.log")

	for bad, cause := range map[string]string{"absent/zarf.log": "its folder does not exist", ".": "it is a folder", os.DevNull: "not a regular file"} {
		refused := ansible.Direct(t, deployModule, app.With(ansible.Args{"log_file": bad}).Args, ansible.On(app)).Is(t, ansible.Failed, "log_file: cannot write", cause)
		assert.Equal(t, refused.Get("changed"), false)
	}
	ansible.Direct(t, deployModule, app.Args, ansible.On(app), ansible.Check()).Is(t, ansible.Changed, "would deploy")
	entries, err := os.ReadDir(app.Path(""))
	assert.NilError(t, err)
	assert.Assert(t, cmp.Len(entries, 0))

	assert.NilError(t, os.WriteFile(path, []byte("an earlier line\n"), 0o644))
	app.Deploy(t).Is(t, ansible.Changed)
	deployed := assertLog(t, path, "an earlier line\n", "DEBUG [zarf_package_deploy] zarf: ", "] | given ********\n", "zarf: deploying component name=secretive", "] deployed "+app.Name)
	app.IsOK(t)
	assert.Equal(t, tools.ReadFile(t, path), deployed)

	ansible.Direct(t, "zarf_package_remove", ansible.Args{"package": app.Name, "log_file": path, "log_level": "debug"}, ansible.On(app)).Is(t, ansible.Changed)
	log := assertLog(t, path, "[zarf_package_remove] | going\n", "] removed "+app.Name)
	for _, secret := range []string{"-canary", "-CANARY", "Z2l2ZW4tY2FuYXJ5", "LWNhbmFy"} {
		assert.Check(t, !strings.Contains(log, secret), secret)
	}
}

func TestAPackageWithNoClusterLogsNoneOfZarfsPasswords(t *testing.T) {
	t.Parallel()
	c, path := initialisedBare(t), filepath.Join(t.TempDir(), "zarf.log")
	args := ansible.Args{"log_file": path, "package": fixture.FromFiles(t, fixture.Files{"zarf.yaml": `{kind: ZarfPackageConfig, metadata: {name: logins}, components: [{name: print, required: true,
  actions: {onDeploy: {after: [&print {cmd: 'echo "got $(./zarf tools get-creds registry)"'}]}, onRemove: {before: [*print]}}}]}`})}
	home := ansible.Env("XDG_STATE_HOME=" + t.TempDir())
	for _, module := range []string{deployModule, "zarf_package_remove"} {
		ansible.Direct(t, module, args, ansible.On(c), home).Is(t, ansible.Changed)
		assertLog(t, path, "["+module+"] | got ********\n")
	}
}

func TestTheDocumentedLogIsWritten(t *testing.T) {
	t.Parallel()
	name, folder := cluster.Unique("log-docs"), t.TempDir()
	task := strings.ReplaceAll(tools.Examples(t, "reference/output.md", 1)[0], "zarf.log", filepath.Join(folder, "zarf.log"))
	run := ansible.Tasks(t, task, ansible.On(cluster.SharedBare(t)), ansible.Vars(ansible.Args{"package": fixture.Settings(t, name)})).OK(t)
	assertLog(t, filepath.Join(folder, "zarf.log"), "DEBUG [zarf_package_deploy] zarf: ")
	assert.Check(t, cmp.Contains(run.Output, "[localhost] deployed "+name+" 1.0.0 ("+name+"): it was not deployed before\nchanged: [localhost]"))
}

func TestAStacksItemsShareTheLogOrHaveTheirOwn(t *testing.T) {
	t.Parallel()
	name, own := cluster.Unique("log-stack"), filepath.Join(t.TempDir(), "own.log")
	s := newStack(t, cluster.SharedBare(t),
		roleItem(t, name+"-a", ansible.Args{"directory": t.TempDir()}), roleItem(t, name+"-b", ansible.Args{"log_file": own}), roleItem(t, name+"-c", ansible.Args{"log_level": "warn"}),
	).with(ansible.Args{"log_file": "stack.log"})

	refused := s.listing(roleItem(t, name+"-a", nil), roleItem(t, name+"-b", ansible.Args{"log_file": "absent/own.log"})).with(ansible.Args{"log_file": nil})
	refused.audited(t).Is(t, ansible.Failed, "its folder does not exist")

	s.apply(t).Is(t, ansible.Changed)
	log := assertLog(t, filepath.Join(s.args["directory"].(string), "stack.log"), "[zarf_stack] checking 3 packages", "INFO  ["+name+"-a] zarf: deploying component", ": 3 changed (")
	assert.Check(t, strings.Index(log, "[zarf_stack] checking 3 packages") < strings.Index(log, "zarf: deploying component"), log)
	assert.Check(t, !strings.Contains(log, "DEBUG") && !strings.Contains(log, "["+name+"-b]") && !strings.Contains(log, "INFO  ["+name+"-c]"), log)
	assertLog(t, own, "["+name+"-b] deployed role")
}

func TestUndoingAndPruningAreLogged(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "log-undo").With(ansible.Args{"set_variables": ansible.Args{"PASSWORD": "given-canary"}})
	path := app.Path("zarf.log")
	app.Args["log_file"] = path
	old := doing(single("old", "1"), "{onRemove: {before: [{cmd: echo going}]}}")
	app.Assembled(t, "1.0.0", single("web", "1"), old).Deploy(t).Is(t, ansible.Changed)
	app.Assembled(t, "2.0.0", single("web", "2"), doing(single("db", "2"), `{onDeploy: {after: [{cmd: 'echo "$ZARF_VAR_PASSWORD"; exit 1'}]}}`)).
		With(allOrNothing).Deploy(t).Is(t, ansible.Failed)
	assertLog(t, path, "] | ********\n", "web: rolling back\n", "The deploy was rolled back to "+app.Name+" 1.0.0.")
	app.Assembled(t, "2.0.0", single("web", "2")).With(pruning).Deploy(t).Is(t, ansible.Changed)
	log := assertLog(t, path, "old: pruning\n", "] | going\n", "\n    pruned component old")
	assert.Check(t, !strings.Contains(log, "canary"), log)
}

func TestAModuleThatRunsNoZarfLogsAsItGoes(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "log-rollback")
	// With no controller, the hook's Job holds the rollback for good.
	const hook = `---
{apiVersion: batch/v1, kind: Job, metadata: {name: hook, annotations: {helm.sh/hook: pre-rollback}},
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: none}]}}}}
`
	app.Assembled(t, "1.0.0", scenario.Component{Name: "web", Charts: charts{"web": scenario.ConfigMap("web", "1") + hook}}).Deploy(t).Is(t, ansible.Changed)
	app.Assembled(t, "2.0.0", single("web", "2")).Deploy(t).Is(t, ansible.Changed)
	path := app.Path("zarf.log")
	killWhen(t, app, rollbackModule, ansible.Args{"package": app.Name, "to_version": "1.0.0", "log_file": path}, func() error {
		_, err := os.Stat(path)
		if err == nil && !strings.Contains(tools.ReadFile(t, path), "rolling back") {
			err = errors.New("the log lacks the step")
		}
		return err
	})
	assertLog(t, path, "[zarf_package_rollback] component 1/1 web: rolling back\n")
}
