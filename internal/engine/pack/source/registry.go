package source

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/defenseunicorns/pkg/oci"
	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"github.com/zarf-dev/zarf/src/pkg/ocischeme"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
	"oras.land/oras-go/v2/errdef"
	orasremote "oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"

	"github.com/zarf-ansible/zarf-ansible/internal/base/concurrently"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/remote"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

const (
	ociScheme     = "oci://"
	registryLogin = "oci_username and oci_password"
)

// registryPackage is a package in an OCI registry, where each file is a layer.
type registryPackage struct {
	cacheFile

	task       *module.Task
	opts       *Options
	repository *orasremote.Repository
	manifest   ocispec.Descriptor
	// manifestText is what manifest describes.
	manifestText []byte
	files        map[string]file
	// zarfCache is where layers are downloaded to, once it has been chosen.
	zarfCache string
	// fetched holds each layer's one download, by its sum, and downloaded the names of the files that are then there.
	fetched, downloaded sync.Map
	staged              string
}

func newRegistryPackage(ctx context.Context, task *module.Task, ref string, opts *Options) (*registryPackage, error) {
	reference, err := parseReference(ref)
	if err != nil {
		return nil, fmt.Errorf("%w; an OCI source reads oci://registry/repository:version", err)
	}
	repository := &orasremote.Repository{Reference: reference}
	if sum := opts.sum(); sum != "" {
		if given, err := repository.Reference.Digest(); err == nil && given.Encoded() != sum {
			return nil, errors.New("its digest differs from shasum; keep one of the two")
		}
		repository.Reference.Reference = "sha256:" + sum
	}
	if repository.Reference.Reference == "" {
		return nil, errors.New("it names no version; an OCI source reads oci://registry/repository:version")
	}
	transport, err := remote.Transport(opts.CAFile, isTrue(opts.InsecureSkipTLSVerify))
	if err != nil {
		return nil, err
	}
	client := &auth.Client{Client: remote.Client(transport, opts.RequestRetries), Cache: auth.NewCache()}
	if opts.OCIUsername != "" {
		client.Credential = auth.StaticCredential(repository.Reference.Host(), auth.Credential{
			Username: opts.OCIUsername, Password: opts.OCIPassword,
		})
	} else if client.Credential, err = dockerLogins(task.Env); err != nil {
		return nil, err
	}
	repository.Client = client
	if isTrue(opts.PlainHTTP) {
		repository.PlainHTTP, err = ocischeme.From(ctx).
			UsePlainHTTP(ctx, repository.Reference.Registry, ocischeme.ProbeOptions{Transport: transport})
	}
	return &registryPackage{task: task, opts: opts, repository: repository}, remote.Explain(err, registryLogin)
}

func (r *registryPackage) survey(ctx context.Context) (*inventory, error) {
	manifest, err := r.resolve(ctx)
	if err != nil {
		return nil, remote.Explain(err, registryLogin)
	}
	r.cacheFile = cacheFile{cache: newCache(r.task.Env, r.opts.Cache), key: "manifest:" + r.manifest.Digest.String()}
	if found := r.recall(); found != nil {
		r.files = found.Files
		return found, nil
	}
	found, err := listLayers(manifest)
	if err != nil {
		return nil, err
	}
	r.files = found.Files
	var metadata []string
	for name := range metadataLimits {
		if _, present := found.Files[name]; present {
			metadata = append(metadata, name)
		}
	}
	var mutex sync.Mutex
	err = concurrently.Each(ctx, r.opts.Concurrency(), metadata, func(ctx context.Context, name string) error {
		return r.read(ctx, []string{name}, func(name string, content io.Reader) error {
			data, err := readWithin(name, content, r.files[name].Size, metadataLimits[name])
			if err == nil && sumOf(data) != r.files[name].Sum {
				return altered(name)
			}
			mutex.Lock()
			defer mutex.Unlock()
			found.Kept[name] = data
			return err
		})
	})
	if err != nil {
		return nil, err
	}
	r.remember(found)
	return found, nil
}

// resolve finds the manifest of the package for the task's architecture.
func (r *registryPackage) resolve(ctx context.Context) ([]byte, error) {
	text, err := r.fetchManifest(ctx, r.repository.Reference.Reference)
	if err != nil || r.manifest.MediaType != ocispec.MediaTypeImageIndex {
		return text, err
	}
	var index ocispec.Index
	if err := json.Unmarshal(text, &index); err != nil {
		return nil, refuse("its index is not valid JSON (%w)", err)
	}
	wanted := cmp.Or(r.opts.architecture(), runtime.GOARCH)
	var offered []string
	for _, entry := range index.Manifests {
		if entry.Platform == nil || entry.Platform.OS != oci.MultiOS {
			continue
		}
		if entry.Platform.Architecture == wanted {
			return r.fetchManifest(ctx, entry.Digest.String())
		}
		offered = append(offered, entry.Platform.Architecture)
	}
	if len(offered) == 0 {
		return nil, errNoPackage
	}
	return nil, fmt.Errorf("it is published for the architecture %s and not for %s; set architecture to the cluster's",
		strings.Join(offered, ", "), wanted)
}

var errNoPackage = refusal{
	errors.New("it is not a zarf package: it has no zarf.yaml; give a package that `zarf package create` built"),
}

func (r *registryPackage) fetchManifest(ctx context.Context, reference string) ([]byte, error) {
	descriptor, content, err := r.repository.FetchReference(ctx, reference)
	if errors.Is(err, errdef.ErrNotFound) {
		return nil, fmt.Errorf("%w; check the repository, the version and any shasum, "+
			"which is the digest of the package's manifest", err)
	} else if err != nil {
		return nil, err
	}
	text, err := readWithin("its manifest", content, descriptor.Size, maxMetadata)
	if err = errors.Join(err, content.Close()); err != nil {
		return nil, err
	}
	if descriptor.Digest != digest.FromBytes(text) {
		return nil, altered("its manifest")
	}
	r.manifest, r.manifestText = descriptor, text
	return text, nil
}

func listLayers(text []byte) (*inventory, error) {
	var manifest ocispec.Manifest
	if err := json.Unmarshal(text, &manifest); err != nil {
		return nil, refuse("its manifest is not valid JSON (%w)", err)
	}
	if !slices.ContainsFunc(manifest.Layers, func(layer ocispec.Descriptor) bool {
		return layer.Annotations[ocispec.AnnotationTitle] == layout.ZarfYAML
	}) {
		return nil, errNoPackage
	}
	found := newInventory()
	for _, layer := range manifest.Layers {
		blob, err := blobOf(layer)
		if err != nil {
			return nil, err
		}
		if _, err := found.add(layer.Annotations[ocispec.AnnotationTitle], blob); err != nil {
			return nil, err
		}
	}
	return found, nil
}

func (f file) layer(name string) ocispec.Descriptor {
	return ocispec.Descriptor{
		MediaType:   layout.ZarfLayerMediaTypeBlob,
		Digest:      digest.NewDigestFromEncoded(digest.SHA256, f.Sum),
		Size:        f.Size,
		Annotations: map[string]string{ocispec.AnnotationTitle: name},
	}
}

func (r *registryPackage) read(ctx context.Context, names []string, visit visitor) error {
	for _, name := range names {
		if _, isCached := r.downloaded.Load(name); isCached {
			err := withParts(r.cached(name),
				func(layer *parts) error { return visit(name, cancellable{ctx, layer.reader()}) })
			if err != nil {
				return err
			}
			continue
		}
		content, err := r.repository.Blobs().Fetch(ctx, r.files[name].layer(name))
		if err == nil {
			err = errors.Join(visit(name, io.LimitReader(content, r.files[name].Size)), content.Close())
		}
		if errors.Is(err, errdef.ErrNotFound) {
			return lostLayer(name)
		} else if err != nil {
			return remote.Explain(fmt.Errorf("reading its layer %s: %w", name, err), registryLogin)
		}
	}
	return nil
}

func lostLayer(name string) error {
	return refusal{fmt.Errorf("it is incomplete: the registry lacks its layer %s; publish the package again", name)}
}

// pinned is the source that names this very package, whatever becomes of its tag.
func (r *registryPackage) pinned() string {
	reference := r.repository.Reference
	reference.Reference = r.manifest.Digest.String()
	return ociScheme + reference.String()
}
