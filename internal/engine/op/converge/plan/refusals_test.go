package plan

import (
	"errors"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/pki"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/extension"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
)

// deployingB edits a world in which b has drifted.
func deployingB(edits ...func(*world)) func(*world) {
	return func(w *world) {
		w.drift("b")
		for _, edit := range edits {
			edit(w)
		}
	}
}

func inCheckMode(w *world) { w.want.CheckMode = true }

// Each of these fails check mode just as it fails a real run.
func TestRefusals(t *testing.T) {
	pending := func(w *world) { w.release("b").Latest.Status = "pending-upgrade" }
	conflict := func(w *world) { w.dryRun("b").Conflicts = []drift.Conflict{{Field: ".spec", Owner: "kubectl"}} }
	foreign := func(w *world) { w.dryRun("b").Foreign = []kube.Ref{{Kind: "Service", Name: "b"}} }
	prepared := func(w *world) { w.component("b").Actions.OnDeploy.Before = command() }
	reader := v1alpha1.ZarfComponentAction{Cmd: "echo {{ .Values.db.host }}", Template: new(true)}
	writer := v1alpha1.ZarfComponentAction{Cmd: "cat db.yaml", SetValues: []v1alpha1.SetValue{{Key: ".db"}}}
	actions := func(list ...v1alpha1.ZarfComponentAction) func(*world) {
		return func(w *world) { w.component("c").Actions.OnDeploy.Before, w.receipt("c").Void = list, true }
	}
	doubt := map[string]string{"check": "Unless one of the package's actions hands them over, the package holds objects that already exist"}
	for mode, enter := range map[string]func(*world){"real": func(*world) {}, "check": inCheckMode} {
		t.Run(mode, func(t *testing.T) {
			check(t, map[string]rule{
				"a pending release":     {edit: deployingB(enter, pending), refusal: "set recover_pending: true"},
				"that may be recovered": {edit: deployingB(enter, pending, func(w *world) { w.want.Params.RecoverPending = true }), deploy: "b"},
				"a conflict":            {edit: deployingB(enter, conflict), refusal: "force_conflicts"},
				"despite an action":     {edit: deployingB(enter, conflict, prepared), refusal: "force_conflicts"},
				"in another component":  {edit: deployingB(enter, func(w *world) { w.dryRun("a").Conflicts = []drift.Conflict{{}} }), deploy: "b"},
				"with what is stored": {edit: deployingB(enter, conflict, func(w *world) {
					w.rendered["b"].StoredReports, w.rendered["b"].Reports = w.rendered["b"].Reports, nil
				}), refusal: "force_conflicts"},
				"a stranger's object":          {edit: deployingB(enter, foreign), refusal: "take_ownership"},
				"that an action may hand over": {edit: deployingB(enter, foreign, prepared), deploy: "b", warning: doubt[mode]},
				"a damaged package":            {edit: deployingB(enter, func(w *world) { w.preview.Unusable = errors.New("it is damaged") }), refusal: "it is damaged"},
				"a template that must fail": {edit: deployingB(enter, func(w *world) { w.rendered["b"].Err = errors.New("no value") }),
					refusal: "component b: no value"},
				"an action's missing value": {edit: deployingB(enter, actions(reader, writer)), refusal: "an action of component c reads .Values.db.host, which is not set"},
				"that an earlier one sets":  {edit: deployingB(enter, actions(writer, reader)), deploy: "b,c"},
				"an extension's refusal":    {edit: deployingB(enter, func(w *world) { w.seen.Rules.Refusal = errors.New("not so") }), refusal: "not so"},
				"its review":                {edit: deployingB(enter, func(w *world) { w.seen.Rules.Reviewer = veto{} }), refusal: "vetoed b"},
			})
		})
	}
}

type veto struct{}

func (veto) Review(deploy []string, rendered map[string][]*kube.Release) (extension.Step, error) {
	return nil, errors.New("vetoed " + rendered[deploy[0]][0].Name)
}

func TestWhatAnEarlierTaskMaySupplyOnlyWarnsInCheckMode(t *testing.T) {
	for text, edit := range map[string]func(*world){
		"has not been initialised": func(w *world) { w.seen.State = nil },
		"zarf has no registry":     func(w *world) { w.component("b").Images = []string{"web:1"} },
		"zarf has no git server":   func(w *world) { w.component("b").Repos = []string{"https://git.test/web"} },
		"certificate has expired": func(w *world) {
			w.seen.State.AgentTLS, w.seen.AgentCertExpired = pki.GeneratedPKI{Cert: []byte("old")}, true
		},
		"takes the path of a file": func(w *world) {
			w.set("CA", "/none")
			w.want.Variables["CA"] = inputs.Variable{Value: "/none", IsFile: true}
			w.writeReceipts()
		},
	} {
		check(t, map[string]rule{
			text + ", real":  {edit: deployingB(edit), refusal: text},
			text + ", check": {edit: deployingB(edit, inCheckMode), deploy: "b", warning: text},
		})
	}
	doubts := func(w *world) {
		w.dryRun("b").Warnings, w.preview.StorageWarnings = []string{"no CRD"}, []string{"no class"}
	}
	check(t, map[string]rule{
		"connected needs no state": {edit: deployingB(func(w *world) { w.seen.State, w.want.Connected = nil, true; w.writeReceipts() }), deploy: "b"},
		"a real run finds out":     {edit: deployingB(doubts), deploy: "b"},
		"an input is not used":     {edit: deployingB(func(w *world) { w.preview.Unused = []string{"unused"} }), deploy: "b", warning: "unused"},
		"check mode has doubts":    {edit: deployingB(doubts, inCheckMode), deploy: "b", warning: "no CRD\nno class"},
		"nothing is selected":      {edit: func(w *world) { w.want.Components, w.seen.Record = nil, nil }, warning: "name some in components, from: a, b, c"},
	})
}

func TestAnOmittedSecretIsNeverEmptied(t *testing.T) {
	// after has b read DB_PASSWORD, deploys with the value, and then leaves the variable out.
	after := func(value string, edits ...func(*world)) func(*world) {
		return func(w *world) {
			w.want.Definition.Variables = []v1alpha1.InteractiveVariable{{Variable: v1alpha1.Variable{Name: "DB_PASSWORD", Sensitive: true}}}
			w.seen.Record.Data.Variables = w.want.Definition.Variables
			w.reads["b"].AddText([]byte("###ZARF_VAR_DB_PASSWORD###"))
			w.set("DB_PASSWORD", value)
			w.writeReceipts()
			w.set("DB_PASSWORD", "")
			clear(w.want.Params.SetVariables)
			deployingB(edits...)(w)
		}
	}
	byHand := func(w *world) { clear(w.seen.Receipts.Receipts); w.release("b").Hash = "other" }
	const refusal, all = "the sensitive variable DB_PASSWORD is not set and has no default, so deploying component b again would empty it", "a,b,c"
	check(t, map[string]rule{
		"omitted":               {edit: after("hunter2"), refusal: refusal},
		"in check mode":         {edit: after("hunter2", inCheckMode), refusal: refusal},
		"misspelt":              {edit: after("hunter2", func(w *world) { w.set("DB_PASWORD", "x") }), refusal: "The task sets DB_PASWORD"},
		"after a failed deploy": {edit: after("hunter2", func(w *world) { w.receipt("b").Void = true }), refusal: refusal},
		"after one by hand":     {edit: after("hunter2", byHand), refusal: refusal},
		"read by a script": {edit: after("hunter2", func(w *world) { w.component("a").Actions.OnDeploy.After = command() }),
			refusal: "deploying component a again"},
		"emptied on purpose": {edit: after("hunter2", func(w *world) { w.set("DB_PASSWORD", "") }), deploy: all},
		"empty all along":    {edit: after(""), deploy: "b"},
		"never declared":     {edit: after("hunter2", func(w *world) { w.want.Definition.Variables = nil }), refusal: refusal},
		"read by nothing":    {edit: after("hunter2", func(w *world) { w.reads["b"] = w.reads["a"] }), deploy: all},
		"set by an action":   {edit: after("hunter2", func(w *world) { w.component("a").Actions.OnDeploy.Before = command("DB_PASSWORD") }), deploy: all},
		"new in this build":  {edit: after("hunter2", func(w *world) { delete(w.receipt("b").Inputs, "variable DB_PASSWORD") }), deploy: all},
		"a first deploy":     {edit: after("hunter2", byHand, func(w *world) { w.seen.Record = nil }), deploy: all},
	})
}

func TestAnOmittedSecretNeverReturnsToItsDefault(t *testing.T) {
	declare := func(w *world, variable v1alpha1.Variable, value string) {
		w.want.Definition.Variables = []v1alpha1.InteractiveVariable{{Variable: variable, Default: value}}
		w.want.Variables[variable.Name] = inputs.Variable{Value: value}
		clear(w.want.Params.SetVariables)
	}
	// deployed has b read a variable, deploys with the value if there is one, and then leaves the variable out.
	deployed := func(variable v1alpha1.Variable, byDefault, value string, edits ...func(*world)) func(*world) {
		return func(w *world) {
			declare(w, variable, byDefault)
			w.seen.Record.Data.Variables = w.want.Definition.Variables
			w.reads["b"].AddText([]byte("###ZARF_VAR_" + variable.Name + "###"))
			if value != "" {
				w.set(variable.Name, value)
			}
			w.writeReceipts()
			declare(w, variable, byDefault)
			deployingB(edits...)(w)
		}
	}
	pin := v1alpha1.Variable{Name: "PIN", Sensitive: true}
	after := func(value string, edits ...func(*world)) func(*world) {
		return deployed(pin, "change-me", value, edits...)
	}
	newDefault := func(w *world) { declare(w, pin, "change-me-too") }
	olderReceipt := func(w *world) { delete(w.receipt("b").Inputs, "origin of variable PIN") }
	rolledBack := func(w *world) { w.seen.Record.Data.Variables[0].Default = "" }
	// The label holds the default whatever was given, as it would with a default such as postgres.
	byHand := func(stored string) func(*world) {
		return func(w *world) {
			w.release("b").Hash, w.release("b").Latest.Config = "other", map[string]any{"pin": stored, "app": "change-me"}
			w.rendered["b"].Releases[0].Config = map[string]any{"pin": w.want.Variables["PIN"].Value, "app": "change-me"}
		}
	}
	noReceipts := func(w *world) { clear(w.seen.Receipts.Receipts) }
	marked := func(w *world) { w.seen.Receipts.Marks = []string{"variable LICENCE"} }
	const refusal, all = "is not set, so deploying component b again would put the package's default in place", "a,b,c"
	check(t, map[string]rule{
		"omitted":                     {edit: after("hunter2"), refusal: refusal},
		"in check mode":               {edit: after("hunter2", inCheckMode), refusal: refusal},
		"under an older receipt":      {edit: after("hunter2", olderReceipt), refusal: refusal},
		"under a new default":         {edit: after("hunter2", newDefault), refusal: refusal},
		"secret by its name":          {edit: deployed(v1alpha1.Variable{Name: "DB_PASSWORD"}, "postgres", "hunter2"), refusal: refusal},
		"or by an earlier task":       {edit: deployed(v1alpha1.Variable{Name: "LICENCE"}, "trial", "hunter2", marked), refusal: refusal},
		"no secret":                   {edit: deployed(v1alpha1.Variable{Name: "LICENCE"}, "trial", "hunter2"), deploy: all},
		"a switch":                    {edit: deployed(v1alpha1.Variable{Name: "CREATE_SECRET"}, "false", "true"), deploy: all},
		"put back on purpose":         {edit: after("hunter2", func(w *world) { w.set("PIN", "change-me") }), deploy: all},
		"and then left out":           {edit: after("change-me"), deploy: "b"},
		"never given":                 {edit: after(""), deploy: "b"},
		"and the default changes":     {edit: after("", newDefault), deploy: all},
		"also under an older receipt": {edit: after("", newDefault, olderReceipt), deploy: all},
		"also after a rollback":       {edit: after("", newDefault, rolledBack), deploy: all},
		"given by hand":               {edit: after("", byHand("hunter2"), noReceipts), refusal: refusal},
		"over a deploy of ours":       {edit: after("", byHand("hunter2")), refusal: refusal},
		"our own deploy failed":       {edit: after("", byHand("other"), func(w *world) { w.receipt("b").Void = true }), deploy: "b"},
		"put back, then changed":      {edit: after("change-me", newDefault), deploy: all},
		"left out by hand":            {edit: after("", newDefault, byHand("Y2hhbmdlLW1l"), noReceipts), deploy: "b", adopt: "a,c"},
		"and rolled back to":          {edit: after("", byHand("change-me"), noReceipts, rolledBack), deploy: "b", adopt: "a,c"},
	})
}

func TestImagesOutsideThePackage(t *testing.T) {
	need := artifact.Unpackaged{Image: "web:1", Workload: kube.Ref{Kind: "Deployment", Name: "web"}}
	rendered := func(w *world) { w.rendered["b"].Unpackaged = []artifact.Unpackaged{need} }
	lost := []artifact.Layer{{Image: "web:1", Repository: "web"}}
	const text = "Deployment web needs the image web:1, which the registry does not have"
	check(t, map[string]rule{
		"a base's image":            {edit: deployingB(rendered), refusal: text},
		"in check mode":             {edit: deployingB(rendered, inCheckMode), refusal: text},
		"that no pod needs yet":     {edit: deployingB(rendered, func(w *world) { w.rendered["b"].Unpackaged[0].Idle = true }), deploy: "b", warning: text},
		"that an action may push":   {edit: deployingB(rendered, func(w *world) { w.component("b").Actions.OnDeploy.Before = command() }), deploy: "b", warning: text},
		"that is deleted later":     {edit: func(w *world) { w.live["b"].Unpackaged = []artifact.Unpackaged{need} }, warning: text},
		"a lost layer is no deploy": {edit: func(w *world) { w.seen.Components["b"].LostLayers = lost }, reasons: "b image: image web:1 is incomplete"},
		"and no deploy restores it": {edit: deployingB(func(w *world) { w.seen.Components["b"].LostLayers = lost }), deploy: "b", reasons: "is incomplete"},
	})
}

func TestAccessToTheCluster(t *testing.T) {
	denied := func(w *world) { w.preview.Denied = errors.New("cannot list nodes") }
	down := func(edit func(w *world)) func(*world) {
		return func(w *world) {
			w.want.Components = w.want.Components[:1]
			w.moveToHost("a")
			w.receipt("a@here").Recorded = false
			w.seen.HasCluster, w.seen.State, w.seen.Record, w.seen.Unreachable = false, nil, nil, errors.New("no route")
			edit(w)
		}
	}
	check(t, map[string]rule{
		"a right that zarf needs":   {edit: deployingB(denied), refusal: "cannot list nodes"},
		"and check mode does not":   {edit: deployingB(denied, inCheckMode), deploy: "b", warning: "a real run as this user would fail"},
		"down, with older receipts": {edit: down(func(*world) {}), refusal: "no route"},
		"and force":                 {edit: down(func(w *world) { w.want.Params.Force = true }), deploy: "a", warning: "cannot be reached"},
		"down, with none":           {edit: down(func(w *world) { clear(w.seen.Receipts.Receipts) }), deploy: "a", reasons: "a unverified", warning: "cannot be reached"},
		"down, as it was then":      {edit: down(func(w *world) { w.receipt("a@here").SetInput(OfflineInput, "") }), warning: "cannot be reached"},
	})
}

func TestLeftovers(t *testing.T) {
	old := kube.ReleaseName{Namespace: "ns", Name: "old"}
	chart := []state.InstalledChart{{Namespace: "ns", ChartName: "old"}}
	droppedRelease := func(w *world) { w.recorded("b").InstalledCharts = chart }
	droppedComponent := func(w *world) {
		w.seen.Record.DeployedComponents = append(w.seen.Record.DeployedComponents, state.DeployedComponent{Name: "d", InstalledCharts: chart})
	}
	gone := func(w *world) { w.seen.Uninstalled = map[kube.ReleaseName]bool{old: true} }
	unselected := func(w *world) { w.want.Components = w.want.Components[:2]; delete(w.seen.Components, "c") }
	check(t, map[string]rule{
		"a release":                {edit: droppedRelease, warning: "Helm release ns/old is deployed, but this build of shop no longer has it"},
		"that is gone":             {edit: func(w *world) { droppedRelease(w); gone(w) }},
		"that another phase has":   {edit: func(w *world) { droppedRelease(w); w.want.Releases = append(w.want.Releases, old) }},
		"a component":              {edit: droppedComponent, warning: "component d is deployed, but"},
		"whose releases are gone":  {edit: func(w *world) { droppedComponent(w); gone(w) }},
		"one that is not selected": {edit: unselected},
		"one that is excluded":     {edit: func(w *world) { unselected(w); w.want.Params.Components = []string{"-c*"} }, warning: "component c is deployed, and this task excludes it"},
	})
}

func TestReceiptsAreVoidedBeforeZarfRuns(t *testing.T) {
	w := newWorld()
	w.component("a").Files = []v1alpha1.ZarfFile{{Target: "/etc/x"}}
	w.want.Components, w.seen.Record.Digest = w.want.Components[:1], "sha256:other"
	delete(w.seen.Receipts.Receipts, "b")
	assert.DeepEqual(t, stepOf(w.plan(t), flow.Begin).Work, Receipts{Void: []string{"a", "a@here"}, OtherBuild: []string{"b"}})

	w = newWorld()
	w.seen.Receipts.EarlierRecord = []byte("{}")
	p := w.plan(t)
	assert.Assert(t, p.Bookkeeping && !p.Changes(), "a killed run's record is put in order, which is no change")
}
