package plan

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/extension"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
)

func overriding(component string, replicas int) func(*world) {
	return func(w *world) {
		w.want.ChartOverrides = inputs.ChartOverrides{component: {"chart": {"replicas": replicas}}}
	}
}

func inTurn(edits ...func(*world)) func(*world) {
	return func(w *world) {
		for _, edit := range edits {
			edit(w)
		}
	}
}

func TestChartOverridesAreInputsOfTheirComponentAlone(t *testing.T) {
	deployed := inTurn(overriding("b", 2), (*world).writeReceipts)
	check(t, map[string]rule{
		"new":      {edit: overriding("b", 2), deploy: "b", reasons: "b input: chart_overrides of chart changed"},
		"the same": {edit: deployed},
		"changed":  {edit: inTurn(deployed, overriding("b", 3)), deploy: "b", reasons: "of chart changed: replicas."},
		"dropped":  {edit: inTurn(deployed, func(w *world) { w.want.ChartOverrides = nil }), deploy: "b", reasons: "chart_overrides of chart is no longer set"},
		"beside a component with only actions": {edit: inTurn(func(w *world) {
			w.component("a").Actions.OnDeploy.Before, w.recorded("a").ObservedGeneration = command(), 1
			w.moveToHost("a")
		}, overriding("b", 2)), deploy: "a,b"},
		"superseded":   {edit: inTurn(overriding("b", 2), func(w *world) { w.constrain("b", extension.Constraint{OnlyWhenNeeded: true}) }), warning: "have no effect"},
		"not selected": {edit: overriding("d", 2), warning: "chart_overrides of component d have no effect"},
	})
}

func cSetsHost(w *world) {
	w.component("c").Actions.OnDeploy.After, w.want.Outputs = command("HOST"), []string{"HOST"}
}

func hostIsStored(w *world) { w.seen.PutOutput("c", "HOST", store.Output{Value: "db"}) }

func TestAnOutputThatWasNeverStoredIsAReasonToDeploy(t *testing.T) {
	check(t, map[string]rule{
		"never stored":      {edit: cSetsHost, deploy: "c", reasons: "c output: the output HOST has not been stored"},
		"stored":            {edit: inTurn(cSetsHost, hostIsStored)},
		"by another deploy": {edit: inTurn(cSetsHost, hostIsStored, (*world).writeReceipts), deploy: "c"},
		"set by the task":   {edit: func(w *world) { w.set("HOST", "db"); w.writeReceipts(); w.want.Outputs = []string{"HOST"} }},
		"set twice":         {edit: inTurn(cSetsHost, hostIsStored, func(w *world) { w.component("a").Actions.OnDeploy.After = command("HOST") })},
	})
}

func TestAnOutputIsUnknownOnlyWhileItsActionIsPending(t *testing.T) {
	w := newWorld()
	inTurn(cSetsHost, hostIsStored)(w)
	known, unknown := Outputs(w.want, w.seen, []string{"a"})
	assert.Assert(t, known["HOST"].Value == "db" && unknown == nil)
	known, unknown = Outputs(w.want, w.seen, []string{"c"})
	assert.Assert(t, len(known) == 0 && unknown[0] == "HOST")

	w.want.Outputs, w.want.Params.Force = nil, true
	assert.DeepEqual(t, w.plan(t).Outputs, map[string][]string{"c": {"HOST"}})
}
