package plan

import (
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/preview"
)

func TestTheDiffListsEachChangeOnceAndWhatIsUnknown(t *testing.T) {
	namespace := drift.Change{Ref: kube.Ref{Kind: "Namespace", Name: "ns"}, Action: drift.Create}
	service := drift.Change{Ref: kube.Ref{Kind: "Service", Name: "b"}, Action: drift.Update}
	w := newWorld()
	w.drift("a")
	w.live["b"].AlteredFiles = []string{"file x is missing"}
	w.dryRun("a").Changes, w.dryRun("b").Changes = []drift.Change{namespace}, []drift.Change{namespace, service}
	w.dryRun("c").Changes = []drift.Change{{Action: drift.Delete}}
	w.rendered["b"].Releases[0].Incomplete = []string{"an action"}

	p := w.plan(t)
	assert.DeepEqual(t, p.Diff.Changes, []drift.Change{namespace, service})
	assert.Assert(t, cmp.Len(p.Diff.Unknowns, 1))
	assert.Equal(t, p.Diff.Unknowns[0].Prepared, "The diff of release ns/b is incomplete: it depends on an action.\n")
	assert.Equal(t, p.Notes(true), "b: file x is missing\n")
	assert.Equal(t, p.Notes(false), "a: Service a is missing\nb: file x is missing\n")
}

func TestWhatTheDiffMasks(t *testing.T) {
	declared := []v1alpha1.InteractiveVariable{{Variable: v1alpha1.Variable{Name: "KEY", Sensitive: true}, Default: "x"}}
	secretAction := func(w *world) {
		w.component("b").Actions.OnDeploy.Before = command("KEY")
		w.want.Definition.Variables = declared
	}
	for name, c := range map[string]struct {
		edit func(*world)
		want preview.Masker
	}{
		"where secrets were, and will be": {func(w *world) {
			w.receipt("a").Sensitive, w.rendered["b"].Sensitive = []string{"old"}, preview.Fields{"new"}
		}, preview.Masker{Fields: preview.Fields{"new", "old"}}},
		"a receipt says where they are": {func(w *world) { w.want.Definition.Variables = declared }, preview.Masker{}},
		"none does":                     {func(w *world) { w.want.Definition.Variables, w.release("b").Hash = declared, "other" }, preview.Masker{HideOld: true}},
		"the earlier build had one":     {func(w *world) { w.seen.Record.Data.Variables, w.release("b").Hash = declared, "other" }, preview.Masker{HideOld: true}},
		"an action's, with a render":    {secretAction, preview.Masker{}},
		"an action's, with none":        {func(w *world) { secretAction(w); w.rendered["b"].Releases[0].Unrendered = true }, preview.Masker{HideAll: true}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld()
			deployingB(c.edit)(w)
			assert.DeepEqual(t, w.plan(t).Diff.Masker, c.want)
		})
	}
}
