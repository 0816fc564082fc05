package render_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

func TestWhatCouldSupplyAValueThatAManifestLacks(t *testing.T) {
	action := v1alpha1.ZarfComponentAction{Cmd: "date"}
	const fromFile = "{{ fail \"no key\" }}\n###ZARF_VAR_KEY###"
	for name, c := range map[string]struct {
		manifest                 string
		edit                     func(*v1alpha1.ZarfComponent)
		isCertain, byTask, byRun bool
	}{
		"nothing":                   {manifest: `{{ fail "no key" }}`, isCertain: true},
		"an action that sets none":  {manifest: `{{ fail "no key" }}`, edit: func(c *v1alpha1.ZarfComponent) { c.Actions.OnDeploy.Before = []v1alpha1.ZarfComponentAction{action} }, isCertain: true},
		"the data injection marker": {manifest: `{{ fail "no key" }} ###ZARF_DATA_INJECTION_MARKER###`, isCertain: true},
		"a file":                    {manifest: fromFile, byTask: true},
		"one that the package lays": {manifest: fromFile, edit: func(c *v1alpha1.ZarfComponent) { c.Files = []v1alpha1.ZarfFile{{}} }, byTask: true, byRun: true},
		"a blank in the state":      {manifest: `{{ fail "no key" }} ###ZARF_STORAGE_CLASS###`, byTask: true},
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			path := filepath.Join(folder, string(layout.ManifestsComponentDir), layout.ManifestFileName("m", 0))
			assert.NilError(t, os.MkdirAll(filepath.Dir(path), 0o700))
			assert.NilError(t, os.WriteFile(path, []byte(c.manifest), 0o600))
			component := v1alpha1.ZarfComponent{Name: "c", Manifests: []v1alpha1.ZarfManifest{{Name: "m", Files: []string{"m.yaml"}, Template: new(true)}}}
			if c.edit != nil {
				c.edit(&component)
			}
			key := v1alpha1.InteractiveVariable{Variable: v1alpha1.Variable{Name: "KEY", Type: v1alpha1.FileVariableType}, Default: filepath.Join(folder, "absent")}
			pkg := v1alpha1.ZarfPackage{Components: []v1alpha1.ZarfComponent{component}, Variables: []v1alpha1.InteractiveVariable{key}}
			releases, err := render.NewUnpacked(render.Inputs{Package: pkg, Secrets: &redact.Set{}}, folder).Releases(t.Context(), "c")
			if c.isCertain {
				assert.ErrorContains(t, err, "no key")
				return
			}
			assert.NilError(t, err)
			assert.ErrorContains(t, releases[0].Failure.Err, "no key")
			assert.Equal(t, releases[0].Failure.EarlierTask, c.byTask)
			assert.Equal(t, releases[0].Failure.EarlierStep, c.byRun)
		})
	}
}
