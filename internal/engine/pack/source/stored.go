package source

import (
	"context"
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/pkgstore"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// storedPackage is a package in a site's store, where each file is a blob that is read in place.
// It holds its entry for as long as it is in use, so that a removal meanwhile leaves the blobs.
type storedPackage struct {
	cacheFile

	entry  *pkgstore.Reader
	files  map[string]file
	staged string
}

func isStored(task *module.Task, ref string) bool {
	return !IsRemote(ref) && pkgstore.IsSource(task.Env.Abs(ref))
}

func newStoredPackage(task *module.Task, ref string, opts *Options) (*storedPackage, error) {
	if opts.sum() != "" {
		return nil, errors.New("shasum is that of an archive, and a store keeps none; " +
			"leave it out, since the source's name has a checksum that covers all its content")
	}
	entry, err := pkgstore.OpenSource(task.Env.Abs(ref), task.Progress.Step)
	if err != nil {
		return nil, err
	}
	s := &storedPackage{entry: entry, files: map[string]file{}}
	s.cacheFile = cacheFile{cache: newCache(task.Env, opts.Cache), key: "stored:" + string(entry.Blob().Sum)}
	for name, blob := range entry.Files {
		s.files[name] = file{Size: blob.Size, Sum: string(blob.Sum)}
	}
	return s, nil
}

func (f file) blob() cargo.Blob { return cargo.Blob{Sum: cargo.Sum(f.Sum), Size: f.Size} }

// survey leaves the cache to the packages whose components have been looked into, as the rest is quick to read.
func (s *storedPackage) survey(ctx context.Context) (*inventory, error) {
	if s.entry.Kind == cargo.Bundle {
		return nil, errors.Join(errBundleAsPackage, s.entry.Close())
	}
	if found := s.recall(); found != nil {
		return found, nil
	}
	found := newInventory()
	for name, blob := range s.files {
		if _, err := found.add(name, blob); err != nil {
			return nil, err
		}
		limit, keep := metadataLimits[name]
		if !keep {
			continue
		}
		if err := checkSize(name, blob.Size, limit); err != nil {
			return nil, err
		}
		data, err := s.fetch(ctx, name, blob)
		if err != nil {
			return nil, err
		}
		found.Kept[name] = data
	}
	return found, nil
}

// fetch is for a blob whose size is known to be within its limit.
func (s *storedPackage) fetch(_ context.Context, name string, blob file) (data []byte, err error) {
	err = s.entry.Read(name, blob.blob(), func(content io.Reader) (err error) {
		data, err = readWithin(name, content, blob.Size, blob.Size)
		return err
	})
	if err == nil && sumOf(data) != blob.Sum {
		return nil, pkgstore.Lost(name)
	}
	return data, err
}

func (s *storedPackage) read(ctx context.Context, names []string, visit visitor) error {
	for _, name := range names {
		err := s.entry.Read(name, s.files[name].blob(), func(content io.Reader) error {
			return visit(name, cancellable{ctx, content})
		})
		if errors.Is(err, errAltered) {
			return pkgstore.Lost(name)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// check reads no layer that the store has proved.
func (s *storedPackage) check(ctx context.Context, p *Package, _ Use) error {
	if err := s.entry.Check(ctx); err != nil {
		return err
	}
	unseen := slices.DeleteFunc(slices.Sorted(maps.Keys(s.files)), func(name string) bool {
		_, isSeen := p.found.Repos[name]
		return isSeen || !isInnerArchive(name)
	})
	if len(unseen) == 0 {
		return nil
	}
	looked := newInventory()
	if err := p.read(ctx, unseen, looked.lookInto); err != nil {
		return err
	}
	maps.Copy(p.found.Repos, looked.Repos)
	p.origin.remember(p.found)
	return nil
}

func (s *storedPackage) tarball(ctx context.Context, p *Package) (_ string, err error) {
	if s.staged == "" {
		s.staged, err = p.stageFiles(ctx)
	}
	return s.staged, err
}

// storedBundle is a bundle in a site's store.
type storedBundle struct {
	*storedPackage
	blobs map[file]bool
}

func newStoredBundle(task *module.Task, ref string, opts *Options) (*storedBundle, error) {
	stored, err := newStoredPackage(task, ref, opts)
	if err != nil {
		return nil, err
	}
	if stored.entry.Kind != cargo.Bundle {
		return nil, errors.Join(errNoBundle, stored.entry.Close())
	}
	s := &storedBundle{storedPackage: stored, blobs: map[file]bool{}}
	for _, blob := range stored.files {
		s.blobs[blob] = true
	}
	return s, nil
}

func (s *storedBundle) survey(ctx context.Context) (*inventory, error) {
	if found := s.recall(); found != nil {
		return found, nil
	}
	root, err := fetchRequired(ctx, s, "its manifest", s.files[manifestFile], maxMetadata)
	if err != nil {
		return nil, err
	}
	return listBundle(ctx, s, root)
}

func (s *storedBundle) has(_ context.Context, _ string, blob file) (bool, error) {
	return s.blobs[blob], nil
}

func (s *storedBundle) fetch(ctx context.Context, name string, blob file) ([]byte, error) {
	if !s.blobs[blob] {
		return nil, errNoBlob
	}
	return s.storedPackage.fetch(ctx, name, blob)
}

// doubt has nothing to do, as an entry never changes.
func (*storedBundle) doubt() {}

func (s *storedBundle) contentOf(_ *Package, files map[string]file) packageContent {
	return &storedPackage{entry: s.entry, files: files}
}
