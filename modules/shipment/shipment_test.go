package shipment

import (
	"encoding/json"
	"errors"
	"io/fs"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/shipment"
)

func TestDecide(t *testing.T) {
	there := &shipment.Manifest{}
	for reason, found := range map[string]shipment.Found{
		"":           {Manifest: there, IsWanted: true, IsSignedAsWanted: true},
		"missing":    {},
		"different":  {Manifest: there},
		"damaged":    {Manifest: there, IsWanted: true, IsSignedAsWanted: true, Damage: []string{"volume 1"}},
		"signature":  {Manifest: there, IsWanted: true},
		"unfinished": {Manifest: there, IsWanted: true, IsSignedAsWanted: true, Unfinished: true},
	} {
		decided := decide(observed{Found: &found, unwritable: fs.ErrPermission})
		assert.Equal(t, errors.Is(decided.Refusal, fs.ErrPermission), reason != "", "a current shipment may be read-only")
		assert.Equal(t, decided.Changes(), reason != "")
		if reason != "" {
			assert.Equal(t, decided.Reasons[0].Reason, reason)
		}
	}
}

func TestVolumeSize(t *testing.T) {
	for value, want := range map[any]size{"10MB": 10e6, "1.5 gb": 15e8, "650MiB": 650 << 20, json.Number("4096"): 4096} {
		var got size
		assert.NilError(t, got.UnmarshalParam(value))
		assert.Equal(t, got, want)
	}
	for _, value := range []any{"0", "-1MB", "1,5GB", "large", "15EiB", true} {
		assert.ErrorContains(t, new(size).UnmarshalParam(value), "is not a size")
	}
}
