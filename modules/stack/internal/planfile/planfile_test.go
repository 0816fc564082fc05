package planfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
)

func TestTheSampleOpensHoweverItWasSaved(t *testing.T) {
	sample, err := os.ReadFile("testdata/format-1.plan")
	assert.NilError(t, err)
	want := Head{
		Digest: "sha256:" + strings.Repeat("0f3c5a1e9b7d2468", 4), Cluster: "north at https://192.0.2.10:6443",
		Time: time.Date(2026, 3, 1, 9, 30, 0, 0, time.UTC),
		Packages: []Package{
			{"ok", "db", "1.0.0", "1a2b3c4d5e6f", "00112233445566aa"},
			{"deploy", "shop (item 2)", "1.1.0", "6f5e4d3c2b1a", "00112233445566bb"},
			{"prune", "cache", "", "", "00112233445566cc"},
		},
	}
	for name, text := range map[string]string{
		"clean": string(sample), "on Windows": "\ufeff" + strings.ReplaceAll(string(sample), "\n", "\r\n"),
		"with a binary diff": string(sample) + "+\x00\xff\n",
	} {
		path := filepath.Join(t.TempDir(), name)
		assert.NilError(t, os.WriteFile(path, []byte(text), 0o600))
		start, err := ReadStart(path)
		assert.NilError(t, err)
		assert.DeepEqual(t, Parse(start), want)
	}
	want.Stack = "platform"
	assert.Assert(t, strings.HasPrefix(string(sample), want.String()))
}

func TestAPlanOfAnotherFormatGivesItsDigest(t *testing.T) {
	assert.DeepEqual(t, Parse("Plan of the stack\nDigest: sha256:a\n\n  deploy   shop 1.1.0\n"), Head{Digest: "sha256:a"})
}

func TestMoved(t *testing.T) {
	db, shop := Package{"ok", "db", "1.0.0", "b1", "d1"}, Package{"deploy", "shop", "1.1.0", "b2", "d2"}
	for want, now := range map[string][]Package{
		"": {db, shop},
		"shop is 1.2.0 now, and was 1.1.0 in the plan":                                       {db, {"deploy", "shop", "1.2.0", "b3", "d3"}},
		"shop is another build than the plan's":                                              {db, {"deploy", "shop", "1.1.0", "b3", "d3"}},
		"shop has other inputs than in the plan, or its objects in the cluster have changed": {db, {"deploy", "shop", "1.1.0", "b2", "d3"}},
		"shop has been converged since the plan was made":                                    {db, {"ok", "shop", "1.1.0", "b2", "d3"}},
		"shop is skipped now":                                                                {db, {"skipped", "shop", "1.1.0", "b2", ""}},
		"db needed no change in the plan, and needs one now":                                 {{"deploy", "db", "1.0.0", "b1", "d3"}, shop},
		"cache is not in the plan; db is in the plan, and no longer in the stack":            {{Name: "cache"}, shop},
	} {
		assert.Equal(t, strings.Join(Moved([]Package{db, shop}, now), "; "), want)
	}
}
