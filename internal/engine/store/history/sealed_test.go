package history

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/document"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

func jsonOf(t *testing.T, value any) string {
	text, err := document.Marshal(value)
	assert.NilError(t, err)
	return string(text)
}

func TestAStoredPointHasNoSecretOfThePackageAndComesBackWhole(t *testing.T) {
	actions := v1alpha1.ZarfComponentActionSet{Before: []v1alpha1.ZarfComponentAction{{Cmd: "login hunter2"}}}
	point := Point{Record: &state.DeployedPackage{}, Receipts: map[string]*receipt.Receipt{"web": {OnRemove: &actions}}}
	point.Record.Data.Components = []v1alpha1.ZarfComponent{{Repos: []string{"https://me:hunter2@git/shop"}}}
	point.Record.Data.Constants = []v1alpha1.Constant{{Name: "API_TOKEN", Value: "hunter2"}}
	point.Record.Data.Variables = []v1alpha1.InteractiveVariable{
		{Variable: v1alpha1.Variable{Name: "MARKED", Sensitive: true}, Default: "hunter2"},
		{Variable: v1alpha1.Variable{Name: "DATABASE"}, Default: "postgres://shop:hunter2@db"},
	}
	h := &History{Format: 1}
	h.Add(&Entry{Deploy: Deploy{Outcome: Succeeded}, Point: &point}, time.Time{})
	h.Add(&Entry{Deploy: Deploy{Outcome: Failed}, Origin: &Origin{Point: point}}, time.Time{})

	stored, err := h.sealed()
	assert.NilError(t, err)
	assert.Assert(t, !strings.Contains(jsonOf(t, stored), "hunter2"))
	assert.Equal(t, jsonOf(t, saved(t, h).Entries), jsonOf(t, h.Entries))

	for _, wrong := range []*sealingKey{nil, newKey()} {
		assert.NilError(t, stored.unseal(wrong))
		assert.Assert(t, len(stored.Deploys()) == 2 && stored.LastGood().Point == nil)
	}
	assert.ErrorContains(t, stored.unseal(&sealingKey{}), "is damaged; delete it")
}

func TestTheSealedSampleOpens(t *testing.T) {
	text, err := os.ReadFile("testdata/format-1-sealed.json")
	assert.NilError(t, err)
	h, err := openText(t, text)
	assert.NilError(t, err)
	text, err = os.ReadFile("testdata/key-format-1.json")
	assert.NilError(t, err)
	key, err := keyFormat.Parse(text, "the sample")
	assert.NilError(t, err)
	assert.NilError(t, h.unseal(key))

	text, err = os.ReadFile("testdata/format-1.json")
	assert.NilError(t, err)
	plain, err := openText(t, text)
	assert.NilError(t, err)
	assert.Equal(t, jsonOf(t, h.Entries), jsonOf(t, plain.Entries))
}
