package source

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/defenseunicorns/pkg/oci"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"github.com/zarf-dev/zarf/src/api"
	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
	"github.com/zarf-dev/zarf/src/pkg/zoci"
	"oras.land/oras-go/v2/content"
)

// Layout unpacks the archives of these components, each on first use, and returns the package as zarf's library reads
// it. Its definition has every component, and is the caller's own copy. Its folder is shared, and goes with the task.
func (p *Package) Layout(ctx context.Context, components []v1alpha1.ZarfComponent) (*layout.PackageLayout, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	names := slices.DeleteFunc(p.archivesOf(components), func(name string) bool {
		return slices.Contains(p.unpacked, name)
	})
	if err := p.unpack(ctx, names, p.metadata.DirPath()); err != nil {
		return nil, err
	}
	p.unpacked = append(p.unpacked, names...)
	unpacked := *p.metadata
	unpacked.PackageDefinition = api.NewPackageDefinitionFromV1alpha1(p.metadata.AsV1alpha1())
	unpacked.SetRegistryDigest(p.Digest)
	return &unpacked, nil
}

// archivesOf leaves out the components that have none, as one of images or actions alone does.
func (p *Package) archivesOf(components []v1alpha1.ZarfComponent) (names []string) {
	for _, component := range components {
		if _, present := p.found.Files[componentFile(component.Name)]; present {
			names = append(names, componentFile(component.Name))
		}
	}
	return names
}

func (p *Package) unpack(ctx context.Context, names []string, folder string) error {
	return p.describe(p.read(ctx, names, func(name string, content io.Reader) error {
		return writeFile(filepath.Join(folder, name), content)
	}))
}

// Folder returns a new folder from which zarf's library can deploy these components, but for their images' blobs.
func (p *Package) Folder(ctx context.Context, components []v1alpha1.ZarfComponent) (string, error) {
	unpacked, err := p.Layout(ctx, components)
	if err != nil {
		return "", err
	}
	folder, err := p.task.TempDir("deploy")
	if err != nil {
		return "", err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, name := range p.archivesOf(components) {
		link := filepath.Join(folder, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(link), privateFolder),
			os.Symlink(filepath.Join(unpacked.DirPath(), name), link))
	}
	// These are copies, since a push of zarf's rewrites the index of the images.
	metadata := slices.DeleteFunc(slices.Sorted(maps.Keys(metadataLimits)), func(name string) bool {
		_, present := p.found.Files[name]
		return !present
	})
	return folder, errors.Join(err, p.unpack(ctx, metadata, folder))
}

// UnpackImages adds the images of these components to a folder, as zarf lays them out.
func (p *Package) UnpackImages(ctx context.Context, components []v1alpha1.ZarfComponent, folder string) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	names, err := p.filesOf(ctx, components, zoci.ImageLayers)
	if err != nil {
		return p.describe(err)
	}
	return p.unpack(ctx, names, folder)
}

// ImagesSize is the room that UnpackImages takes.
func (p *Package) ImagesSize(ctx context.Context, components []v1alpha1.ZarfComponent) (total int64, _ error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	names, err := p.filesOf(ctx, components, zoci.ImageLayers)
	for _, name := range names {
		total += p.found.Files[name].Size
	}
	return total, p.describe(err)
}

// filesOf lists the metadata, and the files of these kinds that zarf reads for the components.
func (p *Package) filesOf(
	ctx context.Context, components []v1alpha1.ZarfComponent, kinds ...zoci.LayerType,
) (names []string, _ error) {
	root := &oci.Manifest{}
	for _, name := range slices.Sorted(maps.Keys(p.found.Files)) {
		root.Layers = append(root.Layers, file{Size: p.found.Files[name].Size, Sum: p.sumOf(name)}.layer(name))
	}
	fetch := content.FetcherFunc(func(ctx context.Context, layer ocispec.Descriptor) (io.ReadCloser, error) {
		name := layer.Annotations[ocispec.AnnotationTitle]
		var data []byte
		err := p.read(ctx, []string{name}, func(_ string, content io.Reader) (err error) {
			data, err = readWithin(name, content, layer.Size, maxMetadata)
			return err
		})
		return io.NopCloser(bytes.NewReader(data)), err
	})
	layers, err := zoci.AssembleLayers(ctx, root, fetch, components, kinds...)
	for _, layer := range layers {
		if name := layer.Annotations[ocispec.AnnotationTitle]; name != "" {
			names = append(names, name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names))), err
}
