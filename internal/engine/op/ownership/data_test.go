package ownership

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	"k8s.io/apimachinery/pkg/types"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

var (
	set       = kube.Ref{Group: "apps", Kind: "StatefulSet", Namespace: "ns", Name: "db"}
	volume    = kube.Ref{Kind: "PersistentVolume", Name: "disk"}
	settings  = kube.Ref{Kind: "ConfigMap", Namespace: "ns", Name: "settings"}
	errDenied = errors.New("cannot list")
)

func claimOf(ordinal int, owners ...types.UID) Held {
	return Held{Ref: kube.Ref{Kind: claimKind, Namespace: "ns", Name: fmt.Sprint("data-db-", ordinal)}, Owners: owners}
}

func running(policy StatefulSet) live {
	policy.Templates = []string{"data"}
	policy.Replicas = 2
	return live{set: {Owner: "a", UID: "set", Set: &policy}}
}

func scaled(next StatefulSet) Operation {
	return Operation{Release: "a", Installed: true, Stored: refs{set}, Next: refs{set}, Sets: map[kube.Ref]StatefulSet{set: next}}
}

type dataRow struct {
	operation Operation
	live      live
	data      []Held
	unread    map[string]error
	givesUp   bool
	// kept, pinned and lost list names. The last has what Helm deletes, and then what Kubernetes does.
	kept, pinned, lost, warning, refusal string
}

func (row dataRow) observed() Observed {
	return Observed{Operations: []Operation{row.operation}, Live: row.live, Data: row.data, Unread: row.unread}
}

func (row dataRow) check(t *testing.T, data Data, deleted []kube.Ref, warnings []string, refusal error) {
	t.Helper()
	names := func(objects []kube.Ref) string {
		var found []string
		for _, ref := range objects {
			found = append(found, ref.Name)
		}
		return strings.Join(found, " ")
	}
	checkMessages(t, warnings, refusal, row.warning, row.refusal)
	if refusal != nil {
		return
	}
	var pinned []kube.Ref
	for _, pin := range data.Pins {
		pinned = append(pinned, pin.Ref)
	}
	assert.Check(t, cmp.Equal(names(data.Kept.refs()), row.kept))
	assert.Check(t, cmp.Equal(names(pinned), row.pinned))
	assert.Check(t, cmp.Equal(names(slices.Concat(deleted, data.Cascade["a"])), row.lost))
}

// An upgrade that drops an object and an uninstall must agree.
func TestOneRuleForData(t *testing.T) {
	deleting := running(StatefulSet{DeletesWithSet: true})
	own := Object{Owner: "a", UID: "own"}
	used := live{crd: {Owner: "a", Contents: refs{widget, widget}}}
	denied := map[string]error{"ns": errDenied}
	asHook := Operation{Release: "a", Hooks: refs{claim}}
	for name, row := range map[string]dataRow{
		"a claim":             {operation: drops("a", claim, settings), live: live{claim: own, settings: own}, kept: "data", lost: "settings"},
		"a volume":            {operation: drops("a", volume), live: live{volume: own}, kept: "disk"},
		"a CRD":               {operation: drops("a", crd), live: used, kept: "widgets"},
		"a claim, given up":   {operation: drops("a", claim), live: live{claim: own}, givesUp: true, lost: "data"},
		"a CRD, given up":     {operation: drops("a", crd), live: used, givesUp: true, lost: "widgets one one", warning: "its 2 custom resources"},
		"one with its policy": {operation: drops("a", claim), live: live{claim: {Owner: "a", Keep: true}}},
		"another release's":   {operation: drops("a", claim), live: live{claim: {Owner: "b"}}, warning: "belongs to Helm release b"},

		"a set's claims": {
			operation: drops("a", set), live: deleting, data: []Held{claimOf(0, "set"), claimOf(1), claimOf(7)},
			kept: "data-db-0 data-db-1", pinned: "data-db-0 data-db-1", lost: "db",
		},
		"which it retains": {operation: drops("a", set), live: running(StatefulSet{}), data: []Held{claimOf(0)}, lost: "db"},
		"or gives up": {
			operation: drops("a", set), live: deleting, data: []Held{claimOf(0, "set")}, givesUp: true,
			lost: "db data-db-0", warning: "goes with StatefulSet ns/db",
		},
		"an operator's set": {
			operation: drops("a", widget), live: live{widget: own}, data: []Held{claimOf(0, "set", "own"), claimOf(1, "other")},
			kept: "data-db-0", pinned: "data-db-0", lost: "one",
		},

		"a denied list":            {operation: drops("a", set), live: deleting, unread: denied, refusal: "may not look for it"},
		"behind a custom resource": {operation: drops("a", widget), live: live{widget: own}, unread: denied, refusal: "cannot list"},
		"that cannot matter":       {operation: drops("a", set), live: running(StatefulSet{}), unread: denied, lost: "db"},
		"where data is given up":   {operation: drops("a", set), live: deleting, unread: denied, givesUp: true, lost: "db", warning: "is not listed"},

		"a claim as a hook":    {operation: asHook, live: live{claim: {}}, refusal: "lose the data in PersistentVolumeClaim ns/data"},
		"that does not exist":  {operation: asHook},
		"that Helm leaves":     {operation: Operation{Release: "a", Hooks: refs{claim}, SparedHooks: refs{claim}}, live: live{claim: {}}},
		"a hook's is given up": {operation: asHook, live: live{claim: {}}, givesUp: true, lost: "data"},
		"a namespace as a hook": {
			operation: Operation{Release: "a", Hooks: refs{namespace}}, live: live{namespace: {Contents: refs{claim}}}, refusal: "ns/data",
		},
	} {
		t.Run(name, func(t *testing.T) {
			rules := Rules{KeepData: !row.givesUp}
			upgrade := PlanUpgrade(row.observed(), rules)
			row.check(t, upgrade.Data, upgrade.Deleted["a"], upgrade.Warnings, upgrade.Refusal)
			uninstall := PlanUninstall(row.observed(), rules)
			row.check(t, uninstall.Data, uninstall.Deleted["a"], uninstall.Warnings, uninstall.Refusal)
		})
	}
}

func TestWhatOnlyAnUpgradeCanLose(t *testing.T) {
	both := []Held{claimOf(0), claimOf(1)}
	retaining := running(StatefulSet{})
	unrendered := Operation{Release: "a", Installed: true, Unrendered: true, Stored: refs{set}}
	incomplete := scaled(StatefulSet{Replicas: 2})
	incomplete.Incomplete = true
	for name, row := range map[string]dataRow{
		"fewer replicas":          {operation: scaled(StatefulSet{Replicas: 1, DeletesOnScale: true}), kept: "data-db-1", pinned: "data-db-1"},
		"a later first ordinal":   {operation: scaled(StatefulSet{First: 1, Replicas: 2, DeletesOnScale: true}), kept: "data-db-0", pinned: "data-db-0"},
		"fewer, and retained":     {operation: scaled(StatefulSet{Replicas: 1})},
		"more replicas":           {operation: scaled(StatefulSet{Replicas: 3, DeletesOnScale: true})},
		"as many as there are":    {operation: scaled(StatefulSet{Replicas: 1, KeepsReplicas: true, DeletesOnScale: true})},
		"a manifest not yet had":  {operation: unrendered, pinned: "data-db-0 data-db-1"},
		"one that may yet change": {operation: incomplete, pinned: "data-db-0 data-db-1"},
	} {
		t.Run(name, func(t *testing.T) {
			row.live = retaining
			row.data = both
			plan := PlanUpgrade(row.observed(), Rules{KeepData: true})
			row.check(t, plan.Data, plan.Deleted["a"], plan.Warnings, plan.Refusal)
		})
	}
}

func TestDataThatAnActionsOutputMayDropIsProtected(t *testing.T) {
	all := refs{claim, crd, namespace, settings}
	operation := Operation{Release: "a", Installed: true, Incomplete: true, Stored: all, Next: all}
	own := Object{Owner: "a"}
	observed := Observed{Operations: []Operation{operation}, Live: live{claim: own, crd: own, namespace: own, settings: own}}
	for _, keepData := range []bool{true, false} {
		plan := PlanUpgrade(observed, Rules{KeepData: keepData})
		for _, ref := range all {
			assert.Check(t, cmp.Equal(plan.Keeps(ref), keepData && ref != settings), ref)
		}
		assert.Check(t, cmp.Len(plan.Data.Kept.Names(), 0), "only the run will show")
		assert.Check(t, cmp.Equal(plan.Data.Kept.LeftBy(&kube.Release{}).Has(claim), keepData))
	}
}

func TestEachOwnersReleasePinsASharedClaim(t *testing.T) {
	observed := Observed{
		Operations: []Operation{drops("a", widget), drops("b", settings)},
		Live:       live{widget: {Owner: "a", UID: "first"}, settings: {Owner: "b", UID: "second"}},
		Data:       []Held{claimOf(0, "first", "second")},
	}
	data := PlanUninstall(observed, Rules{KeepData: true}).Data
	for _, release := range []string{"a", "b"} {
		assert.Check(t, cmp.Len(data.of(observed, release).Pins, 1), release)
	}
}

func TestAnObjectThatBecomesAHookStays(t *testing.T) {
	early := Operation{Release: "b", Hooks: refs{settings}, EarlyHooks: refs{settings}}
	with := func(edit func(*Operation)) []Operation {
		operation := drops("a", settings)
		edit(&operation)
		return []Operation{operation}
	}
	for name, row := range map[string]struct {
		operations     []Operation
		omitted, keeps bool
	}{
		"before the upgrade":      {with(func(o *Operation) { o.Hooks, o.EarlyHooks = early.Hooks, early.Hooks }), true, true},
		"after it":                {with(func(o *Operation) { o.Hooks = early.Hooks }), false, false},
		"on an install alone":     {with(func(o *Operation) { o.IdleHooks = early.Hooks }), false, true},
		"of an earlier release":   {[]Operation{early, drops("a", settings)}, true, true},
		"of a later one, made so": {[]Operation{drops("a", settings), early}, false, false},
	} {
		plan := PlanUpgrade(Observed{Operations: row.operations, Live: live{settings: {Owner: "a"}}}, Rules{KeepData: true})
		assert.Check(t, plan.Refusal, name)
		assert.Check(t, cmp.Equal(len(plan.Omit["a"]) > 0, row.omitted), name)
		assert.Check(t, cmp.Equal(plan.Keeps(settings), row.keeps), name)
	}
}

func TestTheCommandsThatDeleteWhatIsKept(t *testing.T) {
	kept := Kept{{Ref: volume}, {Ref: crd}, {Ref: claimOf(0).Ref}, {Ref: claim}, {Ref: claim}, {Ref: claimOf(1).Ref, Unsure: true}}
	assert.DeepEqual(t, kept.Commands(), []string{
		"kubectl delete persistentvolumeclaim data data-db-0 --namespace=ns",
		"kubectl delete persistentvolume disk",
		"kubectl delete customresourcedefinition widgets",
	})
}
