package api

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

func TestAPullKeepsAFileThatItDidNotWrite(t *testing.T) {
	t.Parallel()
	own := fixture.Copy(t, describedPackage(t))
	folder, name := filepath.Split(own)
	ownSum := sumsIn(t, folder)[name]
	tools.WriteFiles(t, folder, fixture.Files{name + ".kept": "an earlier one"})
	pull := func(build string, options ...ansible.Option) ansible.Task {
		t.Helper()
		served := filepath.Dir(describedPackage(t, fixture.Rebuild(build)))
		web := httptest.NewServer(http.FileServer(http.Dir(served)))
		defer web.Close()
		args := ansible.Args{"package": web.URL + "/" + name, "output_directory": folder}
		args["shasum"] = sumsIn(t, served)[name]
		return ansible.Direct(t, "zarf_package_pull", args, options...).Is(t, ansible.Changed)
	}

	assert.Assert(t, cmp.Contains(pull("a", ansible.Check()).Text("warnings"), "with .kept.2 after its name"))
	assert.Assert(t, cmp.Len(sumsIn(t, folder), 2))
	pull("a")
	pull("b") // It replaces its own file.
	found := sumsIn(t, folder)
	assert.DeepEqual(t, slices.Sorted(maps.Keys(found)), []string{name, name + ".kept", name + ".kept.2"})
	assert.Equal(t, found[name+".kept.2"], ownSum)
	assert.Equal(t, tools.ReadFile(t, folder, name+".kept"), "an earlier one")
}

func TestAnSBOMDoesNotOverwriteAFileOfTheUsers(t *testing.T) {
	t.Parallel()
	const name = "zarf-component-app.json"
	key, dest := fixture.Key(t, "stack"), t.TempDir()
	args := ansible.Args{"package": describedPackage(t, fixture.WithSBOMs(), fixture.Signed(key), fixture.Split())}
	tools.WriteFiles(t, dest, fixture.Files{name: "mine"})
	assert.Assert(t, cmp.Contains(writeSBOMs(t, dest, args, ansible.Check()).Text("warnings"), "so it is kept"))
	assert.Assert(t, cmp.Len(sumsIn(t, dest), 1))
	writeSBOMs(t, dest, args).Is(t, ansible.Changed, "wrote 4")
	assert.Equal(t, tools.ReadFile(t, dest, name+".kept"), "mine")
	writeSBOMs(t, dest, args).Is(t, ansible.OK)
}
