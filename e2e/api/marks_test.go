package api

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

func TestASecretStaysOneFromTheRunThatFirstMarksIt(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "marks")
	web := func(place string) scenario.Component {
		return scenario.Component{Name: "web", Charts: charts{"web": scenario.ConfigMap("plain", "in-plain-sight") +
			scenario.ConfigMap(place, "{{ .Values.dsn }}") + scenario.ConfigMap(place+"-sum", "{{ sha256sum .Values.dsn }}")}}
	}
	given := func(dsn string) ansible.Args {
		return ansible.Args{
			"chart_overrides": ansible.Args{"web": ansible.Args{"web": ansible.Args{"dsn": dsn}}},
			"set_variables":   ansible.Args{"GREETING": "canary-greeting"},
		}
	}
	extra := single("extra", "###ZARF_VAR_GREETING###")
	first := app.Assembled(t, "1.0.0", web("old"), extra).With(given("canary-of-old"))
	second := app.Assembled(t, "2.0.0", web("new"), extra).With(given("canary-of-new"))
	first.Deploy(t).Is(t, ansible.Changed)
	second.Deploy(t).Is(t, ansible.Changed)

	hidden := func(task ansible.Task) string {
		t.Helper()
		sum := func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
		scenario.Hides(t, ansible.Run{Output: task.Is(t, ansible.Changed).Output},
			"canary-of-old", "canary-of-new", "canary-greeting", sum("canary-of-old"), sum("canary-of-new"))
		return task.Text("diff")
	}
	preview := func(module string, args ansible.Args) ansible.Task {
		return ansible.Direct(t, module, args, ansible.On(app), ansible.Check(), ansible.Diff())
	}
	removal := func() ansible.Task { return preview("zarf_package_remove", ansible.Args{"package": app.Name}) }
	marks := ansible.Args{"sensitive_values": []string{"dsn"}, "sensitive_variables": []string{"greeting"}}
	smaller := app.Assembled(t, "3.0.0", web("newest")).With(given("canary-of-new")).With(ansible.Args{"prune": true})

	t.Log("the task that brings the marks also moves the value, and prunes")
	hidden(preview(deployModule, smaller.With(marks).Args))

	t.Log("a run that is ok stores them once, and check mode does not")
	marked := second.With(marks)
	ansible.Direct(t, deployModule, marked.Args, ansible.On(app.Auditor), ansible.Check()).Is(t, ansible.OK)
	assert.Assert(t, cmp.Len(app.Auditor.Writes(t), 0))
	marked.Deploy(t).Is(t, ansible.OK)
	marked.IsOK(t)
	assert.Assert(t, cmp.Contains(hidden(removal()), "in-plain-sight"))
	hidden(preview(deployModule, smaller.Args))

	t.Log("they outlast a rollback to a deploy that lacked them")
	for _, task := range rollsBack(t, app, ansible.Args{"to_version": "1.0.0"}).Tasks {
		hidden(task)
	}
	hidden(removal())
	first.Deploy(t).Is(t, ansible.OK)
	first.IsOK(t)
	assert.Assert(t, cmp.Contains(hidden(removal()), "in-plain-sight"))
}

func TestASecretOnANamespaceStaysHiddenAfterARollback(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "marked-namespace")
	build := func(version, declaration, value string) *scenario.App {
		return app.With(ansible.Args{"set_variables": ansible.Args{"LICENCE": value}, "package": fixture.FromFiles(t, fixture.Files{
			"zarf.yaml": fmt.Sprintf(`{kind: ZarfPackageConfig, metadata: {name: %s, version: %s}, variables: [%s],
  components: [{name: web, required: true, manifests: [{name: web, namespace: %[1]s, files: [a.yaml]}]}]}`, app.Name, version, declaration),
			"a.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\ndata: {version: '" + version + "'}\n---\n" +
				"apiVersion: v1\nkind: Namespace\nmetadata: {name: " + app.Name + ", annotations: {licence: '###ZARF_VAR_LICENCE###'}}\n",
		})})
	}
	first := build("1.0.0", "{name: LICENCE}", "canary-of-old")
	first.Deploy(t).Is(t, ansible.Changed)
	build("2.0.0", "{name: LICENCE, sensitive: true}", "canary-of-new").Deploy(t).Is(t, ansible.Changed)
	ansible.Direct(t, "zarf_package_rollback", ansible.Args{"package": app.Name, "to_version": "1.0.0"}, ansible.On(app)).Is(t, ansible.Changed)

	for _, options := range [][]ansible.Option{{ansible.Check()}, nil} {
		task := ansible.Direct(t, deployModule, first.Args, append(options, ansible.On(app), ansible.Diff())...).Is(t, ansible.Changed)
		scenario.Hides(t, ansible.Run{Output: task.Output}, "canary-of-old", "canary-of-new")
	}
	assert.Equal(t, app.Field(t, "namespace/"+app.Name, ".metadata.annotations.licence"), "canary-of-old")
	first.Deploy(t).Is(t, ansible.OK)
}

func TestThePackagesOwnPasswordIsInNoStoredDocumentAndARollbackRestoresIt(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "defaults")
	build := func(version, password string) *scenario.App {
		return app.With(ansible.Args{"package": fixture.FromFiles(t, fixture.Files{
			"zarf.yaml": fmt.Sprintf(`{kind: ZarfPackageConfig, metadata: {name: %s, version: %s},
  variables: [{name: DATABASE, default: "postgres://shop:%s@db"}, {name: TOKEN, default: %[3]s-token}],
  components: [{name: web, required: true, charts: [{name: web, version: 0.1.0, localPath: web, namespace: %[1]s}]}]}`,
				app.Name, version, password),
			"web/Chart.yaml":       "{apiVersion: v2, name: web, version: 0.1.0}",
			"web/templates/a.yaml": scenario.ConfigMap("web", "###ZARF_VAR_DATABASE###"),
		})})
	}
	scenario.Hides(t, build("1.0.0", "firstword").Converges(t), "firstword")
	scenario.Hides(t, build("2.0.0", "Second-Pa55").Converges(t), "firstword", "Second-Pa55")
	scenario.Hides(t, rollsBack(t, app, ansible.Args{"to_version": "1.0.0"}), "firstword", "Second-Pa55")
	build("1.0.0", "firstword").IsOK(t)

	for secret, key := range map[string]string{"zarf-ansible-history.": "history.json.gz", "zarf-ansible.": "receipts.json.gz"} {
		reader, err := gzip.NewReader(bytes.NewReader(app.Secret(t, "zarf", secret+app.Name)[key]))
		assert.NilError(t, err)
		text, err := io.ReadAll(reader)
		assert.NilError(t, err)
		scenario.Hides(t, ansible.Run{Output: string(text)}, "firstword", "Second-Pa55")
	}
}
