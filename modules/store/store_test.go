package store

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo/cargotest"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/pkgstore"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/shipment"
	"github.com/zarf-ansible/zarf-ansible/shared/module/moduletest"
)

func TestARemovalNeverWidensByMistake(t *testing.T) {
	identity := strings.Repeat("a", 64)
	for text, want := range map[string]pkgstore.Selector{
		"shop":                 {Name: "shop"},
		"shop:1.0.0":           {Name: "shop", Version: "1.0.0"},
		"sha256:" + identity:   {Identity: cargo.Sum(identity)},
		"/s/packages/x.stored": {Source: "/s/packages/x.stored"},
	} {
		var item removal
		assert.NilError(t, item.UnmarshalParam(text))
		assert.Equal(t, item.selector(), want)
	}
	type mapping = map[string]any
	for _, value := range []any{
		"", nil, "shop:", ":1", "*", "shop@1", "/srv/shop.tar.zst", mapping{}, mapping{"version": "1"},
		mapping{"name": "shop", "version": ""}, mapping{"name": "shop", "version": nil}, mapping{"identity": "abc"},
		mapping{"name": "shop", "version": 1.1},
	} {
		assert.Assert(t, new(removal).UnmarshalParam(value) != nil, value)
	}
}

func TestHoldingsDestReplacesOnlyHoldings(t *testing.T) {
	around := t.TempDir()
	args := map[string]any{"path": filepath.Join(around, "store"), "holdings_dest": filepath.Join(around, "notes.txt")}
	empty := string(cargo.Holdings{}.Text())
	for _, test := range []struct {
		text, says string
		changed    bool
	}{
		{"my notes", "is not a store's holdings", false},
		{"", "wrote", true},
		{empty + "sha256:cut", "wrote", true},
		{"\ufeff" + strings.ReplaceAll(empty, "\n", "\r\n"), "holds 0 packages", false},
	} {
		assert.NilError(t, os.WriteFile(filepath.Join(around, "notes.txt"), []byte(test.text), 0o600))
		answer := moduletest.Run(t, Modules()[0], args)
		assert.Assert(t, cmp.Contains(answer["msg"], test.says))
		assert.Equal(t, answer["changed"], test.changed)
	}
}

func TestWhatIsNoPackageNeverAppears(t *testing.T) {
	load, err := shipment.NewLoad(cargotest.Sources(cargotest.New(t, "shop", "1")), nil, 1e6)
	assert.NilError(t, err)
	dest := &shipment.Dest{Folder: t.TempDir(), Load: load}
	_, err = dest.Write(t.Context(), &shipment.Found{}, nil)
	assert.NilError(t, err)

	args := map[string]any{"path": t.TempDir(), "add": dest.Folder, "cache": t.TempDir()}
	assert.Assert(t, cmp.Contains(moduletest.Run(t, Modules()[0], args)["msg"], "is refused"))
	args["verify"] = "always"
	answer := moduletest.Run(t, Modules()[0], args)
	assert.Assert(t, cmp.Contains(answer["msg"], "set public_key"))
	assert.Assert(t, cmp.Len(answer["zarf"].(map[string]any)["packages"], 0))
}
