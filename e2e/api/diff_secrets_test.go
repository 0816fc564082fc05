package api

import (
	"regexp"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

func TestDriftDiffMasksSecrets(t *testing.T) {
	t.Parallel()
	const old, current = "first-Pa55word", "second-Pa55word"
	// The receipt says where the old secret went. After a deploy by hand nothing does, so more is masked.
	for how, oldMessage := range map[string]string{"receipt": "-message: hello", "by-hand": "-message: '******** (before)'"} {
		t.Run(how, func(t *testing.T) {
			app := newApp(t, "drift-diff-"+how, "secrets")
			app.InAnsible = true
			if how == "receipt" {
				scenario.Hides(t, app.With(ansible.Args{"set_variables": ansible.Args{"PASSWORD": old}}).Converges(t), old, "packaged-token")
			} else {
				app.ByHand(t, "--set-variables=PASSWORD="+old)
			}

			app.Build(t, "secrets", fixture.Replace("first.yaml", "second.yaml"))
			run := app.With(ansible.Args{"set_variables": ansible.Args{"PASSWORD": current, "MESSAGE": "goodbye"}}).Converges(t)
			scenario.Hides(t, run, old, current, "packaged-token")
			for _, name := range []string{scenario.Check, scenario.Apply} {
				assert.DeepEqual(t, app.Edits(t, run.Task(t, name)), map[string][]string{
					"ConfigMap PKG/first (deleted)":    {},
					"ConfigMap PKG/second (created)":   {},
					"ConfigMap PKG/settings (updated)": {oldMessage, "-url: '******** (before)'", "+message: goodbye", "+url: '******** (after)'"},
					"Secret PKG/login (updated)":       {"-password: '******** (before)'", "+password: '******** (after)'"},
				})
				assert.Assert(t, !regexp.MustCompile("managedFields|resourceVersion|uid:|meta.helm.sh").MatchString(run.Task(t, name).Text("diff")))
			}
			assert.Assert(t, cmp.Contains(run.Output, "+  message: goodbye"))
			assert.Equal(t, len(scenario.Diffs(t, run.Task(t, scenario.Again))), 0)
			assert.Equal(t, string(app.Secret(t, app.Name, "login")["password"]), current)
		})
	}
}
