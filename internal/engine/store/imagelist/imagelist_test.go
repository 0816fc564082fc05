package imagelist

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"gotest.tools/v3/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/document"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/versionskew"
)

func secretOf(t *testing.T, text []byte) *corev1.Secret {
	t.Helper()
	data, err := versionskew.Deflate(text)
	assert.NilError(t, err)
	return &corev1.Secret{Data: map[string][]byte{"images.json.gz": data}}
}

func TestSamplesOpenWithEveryField(t *testing.T) {
	opensWhole(t, format, "list-format-1.json")
	opensWhole(t, unfinishedFormat, "unfinished-format-1.json")
}

func opensWhole[T any](t *testing.T, format document.Format[T], sample string) {
	text, err := os.ReadFile("testdata/" + sample)
	assert.NilError(t, err)
	opened, err := format.Open(secretOf(t, text))
	assert.NilError(t, err)
	written, err := json.Marshal(opened)
	assert.NilError(t, err)
	var want bytes.Buffer
	assert.NilError(t, json.Compact(&want, text))
	assert.Equal(t, string(written), want.String())
}

func TestWhatCannotBeRead(t *testing.T) {
	for text, want := range map[string]string{`{"format":2}`: "upgrade the collection", `{"format":1,"versions":3}`: "is damaged", `{`: "is damaged"} {
		_, err := format.Open(secretOf(t, []byte(text)))
		assert.ErrorContains(t, err, want)
	}
}

func TestForgetLeavesTheVersionsThatStillCount(t *testing.T) {
	old, rebuilt := Image{Reference: "web:1", Digest: "a"}, Image{Reference: "web:1", Digest: "b"}
	l := &List{Versions: []Version{{Version: "1", Images: []Image{old}}, {Version: "2", Images: []Image{old, rebuilt}}, {Version: "3"}}}
	l.Forget([]Image{old})
	assert.DeepEqual(t, l.Versions, []Version{{Version: "2", Images: []Image{rebuilt}}, {Version: "3"}})
}
