package e2e

import (
	"encoding/base64"
	"regexp"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

func driftHides(t *testing.T, run ansible.Run, secrets ...string) {
	t.Helper()
	shown := run.Output + driftJSON(t, run.Tasks)
	for _, secret := range secrets {
		for _, form := range []string{secret, base64.StdEncoding.EncodeToString([]byte(secret))} {
			assert.Assert(t, !strings.Contains(shown, form), "%s is shown:\n%s", form, run.Output)
		}
	}
}

func TestDriftDiffMasksSecrets(t *testing.T) {
	t.Parallel()
	const old, current = "first-Pa55word", "second-Pa55word"
	// The receipt says where the old secret went. After a deploy by hand nothing does, so more is masked.
	for how, oldMessage := range map[string]string{"receipt": "-message: hello", "by-hand": "-message: '******** (before)'"} {
		t.Run(how, func(t *testing.T) {
			app := newDriftApp(t, "drift-diff-"+how, "secrets")
			app.inAnsible = true
			if how == "receipt" {
				driftHides(t, app.with(ansible.Args{"set_variables": ansible.Args{"PASSWORD": old}}).converges(t), old, "packaged-token")
			} else {
				app.byHand(t, "--set-variables=PASSWORD="+old)
			}

			app.build(t, "secrets", fixture.Replace("first.yaml", "second.yaml"))
			run := app.with(ansible.Args{"set_variables": ansible.Args{"PASSWORD": current, "MESSAGE": "goodbye"}}).converges(t)
			driftHides(t, run, old, current, "packaged-token")
			for _, name := range []string{driftCheck, driftApply} {
				assert.DeepEqual(t, app.edits(t, run.Task(t, name)), map[string][]string{
					"ConfigMap PKG/first (deleted)":    {},
					"ConfigMap PKG/second (created)":   {},
					"ConfigMap PKG/settings (updated)": {oldMessage, "-url: '******** (before)'", "+message: goodbye", "+url: '******** (after)'"},
					"Secret PKG/login (updated)":       {"-password: '******** (before)'", "+password: '******** (after)'"},
				})
				assert.Assert(t, !regexp.MustCompile("managedFields|resourceVersion|uid:|meta.helm.sh").MatchString(run.Task(t, name).Text("diff")))
			}
			assert.Assert(t, cmp.Contains(run.Output, "+  message: goodbye"))
			assert.Equal(t, len(driftDiffs(t, run.Task(t, driftAgain))), 0)
			assert.Equal(t, string(app.Secret(t, app.name, "login")["password"]), current)
		})
	}
}

func TestDriftDiffOfWhatAnActionSets(t *testing.T) {
	t.Parallel()
	app := newDriftApp(t, "drift-actions", "actions")
	tokens := []string{"first-t0ken", "second-t0ken"}
	for _, token := range tokens {
		tools.WriteFiles(t, app.path(""), map[string]string{"token": token})
		run := app.with(ansible.Args{"force": true}).play(t, driftCheck, driftApply)
		driftHides(t, run, tokens...)
		assert.Assert(t, cmp.Contains(run.Task(t, driftCheck).Text("diff"), "is incomplete: it depends on variable TOKEN, which an action sets"))
		applied := run.Task(t, driftApply).Is(t, ansible.Changed).Text("diff")
		assert.Assert(t, strings.Contains(applied, "level: info") && !strings.Contains(applied, "incomplete"), applied)
		assert.Equal(t, app.ConfigMap(t, app.name, "settings")["token"], token)
	}
}

// driftIndex keys objects by kind and name, less what a diff adds or hides: the namespace, and a Secret's values.
func driftIndex(t *testing.T, into map[string]any, manifest string) {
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
			app := newDriftApp(t, "drift-render-"+name, test.source)
			tools.WriteFiles(t, app.path(""), map[string]string{"notes": "one\ntwo"})
			values := ansible.Args{"name": "given"}
			app = app.with(ansible.Args{
				"connected": test.connected, "set_values": ansible.Args{"app": values},
				"set_variables": ansible.Args{"MESSAGE": "hi there", "NOTES": app.path("notes")},
			})
			namespace := app.name
			if test.overridden {
				namespace += "-moved"
				app.args["namespace"] = namespace
			}

			run := app.converges(t)
			previewed, stored := map[string]any{}, map[string]any{}
			for _, diff := range driftDiffs(t, run.Task(t, driftCheck)) {
				assert.Equal(t, diff.Prepared, "")
				driftIndex(t, previewed, diff.After)
			}
			for _, release := range app.stored(t, namespace) {
				driftIndex(t, stored, release.Manifest)
				for _, hook := range release.Hooks {
					driftIndex(t, stored, hook.Manifest)
				}
			}
			assert.Assert(t, len(stored) >= 2)
			assert.DeepEqual(t, previewed, stored)

			t.Log("with no receipt, ok means that the render equals the stored release, its Secrets' data too")
			app.forgetReceipts(t)
			app.apply(t).Is(t, ansible.OK)

			t.Log("an upgrade's preview equals what the upgrade does")
			values["history"], values["name"] = true, "upgraded"
			run = app.converges(t)
			assert.Assert(t, cmp.Contains(run.Task(t, driftCheck).Text("diff"), "upgraded"))
			assert.DeepEqual(t, driftDiffs(t, run.Task(t, driftCheck)), driftDiffs(t, run.Task(t, driftApply)))
		})
	}
}

func TestDriftCheckModeFailsOnAMissingValue(t *testing.T) {
	t.Parallel()
	app := newDriftApp(t, "drift-missing-value", "v1beta1", fixture.Replace(".Values.app.name", ".Values.app.owner"))
	app.isRefused(t, "manifest templated", `"owner"`)
}
