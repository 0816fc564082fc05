package api

import (
	"archive/tar"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/klauspost/compress/zstd"
	"gotest.tools/v3/assert"
)

type document = map[string]any

var builderVersion = regexp.MustCompile(`(?m)^  version: v0\.\d+\.\d+$`)

// builtByZarf1 copies a package, with zarf 1.0 as its builder and one pattern replaced in its zarf.yaml.
func builtByZarf1(t *testing.T, pkg, pattern, replacement string) string {
	t.Helper()
	compressed, err := os.Open(pkg)
	assert.NilError(t, err)
	defer compressed.Close()
	plain, err := zstd.NewReader(compressed)
	assert.NilError(t, err)
	defer plain.Close()

	var archive bytes.Buffer
	reader, writer := tar.NewReader(plain), tar.NewWriter(&archive)
	for header, err := reader.Next(); err != io.EOF; header, err = reader.Next() {
		assert.NilError(t, err)
		content, err := io.ReadAll(reader)
		assert.NilError(t, err)
		if header.Name == "zarf.yaml" {
			edit := regexp.MustCompile(pattern)
			assert.Assert(t, builderVersion.Match(content) && edit.Match(content), string(content))
			content = edit.ReplaceAll(builderVersion.ReplaceAll(content, []byte("  version: v1.0.0")), []byte(replacement))
			header.Size = int64(len(content))
		}
		assert.NilError(t, writer.WriteHeader(header))
		_, err = writer.Write(content)
		assert.NilError(t, err)
	}
	assert.NilError(t, writer.Close())
	path := filepath.Join(t.TempDir(), "zarf-package-newer-amd64.tar")
	assert.NilError(t, os.WriteFile(path, archive.Bytes(), 0o600))
	return path
}
