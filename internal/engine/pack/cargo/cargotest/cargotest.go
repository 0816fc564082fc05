// Package cargotest makes packages in memory, for the tests of stores and shipments.
package cargotest

import (
	"context"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
)

// Package is a source that notes what is read of it.
type Package struct {
	cargo.Source
	Entry *cargo.Entry
	// Content may be changed, to play a damaged source.
	Content map[cargo.Blob]string
	// Supplied adds up the sizes of the blobs that were asked for.
	Supplied int64
}

// Noise is content that does not compress.
func Noise(seed byte, size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data) // It never fails.
	return string(data)
}

// New makes a package with a definition, a component and these image layers.
func New(tb testing.TB, name, version string, layers ...string) *Package {
	tb.Helper()
	return Labelled(tb, cargo.Label{Name: name, Version: version, Architecture: "amd64"}, layers...)
}

// Labelled is New with more of a label.
func Labelled(tb testing.TB, label cargo.Label, layers ...string) *Package {
	tb.Helper()
	definition := strings.Join([]string{label.Name, label.Version, label.Architecture, label.Flavor, label.Built}, " ")
	texts := map[string]string{
		cargo.PackageDefinition: definition, "components/web.tar": strings.Repeat(label.Name, 1000), "values.yaml": "",
	}
	for _, layer := range layers {
		texts["images/blobs/sha256/"+string(cargo.SumOf([]byte(layer)))] = layer
	}
	p, files := &Package{Content: map[cargo.Blob]string{}}, map[string]cargo.Blob{}
	for name, text := range texts {
		files[name] = cargo.BlobOf([]byte(text))
		p.Content[files[name]] = text
	}
	label.Kind, label.Identity = cargo.Package, files[cargo.PackageDefinition].Sum
	entry, err := cargo.NewEntry(label, []string{"registry.test/" + label.Name + ":" + label.Version}, files)
	assert.NilError(tb, err)
	p.Entry = entry
	p.Source = cargo.Source{
		Offers: []cargo.Offer{{Label: label, Sum: entry.Blob().Sum, Entry: entry}},
		Blobs:  entry.Blobs(), Supply: p.supply,
	}
	return p
}

func (p *Package) supply(_ context.Context, blobs []cargo.Blob, take cargo.Take) error {
	for _, blob := range blobs {
		p.Supplied += blob.Size
		if err := take(blob, strings.NewReader(p.Content[blob])); err != nil {
			return err
		}
	}
	return nil
}

// Sources are those of the packages.
func Sources(packages ...*Package) (sources []cargo.Source) {
	for _, p := range packages {
		sources = append(sources, p.Source)
	}
	return sources
}

// Tree has the stamp of each file and folder in a folder, so that any write makes it differ.
func Tree(tb testing.TB, folder string) map[string]cargo.Stamp {
	tb.Helper()
	tree := map[string]cargo.Stamp{}
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err == nil {
			tree[path], err = cargo.StampOf(path)
		}
		return err
	})
	assert.Assert(tb, err == nil || os.IsNotExist(err), err)
	return tree
}

// Flip changes one bit of a file in place.
func Flip(tb testing.TB, path string, at int) {
	tb.Helper()
	data, err := os.ReadFile(path)
	assert.NilError(tb, err)
	data[at] ^= 1
	assert.NilError(tb, os.WriteFile(path, data, 0o600))
}
