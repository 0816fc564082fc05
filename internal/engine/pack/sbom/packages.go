package sbom

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/opencontainers/go-digest"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// maxManifest is the most that registries take.
const maxManifest = 4 << 20

// AddPackage reads a package's SBOMs, if it has an image that is wanted. One that is damaged gets a warning.
func (c *Catalog) AddPackage(ctx context.Context, task *module.Task, pkg *source.Package) error {
	if c.opened[pkg.Identity] {
		return nil
	}
	if err := c.readPackage(ctx, task, pkg); err != nil {
		return err
	}
	// An address may have a package for each architecture, and a bundle may leave out some of a package's images.
	c.opened[pkg.Ref], c.opened[pkg.Identity] = !source.IsRemote(pkg.Ref), pkg.Alterations == nil
	return nil
}

func (c *Catalog) readPackage(ctx context.Context, task *module.Task, pkg *source.Package) error {
	images, err := c.addManifests(ctx, pkg)
	if err != nil || !c.wantsAny(images) {
		return err
	}
	files, err := pkg.SBOMs(ctx)
	if err != nil {
		return err
	}
	label := strings.TrimSpace(pkg.Definition.Metadata.Name + " " + pkg.Definition.Metadata.Version)
	for _, file := range files {
		if filepath.Ext(file.Name) == ".json" {
			if err := c.addDocument(label, file.Path); err != nil {
				task.Warn("the SBOM %s of %s is left out, as %v; get the package again", file.Name, label, err)
			}
		}
		// A store's SBOMs would otherwise all be on disk at once.
		_ = os.Remove(file.Path)
	}
	return context.Cause(ctx)
}

func (c *Catalog) addDocument(label, path string) error {
	doc, err := readDocument(path)
	if err == nil && doc.config != "" {
		c.add(label, doc)
	}
	return err
}

// addManifests returns the digests of the package's images.
func (c *Catalog) addManifests(ctx context.Context, pkg *source.Package) (images []string, _ error) {
	for _, component := range pkg.Definition.Components {
		listed, err := pkg.Images(component)
		// A bundle that takes none of a package's images may leave out their index too.
		if err != nil && pkg.Alterations == nil {
			return nil, err
		}
		for _, image := range listed {
			images = append(images, image.Digest)
		}
	}
	for level := images; len(level) > 0; {
		var unread []digest.Digest
		for _, name := range level {
			_, isRead := c.below[name]
			if blob := digest.Digest(name); !isRead && pkg.HasBlob(blob) && !slices.Contains(unread, blob) {
				unread = append(unread, blob)
			}
		}
		level = nil
		err := pkg.ReadBlobs(ctx, unread, func(blob digest.Digest, content io.Reader) error {
			text, err := io.ReadAll(io.LimitReader(content, maxManifest))
			level = append(level, c.AddManifest(blob.String(), text)...)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return images, nil
}
