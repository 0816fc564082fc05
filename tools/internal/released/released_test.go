package released

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
)

const withAddedParameter = `"added":{"type":"str"},"timeout":`

// checkout unpacks testdata/checkout.txt, with each pair of texts replaced.
func checkout(t *testing.T, replacements ...string) Checkout {
	t.Helper()
	text, err := os.ReadFile("testdata/checkout.txt")
	assert.NilError(t, err)
	for i := 0; i < len(replacements); i += 2 {
		assert.Assert(t, cmp.Contains(string(text), replacements[i]))
	}
	files, err := txtar.FS(txtar.Parse([]byte(strings.NewReplacer(replacements...).Replace(string(text)))))
	assert.NilError(t, err)
	root := t.TempDir()
	assert.NilError(t, os.CopyFS(root, files))
	assert.NilError(t, os.Chmod(filepath.Join(root, "program"), 0o700))
	return Checkout{Root: root, Binaries: []string{filepath.Join(root, "program")}}
}

func TestCheck(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "released")
	assert.ErrorContains(t, checkout(t).Check(t.Context(), folder), "make renew-released")
	assert.NilError(t, checkout(t).Renew(t.Context(), folder))

	for _, test := range []struct{ old, replacement, want string }{
		{`"timeout":`, withAddedParameter, ""},
		{`"default":"5m"`, `"default":"1m"`, `zarf_one parameter.timeout: the default changed from "5m" to "1m"`},
		{`"kind":`, `"sort":`, "zarf_one parameter.rules.kind: removed"},
		{`"reasons":`, `"causes":`, "zarf_one result.zarf.reasons: removed"},
		{"zarf_namespace: zarf", "zarf_namespace: other", "role state main.zarf_namespace: the default changed"},
		{"{type: str}", "{type: str, required: true}", "role state main.zarf_namespace: now required"},
		{"playbooks/site.yml", "playbooks/other.yml", "playbook site: removed"},
	} {
		err := checkout(t, test.old, test.replacement).Check(t.Context(), folder)
		if test.want == "" {
			assert.Check(t, err, test.replacement)
		} else {
			assert.Check(t, cmp.ErrorContains(err, test.want))
		}
	}
}

func TestRenewKeepsAdditionsAndRefusesBreaks(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "released")
	assert.NilError(t, checkout(t).Renew(t.Context(), folder))
	assert.NilError(t, checkout(t, `"timeout":`, withAddedParameter).Renew(t.Context(), folder))
	assert.ErrorContains(t, checkout(t).Renew(t.Context(), folder), "parameter.added: removed")
	assert.ErrorContains(t, checkout(t).Check(t.Context(), folder), "parameter.added: removed")
}

func TestRenewNotesTheVersionThatBroughtEachName(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "released")
	const withAddedRules = `"more":{"type":"dict","suboptions":{"kind":{"type":"str"}}},"timeout":`
	assert.NilError(t, checkout(t).Renew(t.Context(), folder))
	assert.NilError(t, checkout(t, `"timeout":`, withAddedRules, "1.0.0", "1.1.0").Renew(t.Context(), folder))
	assert.NilError(t, checkout(t, `"timeout":`, withAddedRules, "1.0.0", "1.2.0").Renew(t.Context(), folder))

	added, err := ReadAdded(folder)
	assert.NilError(t, err)
	maps.DeleteFunc(added, func(_, version string) bool { return version == "" })
	assert.DeepEqual(t, added, Added{
		"zarf_one parameter": "1.0.0", "zarf_one result": "1.0.0", "role state main": "1.0.0", "playbook site": "1.0.0",
		"filter order": "1.0.0", "zarf_one parameter.more": "1.1.0",
	})
}

func TestEditingALineRecordsThatBreakAndNoOther(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "released")
	path := filepath.Join(folder, ansibleFile)
	assert.NilError(t, checkout(t).Renew(t.Context(), folder))
	changed := checkout(t, `"5m"`, `"1m"`)
	assert.ErrorContains(t, changed.Check(t.Context(), folder), "edit its line in "+path)

	baseline, err := os.ReadFile(path)
	assert.NilError(t, err)
	edited := strings.Replace(string(baseline), `"5m"`, `"1m"`, 1)
	assert.NilError(t, os.WriteFile(path, []byte(edited), 0o600))
	assert.NilError(t, changed.Check(t.Context(), folder))

	changedTwice := checkout(t, `"5m"`, `"1m"`, `"kind":`, `"sort":`)
	assert.ErrorContains(t, changedTwice.Check(t.Context(), folder), "parameter.rules.kind: removed")
}
