package source

import (
	"archive/tar"
	"bytes"
	"context"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"sync"
)

// bundleArchive is a bundle's tarball. It cannot be entered in the middle, so its packages share each pass over it.
type bundleArchive struct {
	local *localFile
	// kept holds the small blobs of this run's scan, by sum.
	kept  map[string][]byte
	spool *spool

	mutex sync.Mutex
	// components and layers are the blobs, by sum, that the cache does not hold and no pass has
	// yet offered to the spool.
	components, layers map[string]file
}

func newBundleArchive(local *localFile) *bundleArchive {
	local.cacheFile.key = "bundle:" + local.path
	return &bundleArchive{
		local: local, kept: map[string][]byte{}, spool: &spool{task: local.task},
		components: map[string]file{}, layers: map[string]file{},
	}
}

func (a *bundleArchive) survey(ctx context.Context) (found *inventory, err error) {
	if _, err := a.local.takeStamp(); err != nil {
		return nil, err
	}
	if found = a.local.cacheFile.recall(); found == nil || a.local.shasum != "" && found.ArchiveSum == "" {
		if found, err = a.scan(ctx); err != nil {
			return nil, err
		}
		a.remember(found)
	}
	for _, pkg := range found.Packages {
		for name, blob := range pkg.Files {
			switch _, isKept := pkg.Kept[name]; {
			case isKept, a.isAtHand(blob):
			case isBulk(name):
				a.layers[blob.Sum] = blob
			default:
				a.components[blob.Sum] = blob
			}
		}
	}
	return found, matchShasum(a.local.shasum, found.ArchiveSum)
}

func (a *bundleArchive) remember(found *inventory) { a.local.remember(found) }

// doubt has nothing to do, as another file is another entry of the cache.
func (*bundleArchive) doubt() {}

func (a *bundleArchive) isAtHand(blob file) bool {
	_, isKept := a.kept[blob.Sum]
	return isKept || a.spool.has(blob)
}

// fillSpool makes one pass for all packages, when the first of them wants a component, or the first wants a layer.
func (a *bundleArchive) fillSpool(ctx context.Context, wanted map[string]file) error {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	var offered map[string]file
	for _, blob := range wanted {
		if _, isLayer := a.layers[blob.Sum]; isLayer {
			offered = maps.Clone(a.layers)
			maps.Copy(offered, a.components)
			break
		} else if _, isComponent := a.components[blob.Sum]; isComponent && offered == nil {
			offered = maps.Clone(a.components)
		}
	}
	maps.DeleteFunc(offered, func(_ string, blob file) bool { return !a.spool.fits(blob) })
	return a.pass(ctx, offered, func(blob file, content io.Reader) error {
		err := a.spool.add(blob, content, func(io.Reader) error { return nil })
		if err == nil {
			delete(a.components, blob.Sum)
			delete(a.layers, blob.Sum)
		}
		return err
	})
}

// pass visits the blobs, which are by sum and which it deletes as it goes, and stops reading once it has them all.
func (a *bundleArchive) pass(ctx context.Context, blobs map[string]file, visit func(file, io.Reader) error) error {
	if len(blobs) == 0 {
		return nil
	}
	a.local.task.Progress.Step("reading %s", filepath.Base(a.local.path))
	err := a.local.with(func(archive io.Reader) error {
		_, err := walk(ctx, archive, func(header *tar.Header, content io.Reader) error {
			blob, isWanted := blobs[blobSum(header.Name)]
			if !isWanted {
				return nil
			}
			if err := visit(blob, content); err != nil {
				return err
			}
			delete(blobs, blob.Sum)
			if len(blobs) == 0 {
				return errEnough
			}
			return nil
		})
		return err
	})
	if err == nil && len(blobs) > 0 {
		return errReplaced
	}
	return err
}

// read passes the files, which are by name, to visit. Those for which the spool had no room come from the tarball.
func (a *bundleArchive) read(ctx context.Context, files map[string]file, visit visitor) error {
	rest := maps.Clone(files)
	maps.DeleteFunc(rest, func(_ string, blob file) bool { return a.isAtHand(blob) })
	if len(rest) > 0 {
		if err := a.fillSpool(ctx, rest); err != nil {
			return err
		}
	}
	unspooled := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		var err error
		if data, isKept := a.kept[files[name].Sum]; isKept {
			err = visit(name, bytes.NewReader(data))
		} else if a.spool.has(files[name]) {
			err = a.spool.read(files[name], func(content io.Reader) error {
				return visit(name, cancellable{ctx, content})
			})
		} else {
			unspooled[files[name].Sum] = append(unspooled[files[name].Sum], name)
		}
		if err != nil {
			return err
		}
	}
	// Two names for one blob take two passes.
	for len(unspooled) > 0 {
		blobs := map[string]file{}
		for sum, names := range unspooled {
			blobs[sum] = files[names[0]]
		}
		err := a.pass(ctx, blobs, func(blob file, content io.Reader) error {
			name := unspooled[blob.Sum][0]
			if unspooled[blob.Sum] = unspooled[blob.Sum][1:]; len(unspooled[blob.Sum]) == 0 {
				delete(unspooled, blob.Sum)
			}
			return visit(name, content)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *bundleArchive) contentOf(_ *Package, files map[string]file) packageContent {
	return &archivedPackage{archive: a, files: files}
}

// archivedPackage is one package's view of a bundle's tarball.
type archivedPackage struct {
	archive *bundleArchive
	files   map[string]file
	staged  string
}

func (a *archivedPackage) read(ctx context.Context, names []string, visit visitor) error {
	files := map[string]file{}
	for _, name := range names {
		files[name] = a.files[name]
	}
	return a.archive.read(ctx, files, visit)
}

// check has only to know that this is still the file whose every blob the scan proved.
func (a *archivedPackage) check(context.Context, *Package, Use) error {
	return a.archive.local.unchanged()
}

func (a *archivedPackage) tarball(ctx context.Context, p *Package) (_ string, err error) {
	if a.staged == "" {
		a.staged, err = p.stageFiles(ctx)
	}
	return a.staged, err
}
