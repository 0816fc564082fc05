package source

import (
	"context"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/opencontainers/go-digest"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
)

// ExtractBlobs writes some of the images' manifests and layers to a folder, each verified and named by its hexadecimal digest.
func (p *Package) ExtractBlobs(ctx context.Context, folder string, digests ...digest.Digest) error {
	var names []string
	for _, blob := range digests {
		names = append(names, path.Join(layout.ImagesBlobsDir, blob.Encoded()))
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.describe(p.read(ctx, names, func(name string, content io.Reader) error {
		file, err := os.Create(filepath.Join(folder, path.Base(name)))
		if err != nil {
			return err
		}
		defer file.Close()
		if _, err := io.Copy(file, content); err != nil {
			return err
		}
		return file.Close()
	}))
}
