package released

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
)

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
		{"func Open(", "func Added() {}\nfunc Open(", ""},
		{"func Hidden()", "func Renamed()", ""},
		{"func OfATool()", "func Renamed()", ""},
		{`"v1"`, `"v2"`, ""},
		{"func Open(", "func open(", "shared/store: Open: removed"},
		{"name string) (*Store", "name []byte) (*Store", "shared/store: Open: changed"},
		{"size int", "size []int", "old is comparable, new is not"},
		{"func (inner) Close()", "func (inner) close()", "Close"},
		{"interface{ Get() string }", "interface{ Get() string; Put() }", "Getter.Put: added"},
		{"Ratio = 0.5", "Ratio = 0.25", "Ratio: value changed"},
		{"modules/one/one.go", "modules/one/internal/one.go", "modules/one: the package was removed"},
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
	assert.NilError(t, checkout(t, "func Open(", "func Added() {}\nfunc Open(").Renew(t.Context(), folder))
	assert.ErrorContains(t, checkout(t).Renew(t.Context(), folder), "Added: removed")
	assert.ErrorContains(t, checkout(t).Check(t.Context(), folder), "Added: removed")
}
