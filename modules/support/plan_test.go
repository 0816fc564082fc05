package support

import (
	"bytes"
	"errors"
	"os"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/modules/support/internal/archive"
)

func TestPlan(t *testing.T) {
	index, log := archive.File{Name: "index.txt", Text: "a"}, archive.File{Name: "app.log", Text: "b"}
	whole, bare := archive.SumsOf([]archive.File{index, log}), archive.SumsOf([]archive.File{index})
	for name, row := range map[string]struct {
		edit           func(*observed)
		reason, keepAs string
		refused        bool
	}{
		"the same":                 {edit: func(*observed) {}},
		"the same, and read-only":  {edit: func(o *observed) { o.found.unwritable = errors.New("no") }},
		"missing":                  {edit: func(o *observed) { o.found = present{} }, reason: "missing"},
		"damaged":                  {edit: func(o *observed) { o.found.sums = nil }, reason: "damaged"},
		"readable by others":       {edit: func(o *observed) { o.found.mode = 0o644 }, reason: "mode"},
		"healthier":                {edit: func(o *observed) { o.wanted = bare }, reason: "different"},
		"different, and read-only": {edit: func(o *observed) { o.wanted, o.found.unwritable = bare, errors.New("no") }, reason: "different", refused: true},
		"an outage keeps the last": {edit: func(o *observed) { o.wanted, o.reached = bare, false }, reason: "different", keepAs: "b.kept"},
		"a second outage does not": {edit: func(o *observed) { o.wanted, o.found.sums, o.reached = bare, archive.Sums{"index.txt": ""}, false }, reason: "different"},
	} {
		seen := observed{"b", present{exists: true, mode: 0o600, sums: whole, spareName: "b.kept"}, whole, true}
		row.edit(&seen)
		decided, reason := decide(seen), ""
		if decided.Changes() {
			reason = decided.Reasons[0].Reason
		}
		assert.Check(t, reason == row.reason && decided.keepAs == row.keepAs && (decided.Refusal != nil) == row.refused, "%s: %+v", name, decided)
	}
}

func TestABundleOfFormat1IsKnownAgain(t *testing.T) {
	found, err := inspect("testdata/format-1.tar.gz")
	assert.NilError(t, err)
	assert.Assert(t, found.exists && found.sums["index.txt"] != "")

	newer := t.TempDir() + "/newer.tar.gz"
	sample, err := os.ReadFile("testdata/format-1.tar.gz")
	assert.NilError(t, err)
	assert.NilError(t, os.WriteFile(newer, bytes.Replace(sample, []byte("format 1"), []byte("format 2"), 1), 0o600))
	_, err = inspect(newer)
	assert.ErrorContains(t, err, "a newer airgap.zarf wrote")
}
