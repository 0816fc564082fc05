package ownership

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

type (
	refs = []kube.Ref
	live = map[kube.Ref]Object
)

var (
	claim     = kube.Ref{Kind: "PersistentVolumeClaim", Namespace: "ns", Name: "data"}
	namespace = kube.Ref{Kind: "Namespace", Name: "ns"}
	crd       = kube.Ref{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition", Name: "widgets"}
	widget    = kube.Ref{Group: "lab.test", Kind: "Widget", Namespace: "ns", Name: "one"}
)

func drops(release string, dropped ...kube.Ref) Operation {
	return Operation{Release: release, Installed: true, Stored: dropped}
}

func adds(release string, added ...kube.Ref) Operation {
	return Operation{Release: release, Installed: true, Next: added}
}

func crdWithWidgetOf(owner string) Object {
	return Object{Owner: "a", Defines: "Widget.lab.test", Dependents: []Dependent{{widget, owner}}}
}

func checkMessages(t *testing.T, warnings []string, refusal error, wantWarning, wantRefusal string) {
	t.Helper()
	assert.Equal(t, len(warnings) > 0, wantWarning != "", warnings)
	assert.Assert(t, cmp.Contains(strings.Join(warnings, "\n"), wantWarning))
	if wantRefusal == "" {
		assert.NilError(t, refusal)
	} else {
		assert.ErrorContains(t, refusal, wantRefusal)
	}
}

func TestPlanUpgrade(t *testing.T) {
	ofA, ofB := live{claim: {Owner: "a"}}, live{claim: {Owner: "b"}}
	retains, elsewhere := []Operation{{Release: "a", Installed: true, Stored: refs{claim}, Next: refs{claim}}}, live{claim: {Owner: "b", HeldElsewhere: true}}
	unrendered := Operation{Release: "b", Unrendered: true}
	for name, c := range map[string]struct {
		operations             []Operation
		live                   live
		take, reversible       bool
		want, warning, refusal string
	}{
		"its own is deleted":            {operations: []Operation{drops("a", claim)}, live: ofA},
		"but last, if it may be undone": {operations: []Operation{drops("a", claim, widget)}, live: live{claim: {Owner: "a"}, widget: {Owner: "a"}}, reversible: true, want: "data for  until [*], else deleted for a"},
		"and only where Helm would":     {operations: []Operation{{Release: "a", Installed: true, Failed: refs{claim}}}, live: ofA, reversible: true},
		"so is one with no marks":       {operations: []Operation{drops("a", claim)}, live: live{claim: {}}},
		"one that it retains":           {operations: retains, live: ofA},
		"retained, but another's":       {operations: retains, live: elsewhere, refusal: "ns/data, now of b"},
		"and taken back":                {operations: retains, live: elsewhere, take: true},
		"which has let it go":           {operations: retains, live: ofB},
		"taken in an earlier run":       {operations: []Operation{drops("a", claim)}, live: ofB, want: "data for b until [a]", warning: "belongs to Helm release b"},
		"dropped by its taker too":      {operations: []Operation{drops("a", claim), drops("b", claim)}, live: ofB},
		"taken back by a rollback":      {operations: []Operation{drops("a", claim)}, live: live{claim: {Owner: "a", KeptFor: "b"}}, want: "data for b until [a]", warning: "release b"},
		"moved to an earlier one":       {operations: []Operation{adds("b", claim), drops("a", claim)}, live: ofA, take: true, want: "data for b until [a b]"},
		"moved to a later one":          {operations: []Operation{drops("a", claim), adds("b", claim)}, live: ofA, take: true, want: "data for b until [a b]"},
		"moved without leave":           {operations: []Operation{drops("a", claim), adds("b", claim)}, live: ofA, want: "data for b until [a b]", refusal: "ns/data from a to b"},
		"a move that is half done":      {operations: []Operation{adds("b", claim), drops("a", claim)}, live: ofB, want: "data for b until [a b]"},
		"adopted by an upgrade":         {operations: []Operation{adds("b", claim)}, live: live{claim: {}}, take: true, want: "data for b until [b]"},
		"adopted by an install":         {operations: []Operation{{Release: "b", Next: refs{claim}}}, live: ofA, take: true},
		"in a failed revision":          {operations: []Operation{{Release: "a", Installed: true, Failed: refs{claim}}}, live: ofB, want: "data for b until [a]"},
		"with a policy of its own":      {operations: []Operation{drops("a", claim)}, live: live{claim: {Owner: "b", Keep: true}}},
		"left protected by a kill":      {operations: []Operation{drops("a", claim)}, live: live{claim: {Owner: "a", Protected: true}}, want: "data is stale"},
		"the taker is unrendered":       {operations: []Operation{drops("a", claim), unrendered}, live: ofA, want: "data for  until [a b], else deleted for a"},
		"or rendered in part":           {operations: []Operation{drops("a", claim), {Release: "b", Incomplete: true}}, live: ofA, want: "data for  until [a b], else deleted for a"},
		"the giver is unrendered":       {operations: []Operation{{Release: "a", Stored: refs{claim}, Unrendered: true}}, live: ofB, want: "data for b until [a]"},
		"unrendered, and alone":         {operations: []Operation{{Release: "a", Stored: refs{claim}, Unrendered: true}}, live: ofA},
		"a namespace":                   {operations: []Operation{drops("a", namespace)}, live: live{namespace: {Owner: "a"}}, want: "ns for  until [a]", warning: "never deleted"},
		"a CRD that another uses":       {operations: []Operation{drops("a", crd)}, live: live{crd: crdWithWidgetOf("b")}, want: "widgets for  until [a]", warning: "Widget ns/one of Helm release b"},
		"a CRD with its resources":      {operations: []Operation{drops("a", crd, widget)}, live: live{crd: crdWithWidgetOf("a"), widget: {Owner: "a"}}},
		"a CRD about to be used":        {operations: []Operation{drops("a", crd), adds("b", widget)}, live: live{crd: {Defines: "Widget.lab.test"}}, want: "widgets for  until [a]", warning: "still uses it"},
		"a CRD moved to crds":           {operations: []Operation{{Release: "a", Stored: refs{crd}, CRDs: refs{crd}}}, live: live{crd: {}}, want: "widgets for  until [a]", warning: "still uses it"},
		"a CRD of unknown use":          {operations: []Operation{drops("a", crd)}, live: live{crd: {DependentsUnknown: true}}, want: "widgets for  until [a]", warning: "may not list"},
		"a hook over another's":         {operations: []Operation{{Release: "a", Hooks: refs{claim}}}, live: ofB, refusal: "would delete and replace"},
		"a hook over a dropped one":     {operations: []Operation{drops("b", claim), {Release: "a", Hooks: refs{claim}}}, live: ofB},
		"a namespace as a hook": {
			operations: []Operation{{Release: "a", Hooks: refs{namespace}}}, live: live{namespace: {Dependents: []Dependent{{widget, "b"}}}}, refusal: "release b would go with it",
		},
	} {
		t.Run(name, func(t *testing.T) {
			plan := PlanUpgrade(Observed{Operations: c.operations, Live: c.live}, Rules{TakeOwnership: c.take, Reversible: c.reversible})
			var got string
			for _, p := range plan.Protections {
				got += fmt.Sprintf("%s for %s until %v", p.Ref.Name, p.For, p.Until)
				if !plan.Keeps(p.Ref) {
					got += ", else deleted for " + p.DroppedBy
				}
			}
			for _, p := range plan.Stale {
				got += p.Ref.Name + " is stale"
			}
			assert.Equal(t, got, c.want)
			checkMessages(t, plan.Warnings, plan.Refusal, c.warning, c.refusal)
		})
	}
}

func TestPlanUninstall(t *testing.T) {
	one, both := []Operation{drops("a", claim)}, []Operation{drops("a", claim), drops("b", claim)}
	for name, c := range map[string]struct {
		operations             []Operation
		live                   live
		want, warning, refusal string
	}{
		"its own":                  {operations: one, live: live{claim: {Owner: "a"}}, want: "a deletes data;"},
		"one that is gone":         {operations: one},
		"another's":                {operations: one, live: live{claim: {Owner: "b"}}, want: "a keeps data;", warning: "belongs to Helm release b"},
		"taken back by a rollback": {operations: one, live: live{claim: {Owner: "a", KeptFor: "b"}}, want: "a keeps data;", warning: "release b"},
		"its owner goes too":       {operations: both, live: live{claim: {Owner: "b"}}, want: "a keeps data;b deletes data;"},
		"both hold it, unmarked":   {operations: both, live: live{claim: {}}, want: "a deletes data;"},
		"its owner has let it go":  {operations: []Operation{drops("a", claim), drops("b")}, live: live{claim: {Owner: "b"}}, want: "a deletes data;"},
		"kept by the operator":     {operations: one, live: live{claim: {Owner: "a", Keep: true}}, want: "a keeps data;"},
		"kept by the package":      {operations: []Operation{{Release: "a", Stored: refs{claim}, Policies: refs{claim}}}, live: live{claim: {}}, want: "a keeps data;"},
		"left protected by a kill": {operations: one, live: live{claim: {Owner: "a", Protected: true}}, want: "a deletes data;"},
		"a namespace":              {operations: []Operation{drops("a", namespace)}, live: live{namespace: {}}, want: "a keeps ns;", warning: "never deleted"},
		"a CRD that another uses":  {operations: []Operation{drops("a", crd)}, live: live{crd: crdWithWidgetOf("b")}, want: "a keeps widgets;", warning: "Widget ns/one"},
		"a CRD whose users go":     {operations: []Operation{drops("b"), drops("a", crd)}, live: live{crd: crdWithWidgetOf("b")}, want: "a deletes widgets;"},
		"a hook over another's":    {operations: []Operation{{Release: "a", Hooks: refs{claim}}}, live: live{claim: {Owner: "b"}}, refusal: "would delete and replace"},
	} {
		t.Run(name, func(t *testing.T) {
			plan := PlanUninstall(Observed{Operations: c.operations, Live: c.live}, Rules{})
			var got string
			for _, release := range []string{"a", "b"} {
				for _, ref := range plan.Kept[release] {
					got += release + " keeps " + ref.Name + ";"
				}
				for _, ref := range plan.Deleted[release] {
					got += release + " deletes " + ref.Name + ";"
				}
			}
			assert.Equal(t, got, c.want)
			checkMessages(t, plan.Warnings, plan.Refusal, c.warning, c.refusal)
		})
	}
}
