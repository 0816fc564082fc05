package source

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"testing"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
)

// filesIn has zarf list the files of a package, as it does to check them.
func filesIn(t *testing.T, loaded *layout.PackageLayout, err error) []string {
	t.Helper()
	assert.NilError(t, err)
	found, err := loaded.Files()
	assert.NilError(t, err)
	return slices.Sorted(maps.Values(found))
}

func TestOnlyWhatIsUsedIsUnpacked(t *testing.T) {
	manifest := fmt.Sprintf(`{"schemaVersion":2,"layers":[{"digest":"sha256:%s","size":5}]}`, sumOf([]byte("layer")))
	manifestName := layout.ImagesBlobsDir + "/" + sumOf([]byte(manifest))
	index := fmt.Sprintf(`{"manifests":[{"mediaType":%q,"digest":"sha256:%s","annotations":{%q:"docker.io/library/nginx:1.27"}}]}`,
		ocispec.MediaTypeImageManifest, sumOf([]byte(manifest)), ocispec.AnnotationBaseImageName)
	content := payload(t).with(manifestName, manifest).with(layout.IndexPath, index).
		with(layout.ImagesBlobsDir+"/"+sumOf([]byte("unused")), "unused").with("components/extra.tar", string(files{}.tar(t)))
	p := mustOpen(t, save(t, "p.tar.zst", compress(t, content.sealed(false).tar(t))), Options{})
	web := p.Definition.Components[:1]

	folder, err := p.Folder(t.Context(), web)
	assert.NilError(t, err)
	assert.NilError(t, p.UnpackImages(t.Context(), web, folder))
	loaded, err := layout.LoadFromDir(t.Context(), folder, layout.PackageLayoutOptions{IsPartial: true})
	used := []string{"checksums.txt", "components/web.tar", blobName, manifestName, layout.IndexPath, "values.yaml", "zarf.yaml"}
	assert.DeepEqual(t, filesIn(t, loaded, err), slices.Sorted(slices.Values(used)))
	archives, err := filepath.Glob(filepath.Join(p.metadata.DirPath(), "*/*.tar"))
	assert.NilError(t, err)
	assert.Equal(t, len(archives), 1)

	for count, want := range [][]string{{"checksums.txt", "zarf.yaml"}, {"checksums.txt", "components/web.tar", "zarf.yaml"}} {
		command := zarfcli.New("package", "mirror-resources")
		assert.NilError(t, p.HandoffPart(t.Context(), command, web[:count]...))
		loaded, err := layout.LoadFromTar(t.Context(), command.Argv()[len(command.Argv())-1], layout.PackageLayoutOptions{})
		assert.DeepEqual(t, filesIn(t, loaded, err), want)
		assert.DeepEqual(t, loaded.AsV1alpha1().Components, p.Definition.Components)
		assert.Check(t, loaded.Cleanup())
	}
}
