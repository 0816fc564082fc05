package e2e

import (
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/crane"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/partial"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// noise is a layer that does not compress, like a real one that already is. No pod runs it.
type noise struct {
	size   int64
	seed   byte
	digest v1.Hash
}

func (n noise) Digest() (v1.Hash, error)          { return n.digest, nil }
func (n noise) DiffID() (v1.Hash, error)          { return n.digest, nil }
func (n noise) Size() (int64, error)              { return n.size, nil }
func (noise) MediaType() (types.MediaType, error) { return types.DockerLayer, nil }

func (n noise) Compressed() (io.ReadCloser, error) {
	return io.NopCloser(io.LimitReader(rand.NewChaCha8([32]byte{n.seed}), n.size)), nil
}

func noiseLayer(b testing.TB, size int64, seed byte) v1.Layer {
	b.Helper()
	content := noise{size: size, seed: seed}
	stream, err := content.Compressed()
	assert.NilError(b, err)
	content.digest, _, err = v1.SHA256(stream)
	assert.NilError(b, err)
	layer, err := partial.CompressedToLayer(content)
	assert.NilError(b, err)
	return layer
}

// A pod runs the node's own image, so that its start takes the same time whatever the package's size.
const benchManifest = `apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {message: '###ZARF_VAR_MESSAGE###'}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {selector: {app: web}, ports: [{port: 80}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web, zarf.dev/agent: ignore}}
    spec:
      terminationGracePeriodSeconds: 1
      containers: [{name: web, image: ` + fixture.BaseImage + `}]
`

const benchDefinition = `kind: ZarfPackageConfig
metadata: {name: %[1]s, version: 1.0.0}
variables: [{name: MESSAGE, default: hello}]
components:
  - name: web
    required: true
    manifests: [{name: web, namespace: %[1]s, files: [manifest.yaml]}]
    images: [%[2]s]
`

// sizedPackages returns a maker of packages of that size. Each has an image name of its own, so all of it is pushed.
func sizedPackages(b *testing.B, size int64) func(name string) string {
	b.Helper()
	image, err := mutate.AppendLayers(empty.Image, noiseLayer(b, size, 0))
	assert.NilError(b, err)
	registry, cache := server.NewRegistry(b), b.TempDir()
	original := registry.Address + "/noise:1"
	assert.NilError(b, crane.Push(image, original, registry.Crane()...))

	return func(name string) string {
		reference := registry.Address + "/" + name + ":1"
		assert.NilError(b, crane.Copy(original, reference, registry.Crane()...))
		return benchPackage(b, name, cache, reference)
	}
}

func benchPackage(b testing.TB, name, cache string, images ...string) string {
	b.Helper()
	folder := b.TempDir()
	tools.WriteFiles(b, folder, map[string]string{"zarf.yaml": fmt.Sprintf(benchDefinition, name, strings.Join(images, ", ")), "manifest.yaml": benchManifest})
	tools.Zarf(b, "package", "create", folder, "--output="+folder, "--cache="+cache, "--skip-sbom", "--plain-http", "--confirm").OK(b)
	built, err := filepath.Glob(filepath.Join(folder, "*.zst"))
	assert.NilError(b, err)
	return built[0]
}

// thirtyImages returns a maker of packages whose images share a base of 30 MB, and have 2 MB each of their own.
// Between two builds of one name, only the first image changes.
func thirtyImages(b *testing.B) func(name string, build byte) string {
	b.Helper()
	const count = 30
	registry, cache, base := server.NewRegistry(b), b.TempDir(), noiseLayer(b, 30e6, 0)
	return func(name string, build byte) string {
		var references []string
		for i := range byte(count) {
			seed := i + 1
			if i == 0 {
				seed = count + 1 + build
			}
			image, err := mutate.AppendLayers(empty.Image, base, noiseLayer(b, 2e6, seed))
			assert.NilError(b, err)
			source := fmt.Sprintf("%s/noise:%d", registry.Address, seed)
			references = append(references, fmt.Sprintf("%s/%s-%d:1", registry.Address, name, i))
			assert.NilError(b, crane.Push(image, source, registry.Crane()...))
			assert.NilError(b, crane.Copy(source, references[i], registry.Crane()...))
		}
		return benchPackage(b, name, cache, references...)
	}
}

// manyObjects returns a package of ConfigMaps, in releases of 500.
func manyObjects(b *testing.B, name string, count int) string {
	b.Helper()
	const perRelease = 500
	files := fixture.Files{"zarf.yaml": "kind: ZarfPackageConfig\nmetadata: {name: " + name + "}\n" +
		"components:\n  - name: many\n    required: true\n    manifests:\n"}
	for first := 0; first < count; first += perRelease {
		var manifest strings.Builder
		for i := first; i < first+perRelease; i++ {
			fmt.Fprintf(&manifest, "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: c%d}\ndata: {index: '%d'}\n", i, i)
		}
		files[fmt.Sprintf("m%d.yaml", first)] = manifest.String()
		files["zarf.yaml"] += fmt.Sprintf("      - {name: m%d, namespace: %s, files: [m%[1]d.yaml]}\n", first, name)
	}
	return fixture.FromFiles(b, files)
}
