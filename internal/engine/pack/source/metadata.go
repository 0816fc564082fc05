package source

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/versionskew"
)

// loadMetadata gives the metadata to zarf's own loader, and holds the rest of the package to its checksums.
func (p *Package) loadMetadata(ctx context.Context) error {
	if err := checkYAML(p.found.Kept); err != nil {
		return err
	}
	folder, err := p.task.TempDir("package")
	if err != nil {
		return err
	}
	for name := range metadataLimits {
		if data, present := p.found.Kept[name]; present {
			if err := writeFile(filepath.Join(folder, name), bytes.NewReader(data)); err != nil {
				return err
			}
		}
	}
	p.metadata, err = layout.LoadFromDir(ctx, folder, layout.PackageLayoutOptions{
		IsPartial: true, VerificationStrategy: layout.VerifyNever,
	})
	if err != nil {
		if unsupported := versionskew.CheckDefinition(p.found.Kept[layout.ZarfYAML]); unsupported != nil {
			return refusal{unsupported}
		}
		return refuse("its metadata is corrupt or was altered (%w)", err)
	}
	p.Identity = p.found.Files[layout.ZarfYAML].Sum
	p.signature = p.found.Files[layout.Bundle].Sum + p.found.Files[legacySignature].Sum
	p.Definition, p.Signed = p.metadata.AsV1alpha1(), p.metadata.IsSigned()
	if p.Verified && !p.Signed {
		return errUnsigned
	}
	if err := p.matchChecksums(); err != nil {
		return err
	}
	if p.opts.Bundled != nil {
		return p.opts.Bundled.alter(p)
	}
	if registry, ok := p.origin.(*registryPackage); ok {
		p.Digest = registry.manifest.Digest.String()
		return nil
	}
	manifest, err := p.manifestText()
	p.Digest = digest.FromBytes(manifest).String()
	return err
}

var errBundleAsPackage = fmt.Errorf("%w, or if this is a UDS bundle, give it to zarf_stack as bundle", errNoPackage)

func (p *Package) checkMetadata() error {
	_, hasDefinition := p.found.Kept[layout.ZarfYAML]
	switch _, hasChecksums := p.found.Kept[layout.Checksums]; {
	case !hasDefinition && hasChecksums:
		return refuse("it is truncated or incomplete: %s is missing", layout.ZarfYAML)
	case !hasDefinition && p.found.Files[ocispec.ImageIndexFile].Size > 0:
		return errBundleAsPackage
	case !hasDefinition:
		return errNoPackage
	case !hasChecksums:
		return refusal{fmt.Errorf("it has no %s; a package must be built with `zarf package create`", layout.Checksums)}
	}
	return nil
}

func (p *Package) matchChecksums() (err error) {
	var provenance []string
	if p.Signed {
		provenance = p.Definition.Build.ProvenanceFiles
	}
	p.sums, err = p.found.matchChecksums(p.Definition.Metadata.AggregateChecksum, provenance)
	return err
}

// manifestText completes zarf's manifest of the metadata with the layers that were not unpacked.
func (p *Package) manifestText() ([]byte, error) {
	manifest, err := p.metadata.Manifest()
	if err != nil {
		return nil, err
	}
	manifest.Layers = nil
	for _, name := range slices.Sorted(maps.Keys(p.found.Files)) {
		manifest.Layers = append(manifest.Layers, file{Size: p.found.Files[name].Size, Sum: p.sumOf(name)}.layer(name))
	}
	slices.SortStableFunc(manifest.Layers, func(a, b ocispec.Descriptor) int { return cmp.Compare(a.Digest, b.Digest) })
	return json.Marshal(manifest.Manifest)
}

// sumOf is the SHA-256 that a file of the package must have.
func (p *Package) sumOf(name string) string {
	return cmp.Or(p.sums[name], p.found.Files[name].Sum)
}

func (p *Package) architecture() string {
	return cmp.Or(p.Definition.Metadata.Architecture, p.Definition.Build.Architecture)
}

// FileName is the name that zarf gives the package's archive.
func (p *Package) FileName() (string, error) {
	name, err := p.metadata.FileName()
	if _, inRegistry := p.origin.(*registryPackage); inRegistry || err != nil {
		return name, p.describe(err)
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	// zarf would name a recompressed archive by its definition, and then fail to read it.
	return strings.TrimSuffix(strings.TrimSuffix(name, ".zst"), ".tar") + p.found.extension(), nil
}

// SameAs reports whether two sources hold the same package with the same signature.
func (p *Package) SameAs(other *Package) bool {
	return p.Identity == other.Identity && p.signature == other.signature
}
