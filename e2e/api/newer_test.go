package api

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/otherzarf"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// initialisedBare is a server of the test's own, since one compressed record breaks the linked zarf's listing.
func initialisedBare(t *testing.T) *cluster.Cluster {
	t.Helper()
	c := cluster.FreshBare(t)
	c.AddState(t)
	return c
}

func TestNewerZarfsRecordIsAdoptedRepairedAndRemoved(t *testing.T) {
	t.Parallel()
	app := scenario.New(t, initialisedBare(t), "newer-record", "leftovers")
	record := otherzarf.RecordOf(app.Cluster, app.Name)
	run := func(module string, args ansible.Args) ansible.Task {
		task := ansible.Direct(t, module, args, ansible.On(app), ansible.Diff())
		assert.Check(t, !strings.Contains(task.Output, otherzarf.ConfigSecret), task.Output)
		return task
	}
	app.ByHand(t, "--set-variables=MESSAGE="+otherzarf.ConfigSecret)
	record.AsZarf1(t)
	assert.Check(t, cmp.Contains(run("zarf_package_info", nil).Is(t, ansible.OK).Output, app.Name))
	assert.Equal(t, run("zarf_package_inspect", ansible.Args{"package": app.Name}).Is(t, ansible.OK).Text("package_version"), "1.0.0")

	app.Args["set_variables"] = ansible.Args{"MESSAGE": otherzarf.ConfigSecret}
	app.Deploy(t).Is(t, ansible.OK)
	app.IsOK(t)
	assert.DeepEqual(t, record.NewerFields(t), []string{"events", "packageData", "deployConfig", "extra", "main"})

	app.InNamespace(t, "delete", "configmap/kept")
	app.Converges(t, "kept is missing")
	assert.DeepEqual(t, record.NewerFields(t), []string{"events", "packageData", "deployConfig", "extra"})
	assert.Equal(t, record.Read(t)["generation"], 3.0, "zarf counts on from the two components that it deployed by hand")
	assert.Check(t, !record.HasBackup(t))

	record.AsZarf1(t)
	remove := ansible.Args{"package": app.Name, "components": "extra"}
	ansible.Direct(t, "zarf_package_remove", remove, ansible.On(app)).Is(t, ansible.Changed)
	assert.DeepEqual(t, record.NewerFields(t), []string{"events", "packageData", "deployConfig", "main"})

	record.Write(t, record.Read(t), "zstd")
	app.IsRefused(t, `compressed as "zstd"`, "upgrade the collection")
	run("zarf_package_info", nil).Is(t, ansible.Failed, `compressed as "zstd"`)
	record.Kubectl(t, "annotate", "--namespace=zarf", "--overwrite", "secret/"+record.Name, otherzarf.CompressionFormat+"=gzip").OK(t)

	ansible.Direct(t, "zarf_package_remove", ansible.Args{"package": app.Name}, ansible.On(app)).Is(t, ansible.Changed)
	assert.Equal(t, len(app.Revisions(t, app.Name)), 0)
	assert.Equal(t, app.Kubectl(t, "get", "secrets", "--namespace=zarf", "--output=name").OK(t), "secret/zarf-state\n")
}

func TestNewerZarfsFieldsOutliveAKilledUpgrade(t *testing.T) {
	t.Parallel()
	c, name, folder := initialisedBare(t), "newer-killed", t.TempDir()
	record := otherzarf.RecordOf(c, name)
	args := ansible.Args{"package": partialPackage(t, name, ""), "directory": folder, "components": "one,two"}
	ansible.Direct(t, deployModule, args, ansible.On(c)).Is(t, ansible.Changed)
	record.AsZarf1(t)

	const hangsOnce = "    actions: {onDeploy: {before: [{cmd: 'test -e started || { touch started; sleep 600; }'}]}}\n"
	args["package"], args["components"] = partialPackage(t, name, hangsOnce, fixture.Version("2")), "two"
	killed := tools.Start(t, ansible.DirectCommand(t, deployModule, args, ansible.On(c)))
	suite.Eventually(t, "the action", func() error {
		assert.Assert(t, !killed.Exited())
		_, err := os.Stat(folder + "/started")
		return err
	})
	assert.NilError(t, killed.KillGroup())
	assert.Check(t, record.NewerFields(t) == nil && record.HasBackup(t))
	c.Kubectl(t, "delete", "--namespace=zarf", "lease/zarf-ansible."+name).OK(t)

	rerun := ansible.Direct(t, deployModule, args, ansible.On(c), ansible.Diff()).Is(t, ansible.Changed)
	assert.Check(t, !strings.Contains(rerun.Output, otherzarf.ConfigSecret))
	assert.DeepEqual(t, record.NewerFields(t), []string{"events", "one"})
	assert.Check(t, !record.HasBackup(t))

	// Only compressed does this record fit in a Secret.
	large := record.Read(t)
	large["events"] = []any{strings.Repeat("event ", 200_000)}
	record.Write(t, large, "gzip")
	args["force"] = true
	ansible.Direct(t, deployModule, args, ansible.On(c)).Is(t, ansible.Changed)
	assert.Check(t, cmp.DeepEqual(record.Read(t)["events"], large["events"])().Success())
}

func TestNewerZarfsPackageWorksUnlessItWouldBeMisread(t *testing.T) {
	t.Parallel()
	app := newApp(t, "newer-package", "v1beta1")
	built := app.Args["package"].(string)
	app.Play(t, scenario.Check).Task(t, scenario.Check).Is(t, ansible.Changed)
	for _, c := range []struct{ pattern, replacement, needs string }{
		{`(?m)^( +)local:$`, "${1}postRenderers: [{kustomize: {patches: [a]}}]\n${1}local:", "charts[site].postRenderers"},
		{`(?m)^build:$`, "build:\n  differential: {version: 0.9.0}", "build.differential"},
	} {
		app.With(ansible.Args{"package": builtByZarf1(t, built, c.pattern, c.replacement)}).IsRefused(t, c.needs, "v1.0.0")
	}
	demanding := builtByZarf1(t, built, `(?m)^components:$`, "hooks: [a]\ncomponents:")
	web := httptest.NewServer(http.FileServer(http.Dir(filepath.Dir(demanding))))
	defer web.Close()
	address, sum := web.URL+"/"+filepath.Base(demanding), fmt.Sprintf("%x", sha256.Sum256([]byte(tools.ReadFile(t, demanding))))
	for module, args := range map[string]ansible.Args{
		"zarf_package_mirror_resources": {"package": demanding},
		"zarf_package_pull":             {"package": address, "shasum": sum, "output_directory": t.TempDir()},
		"zarf_prerequisites":            {"package": demanding},
	} {
		ansible.Direct(t, module, args, ansible.On(app.Auditor)).Is(t, ansible.Failed, "it uses hooks")
	}

	app.Args["package"] = builtByZarf1(t, built, `(?m)^build:$`, "attachments: {prerequisites: needs.yaml}\nbuild:\n  builder: ci")
	app.Converges(t)
	for _, module := range []string{"zarf_package_documentation", "zarf_prerequisites"} {
		ansible.Direct(t, module, ansible.Args{"package": app.Args["package"]}, ansible.On(app)).Is(t, ansible.Failed, "as attachments")
	}
	ansible.Direct(t, "zarf_package_remove", ansible.Args{"package": demanding}, ansible.On(app.Auditor)).Is(t, ansible.Failed, "it uses hooks", "skip_version_check")
	assert.Equal(t, len(app.Auditor.Writes(t)), 0)
}

// registryInit stands in for an init package: its registry is the objects that an update of credentials touches.
var registryInit = fixture.Files{
	"zarf.yaml": `kind: ZarfInitConfig
metadata: {name: init}
components:
  - name: zarf-registry
    required: true
    charts: [{name: zarf-docker-registry, version: 1.0.0, namespace: zarf, localPath: chart, noWait: true}]
`,
	"chart/Chart.yaml":  "{apiVersion: v2, name: zarf-docker-registry, version: 1.0.0}\n",
	"chart/values.yaml": "secrets: {htpasswd: none}\n",
	"chart/templates/registry.yaml": `{apiVersion: v1, kind: Secret, metadata: {name: logins}, data: {htpasswd: {{ .Values.secrets.htpasswd | b64enc }} }}
`,
}

// registryDeployment is outside the chart, or Helm would wait for a controller.
const registryDeployment = `apiVersion: apps/v1
kind: Deployment
metadata: {name: zarf-docker-registry, namespace: zarf}
spec:
  replicas: 0
  selector: {matchLabels: {app: registry}}
  template: {metadata: {labels: {app: registry}}, spec: {containers: [{name: registry, image: none}]}}
`

func TestNewerZarfsClusterTakesNewCredentialsAndNoDowngrade(t *testing.T) {
	t.Parallel()
	c, pkg := initialisedBare(t), fixture.FromFiles(t, registryInit)
	auditor, record, other, state := c.NewUser(t), otherzarf.RecordOf(c, "init"), otherzarf.RecordOf(c, "other"), otherzarf.StateOf(c)
	c.Zarf(t, "init", pkg, "--confirm").OK(t)
	c.Zarf(t, "package", "deploy", partialPackage(t, "other", ""), "--components=one", "--confirm").OK(t)
	c.Apply(t, registryDeployment)
	available := `{"status": {"conditions": [{"type": "Available", "status": "True"},
	  {"type": "Progressing", "status": "True", "reason": "NewReplicaSetAvailable"}]}}`
	_, err := c.Client.AppsV1().Deployments("zarf").Patch(t.Context(), "zarf-docker-registry", types.MergePatchType, []byte(available), metav1.PatchOptions{}, "status")
	assert.NilError(t, err)
	record.AsZarf1(t)
	other.AsZarf1(t)
	newer, before := state.Read(t), other.Read(t)
	newer["agentInfo"], newer["tenant"] = document{"tls": document{"key": "YWdlbnQta2V5"}}, "blue"
	state.Write(t, newer, "")
	assert.Check(t, !strings.Contains(ansible.Direct(t, "zarf_state_info", nil, ansible.On(c)).Is(t, ansible.OK).Output, "YWdlbnQta2V5"))

	update := ansible.Args{"service": "registry", "registry_push_password": "a-new-push-password"}
	ansible.Direct(t, "zarf_update_creds", update, ansible.On(auditor), ansible.Check()).Is(t, ansible.Changed)
	ansible.Direct(t, "zarf_update_creds", update, ansible.On(c)).Is(t, ansible.Changed)
	ansible.Direct(t, "zarf_update_creds", update, ansible.On(auditor)).Is(t, ansible.OK)
	assert.Equal(t, c.State(t).Registry.PushPassword, "a-new-push-password")
	assert.DeepEqual(t, state.Read(t)["agentInfo"], newer["agentInfo"])
	assert.DeepEqual(t, other.Read(t), before)

	// An init would scale the Deployment up, and wait for a pod that nothing here can start.
	c.Kubectl(t, "delete", "--namespace=zarf", "secret/logins", "deployment/zarf-docker-registry").OK(t)
	initialise := ansible.Args{"init_package": pkg, "agent_mutation_policy": "labeled"}
	ansible.Direct(t, "zarf_init", initialise, ansible.On(auditor), ansible.Check()).Is(t, ansible.Failed, "zarf v1.0.0 initialised this cluster")
	ansible.Direct(t, "zarf_init", initialise, ansible.On(auditor)).Is(t, ansible.Failed, "zarf v1.0.0 initialised this cluster", "force: true")
	ansible.Direct(t, "zarf_init", ansible.Args{"init_package": builtByZarf1(t, pkg, "^", ""), "force": true}, ansible.On(auditor)).
		Is(t, ansible.Failed, "init package of zarf v1.0.0")
	assert.Equal(t, len(auditor.Writes(t)), 0)

	initialise["force"] = true
	ansible.Direct(t, "zarf_init", initialise, ansible.On(c)).Is(t, ansible.Changed)
	after := state.Read(t)
	assert.DeepEqual(t, []any{after["agentMutationPolicy"], after["agentInfo"], after["tenant"]}, []any{"labeled", nil, "blue"})
	assert.DeepEqual(t, record.NewerFields(t), []string{"events", "packageData"})
	assert.Check(t, !state.HasBackup(t) && !record.HasBackup(t))
}
