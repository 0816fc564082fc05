package api

import (
	"regexp"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/generate"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

func TestWhatHelmWouldLeaveAsItWasIsRepairedOrNamed(t *testing.T) {
	t.Parallel()
	app := newApp(t, "stale", "stale")
	app.Deploy(t).Is(t, ansible.Changed)
	app.InNamespace(t, "delete", "configmap/seed")
	app.InNamespace(t, "label", "namespace", app.Name, "added=by-hand")
	app.Build(t, "stale", fixture.Replace("labels: {tier: trial}, ", ""),
		fixture.Replace(", token: withdrawn", ""), fixture.Replace("clusterIP: None, ", ""), fixture.Replace("first team", "second team"))

	run := app.Converges(t)
	for _, task := range run.Tasks {
		assert.Assert(t, cmp.Len(task.Strings("zarf.unrepaired"), 1), task.Name)
		assert.Assert(t, cmp.Contains(task.Text("zarf.unrepaired"), "is headless"), task.Name)
		if task.Name != scenario.Again {
			edits := app.Edits(t, task)
			assert.Check(t, cmp.Contains(edits, "ConfigMap PKG/seed (run as a hook)"), task.Name)
			assert.Check(t, cmp.DeepEqual(edits["Secret PKG/login (updated)"], []string{"-token: '******** (before)'"}), task.Name)
			assert.Check(t, cmp.DeepEqual(edits["Namespace PKG (updated)"], []string{"-owner: first team", "-tier: trial", "+owner: second team"}))
		}
	}
	assert.Equal(t, app.Field(t, "namespace/"+app.Name, ".metadata.labels.added"), "by-hand")

	t.Log("what another has set, or no revision holds, stays, and the commands in the warnings end them")
	app.InNamespace(t, "annotate", "namespace", app.Name, "--overwrite", "owner=third team")
	app.InNamespace(t, "patch", "secret/login", "--field-manager=zarf", `--patch={"data":{"stray":"eA=="}}`)
	task := app.IsOK(t, "that may still be needed: stray", "is headless", "--overwrite 'owner=second team'`")
	for _, warning := range task.Strings("zarf.unrepaired") {
		if command := regexp.MustCompile("`(kubectl .*)`").FindStringSubmatch(warning); command != nil {
			shell := tools.Command("/bin/sh", "-c", command[1])
			shell.Env = []string{"PATH=" + tools.Path("conda/kubernetes/bin"), "HOME=" + t.TempDir(), "KUBECONFIG=" + app.Kubeconfig()}
			tools.Run(t, shell).OK(t)
		}
	}
	app.IsOK(t, "is headless")
}

func TestANarrowerCRDMayDropNoFieldThatIsInUse(t *testing.T) {
	t.Parallel()
	app := newApp(t, "narrower", "stale").With(ansible.Args{"upgrade_crds": true})
	build := func(withShape bool) {
		crd := generate.Object{Kind: generate.CRD, Name: "widgets.narrower-api.example.test", Source: generate.Literal, Extra: withShape}
		release := generate.Release{Name: "definitions", Namespace: app.Name, Chart: true, CRDFolder: true, Objects: []generate.Object{crd}}
		components := []generate.Component{{Name: "definitions", Required: true, Releases: []generate.Release{release}}}
		app.Args["package"] = fixture.FromFiles(t, generate.Package{Name: app.Name, Region: "north", Components: components}.Files())
	}
	build(true)
	app.Deploy(t).Is(t, ansible.Changed)
	app.Apply(t, "apiVersion: narrower-api.example.test/v1\nkind: Widget\nmetadata: {name: own, namespace: narrower}\nspec: {shape: round}")
	build(false)
	app.IsRefused(t, "applying it would drop them: Widget narrower/own (spec.shape).")
	app.Kubectl(t, "patch", "widgets.narrower-api.example.test/own", "--namespace=narrower", "--type=merge", `--patch={"spec":{"shape":null}}`).OK(t)
	app.Converges(t)
}
