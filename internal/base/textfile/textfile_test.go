package textfile_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
)

func TestDecode(t *testing.T) {
	for _, saved := range []string{
		"a: é\n", "\ufeffa: é\r\n", "a: é\r",
		"\xff\xfea\x00:\x00 \x00\xe9\x00\r\x00\n\x00", "\xfe\xff\x00a\x00:\x00 \x00\xe9\x00\n",
	} {
		text, err := textfile.Decode([]byte(saved))
		assert.NilError(t, err)
		assert.Equal(t, string(text), "a: é\n", "%q", saved)
	}
	_, err := textfile.Decode([]byte("a: 1\nb: caf\xe9\n"))
	assert.ErrorContains(t, err, "line 2 is not UTF-8")
	_, err = textfile.Decode([]byte("a\x00:\x00 \x001\x00"))
	assert.ErrorContains(t, err, "save the file as UTF-8", "UTF-16 with no byte order mark")
}

func TestMapping(t *testing.T) {
	got, err := textfile.Mapping([]byte("# note\n---\nbase: &base {a: 1.30, b: yes}\nown:\n  <<: *base\n  b: true\n---\n"))
	assert.NilError(t, err)
	assert.DeepEqual(t, got["own"], map[string]any{"a": json.Number("1.30"), "b": true})
}

func TestJSONAsPythonWritesIt(t *testing.T) {
	got, err := textfile.Mapping([]byte(`{"a": "\ud83d\udc68 \\ud83d\\udc68 a\/b"}`))
	assert.NilError(t, err)
	assert.Equal(t, got["a"], "\U0001F468 \\ud83d\\udc68 a/b")
}

func TestRefusals(t *testing.T) {
	var bomb strings.Builder
	bomb.WriteString("a0: &a0 [x, x]\n")
	for level := 1; level < 40; level++ {
		fmt.Fprintf(&bomb, "a%d: &a%d [*a%d, *a%d]\n", level, level, level-1, level-1)
	}
	for text, want := range map[string]string{
		bomb.String(): "once its aliases are expanded",
		"a: " + strings.Repeat("[", 300) + strings.Repeat("]", 300):                              "nested deeper",
		"a: &a " + strings.Repeat("x", 100_000) + "\nb: [" + strings.Repeat("*a,", 30_000) + "]": "limit of 4 MiB",
		"a: [" + strings.Repeat("1,", 600_000) + "]":                                             "limit of 1000000 tokens",
		"a: &a [*a]":                "refers to itself",
		"a: 1\n---\nb: 2\n":         "line 3 starts a second YAML document",
		"a: 1\na: 2\n":              `line 2: the key "a" is there twice`,
		"a:\n\tb: 1\n":              "has tabs",
		"```yaml\na: 1\n```\n":      "line 1 starts with a Markdown fence",
		"a:\n\u00a0 b: 1\n  c: 2\n": "line 2 has a no-break space",
		"{\n// note\n\"a\": 1}":     "line 2 has a // comment",
		"- a\n":                     "expected a mapping",
	} {
		_, err := textfile.Mapping([]byte(text))
		assert.ErrorContains(t, err, want)
	}
}

func TestFurtherLimits(t *testing.T) {
	limits := textfile.Limits{Values: 20, Keys: 2, PathBytes: 1 << 20}
	assert.NilError(t, limits.Check([]byte("a: {b: 1, c: 2}\n---\nd: 3")))
	for text, want := range map[string]string{
		"a:\n  {b: 1, c: 2, d: 3}":                             "the mapping at line 2 is past the limit of 2 keys",
		"-\n-\n-\n":                                            "limit of 2 blank values",
		"a\n---\n---\nc":                                       "limit of 2 documents",
		"a: &a [1, 2, 3, 4, 5, 6]\nb: [*a, *a]":                "limit of 20 keys and values",
		strings.Repeat("# note\n", 30) + "a: 1":                "limit of 20 keys and values",
		"? " + strings.Repeat("k", 1<<18) + "\n: [1, 2, 3, 4]": "paths",
	} {
		err := limits.Check([]byte(text))
		assert.ErrorIs(t, err, textfile.ErrLimit)
		assert.ErrorContains(t, err, want)
	}
}

func TestBoundedCountsNeitherTextNorSyntax(t *testing.T) {
	assert.NilError(t, textfile.Bounded([]byte("csv: |\n  "+strings.Repeat("1,", 2_000_000))))
	assert.NilError(t, textfile.Bounded([]byte("a: [")))
}

func TestReadHasALimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "large.yaml")
	assert.NilError(t, os.WriteFile(path, nil, 0o600))
	assert.NilError(t, os.Truncate(path, textfile.MaxSize+1))
	_, err := textfile.Read(path)
	assert.ErrorContains(t, err, "larger than the limit of 32 MiB")
}

func FuzzMapping(f *testing.F) {
	for _, seed := range []string{"a: &x {b: 1}\nc: {<<: [*x, *x]}", "\xff\xfea\x00:\x00", `{"a": [1e3, null]}`, "? [a]\n: !!bool b"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		text, err := textfile.Decode(raw)
		if err != nil {
			return
		}
		if mapping, err := textfile.Mapping(text); err == nil {
			_, err = json.Marshal(mapping)
			assert.NilError(t, err)
		}
	})
}
