package artifact

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"gotest.tools/v3/assert"
)

func TestAWaveIsWorthItsPass(t *testing.T) {
	const megabyte = 1 << 20
	// Each component has a repository of its name, which needs the base and a layer of its own.
	components, missing := []string{"a", "b", "c"}, newMissing()
	for _, component := range components {
		for name, size := range map[string]int64{"base": 100 * megabyte, component: 20 * megabyte} {
			missing.addBlob(component, ocispec.Descriptor{Digest: digest.Digest(name), Size: size})
			missing.turns[need{component, name}] = component
		}
	}
	for passSize, want := range map[int64]string{
		0:               "a: a, base; b: b, base from a; c: base from a, c",
		160 * megabyte:  "a: a, base; b c: b, base from a, c",
		5000 * megabyte: "a b c: a, b, base, c",
	} {
		var waves []string
		for _, wave := range missing.waves(components, passSize) {
			var blobs []string
			for name, blob := range wave.blobs {
				blobs = append(blobs, strings.TrimSuffix(fmt.Sprint(name, " from ", blob.heldBy), " from "))
			}
			slices.Sort(blobs)
			waves = append(waves, strings.Join(wave.components, " ")+": "+strings.Join(blobs, ", "))
		}
		assert.Equal(t, strings.Join(waves, "; "), want)
	}
}
