package source

import (
	"archive/tar"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
	"github.com/zarf-dev/zarf/src/pkg/transform"
	"github.com/zarf-dev/zarf/src/pkg/value"
)

// Image is a container image in a package.
type Image struct {
	// Reference is the image's full name, with its registry.
	Reference string
	// Digest is that of its manifest, or of its index if it has several platforms.
	Digest string
}

// Images lists a component's images.
func (p *Package) Images(component v1alpha1.ZarfComponent) (images []Image, _ error) {
	for _, name := range component.GetImages() {
		image, err := p.image(name)
		if err != nil {
			return nil, err
		}
		images = append(images, image)
	}
	return images, nil
}

func (p *Package) image(name string) (Image, error) {
	image, err := transform.ParseImageRef(name)
	if err != nil {
		return Image{}, p.describe(err)
	}
	manifest, err := p.Manifest(image.Reference)
	return Image{Reference: image.Reference, Digest: manifest.Digest.String()}, err
}

// Manifest describes the manifest or index of the image with this Reference.
func (p *Package) Manifest(reference string) (ocispec.Descriptor, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.manifests == nil {
		var index ocispec.Index
		if err := json.Unmarshal(p.found.Kept[layout.IndexPath], &index); err != nil {
			return ocispec.Descriptor{},
				p.describe(refuse("its %s is missing or not valid (%w)", layout.IndexPath, err))
		}
		p.manifests = map[string]ocispec.Descriptor{}
		for _, manifest := range index.Manifests {
			for _, annotation := range []string{ocispec.AnnotationBaseImageName, ocispec.AnnotationRefName} {
				// Older packages leave docker.io out, which parsing puts back.
				if image, err := transform.ParseImageRef(manifest.Annotations[annotation]); err == nil {
					p.manifests[image.Reference] = ocispec.Descriptor{
						MediaType: manifest.MediaType, Digest: manifest.Digest, Size: manifest.Size,
					}
				}
			}
		}
	}
	if p.manifests[reference].Digest == "" {
		return ocispec.Descriptor{}, p.describe(refuse("it is incomplete: the image %s is missing", reference))
	}
	return p.manifests[reference], nil
}

// Values returns a fresh copy of the package's own values, which is empty if it has none.
func (p *Package) Values(ctx context.Context) (value.Values, error) {
	values, err := value.ParseLocalFile(ctx, filepath.Join(p.metadata.DirPath(), layout.ValuesYAML))
	return values, p.describe(err)
}

// ValuesSchema returns the path of the JSON schema for the package's values, or "" if it has none.
func (p *Package) ValuesSchema() string {
	if !p.metadata.HasValuesSchema() {
		return ""
	}
	return filepath.Join(p.metadata.DirPath(), layout.ValuesSchema)
}

// Document is a file of a package's documentation.
type Document struct {
	// Key names it in the definition, and FileName in the package.
	Key, FileName string
	Content       []byte
}

// Documents returns the documents with these keys, or all of them if none is given, sorted by key.
func (p *Package) Documents(ctx context.Context, keys ...string) ([]Document, error) {
	fileNames := layout.GetDocumentationFileNames(p.Definition.Documentation)
	known := slices.Sorted(maps.Keys(fileNames))
	if keys == nil {
		keys = known
	}
	var documents []Document
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		if fileNames[key] == "" {
			return nil, fmt.Errorf("the package %s has no document %q; it has: [%s]",
				p.Definition.Metadata.Name, key, strings.Join(known, ", "))
		}
		documents = append(documents, Document{Key: key, FileName: fileNames[key]})
	}
	if len(documents) == 0 {
		return nil, nil
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	err := p.read(ctx, []string{layout.DocumentationTar}, func(_ string, archive io.Reader) error {
		return fillDocuments(documents, archive)
	})
	if err != nil {
		return nil, p.describe(err)
	}
	return documents, nil
}

func fillDocuments(documents []Document, archive io.Reader) error {
	budget := int64(maxDocument)
	err := eachEntry(archive, func(header *tar.Header, content io.Reader) (err error) {
		at := slices.IndexFunc(documents, func(document Document) bool {
			return document.FileName == path.Clean(header.Name)
		})
		if at < 0 {
			return nil
		}
		if budget -= header.Size; budget < 0 {
			return refusal{
				fmt.Errorf("with %s, the documents asked for are past the limit of %d MiB; ask for fewer",
					header.Name, maxDocument/mebibyte),
			}
		}
		documents[at].Content, err = readWithin(header.Name, content, header.Size, maxDocument)
		return err
	})
	for _, document := range documents {
		if err == nil && document.Content == nil {
			return refuse("it is incomplete: the document %s is missing", document.FileName)
		}
	}
	return err
}

// read passes the named files to visit, and fails if one turns out not to match its checksum.
func (p *Package) read(ctx context.Context, names []string, visit visitor) error {
	var rest []string
	for _, name := range names {
		if _, present := p.found.Files[name]; !present {
			return refuse("it is incomplete: %s is missing", name)
		}
		if data, kept := p.found.Kept[name]; !kept {
			rest = append(rest, name)
		} else if err := visit(name, bytes.NewReader(data)); err != nil {
			return err
		}
	}
	if len(rest) == 0 {
		return nil
	}
	return p.origin.read(ctx, rest, func(name string, content io.Reader) error {
		return proveFile(name, p.sumOf(name), content, visit)
	})
}

func proveFile(name, wanted string, content io.Reader, visit visitor) error {
	sum, err := hashWhile(content, func(content io.Reader) error { return visit(name, content) })
	if err == nil && sum != wanted {
		return altered(name)
	}
	return err
}
