package scenario

import (
	"archive/tar"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"gotest.tools/v3/assert"
)

// SupportBundle holds the text of each file in a support bundle, by its name.
type SupportBundle map[string]string

// OpenSupportBundle requires a bundle that only its owner can read, of plain text files that its index lists.
func OpenSupportBundle(t *testing.T, path string) SupportBundle {
	t.Helper()
	file, err := os.Open(path)
	assert.NilError(t, err)
	defer file.Close()
	info, err := file.Stat()
	assert.NilError(t, err)
	assert.Equal(t, info.Mode(), os.FileMode(0o600))
	content, err := gzip.NewReader(file)
	assert.NilError(t, err)
	bundle, reader := SupportBundle{}, tar.NewReader(content)
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return bundle
		}
		assert.NilError(t, err)
		text, err := io.ReadAll(reader)
		assert.NilError(t, err)
		name := strings.TrimPrefix(header.Name, "support-bundle/")
		bundle[name] = string(text)
		assert.Check(t, utf8.Valid(text) && !strings.ContainsAny(bundle[name], "\x00\x1b"), name)
		assert.Check(t, strings.Contains(bundle["index.txt"], "\n"+name+" ") || name == "index.txt", name)
	}
}

// Shows requires a file to hold each phrase.
func (b SupportBundle) Shows(t *testing.T, name string, phrases ...string) {
	t.Helper()
	text, exists := b[name]
	assert.Check(t, exists, "the bundle has no %s:\n%s", name, b["index.txt"])
	for _, phrase := range phrases {
		assert.Check(t, strings.Contains(text, phrase), "%s lacks %q:\n%.3000s", name, phrase, text)
	}
}

// Hides requires that no file and no name holds one of the secrets, plain or as base64.
func (b SupportBundle) Hides(t *testing.T, secrets ...string) {
	t.Helper()
	for name, text := range b {
		for line := range strings.Lines(name + "\n" + text) {
			for _, secret := range secrets {
				encoded := base64.RawStdEncoding.EncodeToString([]byte(secret))
				leaks := strings.Contains(line, secret) || strings.Contains(line, encoded)
				assert.Check(t, !leaks, "%s: %s", name, line)
			}
		}
	}
}
