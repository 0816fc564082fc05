package generate

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/tools/internal/collection"
	"github.com/zarf-ansible/zarf-ansible/tools/internal/released"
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
	assert.NilError(t, files.addModule(described(), collection.Entry{}, nil))
	page := string(files["docs/reference/modules/zarf_a.md"])
	assert.Check(t, is.Contains(page, "| `password` | str | **required** | A \\| B. Masked in all output. |"))
	assert.Check(t, is.Contains(page, "| `rules[].kind` | str |  | Kind, or `*`. |"))
	assert.Check(t, is.Contains(string(files["collection/plugins/modules/zarf_a.py"]),
		"  password:\n    description: A | B. Masked in all output.\n    required: true\n    type: str\n"))
}

func TestPagesSayWhichVersionAddedEachName(t *testing.T) {
	files, m := Files{}, described()
	m.Returns = map[string]module.Return{"found": {Description: "Found.", Type: "bool", Returned: "always"}}
	added := released.Added{"zarf_a parameter": "1.0.0", "zarf_a parameter.rules.kind": "1.1.0", "zarf_a result.found": "1.2.0"}
	assert.NilError(t, files.addModule(m, collection.Entry{}, added))
	for _, want := range []string{"Do it. Added in 1.0.0.", "| Rules. |", "`*`. Added in 1.1.0. |", "Found. Added in 1.2.0. |"} {
		assert.Check(t, is.Contains(string(files["docs/reference/modules/zarf_a.md"]), want))
	}
	for _, want := range []string{"\nversion_added: 1.0.0\n", "\n        version_added: 1.1.0\n", "bool\n  version_added: 1.2.0\n"} {
		assert.Check(t, is.Contains(string(files["collection/plugins/modules/zarf_a.py"]), want))
	}
}

func TestRolesAndFiltersChangeOnlyInVersionAdded(t *testing.T) {
	const role, filter = "collection/roles/a/meta/argument_specs.yml", "collection/plugins/filter/b.py"
	files := Files{}
	assert.NilError(t, files.addHandWritten(fstest.MapFS{
		filter: {Data: []byte("name: b\noptions:\n")},
		role: {Data: []byte(`argument_specs:
  main:
    options:
      old:
        version_added: 9.0.0
        type: str
      new:
        description:
          - Text.
`)},
	}, released.Added{"role a main": "1.0.0", "role a main.new": "1.1.0", "filter b": "1.2.0"}))
	assert.Equal(t, string(files[filter]), "name: b\nversion_added: 1.2.0\noptions:\n")
	assert.Equal(t, string(files[role]), `argument_specs:
  main:
    version_added: 1.0.0
    options:
      old:
        type: str
      new:
        version_added: 1.1.0
        description:
          - Text.
`)
}

func TestPoorDocumentationIsRefused(t *testing.T) {
	for want, spoil := range map[string]func(*module.Description){
		"kind has no doc tag":  func(m *module.Description) { m.Options["rules"].Suboptions["kind"] = module.Option{} },
		"a YAML list of tasks": func(m *module.Description) { m.Examples = "name: a" },
		"Python string":        func(m *module.Description) { m.Examples += `# """` },
	} {
		m := described()
		spoil(&m)
		assert.Check(t, is.ErrorContains(Files{}.addModule(m, collection.Entry{}, nil), want))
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
