package source

import (
	"fmt"
	"io"

	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
)

const (
	mebibyte = 1 << 20

	maxDefinition  = 8 * mebibyte
	maxMetadata    = 16 * mebibyte
	maxSignature   = mebibyte
	maxDocument    = 32 * mebibyte
	maxRefs        = 32 * mebibyte
	maxSplitHeader = mebibyte
	maxWindow      = 128 * mebibyte
	maxEntries     = 200_000
	maxName        = 1024
	maxSBOMs       = 8192 * mebibyte
	maxSBOMCount   = 20_000
	// maxSBOMName leaves room, in the 255 bytes of a file's name, for the name of its draft.
	maxSBOMName = 248

	// keepBudget bounds the small components and documents that are kept beside the metadata.
	keepBudget = 4 * mebibyte
	// maxKeptManifest bounds an image's manifest that is kept, under a second such budget, to
	// spare a pass over the layers.
	maxKeptManifest = 64 << 10

	legacySignature = "zarf.yaml.sig"
)

// metadataLimits names the files that describe a package, which are always read, with the most that each may hold.
var metadataLimits = map[string]int64{
	layout.ZarfYAML:     maxDefinition,
	layout.Checksums:    maxMetadata,
	layout.Bundle:       maxSignature,
	legacySignature:     maxSignature,
	layout.ValuesYAML:   maxDefinition,
	layout.ValuesSchema: maxDefinition,
	layout.IndexPath:    maxMetadata,
}

func checkSize(name string, size, limit int64) error {
	if size < 0 || size > limit {
		return refusal{
			fmt.Errorf("%s has %d bytes, past the limit of %d MiB; build the package with a smaller one",
				name, size, limit/mebibyte),
		}
	}
	return nil
}

// readWithin reads content of a declared size, and refuses it unread if that is past the limit.
func readWithin(name string, content io.Reader, size, limit int64) ([]byte, error) {
	if err := checkSize(name, size, limit); err != nil {
		return nil, err
	}
	data := make([]byte, size)
	_, err := io.ReadFull(content, data)
	return data, err
}
