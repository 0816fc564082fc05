package collection

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
	"gotest.tools/v3/fs"
)

func repository(t *testing.T) *fs.Dir {
	t.Helper()
	return fs.NewDir(t, "repository", fs.WithDir(Source,
		fs.WithFile("galaxy.yml", "{namespace: a, name: b, version: 1.0.0, build_ignore: [extensions]}"),
		fs.WithDir("extensions", fs.WithFile("bundle", "")),
		fs.WithDir("meta", fs.WithDir("modules"), fs.WithFile("manual.yml", "zarf_manual: [docs/guides]")),
		fs.WithDir("plugins", fs.WithFile("one.py", "pass\n"), fs.WithDir("__pycache__", fs.WithFile("one.pyc", ""))),
	), fs.WithDir("docs", fs.WithDir("guides", fs.WithFile("a.md", "")), fs.WithDir("contributing", fs.WithFile("b.md", ""))))
}

func pack(t *testing.T, root string) string {
	t.Helper()
	contents, err := Gather(t.Context(), root, nil)
	assert.NilError(t, err)
	tarball := filepath.Join(t.TempDir(), "a.tar.gz")
	assert.NilError(t, contents.Pack(tarball))
	return tarball
}

func TestTarballHasTheManualAndNothingIgnored(t *testing.T) {
	file, err := os.Open(pack(t, repository(t).Path()))
	assert.NilError(t, err)
	defer file.Close()
	plain, err := gzip.NewReader(file)
	assert.NilError(t, err)
	var names []string
	for archive := tar.NewReader(plain); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		assert.NilError(t, err)
		names = append(names, header.Name)
	}
	assert.DeepEqual(t, names, []string{
		"MANIFEST.json", "FILES.json", "docs/", "docs/guides/", "docs/guides/a.md", "meta/", "meta/manual.yml", "plugins/", "plugins/one.py",
	})
}

func TestTarballDependsOnlyOnContents(t *testing.T) {
	other := repository(t)
	assert.NilError(t, os.Chmod(other.Join(Source, "plugins/one.py"), 0o600))
	first, err := os.ReadFile(pack(t, repository(t).Path()))
	assert.NilError(t, err)
	second, err := os.ReadFile(pack(t, other.Path()))
	assert.NilError(t, err)
	assert.DeepEqual(t, first, second)
}

func TestGatherRefusesWhatIsNotAModulesProgram(t *testing.T) {
	root := repository(t)
	self, err := os.Executable()
	assert.NilError(t, err)
	_, err = Gather(t.Context(), root.Path(), []string{self})
	assert.Check(t, is.ErrorContains(err, "no module of the collection runs a program named"))
	_, err = Gather(t.Context(), root.Path(), []string{root.Join("missing")})
	assert.Check(t, is.ErrorContains(err, "make build"))
}
