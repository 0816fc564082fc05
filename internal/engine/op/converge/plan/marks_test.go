package plan

import (
	"errors"
	"slices"
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"gotest.tools/v3/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

func TestOnlyAMarkThatIsNewsIsStored(t *testing.T) {
	declared := []v1alpha1.InteractiveVariable{{Variable: v1alpha1.Variable{Name: "LICENCE", Sensitive: true}}}
	for name, row := range map[string]struct {
		edit func(*world)
		want receipt.Marks
	}{
		"listed":            {func(w *world) { w.want.Params.SensitiveVariables = []string{"licence"} }, receipt.Marks{"variable LICENCE"}},
		"all values":        {func(w *world) { w.want.Params.SensitiveValues = []string{"."} }, receipt.Marks{"value ."}},
		"newly declared":    {func(w *world) { w.want.Definition.Variables = declared }, receipt.Marks{"variable LICENCE"}},
		"always declared":   {func(w *world) { w.want.Definition.Variables, w.seen.Record.Data.Variables = declared, declared }, nil},
		"secret by name":    {func(w *world) { w.want.Params.SensitiveVariables = []string{"DB_PASSWORD"} }, nil},
		"another package's": {func(w *world) { w.want.Params.SensitiveVariables = []string{"OTHER"} }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld()
			w.set("LICENCE", "abc")
			w.set("DB_PASSWORD", "def")
			w.writeReceipts()
			row.edit(w)
			p := w.plan(t)
			assert.DeepEqual(t, w.seen.Marks(w.want), row.want)
			assert.Assert(t, !p.Changes())
			assert.Equal(t, p.Bookkeeping, row.want != nil)
			assert.Equal(t, len(p.Marks.Trace) > 0, row.want != nil)
		})
	}
}

func TestRelabellingShowsNoSecret(t *testing.T) {
	const field = "Namespace/shop /metadata/annotations/licence"
	marked := func(w *world) {
		w.seen.Receipts.Marks, w.want.CheckMode = []string{"variable LICENCE"}, true
		namespace := drift.BareNamespace("shop")
		namespace.SetAnnotations(map[string]string{"licence": "rendered"})
		w.rendered["b"].Releases[0].Namespaces = []*unstructured.Unstructured{namespace}
		w.rendered["b"].Sensitive = []string{field}
	}
	for name, row := range map[string]struct {
		edit     func(*world)
		value    string
		isMasked bool
	}{
		"a plain value":            {func(*world) {}, "stored", false},
		"where a secret has been":  {func(w *world) { w.receipt("b").Sensitive = []string{field} }, "stored", true},
		"a receipt before a mark":  {marked, "rendered", true},
		"that no render can amend": {func(w *world) { marked(w); w.candidateErr = errors.New("no value") }, redact.Placeholder, false},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld()
			w.receipt("b").NamespaceAnnotations = map[string]map[string]string{"shop": {"licence": "stored"}}
			w.seen.Relabelling = &drift.Report{}
			row.edit(w)
			p := w.plan(t)
			assert.Equal(t, p.namespaces["shop"].Annotations["licence"], row.value)
			assert.Equal(t, slices.Contains(p.Diff.Masker.Fields, field), row.isMasked)
		})
	}
}
