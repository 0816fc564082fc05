package source

import (
	"context"
	"encoding/json"
	"io"
	"path"
	"strings"

	"github.com/opencontainers/go-digest"
	"github.com/opencontainers/image-spec/specs-go"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
)

// blobFile does not use Digest.Encoded, which panics on what a damaged manifest can hold.
func blobFile(blob digest.Digest) string {
	return layout.ImagesBlobsDir + "/" + strings.TrimPrefix(blob.String(), "sha256:")
}

// isManifest is for an index too.
func isManifest(blob []byte) bool {
	var versioned specs.Versioned
	return json.Unmarshal(blob, &versioned) == nil && versioned.SchemaVersion > 0
}

// HasBlob reports whether the package holds this manifest, config or layer of an image.
func (p *Package) HasBlob(blob digest.Digest) bool {
	_, present := p.sizeOf(blobFile(blob))
	return present
}

// ReadBlobs passes each of the blobs to visit, in any order and in one pass. It fails after one that is damaged.
// Only Check and Tarball wait for it, so the package can be used while an upload goes on.
func (p *Package) ReadBlobs(
	ctx context.Context, blobs []digest.Digest, visit func(digest.Digest, io.Reader) error,
) error {
	p.content.RLock()
	defer p.content.RUnlock()
	var names []string
	for _, blob := range blobs {
		name := blobFile(blob)
		if sum := p.sumOf(name); sum != "" && sum != path.Base(name) {
			return p.describe(altered(name))
		}
		names = append(names, name)
	}
	// The visitor's error is its own, and must not be taken for damage to the archive.
	var visitErr error
	err := p.read(ctx, names, func(name string, content io.Reader) error {
		source := &watchedReader{Reader: content}
		visitErr = visit(digest.NewDigestFromEncoded(digest.SHA256, path.Base(name)), source)
		if source.err != nil {
			visitErr = nil
			return source.err
		}
		return visitErr
	})
	if visitErr != nil {
		return visitErr
	}
	return p.describe(err)
}

// watchedReader remembers the failure of its source.
type watchedReader struct {
	io.Reader
	err error
}

func (w *watchedReader) Read(buffer []byte) (int, error) {
	count, err := w.Reader.Read(buffer)
	if err != nil && err != io.EOF {
		w.err = err
	}
	return count, err
}

// ManifestAtHand returns an image's manifest or index, if that takes no read of the package.
func (p *Package) ManifestAtHand(blob digest.Digest) (content []byte, isAtHand bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	content, isAtHand = p.found.Kept[blobFile(blob)]
	return content, isAtHand
}
