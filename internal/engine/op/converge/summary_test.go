package converge

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/plan"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

func TestASummaryNamesComponentsOnlyWhereTheirCausesDiffer(t *testing.T) {
	upgraded := func(component string) module.Reason {
		return module.Reason{Component: component, Detail: "the package changed"}
	}
	for want, reasons := range map[string][]module.Reason{
		"the package changed": {upgraded("db"), upgraded("web"), {Component: "setup", Reason: plan.ReasonCompanion, Detail: "it is required"}},
		"the package changed (db, web); it is not deployed (tracing)": {upgraded("db"), upgraded("web"), {Component: "tracing", Detail: "it is not deployed"}},
		"the package changed; component old is dropped":               {upgraded("db"), {Component: "old", Detail: "component old is dropped"}},
		"a setting differs; the package changed":                      {{Detail: "a setting differs"}, upgraded("db")},
	} {
		assert.Equal(t, summarise(&plan.Plan{Verdict: flow.Verdict{Reasons: reasons}, Deploy: []string{"setup", "db", "web", "tracing"}}), want)
	}
}
