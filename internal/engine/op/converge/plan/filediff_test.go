package plan

import (
	"encoding/json"
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/preview"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
)

func TestWhatSecretsAnOldFileMayHold(t *testing.T) {
	file := drift.File{Path: "/etc/x", SHA256: "new"}
	setDB := func(w *world, key, value string) {
		db := map[string]any{"host": "a", "dsn": "a", "password": "a", key: value}
		w.want.Values = map[string]any{"db": db}
		text, err := json.Marshal(w.want.Values)
		assert.NilError(t, err)
		w.want.ValuesJSON = string(text)
	}
	noSecrets := func(w *world) {
		w.want.Definition.Variables, w.want.Params.SensitiveValues = w.want.Definition.Variables[:1], nil
	}
	for name, c := range map[string]struct {
		edit func(*world)
		want preview.OldSecrets
	}{
		"edited by hand":              {func(w *world) { w.receipt("a@here").Files = []drift.File{file} }, preview.SameSecrets},
		"a public variable":           {func(w *world) { w.set("GREETING", "b") }, preview.OtherSecrets},
		"a public value":              {func(w *world) { setDB(w, "host", "b") }, preview.OtherSecrets},
		"a package with no secret":    {func(w *world) { noSecrets(w); w.set("GREETING", "b") }, preview.SameSecrets},
		"an emptied variable":         {func(w *world) { w.set("PHRASE", "") }, preview.AnySecrets},
		"an emptied value":            {func(w *world) { noSecrets(w); setDB(w, "password", "") }, preview.AnySecrets},
		"a listed value":              {func(w *world) { setDB(w, "dsn", "") }, preview.AnySecrets},
		"a variable that was dropped": {func(w *world) { noSecrets(w); delete(w.want.Variables, "PHRASE") }, preview.AnySecrets},
		"with no receipt":             {func(w *world) { delete(w.seen.Receipts.Receipts, "a@here") }, preview.AnySecrets},
		"after a failed deploy":       {func(w *world) { w.receipt("a@here").Files, w.receipt("a@here").Void = []drift.File{file}, true }, preview.AnySecrets},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld()
			w.component("a").Files = []v1alpha1.ZarfFile{{Target: file.Path}}
			w.want.Definition.Variables = []v1alpha1.InteractiveVariable{{Variable: v1alpha1.Variable{Name: "GREETING"}}, {Variable: v1alpha1.Variable{Name: "PHRASE", Sensitive: true}}}
			w.want.Params.SensitiveValues = []string{"db.dsn"}
			w.set("GREETING", "a")
			w.set("PHRASE", "a")
			setDB(w, "host", "a")
			w.writeReceipts()
			w.live["a"].AlteredFiles = []string{"file /etc/x differs"}
			w.rendered["a"].FileChanges = []preview.FileChange{{After: render.FileText{File: file}}}
			c.edit(w)
			assert.Equal(t, w.plan(t).Diff.Files[0].Old, c.want)
		})
	}
}
