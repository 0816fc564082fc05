package api

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

// shouting is a package whose chart shows its value note, and reshapes its value args.
func shouting(t *testing.T, name string) string {
	t.Helper()
	return fixture.FromFiles(t, fixture.Files{
		"zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: PKG, version: 1.0.0}
components: [{name: main, required: true, charts: [{name: app, version: 1.0.0, namespace: PKG, localPath: app}]}]
`,
		"app/Chart.yaml": "{apiVersion: v2, name: app, version: 1.0.0}",
		"app/templates/app.yaml": `apiVersion: v1
kind: ConfigMap
metadata: {name: app}
data:
  note: {{ .Values.note | quote }}
  {{- range $at, $arg := .Values.args }}
  loud{{ $at }}: {{ upper $arg | quote }}
  sum{{ $at }}: {{ sha256sum $arg | quote }}
  {{- end }}
`,
	}, fixture.Replace("PKG", name))
}

func reshaped(secret, carrier string) []string {
	return []string{secret, strings.ToUpper(secret), fmt.Sprintf("%x", sha256.Sum256([]byte(carrier)))}
}

// withoutReceipts leaves the packages as uds-cli or zarf's command line would have.
func withoutReceipts(t *testing.T, c *cluster.Cluster, names ...string) {
	t.Helper()
	for _, name := range names {
		c.Kubectl(t, "delete", "secret/zarf-ansible."+name, "--namespace=zarf").OK(t)
	}
}

func TestABundleIsTakenOver(t *testing.T) {
	t.Parallel()
	version := func(number, note, more string) string {
		return fixture.NewBundle(t, fmt.Sprintf(`
metadata: {name: taken, version: %s}
packages:
  - {name: taken-same, path: %s}
  - {name: taken-plain, path: %s, overrides: {main: {app: {values: [{path: note, value: plain-%s}]}}}}
  - name: taken-secret
    path: %[5]s
    overrides:
      main:
        app:
          values: [{path: note, value: beside-%[4]s}, {path: args, value: ["--licence=${licence}"]}]
          variables: [{name: LICENCE, path: licence, sensitive: true}]
%[6]s`, number, shouting(t, "taken-same"), shouting(t, "taken-plain"), note, shouting(t, "taken-secret"), more)).Tarball(t)
	}
	licensed := func(licence string) ansible.Args {
		return ansible.Args{"set_variables": ansible.Args{"LICENCE": licence}}
	}
	first := newBundleTask(t, cluster.SharedBare(t), version("1.0.0", "old", "  - {name: taken-dropped, path: "+shouting(t, "taken-dropped")+"}")).
		with(ansible.Args{"name": nil}).with(licensed("canary-first"))
	scenario.Hides(t, first.converges(t, "taken-same changed", "taken-plain changed", "taken-secret changed", "taken-dropped changed"),
		reshaped("canary-first", "--licence=canary-first")...)
	withoutReceipts(t, first.Cluster, "taken-plain", "taken-secret", "taken-dropped")

	second := first.with(ansible.Args{"bundle": version("2.0.0", "new", ""), "overrides": ansible.Args{"taken-secret": licensed("canary-second")}})
	assert.Check(t, cmp.Contains(second.audited(t, ansible.Check()).Text("warnings"), "give the stack a name, and set prune: true to remove taken-dropped"))
	run := second.with(ansible.Args{"name": "taken", "prune": true}).
		converges(t, "taken-same ok", "taken-plain changed", "taken-secret changed", "taken-dropped changed")
	scenario.Hides(t, run, append(reshaped("canary-first", "--licence=canary-first"), reshaped("canary-second", "--licence=canary-second")...)...)
	for _, task := range run.Tasks[:2] {
		assert.Check(t, cmp.Contains(task.Text("diff"), "note: plain-old"))
		assert.Check(t, cmp.Contains(task.Text("diff"), "note: beside-old"))
	}
	assert.Check(t, cmp.Len(first.Revisions(t, "taken-dropped"), 0))
	for _, name := range []string{"taken-same", "taken-plain", "taken-secret"} {
		assert.Check(t, cmp.Contains(string(first.Secret(t, "zarf", "zarf-package-"+name)["data"]), `"dev.uds.bundle.version":"2.0.0"`))
		// Kubernetes then deletes the receipts with the record.
		owner := first.Kubectl(t, "get", "secret/zarf-ansible."+name, "--namespace=zarf", "--output=jsonpath={.metadata.ownerReferences[*].name}")
		assert.Check(t, cmp.Equal(owner.OK(t), "zarf-package-"+name))
	}
}

func TestAnInitWithABlankMutationPolicyIsAdopted(t *testing.T) {
	t.Parallel()
	task := newInit(t, "zarf-agent")
	// Like uds-cli, this command deploys an init package with no policy.
	task.Zarf(t, "package", "deploy", task.args["init_package"].(string), "--components=zarf-agent", "--confirm").OK(t)
	assert.Equal(t, task.State(t).MutationPolicy, "")
	ansible.Direct(t, "zarf_init", task.args, ansible.On(task)).Is(t, ansible.OK)
	task.audited(t).Is(t, ansible.OK)
	task.with(ansible.Args{"components": "zarf-agent,git-server"}).converges(t)
	task.with(ansible.Args{"agent_mutation_policy": "labeled"}).converges(t)
}

func TestSecrecyReachesThePackageThatExportsAValue(t *testing.T) {
	t.Parallel()
	exporter := func(name string) string {
		return member{name: name, actions: `{onDeploy: {after: [
      {cmd: echo canary-$((6 * 7))-first, setVariables: [{name: FIRST}]},
      {cmd: echo canary-$((6 * 7))-second, setVariables: [{name: SECOND}]},
      {cmd: echo plain, setVariables: [{name: THIRD}]}]}}`}.build(t)
	}
	hidden := append(reshaped("canary-42-first", "-p canary-42-first"), "canary-42-second")
	masked := ansible.Args{"FIRST": "********", "SECOND": "********", "THIRD": "plain"}

	bundle := newBundleTask(t, cluster.SharedBare(t), fixture.NewBundle(t, fmt.Sprintf(`
metadata: {name: exporting, version: 1.0.0}
packages:
  - {name: exporting-db, path: %s, exports: [{name: FIRST}, {name: SECOND}, {name: THIRD}]}
  - name: exporting-web
    path: %s
    overrides:
      main:
        app:
          values: [{path: args, value: ["-p ${FIRST}"]}, {path: password, value: "${SECOND}"}]
          variables: [{name: first, path: first, sensitive: true}]
`, exporter("exporting-db"), shouting(t, "exporting-web"))).Tarball(t)).with(ansible.Args{"name": nil})
	run := bundle.converges(t, "exporting-db changed", "exporting-web changed")
	scenario.Hides(t, run, hidden...)
	assert.DeepEqual(t, run.Tasks[2].Get("zarf.packages.0.outputs"), masked)
	scenario.Hides(t, shown(bundle.with(ansible.Args{"only": "exporting-db"}).audited(t).Is(t, ansible.OK)), hidden...)

	s := newStack(t, bundle.Cluster,
		ansible.Args{"path": exporter("importing-db"), "outputs": []string{"FIRST", "SECOND", "THIRD"}},
		ansible.Args{
			"path": shouting(t, "importing-web"), "sensitive_variables": []string{"LOGIN", "PIN"},
			"imports":       ansible.Args{"LOGIN": "importing-db.FIRST", "DB_PASSWORD": "importing-db.SECOND"},
			"set_variables": ansible.Args{"PIN": "canary-pin"},
			// Nothing marks this path.
			"chart_overrides": ansible.Args{"main": ansible.Args{"app": ansible.Args{"args": []string{"--pin=canary-pin"}}}},
		})
	check, apply, again := s.converges(t, "changed changed")
	alone := s.with(ansible.Args{"only": "importing-db"}).audited(t).Is(t, ansible.OK)
	scenario.Hides(t, shown(check, apply, again, alone), append(hidden, reshaped("canary-pin", "--pin=canary-pin")...)...)
	assert.DeepEqual(t, alone.Get("zarf.packages.0.outputs"), masked)
}
