package receipt

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/internal/base/environ"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/document"
)

func plainJSON(t *testing.T, data []byte) (plain any) {
	t.Helper()
	assert.NilError(t, json.Unmarshal(data, &plain))
	return plain
}

// The samples are what released modules store. Never edit one: add another when the format grows.
func TestFormat1OpensWhole(t *testing.T) {
	for _, sample := range []string{"format-1.json", "format-1-with-chart-facts.json", "format-1-with-underway-1.json", "format-1-with-lookups-1.json", "format-1-with-reads.json"} {
		t.Run(sample, func(t *testing.T) { opensWhole(t, "testdata/"+sample) })
	}
}

func opensWhole(t *testing.T, sample string) {
	stored, err := os.ReadFile(sample)
	assert.NilError(t, err)
	set, err := parse(stored, "the sample")
	assert.NilError(t, err)
	assert.Check(t, cmp.Len(set.Unknown, 0))
	for _, receipt := range set.Receipts {
		assert.Check(t, cmp.Len(receipt.Unknown, 0))
	}
	web := set.Receipts[Key("web", "")]
	assert.Assert(t, web.HasInput("variable MESSAGE", "hello") && !web.HasInput("variable MESSAGE", "other"))

	written, err := document.Marshal(set)
	assert.NilError(t, err)
	assert.DeepEqual(t, plainJSON(t, written), plainJSON(t, stored))
}

func TestAWriterKeepsWhatItDoesNotKnow(t *testing.T) {
	set, err := parse([]byte(`{"format": 1, "later": [1], "receipts": {"web": {"void": true, "newer": {"a": 1}}}}`), "here")
	assert.NilError(t, err)
	set.Put("web", Receipt{Identity: "aa"})
	written, err := document.Marshal(set)
	assert.NilError(t, err)
	assert.Equal(t, string(written), `{"format":1,"later":[1],"package":"","receipts":{"web":{"identity":"aa","newer":{"a":1}}}}`)
}

func TestUnreadableReceiptsNameTheirCure(t *testing.T) {
	_, err := parse([]byte(`{"format": 2, "receipts": []}`), "here")
	assert.ErrorContains(t, err, "here has format 2, and this module reads format 1: a newer airgap.zarf wrote it")
	_, err = parse([]byte("not JSON"), "here")
	assert.ErrorContains(t, err, "here is damaged; delete it")
}

func TestLocalStore(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	store := OnHost(environ.Env{}, Subject{Package: "tools"})
	set, err := store.Load(t.Context())
	assert.NilError(t, err)
	made := Receipt{}
	made.SetInput("variable PASSWORD", "hunter2")
	set.Put(Key("cli", Host()), made)
	assert.NilError(t, store.Save(t.Context(), set))

	stored, err := os.ReadFile(store.Path())
	assert.NilError(t, err)
	assert.Assert(t, !strings.Contains(string(stored), "hunter2"))
	set, err = store.Load(t.Context())
	assert.NilError(t, err)
	assert.Assert(t, set.Receipts[Key("cli", Host())].HasInput("variable PASSWORD", "hunter2"))

	set.Drop("cli")
	assert.NilError(t, store.Save(t.Context(), set))
	_, err = os.Stat(store.Path())
	assert.ErrorIs(t, err, os.ErrNotExist)
}

func FuzzParse(f *testing.F) {
	f.Add(`{"format": 1, "x": null, "receipts": {"a": null, "b": {"files": [{}], "y": 1}}}`)
	f.Add(`null`)
	f.Fuzz(func(t *testing.T, text string) {
		set, err := parse([]byte(text), "here")
		if err != nil {
			return
		}
		written, err := document.Marshal(set)
		assert.NilError(t, err)
		_, err = parse(written, "here")
		assert.NilError(t, err)
	})
}

func TestWhoLeftAReleaseUnsettled(t *testing.T) {
	stored, err := os.ReadFile("testdata/format-1-with-underway-1.json")
	assert.NilError(t, err)
	set, err := parse(stored, "the sample")
	assert.NilError(t, err)
	for name, row := range map[string]struct {
		latest kube.Release
		isOurs bool
	}{
		"our upgrade":                   {kube.Release{Name: "web", Revision: 4, Status: "pending-upgrade"}, true},
		"our install, counted afresh":   {kube.Release{Name: "web", Revision: 1, Status: "pending-install"}, true},
		"our uninstall":                 {kube.Release{Name: "old", Revision: 2, Status: "uninstalling"}, true},
		"one that came after ours":      {kube.Release{Name: "web", Revision: 5, Status: "pending-upgrade"}, false},
		"an uninstall of what we wrote": {kube.Release{Name: "web", Revision: 4, Status: "uninstalling"}, false},
		"a release that we never began": {kube.Release{Name: "db", Revision: 4, Status: "pending-upgrade"}, false},
		"one that has settled":          {kube.Release{Name: "web", Revision: 4, Status: "failed"}, false},
	} {
		row.latest.Namespace = "north"
		assert.Check(t, cmp.Equal(set.LeftUnsettled(&row.latest), row.isOurs), name)
	}
	_, err = parse([]byte(`{"format": 1, "underway": {"format": 2}}`), "here")
	assert.ErrorContains(t, err, "upgrade the collection")
}
