package deploy

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfmain/flagtest"
	"github.com/zarf-ansible/zarf-ansible/shared/module/moduletest"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

func TestZarfAcceptsTheCommand(t *testing.T) {
	var p parameters
	assert.NilError(t, params.Decode(map[string]any{
		"package": "-shop.tar.zst", "namespace": "north", "connected": "no", "components": []any{"web", "-docs"},
		"verify": "never", "timeout": "90", "retries": "0", "force_conflicts": true, "take_ownership": true,
		"skip_values_schema_validation": true, "plain_http": true, "oci_concurrency": "2", "architecture": "arm64",
	}, &p))
	rendered, err := command(moduletest.NewTask(t), &p)
	assert.NilError(t, err)

	parsed := flagtest.Parse(t, rendered)
	assert.Equal(t, parsed.CommandPath(), "zarf package deploy")
	assert.DeepEqual(t, parsed.Flags().Args(), []string{"-shop.tar.zst"})
	for flag, want := range map[string]string{
		"confirm": "true", "namespace": "north", "connected": "false", "components": "web,-docs", "verify": "never", "timeout": "1m30s", "retries": "0",
	} {
		assert.Equal(t, parsed.Flag(flag).Value.String(), want)
	}
	flagtest.Covers[parameters](t, parsed, map[string]string{
		"skip-version-check": "hidden in zarf; a package that needs a newer zarf needs a newer collection",
	})
}
