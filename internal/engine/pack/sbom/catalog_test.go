package sbom

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// syftFile has the image's facts under metadata, or as schemas before 9 did under target.
func syftFile(key, config, version string) string {
	return fmt.Sprintf(`{"artifacts": [{"name": "lodash", "version": %q, "purl": "pkg:npm/lodash", "locations": [{"path": "/app"}], "metadataType": "novel", "metadata": 1}],
"source": {"type": "image", %q: {"imageID": %q}}, "schema": {"version": "99.0.0", "url": "https://example.test/anchore/syft/schema"}}`, version, key, config)
}

func TestAFolderOfSBOMsIsJoinedByEveryKindOfDigest(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"amd.json":             "\ufeff" + strings.ReplaceAll(syftFile("metadata", "config-amd", "4.17.20"), "\n", "\r\n"),
		"bundle/shop/arm.json": syftFile("target", "config-arm", "4.17.21"),
		"cut.json":             syftFile("metadata", "config-cut", "1")[:60],
		"empty.json":           strings.Replace(syftFile("metadata", "config-empty", "1"), "artifacts", "other", 1),
		"amd.cdx.json":         `{"bomFormat": "CycloneDX"}`,
		"._amd.json":           "\x00",
	} {
		assert.NilError(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		assert.NilError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	query, err := ParseQuery("pkg:npm/lodash < 4.17.21", "")
	assert.NilError(t, err)
	catalog, task := NewCatalog(query), &module.Task{}
	assert.NilError(t, catalog.AddSource(t.Context(), task, folder, source.Options{}))
	assert.Assert(t, cmp.Len(task.Warnings(), 1))
	assert.Check(t, cmp.Contains(task.Warnings()[0], "cut.json"))
	for digest, text := range map[string]string{
		"amd": `{"config": {"digest": "config-amd"}}`, "arm": `{"config": {"digest": "config-arm"}}`,
		"index":  `{"manifests": [{"digest": "amd"}, {"digest": "arm"}, {"digest": "attestation", "platform": {"os": "unknown"}}]}`,
		"partly": `{"manifests": [{"digest": "arm"}, {"digest": "s390x"}]}`,
		"circle": `{"manifests": [{"digest": "circle"}]}`,
	} {
		catalog.AddManifest(digest, []byte(text))
	}
	for digest, want := range map[string]string{
		"config-amd": "true 1", "amd": "true 1", "index": "true 1", "arm": "true 0",
		"partly": "false 0", "circle": "false 0", "other": "false 0", "config-cut": "false 0", "config-empty": "false 0",
	} {
		described := catalog.Describe(digest)
		assert.Check(t, cmp.Equal(fmt.Sprint(described.Whole, len(described.Hits)), want), digest)
	}
	assert.DeepEqual(t, catalog.Describe("amd").Hits[0].Paths, []string{"/app"})

	for path, want := range map[string]string{
		t.TempDir(): "holds no package", filepath.Join(folder, "amd.cdx.json"): "Syft's JSON", filepath.Join(folder, "cut.json"): "damaged",
	} {
		assert.ErrorContains(t, catalog.AddSource(t.Context(), task, path, source.Options{}), want)
	}
}
