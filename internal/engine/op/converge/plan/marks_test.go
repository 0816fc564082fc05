package plan

import (
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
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
