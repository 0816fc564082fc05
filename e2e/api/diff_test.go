package api

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

func TestDriftDiffOfWhatAnActionSets(t *testing.T) {
	t.Parallel()
	app := newApp(t, "drift-actions", "actions")
	tokens := []string{"first-t0ken", "second-t0ken"}
	for _, token := range tokens {
		tools.WriteFiles(t, app.Path(""), map[string]string{"token": token})
		run := app.With(ansible.Args{"force": true}).Play(t, scenario.Check, scenario.Apply)
		scenario.Hides(t, run, tokens...)
		assert.Assert(t, cmp.Contains(run.Task(t, scenario.Check).Text("diff"), "is incomplete: it depends on variable TOKEN, which an action sets"))
		applied := run.Task(t, scenario.Apply).Is(t, ansible.Changed).Text("diff")
		assert.Assert(t, strings.Contains(applied, "level: info") && !strings.Contains(applied, "incomplete"), applied)
		assert.Equal(t, app.ConfigMap(t, app.Name, "settings")["token"], token)
	}
}

// index keys objects by kind and name, less what a diff adds or hides: the namespace, and a Secret's values.
func index(t *testing.T, into map[string]any, manifest string) {
	t.Helper()
	for document := range strings.SplitSeq("\n"+manifest, "\n---\n") {
		var object unstructured.Unstructured
		assert.NilError(t, yaml.Unmarshal([]byte(document+"\n"), &object.Object))
		if object.GetKind() == "" || object.GetKind() == "Namespace" {
			continue
		}
		object.SetNamespace("")
		if len(object.GetAnnotations()) == 0 {
			object.SetAnnotations(nil)
		}
		if object.GetKind() == "Secret" {
			delete(object.Object, "data")
			delete(object.Object, "stringData")
		}
		into[object.GetKind()+"/"+object.GetName()] = object.Object
	}
}

func TestDriftPreviewEqualsWhatHelmStores(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		source                string
		overridden, connected bool
	}{
		"plain":     {source: "range"},
		"namespace": {source: "range", overridden: true},
		"connected": {source: "range", connected: true},
		"v1beta1":   {source: "v1beta1"},
	} {
		t.Run(name, func(t *testing.T) {
			app := newApp(t, "drift-render-"+name, test.source)
			tools.WriteFiles(t, app.Path(""), map[string]string{"notes": "one\ntwo"})
			values := ansible.Args{"name": "given"}
			app = app.With(ansible.Args{
				"connected": test.connected, "set_values": ansible.Args{"app": values},
				"set_variables": ansible.Args{"MESSAGE": "hi there", "NOTES": app.Path("notes")},
			})
			namespace := app.Name
			if test.overridden {
				namespace += "-moved"
				app.Args["namespace"] = namespace
			}

			run := app.Converges(t)
			previewed, stored := map[string]any{}, map[string]any{}
			for _, diff := range scenario.Diffs(t, run.Task(t, scenario.Check)) {
				assert.Equal(t, diff.Prepared, "")
				index(t, previewed, diff.After)
			}
			for _, release := range storedReleases(t, app, namespace) {
				index(t, stored, release.Manifest)
				for _, hook := range release.Hooks {
					index(t, stored, hook.Manifest)
				}
			}
			assert.Assert(t, len(stored) >= 2)
			assert.DeepEqual(t, previewed, stored)

			t.Log("with no receipt, ok means that the render equals the stored release, its Secrets' data too")
			app.ForgetReceipts(t)
			app.Deploy(t).Is(t, ansible.OK)

			t.Log("an upgrade's preview equals what the upgrade does")
			values["history"], values["name"] = true, "upgraded"
			run = app.Converges(t)
			assert.Assert(t, cmp.Contains(run.Task(t, scenario.Check).Text("diff"), "upgraded"))
			assert.DeepEqual(t, scenario.Diffs(t, run.Task(t, scenario.Check)), scenario.Diffs(t, run.Task(t, scenario.Apply)))
		})
	}
}

func TestDriftCheckModeFailsOnAMissingValue(t *testing.T) {
	t.Parallel()
	app := newApp(t, "drift-missing-value", "v1beta1", fixture.Replace(".Values.app.name", ".Values.app.owner"))
	app.IsRefused(t, "manifest templated", `"owner"`)
}
