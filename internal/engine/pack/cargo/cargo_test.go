package cargo

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"gotest.tools/v3/assert"
)

func TestOnlyTheVeryContentIsABlob(t *testing.T) {
	content := strings.Repeat("x", bufferSize+worthACore)
	blob := BlobOf([]byte(content))
	var copied bytes.Buffer
	assert.NilError(t, blob.Copy(t.Context(), &copied, iotest.HalfReader(strings.NewReader(content))))
	assert.Assert(t, copied.String() == content)
	for _, other := range []string{"", content[1:], content + "x", "y" + content[1:]} {
		assert.ErrorIs(t, blob.Copy(t.Context(), io.Discard, strings.NewReader(other)), ErrMismatch)
	}
	assert.ErrorIs(t, blob.Copy(t.Context(), io.Discard, iotest.ErrReader(io.ErrUnexpectedEOF)), io.ErrUnexpectedEOF)

	copied.Reset()
	assert.ErrorIs(t, BlobOf([]byte("x")).Copy(t.Context(), &copied, strings.NewReader(content)), ErrMismatch)
	assert.Equal(t, copied.Len(), 2, "content that goes on must not fill the disk")
}

func TestNoNameInAnEntryLeavesItsFolder(t *testing.T) {
	definition := BlobOf([]byte("definition"))
	label := Label{Name: "../../etc/x", Version: "/..\\1 é", Kind: Package, Identity: definition.Sum}
	assert.Equal(t, label.Stem(), "zarf-package-.._.._etc_x-_.._1__")
	for _, name := range []string{"", ".", "..", "../x", "/x", "a/../../x", "a//b", `..\x`, "a\x00"} {
		_, err := NewEntry(label, nil, map[string]Blob{PackageDefinition: definition, name: definition})
		assert.ErrorContains(t, err, "points outside", name)
	}
	for _, blob := range []Blob{{Sum: "../" + definition.Sum[3:]}, {}, {definition.Sum, -1}, {definition.Sum, 1 << 62}} {
		_, err := NewEntry(label, nil, map[string]Blob{PackageDefinition: definition, "x": blob})
		assert.ErrorContains(t, err, "no valid checksum and size")
	}
	_, err := NewEntry(label, nil, map[string]Blob{PackageDefinition: BlobOf(nil)})
	assert.ErrorContains(t, err, "identity is not valid")
	label.Name = "shop\x1b[2J"
	_, err = NewEntry(label, nil, map[string]Blob{PackageDefinition: definition})
	assert.ErrorContains(t, err, "its name")
}

func TestHoldings(t *testing.T) {
	a, b := SumOf([]byte("a")), SumOf([]byte("b"))
	text := string(Holdings{a: true, b: true}.Text())
	for name, test := range map[string]struct {
		text, problem string
		held          Holdings
	}{
		"as written":       {text: text, held: Holdings{a: true, b: true}},
		"of an empty site": {text: string(Holdings{}.Text()), held: Holdings{}},
		"after a review":   {text: "# approved\n\n" + strings.ToUpper(strings.Replace(text, "sha256:"+string(a), "  ", 1)), held: Holdings{b: true}},
		"empty":            {problem: "does not start with"},
		"another file":     {text: string(a) + "  shop.tar.zst\n", problem: "does not start with"},
		"cut short":        {text: text[:len(text)-9], problem: "line 4 is not a digest"},
		"two joined":       {text: text + text, problem: "line 5 starts a second site's"},
		"newer":            {text: strings.Replace(text, "format 1", "format 2", 1), problem: "upgrade the collection"},
	} {
		held, err := ParseHoldings([]byte(test.text))
		if test.problem != "" {
			assert.ErrorContains(t, err, test.problem, name)
			continue
		}
		assert.NilError(t, err, name)
		assert.DeepEqual(t, held, test.held)
	}
	assert.DeepEqual(t, Common(Holdings{a: true, b: true}, Holdings{b: true}), Holdings{b: true})
	assert.DeepEqual(t, Common(), Holdings{})
}

func TestAPipeOrAnOversizedFileIsRefusedUnread(t *testing.T) {
	pipe, large := filepath.Join(t.TempDir(), "pipe"), filepath.Join(t.TempDir(), "large")
	assert.NilError(t, errors.Join(syscall.Mkfifo(pipe, 0o600), os.WriteFile(large, nil, 0o600), os.Truncate(large, 1<<40)))
	_, err := ReadFile(pipe, 1<<20)
	assert.ErrorContains(t, err, "not a regular file")
	_, err = ReadFile(large, 1<<20)
	assert.ErrorContains(t, err, "larger than the limit of 1 MiB")
	assert.ErrorContains(t, Decode([]byte(`{"format":1,"a":[`+strings.Repeat("{},", maxObjects)+"{}]}"), 1, new(any)), "more than the limit")
}

func TestTooLittleRoomIsAFullDisk(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "not/yet")
	assert.NilError(t, CheckRoom(folder, 1))
	assert.ErrorContains(t, ExplainWrite(CheckRoom(folder, 1<<62), "dest", folder, "Free some"), "A disk is full. Free some")
}
