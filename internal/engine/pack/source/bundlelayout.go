package source

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
	"github.com/zarf-dev/zarf/src/pkg/zoci"

	"github.com/zarf-ansible/zarf-ansible/internal/base/concurrently"
)

// A bundle's root manifest has a titled layer for its definition, and an untitled one for each package's manifest.
// Those manifests are as the packages were published, and so also list what the bundle has left out.

// maxBundled bounds a bundle's packages.
const maxBundled = 1000

// These name the extras that have no title.
const (
	manifestFile = "manifest.json"
	configFile   = "config.json"
)

var errNoBlob = errors.New("it is missing")

// bundleBlobs are a bundle's blobs. The methods are safe for concurrent use.
type bundleBlobs interface {
	// fetch returns a small blob, proved, or errNoBlob.
	fetch(ctx context.Context, name string, blob file) ([]byte, error)
	has(ctx context.Context, name string, blob file) (bool, error)
}

func blobOf(descriptor ocispec.Descriptor) (file, error) {
	sum, _ := strings.CutPrefix(descriptor.Digest.String(), "sha256:")
	if !sha256Pattern.MatchString(sum) || descriptor.Size < 0 {
		return file{}, refuse("its manifest has a layer with the digest %q and the size %d",
			descriptor.Digest, descriptor.Size)
	}
	return file{Size: descriptor.Size, Sum: sum}, nil
}

func fetchRequired(ctx context.Context, blobs bundleBlobs, name string, blob file, limit int64) ([]byte, error) {
	if err := checkSize(name, blob.Size, limit); err != nil {
		return nil, err
	}
	data, err := blobs.fetch(ctx, name, blob)
	if errors.Is(err, errNoBlob) {
		return nil, refusal{
			fmt.Errorf("it is incomplete: %s is missing; get the bundle again from its publisher", name),
		}
	}
	return data, err
}

// listBundle follows a root manifest to the inventory of each package.
func listBundle(ctx context.Context, blobs bundleBlobs, text []byte) (*inventory, error) {
	var root ocispec.Manifest
	isDefinition := func(layer ocispec.Descriptor) bool {
		return layer.Annotations[ocispec.AnnotationTitle] == bundleDefinition
	}
	if json.Unmarshal(text, &root) != nil || !slices.ContainsFunc(root.Layers, isDefinition) {
		return nil, errNoBundle
	}
	if len(root.Layers) > maxBundled {
		return nil, refusal{fmt.Errorf("it holds more than the limit of %d packages; divide it", maxBundled)}
	}
	found := newInventory()
	found.Packages = map[string]*inventory{}
	found.Kept[manifestFile] = text
	if err := found.addExtras(ctx, blobs, text); err != nil {
		return nil, err
	}
	for position, layer := range root.Layers {
		blob, err := blobOf(layer)
		switch title := layer.Annotations[ocispec.AnnotationTitle]; {
		case err != nil:
		case title == bundleDefinition, title == bundleSignature:
			found.Extras[title] = blob
			found.Kept[title], err = fetchRequired(ctx, blobs, title, blob, maxDefinition)
		case title == "" && found.Packages[layer.Digest.String()] == nil:
			if found.Packages[layer.Digest.String()], err = listBundled(ctx, blobs, blob); err != nil {
				err = fmt.Errorf("its package %d: %w", position+1, err)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// addExtras notes a manifest, and its config and SBOMs if the bundle has them.
func (v *inventory) addExtras(ctx context.Context, blobs bundleBlobs, text []byte) error {
	var manifest ocispec.Manifest
	if err := json.Unmarshal(text, &manifest); err != nil {
		return err
	}
	v.Extras = map[string]file{manifestFile: {Size: int64(len(text)), Sum: sumOf(text)}}
	listed := map[string]ocispec.Descriptor{configFile: manifest.Config}
	for _, layer := range manifest.Layers {
		if layer.Annotations[ocispec.AnnotationTitle] == layout.SBOMTar {
			listed[layout.SBOMTar] = layer
		}
	}
	for name, descriptor := range listed {
		blob, err := blobOf(descriptor)
		present := false
		if err == nil {
			present, err = blobs.has(ctx, "its "+name, blob)
		}
		if err != nil && !isRefusal(err) {
			return err
		}
		if present {
			v.Extras[name] = blob
		}
	}
	return nil
}

// listBundled lists the files of a package that the bundle has. The SBOMs, which no deploy reads, are extras.
func listBundled(ctx context.Context, blobs bundleBlobs, manifest file) (*inventory, error) {
	text, err := fetchRequired(ctx, blobs, "its manifest", manifest, maxMetadata)
	if err != nil {
		return nil, err
	}
	listed, err := listLayers(text)
	if err != nil {
		return nil, err
	}
	l := &packageLister{blobs: blobs, listed: listed.Files, found: newInventory()}
	if err := l.found.addExtras(ctx, blobs, text); err != nil {
		return nil, err
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(l.listed)), isBulk)
	if err := concurrently.Each(ctx, zoci.DefaultConcurrency, names, l.addFile); err != nil {
		return nil, err
	}
	// An index that cannot be read is reported when an image is looked up in it.
	var index ocispec.Index
	_ = json.Unmarshal(l.found.Kept[layout.IndexPath], &index)
	return l.found, concurrently.Each(ctx, zoci.DefaultConcurrency, index.Manifests, l.addImage)
}

type packageLister struct {
	blobs  bundleBlobs
	listed map[string]file

	mutex sync.Mutex
	found *inventory
}

// add takes files with the content to keep, which may be nil.
func (l *packageLister) add(files map[string][]byte) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for name, data := range files {
		l.found.Files[name] = l.listed[name]
		if data != nil {
			l.found.Kept[name] = data
		}
	}
}

func (l *packageLister) addFile(ctx context.Context, name string) error {
	blob := l.listed[name]
	limit, keep := metadataLimits[name]
	if !keep || name == layout.IndexPath { // The index may have gone with the last image.
		if present, err := l.blobs.has(ctx, name, blob); !present {
			return err
		}
	}
	if name == layout.DocumentationTar { // Every run reads the prerequisites.
		limit, keep = keepBudget, blob.Size <= keepBudget
	}
	if !keep {
		l.add(map[string][]byte{name: nil})
		return nil
	}
	data, err := fetchRequired(ctx, l.blobs, name, blob, limit)
	l.add(map[string][]byte{name: append([]byte{}, data...)})
	return err
}

// addImage adds all of an image's blobs, or none if the bundle lacks one.
func (l *packageLister) addImage(ctx context.Context, root ocispec.Descriptor) error {
	files := map[string][]byte{}
	for queue := []ocispec.Descriptor{root}; len(queue) > 0; queue = queue[1:] {
		name := blobFile(queue[0].Digest)
		blob, isListed := l.listed[name]
		if !isListed || files[name] != nil {
			continue
		}
		if err := checkSize(name, blob.Size, maxMetadata); err != nil {
			return err
		}
		text, err := l.blobs.fetch(ctx, name, blob)
		if errors.Is(err, errNoBlob) {
			return nil
		} else if err != nil {
			return err
		}
		var parts struct {
			Config            ocispec.Descriptor
			Layers, Manifests []ocispec.Descriptor
		}
		if err := json.Unmarshal(text, &parts); err != nil {
			return refuse("its image manifest %s is not valid JSON (%w)", name, err)
		}
		files[name] = text
		queue = append(queue, parts.Manifests...)
		for _, layer := range append(parts.Layers, parts.Config) {
			name := blobFile(layer.Digest)
			if blob, isListed := l.listed[name]; isListed && files[name] == nil {
				if present, err := l.blobs.has(ctx, name, blob); !present {
					return err
				}
				files[name] = nil
			}
		}
	}
	l.add(files)
	return nil
}
