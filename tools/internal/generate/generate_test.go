package generate

import (
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/tools/internal/collection"
)

func described() module.Description {
	return module.Description{
		Name: "zarf_a", Short: "Do it", Examples: "- name: Do it\n",
		Options: map[string]module.Option{
			"password": {Description: "A | B.", Type: "str", Required: true, Secret: true},
			"rules":    {Description: "Rules.", Type: "list", Elements: "dict", Suboptions: map[string]module.Option{"kind": {Description: "Kind, or C(*).", Type: "str"}}},
		},
	}
}

func TestPagesShowTheSchema(t *testing.T) {
	files := Files{}
	assert.NilError(t, files.addModule(described(), collection.Entry{}))
	page := string(files["docs/reference/modules/zarf_a.md"])
	assert.Check(t, is.Contains(page, "| `password` | str | **required** | A \\| B. Masked in all output. |"))
	assert.Check(t, is.Contains(page, "| `rules[].kind` | str |  | Kind, or `*`. |"))
	assert.Check(t, is.Contains(string(files["collection/plugins/modules/zarf_a.py"]),
		"  password:\n    description: A | B. Masked in all output.\n    required: true\n    type: str\n"))
}

func TestPoorDocumentationIsRefused(t *testing.T) {
	for want, spoil := range map[string]func(*module.Description){
		"kind has no doc tag":  func(m *module.Description) { m.Options["rules"].Suboptions["kind"] = module.Option{} },
		"a YAML list of tasks": func(m *module.Description) { m.Examples = "name: a" },
		"Python string":        func(m *module.Description) { m.Examples += `# """` },
	} {
		m := described()
		spoil(&m)
		assert.Check(t, is.ErrorContains(Files{}.addModule(m, collection.Entry{}), want))
	}
}

func TestCheckNamesEveryStaleFile(t *testing.T) {
	root, files := t.TempDir(), Files{"a/edited": []byte("a"), "a/kept": []byte("b"), "removed": nil}
	assert.NilError(t, files.Write(root))
	assert.NilError(t, files.Check(root))
	assert.NilError(t, os.WriteFile(filepath.Join(root, "a/edited"), []byte("c"), 0o644))
	assert.NilError(t, os.Remove(filepath.Join(root, "removed")))
	assert.ErrorContains(t, files.Check(root), "commit them:\n  a/edited\n  removed")
}
