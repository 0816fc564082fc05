package plan

import (
	"errors"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

func deployedBy(pkg, kind, name string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": kind, "metadata": map[string]any{"name": name}}}
	if pkg != "" {
		object.SetLabels(map[string]string{cluster.PackageLabel: pkg})
	}
	return object
}

// installed gives Helm a release with a ConfigMap of its name, and any other objects.
func (w *world) installed(name, pkg string, more ...*unstructured.Unstructured) {
	release := &kube.Release{Namespace: "ns", Name: name, Objects: append(more, deployedBy(pkg, "ConfigMap", name))}
	operation := ownership.Operation{Release: release.Key()}
	for _, object := range release.Objects {
		ref := kube.GuessRef(object, "ns")
		operation.Stored, w.pruning.Objects.Live[ref] = append(operation.Stored, ref), ownership.Object{Owner: release.Key(), UID: types.UID(ref.String()), Content: object}
	}
	w.pruning.Latest[kube.ReleaseName{Namespace: "ns", Name: name}] = release
	w.pruning.Objects.Operations = append(w.pruning.Objects.Operations, operation)
}

// lists has zarf's record list a release under a component, which the package need not have.
func (w *world) lists(component, release string) {
	if w.recorded(component) == nil {
		w.seen.Record.DeployedComponents = append(w.seen.Record.DeployedComponents, state.DeployedComponent{Name: component, Status: state.ComponentStatusSucceeded})
		w.seen.Record.Data.Components = append(w.seen.Record.Data.Components, v1alpha1.ZarfComponent{Name: component, Charts: []v1alpha1.ZarfChart{{}}})
	}
	w.recorded(component).InstalledCharts = append(w.recorded(component).InstalledCharts, state.InstalledChart{Namespace: "ns", ChartName: release})
}

func TestPrune(t *testing.T) {
	dropChart := func(w *world) { w.lists("b", "old"); w.installed("old", "shop") }
	dropComponent := func(w *world) { w.lists("d", "old"); w.installed("old", "shop") }
	leaveOut := func(w *world, patterns ...string) {
		w.want.Components, w.want.Params.Components = w.want.Components[:2], patterns
		delete(w.seen.Components, "c")
		w.installed("c", "shop")
	}
	onHost := func(w *world, key string, have receipt.Receipt) { w.seen.Receipts.Put(key, have) }
	withActions := receipt.Receipt{OnRemove: &v1alpha1.ZarfComponentActionSet{Before: command()}}
	oldMap := kube.Ref{Kind: "ConfigMap", Namespace: "ns", Name: "old"}

	for name, row := range map[string]struct {
		edit                              func(*world)
		pruned, deleted, warning, refusal string
	}{
		"nothing is dropped": {edit: func(*world) {}},
		"a chart":            {edit: dropChart, pruned: "release ns/old", deleted: "old"},
		"a component":        {edit: dropComponent, pruned: "component d", deleted: "old"},
		"the last goes first": {edit: func(w *world) { dropChart(w); w.lists("d", "older"); w.installed("older", "shop") },
			pruned: "component d,release ns/old", deleted: "older,old"},
		"one that is already uninstalled only leaves the record": {edit: func(w *world) { w.lists("b", "old") }, pruned: "release ns/old"},

		"excluded by name":           {edit: func(w *world) { leaveOut(w, "-c") }, pruned: "component c", deleted: "c"},
		"excluded by a glob":         {edit: func(w *world) { leaveOut(w, "-c*") }, warning: "add -c to components"},
		"merely not selected":        {edit: func(w *world) { leaveOut(w, "a", "b") }},
		"a chart of another phase's": {edit: func(w *world) { leaveOut(w); w.lists("c", "old"); w.installed("old", "shop") }},

		"a renamed component leaves its release":  {edit: func(w *world) { w.lists("d", "b"); w.installed("b", "shop") }, pruned: "component d"},
		"another phase has the release on record": {edit: func(w *world) { leaveOut(w); dropComponent(w); w.lists("c", "old") }, pruned: "component d"},
		"another phase has yet to take it": {edit: func(w *world) {
			dropComponent(w)
			w.want.Definition.Components = append(w.want.Definition.Components, v1alpha1.ZarfComponent{Name: "e", Charts: []v1alpha1.ZarfChart{{Name: "old", Namespace: "ns"}}})
		}, warning: "component d is not pruned yet"},
		"another package has the release": {edit: func(w *world) { w.lists("b", "old"); w.installed("old", "blog") }, pruned: "release ns/old", warning: "of package blog"},
		"plain Helm has the release":      {edit: func(w *world) { w.lists("d", "old"); w.installed("old", "") }, warning: "lack zarf's label"},

		"another release owns the object": {edit: func(w *world) { dropChart(w); w.pruning.Objects.Live[oldMap] = ownership.Object{Owner: "ns/other"} },
			pruned: "release ns/old", warning: "now belongs to Helm release ns/other"},
		"a release that stays holds it too": {edit: func(w *world) {
			dropChart(w)
			w.release("a").Latest.Objects = []*unstructured.Unstructured{deployedBy("shop", "ConfigMap", "old")}
		}, pruned: "release ns/old"},
		"a volume claim": {edit: func(w *world) {
			w.lists("b", "old")
			w.installed("old", "shop", deployedBy("shop", "PersistentVolumeClaim", "data"))
		},
			pruned: "release ns/old", deleted: "old", warning: "kept, so that no data is lost: PersistentVolumeClaim ns/data"},
		"a claim that would go with its owner": {edit: func(w *world) {
			dropChart(w)
			claim := kube.Ref{Kind: "PersistentVolumeClaim", Namespace: "ns", Name: "data-0"}
			w.pruning.Objects.Data = []ownership.Held{{Ref: claim, Owners: []types.UID{w.pruning.Objects.Live[oldMap].UID}}}
		}, pruned: "release ns/old", deleted: "old", warning: "PersistentVolumeClaim ns/data-0"},

		"an action that cannot be filled in": {edit: func(w *world) { dropComponent(w); w.pruning.ActionFaults = map[string]error{"d": errors.New("no key")} }, refusal: "no key"},
		"this host's component":              {edit: func(w *world) { onHost(w, "tool@here", withActions) }, pruned: "component tool"},
		"another host's":                     {edit: func(w *world) { onHost(w, "tool@there", withActions) }},
		"whose actions are not known":        {edit: func(w *world) { onHost(w, "tool@here", receipt.Receipt{}) }, warning: "not on record"},
		"that was removed by hand":           {edit: func(w *world) { onHost(w, "tool@here", receipt.Receipt{Recorded: true}) }},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld()
			w.want.Prune, w.seen.Places = true, []string{"here"}
			w.pruning.Latest, w.pruning.Objects.Live = map[kube.ReleaseName]*kube.Release{}, map[kube.Ref]ownership.Object{}
			row.edit(w)
			p := w.plan(t)
			if row.refusal != "" {
				assert.ErrorContains(t, p.Refusal, row.refusal)
				return
			}
			assert.NilError(t, p.Refusal)
			var pruned, deleted []string
			for _, step := range p.Prune.Parts {
				pruned = append(pruned, step.Names()...)
			}
			for _, deletion := range p.Prune.Deletions {
				deleted = append(deleted, deletion.Ref.Name)
			}
			assert.Equal(t, strings.Join(pruned, ","), row.pruned)
			assert.Equal(t, strings.Join(deleted, ","), row.deleted)
			assert.Equal(t, p.Changes(), row.pruned != "")
			assert.Assert(t, cmp.Len(p.Deploy, 0))
			if kept := p.AllKept(w.want, w.seen).Warning(); kept != "" {
				p.Warnings = append(p.Warnings, kept)
			}
			assert.Equal(t, len(p.Warnings) > 0, row.warning != "", "%v", p.Warnings)
			assert.Assert(t, cmp.Contains(strings.Join(p.Warnings, "\n"), row.warning))
		})
	}
}
