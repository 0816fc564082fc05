package history

import (
	"encoding/hex"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/versionskew"
)

func openText(t *testing.T, text []byte) (*History, error) {
	data, err := versionskew.Deflate(text)
	assert.NilError(t, err)
	return format.Open(&corev1.Secret{Data: map[string][]byte{"history.json.gz": data}})
}

func saved(t *testing.T, h *History) *History {
	var data map[string][]byte
	assert.NilError(t, h.fitting(func() (err error) {
		data, err = format.Pack(h)
		return err
	}))
	assert.Assert(t, len(data[format.Key]) <= corev1.MaxSecretSize)
	opened, err := format.Open(&corev1.Secret{Data: data})
	assert.NilError(t, err)
	return opened
}

func TestFormat1OpensWhole(t *testing.T) {
	text, err := os.ReadFile("testdata/format-1.json")
	assert.NilError(t, err)
	h, err := openText(t, text)
	assert.NilError(t, err)
	h = saved(t, h)
	assert.DeepEqual(t, h.Deploys()[0], Deploy{
		Number: 2, Time: "2026-12-26T10:05:00Z", Action: ActionDeploy, Version: "2.0.0", Identity: "bb", Source: "oci://registry.example.com/shop:2.0.0",
		Outcome: Unfinished, Components: []string{"web"}, ChangedInputs: []string{"value db.host", "variable DOMAIN"},
	})
	assert.Equal(t, h.Namespace, "staging")
	assert.DeepEqual(t, h.Entries[0].Origin, &Origin{Components: []string{"web"}, Installed: []string{"staging/cache"}, Created: []string{"ConfigMap staging/cache"}})
	good := h.LastGood()
	assert.DeepEqual(t, good.Revisions, good.Point.Revisions())
	assert.DeepEqual(t, good.Point.Releases, []Release{{Component: "web", ReleaseName: kube.ReleaseName{Namespace: "staging", Name: "web"}, Revision: 1, Hash: "cc", NoWait: true}})
	assert.Equal(t, good.Point.Record.DeployedComponents[0].InstalledCharts[0].ChartName, "web")
	assert.Equal(t, good.Point.Receipts["web"].Releases["staging/web"], "cc")
	assert.Equal(t, good.Point.Images["docker.io/library/nginx:1.27"], "sha256:dd")
}

func TestAHistoryThatCannotBeReadNamesTheCure(t *testing.T) {
	for text, cure := range map[string]string{`{"format": 2}`: "upgrade the collection", `{"format": 1, "entries": [null]}`: "delete it", `{`: "delete it"} {
		_, err := openText(t, []byte(text))
		assert.Check(t, cmp.ErrorContains(err, cure), text)
	}
}

func TestFailuresDoNotPushOutTheLastGoodDeploy(t *testing.T) {
	h := &History{Format: 1}
	add := func(outcome string) {
		h.Add(&Entry{Deploy: Deploy{Outcome: outcome}}, time.Time{})
		h = saved(t, h)
	}
	add(Succeeded)
	for range 2 * Length {
		add(Failed)
	}
	assert.Assert(t, cmp.Len(h.Deploys(), Length))
	assert.Equal(t, h.Deploys()[0].Number, 2*Length+1)
	assert.Equal(t, h.LastGood().Number, 1)
	add(Succeeded)
	assert.Assert(t, cmp.Len(h.Entries, Length))
}

func TestARollbackDoesNotPushOutTheDeployThatItReturnsTo(t *testing.T) {
	h := &History{Format: 1}
	add := func() { h.Add(&Entry{Deploy: Deploy{Outcome: Succeeded}}, time.Time{}) }
	for range Length {
		add()
	}
	for range 2 {
		h.Spare(h.Entries[len(h.Entries)-1])
		add()
		h = saved(t, h)
		assert.Assert(t, cmp.Len(h.Deploys(), Length))
		assert.Equal(t, h.Entries[Length].Number, 1)
	}
	add()
	assert.Assert(t, cmp.Len(saved(t, h).Entries, Length))
}

func TestTheOldestPointsMakeRoom(t *testing.T) {
	h, random := &History{Format: 1}, rand.NewChaCha8([32]byte{})
	for range 3 {
		noise := make([]byte, corev1.MaxSecretSize*2/5)
		_, _ = random.Read(noise)
		h.Add(&Entry{Point: &Point{Images: map[string]string{"large": hex.EncodeToString(noise)}}}, time.Time{})
	}
	entries := saved(t, h).Entries
	assert.Assert(t, entries[0].Point != nil && entries[1].Point != nil && entries[2].Point == nil)
}
