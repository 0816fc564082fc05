package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/opencontainers/go-digest"

	"github.com/zarf-ansible/zarf-ansible/internal/base/stall"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
)

// Source offers the parcel's blobs to a store, a shipment or a registry. Only those that are asked for are read,
// and they go straight to their taker.
func (p *Parcel) Source() (cargo.Source, error) {
	s := &supplier{Parcel: p, files: p.files(), names: map[cargo.Blob]string{}}
	blobs := map[string]cargo.Blob{}
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		blobs[name] = s.files[name].blob()
		s.names[blobs[name]] = name
	}
	entry, err := cargo.NewEntry(p.Label, p.images(), blobs)
	if err != nil {
		return cargo.Source{}, p.describe(refusal{fmt.Errorf("%w; have it built again", err)})
	}
	source := cargo.Source{
		Offers: []cargo.Offer{{Label: p.Label, Sum: entry.Blob().Sum, Entry: entry}},
		Blobs:  entry.Blobs(), Supply: s.supply,
	}
	switch s.content().(type) {
	case *registryPackage, *webFile:
		source.Probe = s.probe
	}
	return source, nil
}

// files has each file's sum, even where the file has not been read.
func (p *Parcel) files() map[string]file {
	files := map[string]file{}
	if pkg := p.Package; pkg != nil {
		pkg.mutex.Lock()
		defer pkg.mutex.Unlock()
		for name, entry := range pkg.found.Files {
			files[name] = file{Size: entry.Size, Sum: pkg.sumOf(name)}
		}
		return files
	}
	p.Bundle.mutex.Lock()
	defer p.Bundle.mutex.Unlock()
	maps.Copy(files, p.Bundle.found.Extras)
	for manifest, pkg := range p.Bundle.found.Packages {
		folder := "packages/" + strings.TrimPrefix(manifest, "sha256:") + "/"
		for name, blob := range pkg.Extras {
			files[folder+name] = blob
		}
		for name, blob := range pkg.Files {
			files[folder+"files/"+name] = blob
		}
	}
	return files
}

// images lists those that it holds, each with its digest.
func (p *Parcel) images() (references []string) {
	for _, pkg := range p.Packages() {
		references = append(references, pkg.HeldImages()...)
	}
	return references
}

// HeldImages lists the package's images with their digests, but for those that a bundle has left out.
func (p *Package) HeldImages() (references []string) {
	var names []string
	for _, component := range p.Definition.Components {
		names = append(names, component.GetImages()...)
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		image, err := p.image(name)
		if err == nil && p.HasBlob(digest.Digest(image.Digest)) {
			reference, _, _ := strings.Cut(image.Reference, "@")
			references = append(references, reference+"@"+image.Digest)
		}
	}
	return references
}

type supplier struct {
	*Parcel
	files map[string]file
	// names has one of each blob's.
	names map[cargo.Blob]string
}

func (s *supplier) content() packageContent {
	if s.Package != nil {
		return s.Package.origin
	}
	return s.Bundle.store.contentOf(&Package{task: s.task, opts: &s.opts}, s.files)
}

// kept returns a file that need not be read. A bundle's manifest is one, as a registry does not have it as a blob.
func (s *supplier) kept(name string) (data []byte, isKept bool) {
	if s.Package != nil {
		data, isKept = s.Package.found.Kept[name]
	} else {
		data, isKept = s.Bundle.found.Kept[name]
	}
	return data, isKept
}

func (s *supplier) supply(ctx context.Context, blobs []cargo.Blob, take cargo.Take) error {
	// The taker's own failure must not be taken for damage to the source.
	var writeErr error
	visit := func(name string, content io.Reader) error {
		err := take(s.files[name].blob(), content)
		if cargo.IsWriteError(err) {
			writeErr = err
		} else if errors.Is(err, cargo.ErrMismatch) {
			return altered(name)
		}
		return err
	}
	err := s.read(stall.WithLimit(ctx, layerSilence), blobs, visit)
	if writeErr != nil {
		return writeErr
	}
	return s.describe(err)
}

func (s *supplier) read(ctx context.Context, blobs []cargo.Blob, visit visitor) error {
	var rest []string
	for _, blob := range blobs {
		name := s.names[blob]
		if data, isKept := s.kept(name); !isKept {
			rest = append(rest, name)
		} else if err := visit(name, bytes.NewReader(data)); err != nil {
			return err
		}
	}
	if len(rest) == 0 {
		return nil
	}
	archived, isArchived := s.content().(*archivedPackage)
	if !isArchived {
		return s.content().read(ctx, rest, visit)
	}
	// Its own read would first copy every layer to the temporary folder.
	bySum := map[string]file{}
	for _, name := range rest {
		bySum[s.files[name].Sum] = s.files[name]
	}
	return archived.archive.pass(ctx, bySum, func(blob file, content io.Reader) error {
		return visit(s.names[blob.blob()], content)
	})
}

// probe downloads nothing.
func (s *supplier) probe(ctx context.Context, blobs []cargo.Blob) error {
	var names []string
	for _, blob := range blobs {
		if _, isKept := s.kept(s.names[blob]); !isKept {
			names = append(names, s.names[blob])
		}
	}
	switch content := s.content().(type) {
	case *registryPackage:
		return s.describe(content.probe(ctx, names))
	case *webFile:
		return s.describe(content.probe(ctx))
	}
	return nil
}
