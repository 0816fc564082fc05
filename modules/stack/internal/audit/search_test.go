package audit

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/inventory"
	"github.com/zarf-ansible/zarf-ansible/shared/module/moduletest"
)

// searched is the result of a call that was asked for find, and found one image to have that status.
func searched(find, status string) string {
	return fmt.Sprintf("{packages: [{name: db, status: ok}], run: {label: spring}, "+
		"clusters: [{find: [%s], images: [{reference: web, status: '%s'}]}]}", find, status)
}

func TestOnlyAClusterThatWasSearchedWholeIsClean(t *testing.T) {
	for result, want := range map[string]inventory.Status{
		searched("a", "clean"):   inventory.Clean,
		searched("a", "found"):   inventory.Found,
		searched("a", "unknown"): inventory.Unknown,
		searched("b", "found"):   inventory.Unknown,
		searched("", ""):         inventory.Unknown,
		"{unreachable: true}":    inventory.Unknown,
		"text":                   inventory.Unknown,

		"{packages: [{name: db, status: ok}]}":                                                 inventory.Unknown,
		"{packages: [{name: db, status: ok}], clusters: [{find: [a], imagesUnknown: denied}]}": inventory.Unknown,
		"{results: [" + searched("a", "clean") + ", {unreachable: true}]}":                     inventory.Unknown,
		"{results: [" + searched("a", "found") + ", {unreachable: true}]}":                     inventory.Found,
		"{results: [" + searched("a", "unknown") + ", " + searched("a", "clean") + "]}":        inventory.Clean,
	} {
		c := judge("site", parse(t, result))
		c.answer([]string{"a"})
		assert.Check(t, c.Find.Status == want && (c.Find.Reason != "") == (want == inventory.Unknown), "%s: %v", result, c.Find)
	}
}

func TestAnAuditOfSomeHostsKeepsTheOthers(t *testing.T) {
	dest := t.TempDir()
	path := filepath.Join(dest, "audit.json")
	audit := func(host, result string, find ...string) (map[string]any, report) {
		t.Helper()
		answer := moduletest.Run(t, Module("1"), map[string]any{
			"dest": dest, "hosts": []string{host}, "results": []any{parse(t, result)}, "fleet": []string{"new", "north", "south"}, "find": find,
		})
		var written report
		_ = json.Unmarshal([]byte(read(t, path)), &written)
		return answer, written
	}
	assert.NilError(t, os.WriteFile(path, []byte(read(t, "testdata/format-1.json")), 0o600))

	answer, r := audit("north", searched("a", "found"), "a")
	assert.Equal(t, answer["msg"], "1 cluster: 1 ok. The report keeps 1 more from earlier audits. Search: 1 found (north), 2 unknown, 0 clean")
	assert.Check(t, answer["passed"] == true && !r.Passed && r.Clusters[0].Label == "spring")
	assert.Check(t, r.Clusters[1].Time.Equal(sample(t).Time) && len(r.Clusters[1].Packages[0].Diffs) == 2)
	assert.DeepEqual(t, r.NotAudited, []string{"new"})

	_, r = audit("south", searched("a", "clean"), "a")
	assert.DeepEqual(t, r.Find, &search{Asked: []string{"a"}, Found: []string{"north"}, Unknown: []string{"new"}, Clean: []string{"south"}})
	_, r = audit("new", searched("", ""))
	assert.DeepEqual(t, r.Find, &search{Asked: []string{"a"}, Found: []string{"north"}, Unknown: []string{"new"}, Clean: []string{"south"}})
	_, r = audit("new", searched("b", "clean"), "b")
	assert.DeepEqual(t, r.Find, &search{Asked: []string{"b"}, Found: []string{}, Unknown: []string{"north", "south"}, Clean: []string{"new"}})

	for text, want := range map[string]string{`{"format": 1, "clus`: "damaged", "{}": "damaged", `{"format": 2, "clusters": 1}`: "newer release"} {
		assert.NilError(t, os.WriteFile(path, []byte(text), 0o600))
		answer, _ = audit("north", searched("", ""))
		assert.Check(t, cmp.Contains(answer["msg"], want))
		assert.Check(t, answer["failed"] == true && answer["passed"] == false && read(t, path) == text)
	}
}

func TestASearchedReportOpensWithEveryKey(t *testing.T) {
	const path = "testdata/format-1-search.json"
	r, err := load(path)
	assert.NilError(t, err)
	r.answer(nil)
	text, err := json.MarshalIndent(r, "", "  ")
	assert.NilError(t, err)
	assert.Equal(t, strings.ReplaceAll(string(text), `\u003c`, "<")+"\n", read(t, path))
}
