package remove

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/inputs"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/zarfmain/flagtest"
	"github.com/zarf-ansible/zarf-ansible/shared/module/moduletest"
)

func known(name string) component {
	return component{ZarfComponent: v1alpha1.ZarfComponent{Name: name}, defined: true}
}

func recorded(name string, releases ...string) component {
	c := known(name)
	c.recorded = true
	for _, held := range releases {
		c.releases = append(c.releases, release{namespace: "ns", name: held, current: true})
	}
	return c
}

func edited(c component, edit func(*component)) component {
	edit(&c)
	return c
}

func TestDecide(t *testing.T) {
	shop := []component{recorded("db", "db"), known("docs"), recorded("web", "web")}
	registries := []component{recorded(seed, "registry"), recorded("zarf-registry", "registry")}
	script := edited(known("script"), func(c *component) { c.Actions.OnRemove.Before = []v1alpha1.ZarfComponentAction{{Cmd: "true"}} })
	nameless := edited(known("tools"), func(c *component) { c.defined, c.onHost = false, true })
	for name, test := range map[string]struct {
		have                       []component
		fromSource, force, record  bool
		asked, steps, warning, err string
	}{
		"whole, last first":              {have: shop, steps: "web[ns/web] db[ns/db]"},
		"one, in any case":               {have: shop, asked: "WEB", steps: "web[ns/web]"},
		"all but one":                    {have: shop, asked: "-db,*", steps: "web[ns/web]"},
		"one that is absent":             {have: shop, asked: "docs"},
		"misspelt":                       {have: shop, asked: "web,bd", err: `"bd" matches no component`},
		"misspelt exclusion":             {have: shop, asked: "*,-bd", err: `"-bd" matches no component`},
		"only an exclusion":              {have: shop, asked: "-db", err: `add "*"`},
		"broken glob":                    {have: shop, asked: "[", err: "neither a name nor a glob"},
		"absent, by name":                {asked: "anything"},
		"absent and misspelt, by source": {have: []component{known("db")}, fromSource: true, asked: "bd", err: "which has: db"},
		"the seed spares the registry":   {have: registries, asked: seed, steps: seed + "[]", warning: "ns/registry stays"},
		"the registry takes the seed's":  {have: registries, asked: "zarf-registry", steps: "zarf-registry[ns/registry]", warning: "loses it too"},
		"an earlier holder spares nothing": {
			have:  []component{edited(recorded("old", "web"), func(c *component) { c.releases[0].current = false }), recorded("web", "web")},
			asked: "web", steps: "web[ns/web]",
		},
		"another package's release": {
			have:  []component{edited(recorded("web", "web"), func(c *component) { c.releases[0].takenBy = "mall" })},
			steps: "web[]", warning: "because mall deploys it",
		},
		"another system's": {have: []component{edited(recorded("web"), func(c *component) { c.Only.LocalOS = "windows" })}, err: "for windows alone"},
		"no trace":         {have: []component{script}, fromSource: true},
		"no trace, forced": {have: []component{script, known("docs")}, fromSource: true, force: true, steps: "script[]"},
		"actions unknown":  {have: []component{nameless}, err: "force: true"},
		"actions waived":   {have: []component{nameless}, force: true, steps: "tools[]"},
		"an empty record":  {record: true},
	} {
		t.Run(name, func(t *testing.T) {
			asked := request{components: strings.FieldsFunc(test.asked, func(r rune) bool { return r == ',' }), force: test.force}
			decided, err := decide(inventory{name: "shop", components: test.have, hasRecord: test.record, fromSource: test.fromSource}, asked)
			if test.err != "" {
				assert.ErrorContains(t, err, test.err)
				return
			}
			assert.NilError(t, err)
			var steps []string
			for _, step := range decided.steps {
				steps = append(steps, fmt.Sprintf("%s%v", step.Name, step.releases))
			}
			assert.Equal(t, strings.Join(steps, " "), test.steps)
			assert.Equal(t, decided.empty(), test.steps == "" && !test.record)
			warnings := strings.Join(decided.warnings, "\n")
			assert.Assert(t, strings.Contains(warnings, test.warning) && (warnings == "") == (test.warning == ""), warnings)
		})
	}
}

func TestZarfAcceptsTheCommand(t *testing.T) {
	task := moduletest.NewTask(t)
	task.Common.Tmpdir = filepath.Join(t.TempDir(), `a,"b"`)
	assert.NilError(t, os.Mkdir(task.Common.Tmpdir, 0o700))
	p := &parameters{Package: "shop", Components: []string{"web", "db"}, Namespace: "staging", SkipVersionCheck: new(true)}
	p.SetValues = inputs.SetValues{{"word": "canary"}}
	remove, err := command(t.Context(), task, p)
	assert.NilError(t, err)
	assert.Equal(t, remove.String(),
		"zarf package remove shop --components=web,db --confirm=true --namespace=staging --set-values=word=******** --skip-version-check=true")

	parsed := flagtest.Parse(t, remove)
	files, err := parsed.Flags().GetStringSlice("values")
	assert.NilError(t, err)
	values, err := os.ReadFile(files[0])
	assert.NilError(t, err)
	assert.Equal(t, string(values), `{"word":"canary"}`)
	flagtest.Covers[parameters](t, parsed, nil)
}
