package plan

import (
	"errors"
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"gotest.tools/v3/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
)

// deployed gives the world the receipts that a deploy of it leaves, which say what each component holds and reads.
func (w *world) deployed() {
	w.writeReceipts()
	for _, component := range w.want.Components {
		seen := w.seen.Components[component.Name]
		seen.Reads, seen.Content = w.reads[component.Name], w.contents[component.Name]
		for _, key := range w.seen.ReceiptKeys(component) {
			Vouch(w.want, w.seen, component, seen.Releases, w.receipt(key.Key))
		}
		seen.Reads, seen.Content = nil, nil
	}
}

// upgrade is an edit that deploys the world as before leaves it, and then builds version 2 with some components changed.
func upgrade(before func(*world), changed ...string) func(*world) {
	return func(w *world) {
		before(w)
		w.deployed()
		w.want.Identity, w.want.Definition.Metadata.Version = "bbb", "2"
		for _, name := range changed {
			w.contents[name].Digest = "changed"
		}
	}
}

func then(edits ...func(*world)) func(*world) {
	return func(w *world) {
		for _, edit := range edits {
			edit(w)
		}
	}
}

func allRequired(w *world) {
	for i := range w.want.Components {
		w.want.Components[i].Required = new(true)
	}
}

func reading(component, text string) func(*world) {
	return func(w *world) { w.reads[component].AddText([]byte(text)); w.reads[component].AddTemplate(text) }
}

func running(component, cmd string, sets ...string) func(*world) {
	return func(w *world) {
		actions := command(sets...)
		actions[0].Cmd = cmd
		w.component(component).Actions.OnDeploy.Before = actions
	}
}

func objectsIn(manifest string) []*unstructured.Unstructured {
	objects, err := kube.Parse(manifest)
	if err != nil {
		panic(err)
	}
	return objects
}

func holding(component, manifest string) func(*world) {
	return func(w *world) { w.release(component).Latest.Objects = objectsIn(manifest) }
}

func hooked(component, events string) func(*world) {
	return func(w *world) {
		w.release(component).Latest.Hooks = objectsIn(`{apiVersion: v1, kind: Pod, metadata: {name: h, annotations: {helm.sh/hook: "` + events + `"}}}`)
	}
}

const webService = `{apiVersion: v1, kind: Service, metadata: {name: web}}`

func TestANewBuildDeploysWhatItChanges(t *testing.T) {
	plain := func(*world) {}
	namesImage := func(image string) func(*world) {
		return func(w *world) {
			holding("c", `{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{image: "`+image+`"}]}}`)(w)
			w.contents["c"].OthersImages = map[string]string{"docker.io/library/web:1": "old", "docker.io/library/web:latest": "old"}
		}
	}
	newImages := func(w *world) {
		w.contents["c"].OthersImages = map[string]string{"docker.io/library/web:1": "new", "docker.io/library/web:latest": "new"}
	}
	hidesHook := reading("c", `{{ if .Release.IsUpgrade }} helm.sh/hook: pre-upgrade {{ end }}`)
	checkFrom(t, allRequired, map[string]rule{
		"one component":  {edit: upgrade(plain, "b"), deploy: "b", carry: "a,c", reasons: "b package: the package changed from version 1 to 2."},
		"only the label": {edit: upgrade(plain), carry: "a,b,c", reasons: "a package: the package changed from version 1 to 2"},
		"drift as well":  {edit: then(upgrade(plain), func(w *world) { w.drift("c") }), deploy: "c", carry: "a,b", reasons: "c drift"},
		"a lost release": {edit: then(upgrade(plain), func(w *world) { w.release("c").Latest = nil }), deploy: "c", carry: "a,b"},
		"a void receipt": {edit: then(upgrade(plain), func(w *world) { w.receipt("c").Void = true }), deploy: "c", carry: "a,b", reasons: "c unfinished"},
		"an older module's receipt": {edit: then(upgrade(plain), func(w *world) { delete(w.receipt("c").Inputs, desired.ContentInput) }),
			deploy: "c", carry: "a,b"},
		"a new default": {edit: then(upgrade(reading("a", "###ZARF_VAR_X###")), func(w *world) { w.set("X", "1") }),
			deploy: "a", carry: "b,c", reasons: "a package: the package changed from version 1 to 2"},
		"a registry that is down": {edit: then(upgrade(plain, "a"), func(w *world) { w.live["c"].Unreachable = errors.New("down") }),
			deploy: "a,c", carry: "b"},
		"an init":                      {edit: then(upgrade(plain), func(w *world) { w.want.Definition.Kind = v1alpha1.ZarfInitConfig }), deploy: "a,b,c"},
		"a command":                    {edit: upgrade(running("b", "date")), deploy: "b", carry: "a,c"},
		"a data injection":             {edit: upgrade(func(w *world) { w.component("b").DataInjections = make([]v1alpha1.ZarfDataInjection, 1) }), deploy: "b", carry: "a,c"},
		"an upgrade hook":              {edit: upgrade(hooked("b", "post-install,post-upgrade")), deploy: "b", carry: "a,c"},
		"other hooks":                  {edit: upgrade(hooked("b", "post-install,test"), "a"), deploy: "a", carry: "b,c"},
		"a Job":                        {edit: upgrade(holding("b", `{apiVersion: batch/v1, kind: Job, metadata: {name: j}}`)), deploy: "b", carry: "a,c"},
		"a hook that an install hides": {edit: upgrade(then(hidesHook, func(w *world) { w.release("c").Latest.Revision = 1 })), deploy: "c", carry: "a,b"},
		"and that no upgrade had":      {edit: upgrade(hidesHook, "a"), deploy: "a", carry: "b,c"},
		"another's image, retagged":    {edit: then(upgrade(namesImage("web:1"), "a"), newImages), deploy: "a,c", carry: "b"},
		"which it names with no tag":   {edit: then(upgrade(namesImage("web"), "a"), newImages), deploy: "a,c", carry: "b"},
		"which it does not name":       {edit: then(upgrade(namesImage("db:1"), "a"), newImages), deploy: "a", carry: "b,c"},
		"a setter that is gone": {edit: then(upgrade(then(running("a", "date", "X"), reading("c", "###ZARF_VAR_X###")), "a"), running("a", "date")),
			deploy: "a,c", carry: "b"},
		"a command that no longer edits its files": {edit: then(
			upgrade(then(running("c", "date"), func(w *world) { w.component("a").Files = []v1alpha1.ZarfFile{{Target: "/x"}} }), "c"),
			func(w *world) { w.component("c").Actions.OnDeploy.Before = nil }), deploy: "a,c", carry: "b"},
	})
}

func TestAnInputDeploysWhatReadsIt(t *testing.T) {
	variable := func(before func(*world)) func(*world) {
		return then(before, func(w *world) { w.set("X", "1"); w.deployed(); w.set("X", "2") })
	}
	values := func(before func(*world), to string) func(*world) {
		return then(before, func(w *world) { w.setValues(`{"db":{"host":"x","port":1},"web":1}`); w.deployed(); w.setValues(to) })
	}
	readsHost := reading("b", "{{ .Values.db.host }}")
	checkFrom(t, allRequired, map[string]rule{
		"nothing reads it":      {edit: variable(reading("b", "###ZARF_VAR_XY###"))},
		"a placeholder":         {edit: variable(reading("b", "###ZARF_VAR_X###")), deploy: "b", reasons: "b input: variable X changed."},
		"a template":            {edit: variable(reading("b", "{{ .Variables.X }}")), deploy: "b"},
		"a name that is built":  {edit: variable(reading("b", `print "###ZARF_VAR_" .name "###"`)), deploy: "b"},
		"any command":           {edit: variable(running("c", "date")), deploy: "c"},
		"dropped":               {edit: then(variable(reading("b", "###ZARF_VAR_X###")), func(w *world) { clear(w.want.Variables) }), deploy: "b", reasons: "X is no longer set"},
		"imported and not read": {edit: then(variable(func(*world) {}), func(w *world) { w.want.Pending = []string{"X"} })},
		"misspelt":              {edit: variable(func(w *world) { w.preview.Unused = []string{"did you mean"} }), warning: "did you mean"},
		"a file, which is no misspelling": {edit: func(w *world) {
			w.want.Definition.Variables = []v1alpha1.InteractiveVariable{{Variable: v1alpha1.Variable{Name: "CA"}}}
			w.want.Params.SetVariables["CA"], w.want.Variables["CA"] = "ca.pem", inputs.Variable{Value: "ca.pem", IsFile: true, FileHash: "f"}
			w.preview.Unused = []string{"not asked for"}
			w.deployed()
		}},
		"a receipt that an older module rewrote": {edit: then(variable(func(*world) {}), func(w *world) { delete(w.receipt("c").Inputs, desired.ReadValuesInput) }),
			deploy: "c"},
		"a value that it reads": {edit: values(readsHost, `{"db":{"host":"y","port":2},"web":2}`), deploy: "b", reasons: "values changed: db.host."},
		"its neighbour":         {edit: values(readsHost, `{"db":{"host":"x","port":2},"web":1}`)},
		"one that is gone":      {edit: values(readsHost, `{"db":{"port":1},"web":1}`), deploy: "b"},
		"one that comes as null": {edit: values(reading("b", `{{ index .Values "new" }}`), `{"db":{"host":"x","port":1},"web":1,"new":null}`),
			deploy: "b"},
		"a method of the values": {edit: values(reading("b", `{{ .Values.Extract ".web" }}`), `{"web":2}`), deploy: "b"},
		"a key that is a placeholder": {edit: values(reading("b", `{{ index .Values.db "###ZARF_VAR_KEY###" }}`), `{"db":{"host":"y","port":1},"web":1}`),
			deploy: "b"},
		"no command reads one": {edit: values(running("c", "date"), `{}`)},
	})
}

func TestWhatRunsBesideAChangedComponent(t *testing.T) {
	files := func(component, target string) func(*world) {
		return func(w *world) { w.component(component).Files = []v1alpha1.ZarfFile{{Target: target}} }
	}
	asking := func(component string, asked kube.Capabilities) func(*world) {
		return func(w *world) {
			w.receipt(component).Capabilities = map[string]kube.Capabilities{"ns/" + component: asked}
		}
	}
	looksUp := func(component, name string) func(*world) {
		lookup := kube.Lookup{Kind: "Service", Namespace: "ns", Name: name}
		return asking(component, kube.Capabilities{Lookups: &kube.Lookups{Asked: []kube.Lookup{lookup}}})
	}
	checking := func(component, name string) func(*world) {
		return func(w *world) {
			w.component(component).HealthChecks = []v1alpha1.NamespacedObjectKindReference{{Kind: "Service", Name: name}}
		}
	}
	newCRD := func(w *world) {
		w.dryRun("a").Changes = []drift.Change{{Ref: kube.Ref{Kind: "CustomResourceDefinition", Name: "widgets.shop.test"}, Action: drift.Update}}
	}
	lacksAPI := asking("c", kube.Capabilities{APIs: map[string]bool{"other.test/v1": false}})
	plain, drifted := func(*world) {}, func(w *world) { w.drift("c") }
	check(t, map[string]rule{
		"being required is no reason": {edit: then(allRequired, func(w *world) { w.component("b").DeprecatedGroup = "one-of" }, drifted), deploy: "c"},
		"the reader of an action's variable": {edit: upgrade(then(running("a", "date", "X"), reading("c", "###ZARF_VAR_X###"))),
			deploy: "a,c", carry: "b", reasons: "the actions of a set variables or values for c"},
		"its setter, in a repair": {edit: then(running("a", "date", "X"), reading("c", "###ZARF_VAR_X###"), drifted), deploy: "a,c"},
		"a command, for another's value": {edit: then(reading("a", "{{ .Values.x }}"), running("b", "kubectl get secret db", "X"), reading("c", "###ZARF_VAR_X###"),
			(*world).deployed, func(w *world) { w.setValues(`{"x":1}`) }), deploy: "a,b,c", reasons: "a command of b may prepare for a"},
		"a required command, in a repair": {edit: then(allRequired, running("a", "date"), drifted), deploy: "a,c"},
		"no other setter":                 {edit: then(running("a", "date", "Y"), reading("c", "###ZARF_VAR_X###"), drifted), deploy: "c"},
		"the reader of an action's value": {edit: upgrade(then(running("a", "date"), reading("c", "{{ .Values.db.host }}"), func(w *world) {
			w.component("a").Actions.OnDeploy.Before[0].SetValues = []v1alpha1.SetValue{{Key: ".db"}}
		})), deploy: "a,c", carry: "b"},

		"files before a command":        {edit: upgrade(then(files("a", "###ZARF_TEMP###/x"), running("c", "date"))), deploy: "a,c", carry: "b"},
		"and after one":                 {edit: upgrade(then(files("c", "/x"), running("a", "rm /x"))), deploy: "a,c", carry: "b"},
		"nor optional ones in a repair": {edit: then(files("a", "/x"), running("c", "date"), (*world).deployed, drifted), deploy: "c"},
		"but required ones":             {edit: then(allRequired, files("a", "/x"), running("c", "date"), (*world).deployed, drifted), deploy: "a,c"},
		"a file in another's folder":    {edit: upgrade(then(files("a", "/x"), files("b", "/xy"), files("c", "/x/y")), "a"), deploy: "a,c", carry: "b"},
		"a file variable after a command": {edit: upgrade(then(running("a", "date"), reading("c", "###ZARF_VAR_CA###"), func(w *world) {
			w.want.Variables["CA"] = inputs.Variable{Value: "ca.pem", IsFile: true, FileHash: "f"}
		})), deploy: "a,c", carry: "b"},
		"the pod of a data injection": {edit: upgrade(then(reading("a", "###ZARF_DATA_INJECTION_MARKER###"), func(w *world) {
			w.component("c").DataInjections = make([]v1alpha1.ZarfDataInjection, 1)
		})), deploy: "a,c", carry: "b"},
		"a template that lists components": {edit: upgrade(reading("b", "{{ len .Pkg.Components }}"), "b"), deploy: "a,b,c"},

		"a command that deletes its object": {edit: upgrade(then(holding("c", webService), running("a", "./zarf tools kubectl delete service/web"))),
			deploy: "a,c", carry: "b", reasons: "a command of a may act on what c deploys"},
		"or anything":         {edit: upgrade(running("a", "kubectl delete \\\n deploy --all")), deploy: "a,b,c"},
		"a script":            {edit: upgrade(running("a", "cd x && ./prepare")), deploy: "a,b,c"},
		"given to a shell":    {edit: upgrade(running("a", "sh prepare")), deploy: "a,b,c"},
		"one that only reads": {edit: upgrade(then(holding("c", webService), running("a", "./zarf tools kubectl get service web"))), deploy: "a", carry: "b,c"},

		"a check of another's object": {edit: upgrade(then(holding("a", webService), checking("c", "web")), "a"), deploy: "a,c", carry: "b"},
		"a check of its own":          {edit: upgrade(then(holding("c", webService), checking("c", "web")), "a"), deploy: "a", carry: "b,c"},
		"of its namesake elsewhere": {edit: upgrade(then(holding("c", webService), checking("c", "web"), func(w *world) {
			w.component("c").HealthChecks[0].Namespace = "other"
		}), "a"), deploy: "a,c", carry: "b"},
		"a wait that gates the rest": {edit: upgrade(func(w *world) {
			w.component("a").Actions.OnDeploy.Before = []v1alpha1.ZarfComponentAction{{Wait: &v1alpha1.ZarfComponentActionWait{}}}
			w.moveToHost("a")
		}, "c"), deploy: "a,c", carry: "b"},

		"a lookup of its object":     {edit: then(upgrade(holding("a", webService), "a"), looksUp("c", "web")), deploy: "a,c", carry: "b"},
		"of one that it may make":    {edit: then(upgrade(plain, "a"), looksUp("c", "web")), deploy: "a,c", carry: "b"},
		"of a third component's":     {edit: then(upgrade(holding("b", webService), "a"), looksUp("c", "web")), deploy: "a", carry: "b,c"},
		"of the chart's own":         {edit: then(upgrade(holding("c", webService), "a"), looksUp("c", "web")), deploy: "a", carry: "b,c"},
		"an API that it asks about":  {edit: then(upgrade(newCRD, "a"), asking("c", kube.Capabilities{APIs: map[string]bool{"shop.test/v1": false}})), deploy: "a,c", carry: "b"},
		"another API":                {edit: then(upgrade(newCRD, "a"), asking("c", kube.Capabilities{APIs: map[string]bool{"other.test/v1": false}})), deploy: "a", carry: "b,c"},
		"which a command may create": {edit: then(upgrade(running("a", "kubectl \\\n create -f crds.yaml")), lacksAPI), deploy: "a,c", carry: "b"},
		"or a hook": {edit: then(upgrade(plain, "a"), lacksAPI, func(w *world) {
			w.rendered["a"].Releases[0].Hooks = objectsIn(`{apiVersion: batch/v1, kind: Job, metadata: {name: crds}}`)
		}), deploy: "a,c", carry: "b"},
		"the CRD of its resources": {edit: upgrade(then(newCRD, holding("c", `{apiVersion: shop.test/v1, kind: Widget, metadata: {name: w}}`)), "a"), deploy: "a,c", carry: "b"},
		"an object that the other takes": {edit: upgrade(then(holding("c", webService), func(w *world) { w.rendered["a"].Releases[0].Objects = objectsIn(webService) }), "a"),
			deploy: "a,c", carry: "b"},
	})
}

func TestAComponentThatAPreviewBringsInIsPreviewed(t *testing.T) {
	w := newWorld()
	upgrade(holding("c", webService), "a")(w)
	w.rendered["a"].Releases[0].Objects = objectsIn(webService)
	w.plan(t)
	assert.DeepEqual(t, w.asked, []string{"live b", "live c", "preview a", "preview a,c"})
}

func TestAReviewedPlanCoversWhatItCarriesOver(t *testing.T) {
	w := newWorld()
	upgrade(func(*world) {}, "a")(w)
	assert.DeepEqual(t, w.plan(t).Scope(w.want).Components, []string{"a", "b", "c"})
}

func TestAHostsCommandHasZarfsStateWithNoCompanion(t *testing.T) {
	for changed, want := range map[string]string{"a": "", "c": "b"} {
		w := newWorld()
		upgrade(then(running("b", "date"), func(w *world) { w.moveToHost("b") }), changed)(w)
		p := w.plan(t)
		assert.Equal(t, len(p.Deploy), 2)
		assert.Equal(t, p.LoadsState, want)
	}
}

func TestABuildWithNothingToDeployIsStoredLikeAnyOther(t *testing.T) {
	w := newWorld()
	upgrade(func(*world) {})(w)
	var kinds []flow.Kind
	for _, step := range w.plan(t).Steps.List() {
		kinds = append(kinds, flow.Kind(step.Action))
	}
	assert.DeepEqual(t, kinds, []flow.Kind{flow.NoteImages, flow.Begin, flow.OpenHistory, flow.Record, flow.ConfirmImages, flow.CloseHistory})
}
