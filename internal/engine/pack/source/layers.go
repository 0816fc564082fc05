package source

import (
	"archive/tar"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"github.com/zarf-dev/zarf/src/pkg/zoci"
	"golang.org/x/sys/unix"

	"github.com/zarf-ansible/zarf-ansible/internal/base/atomicfile"
	"github.com/zarf-ansible/zarf-ansible/internal/base/concurrently"
	"github.com/zarf-ansible/zarf-ansible/internal/base/stall"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/remote"
)

// zarf leaves the privacy of its cache to the umask, and users may share one.
const (
	zarfCacheFolder = 0o777
	zarfCacheFile   = 0o644
)

// layerSilence is long, as a caching proxy may fetch a whole layer before it sends any of it.
const layerSilence = 2 * time.Minute

// check downloads the layers that zarf will read into zarf's own cache, where it then finds them:
// they are proved sound beforehand at the cost of no second download. Check mode only asks whether they exist.
func (r *registryPackage) check(ctx context.Context, p *Package, use Use) error {
	names, err := r.needed(ctx, p, use)
	if err != nil {
		return remote.Explain(err, registryLogin)
	}
	if !r.task.CheckMode {
		return r.download(ctx, names)
	}
	return r.probe(ctx, names)
}

func (r *registryPackage) probe(ctx context.Context, names []string) error {
	return concurrently.Each(ctx, r.opts.Concurrency(), names, func(ctx context.Context, name string) error {
		exists, err := r.repository.Blobs().Exists(ctx, r.files[name].layer(name))
		if err == nil && !exists {
			return lostLayer(name)
		}
		return remote.Explain(err, registryLogin)
	})
}

func (r *registryPackage) needed(ctx context.Context, p *Package, use Use) ([]string, error) {
	if use.Components == nil {
		return slices.Sorted(maps.Keys(r.files)), nil
	}
	kinds := slices.DeleteFunc(zoci.GetAllLayerTypes(), func(kind zoci.LayerType) bool {
		return use.Connected && kind == zoci.ImageLayers
	})
	names, err := p.filesOf(ctx, use.Components, kinds...)
	for _, blob := range use.Blobs {
		names = append(names, blobFile(blob))
	}
	return slices.Compact(slices.Sorted(slices.Values(names))), err
}

// cacheFolder is zarf's cache, or a temporary stand-in where this user has none to write to.
func (r *registryPackage) cacheFolder() (string, error) {
	if r.zarfCache != "" {
		return r.zarfCache, nil
	}
	folder, err := r.opts.zarfCache(r.task.Env)
	if err == nil {
		err = errors.Join(os.MkdirAll(blobFolder(folder), zarfCacheFolder), unix.Access(blobFolder(folder), unix.W_OK))
	}
	if err != nil {
		if r.opts.Cache != "" {
			r.task.Warn("cache cannot be used, so layers are downloaded afresh: %v", err)
		}
		if folder, err = r.task.TempDir("cache"); err != nil {
			return "", err
		}
	}
	r.zarfCache = folder
	return folder, os.MkdirAll(blobFolder(folder), zarfCacheFolder)
}

func blobFolder(zarfCache string) string {
	return filepath.Join(zarfCache, zoci.ImageCacheDirectory, ocispec.ImageBlobsDir, "sha256")
}

func (r *registryPackage) cached(name string) string {
	return filepath.Join(blobFolder(r.zarfCache), r.files[name].Sum)
}

func (r *registryPackage) download(ctx context.Context, names []string) error {
	if _, err := r.cacheFolder(); err != nil {
		return err
	}
	r.task.Progress.Step("downloading the package's layers")
	ctx = stall.WithLimit(ctx, layerSilence)
	return concurrently.Each(ctx, r.opts.Concurrency(), names, func(ctx context.Context, name string) error {
		// Two files with the same content are one layer.
		once, _ := r.fetched.LoadOrStore(r.files[name].Sum,
			sync.OnceValue(func() error { return r.downloadLayer(ctx, name) }))
		download, _ := once.(func() error)
		err := download()
		if err == nil {
			r.downloaded.Store(name, true)
		}
		return err
	})
}

// downloadLayer also replaces a damaged layer in zarf's cache, on which zarf would fail for good.
func (r *registryPackage) downloadLayer(ctx context.Context, name string) error {
	prove := func(content io.Reader) error {
		return proveFile(name, r.files[name].Sum, cancellable{ctx, content}, newInventory().lookInto)
	}
	path := r.cached(name)
	isSound := func() bool { return withParts(path, func(layer *parts) error { return prove(layer.reader()) }) == nil }
	if isSound() {
		return nil
	}
	next, err := atomicfile.Lock(ctx, path, zarfCacheFile)
	if err != nil {
		return err
	}
	if isSound() { // The run that held the lock has downloaded it.
		return next.Close()
	}
	err = r.read(ctx, []string{name}, func(_ string, content io.Reader) error {
		return prove(io.TeeReader(content, next))
	})
	if err == nil {
		err = next.Commit()
	}
	return errors.Join(err, next.Close())
}

// privateCache is a cache for one zarf, with links to the layers that were proved. Two that share a cache fail:
// each rewrites its index in place, and takes a blob that the other has just stored for an error.
func (r *registryPackage) privateCache() (string, error) {
	folder, err := r.task.TempDir("cache")
	if err != nil {
		return "", err
	}
	err = os.MkdirAll(blobFolder(folder), privateFolder)
	for key := range r.fetched.Range {
		sum, _ := key.(string)
		err = errors.Join(err,
			os.Symlink(filepath.Join(blobFolder(r.zarfCache), sum), filepath.Join(blobFolder(folder), sum)))
	}
	return folder, err
}

func (r *registryPackage) tarball(ctx context.Context, p *Package) (string, error) {
	if r.staged != "" {
		return r.staged, nil
	}
	names := slices.Sorted(maps.Keys(r.files))
	if err := r.download(ctx, names); err != nil {
		return "", err
	}
	staged, err := stagingPath(r.task, p.found)
	if err != nil {
		return "", err
	}
	err = create(staged, func(file io.Writer) error {
		archive := tar.NewWriter(file)
		for _, name := range names {
			err := withParts(r.cached(name), func(layer *parts) error {
				err := archive.WriteHeader(
					&tar.Header{Name: name, Size: layer.size, Mode: privateFile})
				if err != nil {
					return err
				}
				return copyAll(archive, cancellable{ctx, layer.reader()})
			})
			if err != nil {
				return err
			}
		}
		return archive.Close()
	})
	if err != nil {
		return "", err
	}
	r.staged = staged
	return staged, nil
}
