package source

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/opencontainers/image-spec/specs-go"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
)

// Member is a package of a bundle.
type Member struct {
	*Package
	optionalComponents []string
}

// SelectAsBundled is Select with the components that the bundle asks for.
func (m Member) SelectAsBundled(more []string) ([]v1alpha1.ZarfComponent, error) {
	return m.Select(slices.Concat(m.optionalComponents, more))
}

// bundleOutline is as much of a bundle's definition as it takes to carry the bundle.
type bundleOutline struct {
	Metadata struct{ Name, Version, Architecture string }
	Build    struct{ Architecture, Timestamp string }
	Packages []struct {
		Name, Ref          string
		OptionalComponents []string `yaml:"optionalComponents"`
	}
}

func parseOutline(raw []byte) (outline bundleOutline, _ error) {
	text, err := textfile.Decode(raw)
	if err != nil {
		return outline, err
	}
	root, err := textfile.Document(text)
	if err == nil && root != nil {
		err = root.Decode(&outline)
	}
	if err == nil && (outline.Metadata.Name == "" || len(outline.Packages) == 0) {
		err = errors.New("it lacks a name or packages")
	}
	return outline, err
}

func (p *Parcel) openBundle(ctx context.Context, ref string) (err error) {
	if p.Bundle, err = p.reachBundle(ctx, strings.TrimSpace(ref)); err != nil {
		return err
	}
	outline, err := parseOutline(p.Bundle.Definition)
	if err != nil {
		return p.describe(refusal{fmt.Errorf("its %s is not valid (%w); have it built again", bundleDefinition, err)})
	}
	opts := p.opts
	// A bundle's signature covers its packages. Without one, the task's key is demanded of each.
	if p.Bundle.key != "" || opts.Verify != "always" && opts.PublicKey == "" && !opts.keyless() {
		opts.Verify = "never"
	}
	for _, listed := range outline.Packages {
		_, manifest, _ := strings.Cut(listed.Ref, "@")
		opts.Bundled = &Bundled{
			Bundle: p.Bundle, Digest: manifest, Alterations: Alterations{Name: listed.Name}, WithSBOMs: true,
		}
		member, err := Open(ctx, p.task, p.Bundle.Ref, opts)
		if err != nil {
			return err
		}
		p.Members = append(p.Members, Member{member, listed.OptionalComponents})
	}
	p.Label = cargo.Label{
		Name: outline.Metadata.Name, Version: outline.Metadata.Version, Kind: cargo.Bundle,
		Architecture: cmp.Or(outline.Metadata.Architecture, outline.Build.Architecture, p.Members[0].architecture()),
		Built:        sortableTime(outline.Build.Timestamp), Identity: cargo.SumOf(p.Bundle.Definition),
	}
	return nil
}

// reachBundle downloads a bundle that is on a web server, since its packages need more than one pass over it.
func (p *Parcel) reachBundle(ctx context.Context, ref string) (*Bundle, error) {
	if !strings.HasPrefix(ref, "http://") && !strings.HasPrefix(ref, "https://") {
		return OpenBundle(ctx, p.task, ref, p.opts)
	}
	maskCredentials(p.task, ref)
	b, opts := &Bundle{Ref: ref}, p.opts
	web, err := newWebFile(p.task, ref, &opts)
	if err = cmp.Or(checkAddress(ref), err); err == nil {
		err = web.download(ctx, true, nil)
	}
	if err == nil {
		b.Ref = web.staged
		opts.Shasum = ""
		opts.Spool = false
		opts.Cache = filepath.Dir(web.staged)
		err = b.open(ctx, p.task, &opts)
		b.Ref = ref
	}
	if err != nil {
		return nil, b.describe(err)
	}
	return b, nil
}

// IsSigned reports whether the bundle itself has a signature, and whether this task has proved it.
func (b *Bundle) IsSigned() (signed, verified bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	_, signed = b.found.Kept[bundleSignature]
	return signed, b.key != ""
}

// BundleTarball returns a local archive of a bundle, as uds-cli writes one. It may be the user's own file.
func (p *Parcel) BundleTarball(ctx context.Context) (string, error) {
	if archive, isArchive := p.Bundle.store.(*bundleArchive); isArchive {
		return archive.local.path, nil
	}
	source, err := p.Source()
	if err != nil {
		return "", err
	}
	path, err := stagingPath(p.task, &inventory{Compressed: true})
	if err != nil {
		return "", err
	}
	return path, create(path, func(file io.Writer) error {
		compressor, err := zstd.NewWriter(file)
		if err != nil {
			return err
		}
		archive := tar.NewWriter(compressor)
		return cmp.Or(p.writeLayout(ctx, archive, source), archive.Close(), compressor.Close())
	})
}

func (p *Parcel) writeLayout(ctx context.Context, archive *tar.Writer, source cargo.Source) error {
	add := func(name string, blob cargo.Blob, content io.Reader) error {
		const readable = 0o644
		if err := archive.WriteHeader(&tar.Header{Name: name, Size: blob.Size, Mode: readable}); err != nil {
			return cargo.AsWriteError(err)
		}
		return blob.Copy(ctx, archive, content)
	}
	root := p.files()[manifestFile].layer("")
	root.MediaType = ocispec.MediaTypeImageManifest
	root.Annotations = map[string]string{ocispec.AnnotationRefName: p.Version}
	index := ocispec.Index{
		Versioned: specs.Versioned{SchemaVersion: 2}, MediaType: ocispec.MediaTypeImageIndex,
		Manifests: []ocispec.Descriptor{root},
	}
	addJSON := func(name string, value any) error {
		text, err := json.Marshal(value)
		return cmp.Or(err, add(name, cargo.BlobOf(text), bytes.NewReader(text)))
	}
	err := cmp.Or(addJSON(ocispec.ImageIndexFile, index),
		addJSON(ocispec.ImageLayoutFile, ocispec.ImageLayout{Version: ocispec.ImageLayoutVersion}))
	if err != nil {
		return err
	}
	progress := cargo.Report(p.task.Progress.Step).Start("downloading the bundle", cargo.Total(source.Blobs))
	return source.Supply(ctx, source.Blobs, func(blob cargo.Blob, content io.Reader) error {
		return add(ocispec.ImageBlobsDir+"/sha256/"+string(blob.Sum), blob, progress.Watch(content))
	})
}
