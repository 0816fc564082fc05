package inputs

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/pkg/value"
	"gotest.tools/v3/assert"
)

func TestValuesAreReadAsZarfReadsThem(t *testing.T) {
	texts := []string{"a: {on: 1, 0x10: 2, 1.5: 3, true: 4}", "a: &a {x: 1}\nb: &b {x: 2, z: 2}\nc: {z: 0, <<: [*a, *b]}\nd: {<<: *a, x: 3}"}
	for scalar := range strings.SplitSeq("yes|true|True|tRue|'true'|~||Null|0|0644|0o17|089|0x1F|0X1F|0b11|1_000|_1|+1|-1|-0x1|1.0|1.5|1e3|1.5e3|.5|1.|.|1:30|"+
		"2024-01-02|18446744073709551615|1.2.3|!!str 1|!!int '1'|!!float 1|!!binary aGk=|!own x", "|") {
		texts = append(texts, "a: "+scalar)
	}
	path := filepath.Join(t.TempDir(), "values.yaml")
	for _, text := range texts {
		assert.NilError(t, os.WriteFile(path, []byte(text+"\n"), 0o600))
		theirs, err := value.ParseLocalFile(t.Context(), path)
		assert.NilError(t, err, text)
		ours, err := parseValues([]byte(text), func(int, string) {})
		assert.NilError(t, err, text)
		want, _ := json.Marshal(theirs)
		got, _ := json.Marshal(ours)
		assert.Check(t, string(got) == string(want), "%s: %s, and for zarf %s", text, got, want)
	}
}
