package remove

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/value"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/removing"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfmain/flagtest"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/module/moduletest"
)

func known(name string) component {
	return component{ZarfComponent: v1alpha1.ZarfComponent{Name: name}, defined: true}
}

func recorded(name string, releases ...string) component {
	c := known(name)
	c.recorded = true
	for _, held := range releases {
		c.releases = append(c.releases, release{ReleaseName: kube.ReleaseName{Namespace: "ns", Name: held}, current: true})
	}
	return c
}

func edited(c component, edit func(*component)) component {
	edit(&c)
	return c
}

func labelled(pkg string) *kube.Release {
	object := &unstructured.Unstructured{}
	object.SetLabels(map[string]string{cluster.PackageLabel: pkg})
	return &kube.Release{Namespace: "ns", Name: "web", Objects: []*unstructured.Unstructured{object}}
}

func TestDecide(t *testing.T) {
	shop := []component{recorded("db", "db"), known("docs"), recorded("web", "web")}
	registries := []component{recorded(seed, "registry"), recorded("zarf-registry", "registry")}
	script := edited(known("script"), func(c *component) { c.Actions.OnRemove.Before = []v1alpha1.ZarfComponentAction{{Cmd: "true"}} })
	nameless := edited(known("tools"), func(c *component) { c.defined, c.onHost = false, true })
	faulty := edited(recorded("web"), func(c *component) { c.actionFault = errors.New("no such value") })
	for name, test := range map[string]struct {
		have                       []component
		fromSource, force, record  bool
		asked, steps, warning, err string
		needs                      string
		skipVersion, isPrune       bool
		notAsked                   error
	}{
		"whole, last first":              {have: shop, steps: "web[ns/web] db[ns/db]"},
		"one, in any case":               {have: shop, asked: "WEB", steps: "web[ns/web]"},
		"all but one":                    {have: shop, asked: "-db,*", steps: "web[ns/web]"},
		"an empty list":                  {have: shop, asked: ",", warning: "an empty list"},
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
			have:  []component{edited(recorded("web", "web"), func(c *component) { c.releases[0].latest = labelled("mall") })},
			steps: "web[]", warning: "of package mall, deploys it",
		},
		"one that plain Helm wrote last": {
			have:  []component{edited(recorded("web", "web"), func(c *component) { c.releases[0].latest = labelled("") })},
			steps: "web[ns/web]",
		},
		"which no prune takes": {
			have:    []component{edited(recorded("web", "web"), func(c *component) { c.releases[0].latest = labelled("") })},
			isPrune: true, steps: "web[]", warning: "lack zarf's label",
		},
		"a cluster with data":             {have: []component{edited(recorded("k3s"), func(c *component) { c.loss = errors.New("shop/data") })}, err: "shop/data"},
		"another system's":                {have: []component{edited(recorded("web"), func(c *component) { c.Only.LocalOS = "windows" })}, err: "for windows alone"},
		"no trace":                        {have: []component{script}, fromSource: true},
		"no trace, forced":                {have: []component{script, known("docs")}, fromSource: true, force: true, steps: "script[]"},
		"actions unknown":                 {have: []component{nameless}, err: "force: true"},
		"actions waived":                  {have: []component{nameless}, force: true, steps: "tools[]"},
		"an empty record":                 {record: true},
		"a newer zarf":                    {have: shop, needs: "v9.0.0", err: "skip_version_check: true"},
		"an unreadable version":           {have: shop, needs: "next", err: "needs zarf next"},
		"a newer zarf, waived":            {have: shop, asked: "db", needs: "v9.0.0", skipVersion: true, steps: "db[ns/db]"},
		"a newer zarf, and nothing to do": {have: shop, asked: "docs", needs: "v9.0.0"},
		"this very zarf":                  {have: shop, asked: "db", needs: module.ZarfVersion, steps: "db[ns/db]"},
		"a value is missing, by name":     {have: []component{faulty}, err: "brings its default values"},
		"a value is missing, by source":   {have: []component{faulty}, fromSource: true, err: "the action is corrected"},
		"a faulty action that stays":      {have: []component{faulty, recorded("db")}, asked: "db", steps: "db[]"},
		"no cluster was asked":            {notAsked: errors.New("no kubeconfig"), warning: "may be recorded in a cluster: no kubeconfig"},
		"on other hosts too": {
			have:  []component{edited(script, func(c *component) { c.onHost, c.otherHostKeys = true, []string{"script@far"} })},
			steps: "script[]", warning: "script@far is still deployed",
		},
	} {
		t.Run(name, func(t *testing.T) {
			asked := request{force: test.force, skipVersionCheck: test.skipVersion}
			if test.asked != "" {
				asked.components = strings.FieldsFunc(test.asked, func(r rune) bool { return r == ',' })
			}
			have := inventory{name: "shop", components: test.have, hasRecord: test.record, fromSource: test.fromSource, clusterNotAsked: test.notAsked}
			asked.subject.Package = "shop"
			asked.isPrune = test.isPrune
			have.objects = &ownership.Observed{}
			if test.needs != "" {
				have.requirements = []v1alpha1.VersionRequirement{{Version: test.needs}}
			}
			decided := decide(have, asked)
			if test.err != "" {
				assert.ErrorContains(t, decided.Refusal, test.err)
				return
			}
			assert.NilError(t, decided.Refusal)
			var steps []string
			for _, step := range decided.going {
				steps = append(steps, fmt.Sprintf("%s%v", step.Name, step.releases))
			}
			assert.Equal(t, strings.Join(steps, " "), test.steps)
			assert.Equal(t, !decided.Changes(), test.steps == "" && !test.record)
			warnings := strings.Join(decided.Warnings, "\n")
			assert.Assert(t, strings.Contains(warnings, test.warning) && (warnings == "") == (test.warning == ""), warnings)
		})
	}
}

func TestDecideObjects(t *testing.T) {
	own, taken := kube.Ref{Kind: "ConfigMap", Name: "own"}, kube.Ref{Kind: "ConfigMap", Name: "taken"}
	have := inventory{components: []component{recorded("web", "web")}}
	have.components[0].releases[0].latest = &kube.Release{Namespace: "ns", Name: "web"}
	assert.Assert(t, decide(have, request{}).Incomplete)

	have.objects = &ownership.Observed{
		Operations: []ownership.Operation{{Release: "ns/web", Stored: []kube.Ref{own, taken}}},
		Live:       map[kube.Ref]ownership.Object{own: {Owner: "ns/web"}, taken: {Owner: "ns/new"}},
	}
	decided := decide(have, request{})
	assert.Assert(t, !decided.Incomplete && len(decided.removal.Deletions) == 1 && decided.removal.Deletions[0].Ref == own)
	assert.DeepEqual(t, decided.removal.Kept, map[string][]kube.Ref{"ns/web": {taken}})
	assert.DeepEqual(t, decided.Warnings, []string{"ConfigMap taken stays, because it now belongs to Helm release ns/new"})

	have.objects.Operations[0].Hooks = []kube.Ref{taken}
	assert.ErrorContains(t, decide(have, request{}).Refusal, "a hook of Helm release ns/web")
}

func TestRenderActions(t *testing.T) {
	type action = v1alpha1.ZarfComponentAction
	templated := func(text string) action { return action{Cmd: text, Template: new(true)} }
	for name, test := range map[string]struct {
		actions []action
		err     string
	}{
		"a value that is set":     {actions: []action{templated("{{ .Values.site }}")}},
		"one that is not":         {actions: []action{templated("{{ .Values.app.name }}")}, err: ".Values.app.name"},
		"in a branch not taken":   {actions: []action{templated("{{ if not .Values.site }}{{ .Values.app }}{{ end }}")}},
		"no template":             {actions: []action{{Cmd: "{{ .Values.app }}"}}},
		"a variable":              {actions: []action{templated("{{ .Variables.WORD }}")}, err: "WORD"},
		"an earlier action's own": {actions: []action{{SetValues: []v1alpha1.SetValue{{Key: ".app"}}}, templated("{{ .Values.app }}")}},
	} {
		t.Run(name, func(t *testing.T) {
			var c v1alpha1.ZarfComponent
			c.Actions.OnRemove.Before = test.actions
			if err := removing.RenderActions(t.Context(), c, value.Values{"site": "lab"}, nil); test.err == "" {
				assert.NilError(t, err)
			} else {
				assert.ErrorContains(t, err, test.err)
			}
		})
	}
}

func TestZarfAcceptsTheCommand(t *testing.T) {
	task := moduletest.NewTask(t)
	task.Common.Tmpdir = filepath.Join(t.TempDir(), `a,"b"`)
	assert.NilError(t, os.Mkdir(task.Common.Tmpdir, 0o700))
	p := &parameters{Package: "shop", Components: []string{"web", "db"}, Namespace: "staging", SkipVersionCheck: new(true)}
	p.SetValues = inputs.SetValues{{"word": "canary"}}
	remove, _, err := command(t.Context(), task, p)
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
