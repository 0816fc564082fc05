package versionskew

import (
	"fmt"
	"testing"

	"gotest.tools/v3/assert"
)

func TestCheckDefinition(t *testing.T) {
	definition := func(api, kind, build, component string) string {
		return fmt.Sprintf("apiVersion: zarf.dev/%s\nkind: Zarf%sConfig\nbuild: {%s}\ncomponents: [{name: web, %s}]\n", api, kind, build, component)
	}
	beta := func(build, component string) string {
		return definition("v1alpha1", "Package", "version: v1.0.0", "") + "---\n" + definition("v1beta1", "Package", "version: v1.0.0, "+build, component)
	}
	for name, c := range map[string]struct{ text, refusal string }{
		"nothing new":              {beta("", "optional: true, charts: [{name: a, skipWait: false, local: {path: a}}], actions: {onDeploy: {before: [{cmd: a, retries: 0}]}}"), ""},
		"new but empty":            {beta("", "charts: [{name: a, postRenderers: []}], hooks: {on: false}"), ""},
		"new facts of the build":   {beta("builder: ci", "actions: {onCreate: {finally: [{cmd: a}]}}"), ""},
		"attachments":              {beta("", "") + "attachments: {readme: README.md}\n", ""},
		"a post-renderer":          {beta("", "charts: [{name: a, postRenderers: [{kustomize: {patches: [a]}}]}]"), "uses components[web].charts[a].postRenderers, which"},
		"names the builder":        {beta("", "hooks: [a]"), "such as v1.0.0"},
		"many":                     {beta("", "a: 1, b: 1, c: 1, d: 1, e: 1, f: 1, g: 1"), "components[web].e, 2 more"},
		"differential":             {beta("differential: {version: '1'}", ""), "build.differential"},
		"another type":             {beta("", "charts: {name: a}"), "another type"},
		"a later schema":           {beta("", "") + "---\n" + definition("v1", "Package", "", ""), "apiVersion zarf.dev/v1,"},
		"new in v1alpha1":          {definition("v1alpha1", "Package", "version: v0.85.0", "hooks: [a]"), "components[web].hooks"},
		"retired from v1alpha1":    {definition("v1alpha1", "Package", "version: v0.40.0", "cosignKeyPath: a"), ""},
		"a newer init package":     {definition("v1alpha1", "Init", "version: v1.0.1", ""), "init package of zarf v1.0.1"},
		"an older init package":    {definition("v1alpha1", "Init", "version: v0.64.0", ""), ""},
		"a development build's":    {definition("v1alpha1", "Init", "version: unset-development-only", ""), ""},
		"no definition of any age": {"[", ""},
	} {
		t.Run(name, func(t *testing.T) {
			err := CheckDefinition([]byte(c.text))
			if c.refusal == "" {
				assert.NilError(t, err)
			} else {
				assert.ErrorContains(t, err, c.refusal)
			}
		})
	}
}
