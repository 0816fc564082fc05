package source

import (
	"archive/tar"
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
)

const (
	// bundleTextBudget bounds the texts that a scan holds until it knows which are metadata.
	bundleTextBudget = 64 * mebibyte
	// bundleKeepBudget bounds the small components of all packages that are kept beside the metadata.
	bundleKeepBudget = 16 * mebibyte
)

// bundleScan is the one pass over a bundle's tarball. Blobs come in any order, and have no names but their sums
// until the manifests have been read, so each is treated by how it starts.
type bundleScan struct {
	*bundleArchive
	index []byte
	// sizes, repos and faults are by sum. The last two are what each tar archive would hold, were it a component's.
	sizes  map[string]int64
	repos  map[string]map[string]Refs
	faults map[string]error

	textBudget, keepBudget int64
}

func (a *bundleArchive) scan(ctx context.Context) (*inventory, error) {
	a.local.task.Progress.Step("reading %s", path.Base(a.local.path))
	s := &bundleScan{
		bundleArchive: a, sizes: map[string]int64{}, repos: map[string]map[string]Refs{}, faults: map[string]error{},
		textBudget: bundleTextBudget, keepBudget: bundleKeepBudget,
	}
	pass := func(archive io.Reader) error {
		_, err := walk(ctx, archive, s.visit)
		return err
	}
	var sum string
	err := a.local.with(func(archive io.Reader) (err error) {
		if a.local.shasum == "" {
			return pass(archive)
		}
		if sum, err = hashWhile(archive, pass); err != nil {
			return err
		}
		return matchShasum(a.local.shasum, sum)
	})
	if errors.Is(err, errNoArchive) {
		return nil, refusal{
			errors.New("it is not a UDS bundle, which is a tar archive compressed with zstd; " +
				"give the file that `uds create` wrote"),
		}
	} else if err != nil {
		return nil, err
	}
	found, err := s.list(ctx)
	if err == nil {
		found.ArchiveSum = sum
	}
	return found, err
}

// blobSum is empty for an entry of an OCI layout that is no blob.
func blobSum(entry string) string {
	sum, isBlob := strings.CutPrefix(path.Clean(entry), ocispec.ImageBlobsDir+"/sha256/")
	if !isBlob || !sha256Pattern.MatchString(sum) {
		return ""
	}
	return sum
}

func (s *bundleScan) visit(header *tar.Header, content io.Reader) (err error) {
	sum := blobSum(header.Name)
	switch _, isRepeat := s.sizes[sum]; {
	case path.Clean(header.Name) == ocispec.ImageIndexFile:
		s.index, err = readWithin(header.Name, content, header.Size, maxMetadata)
		return err
	case path.Clean(header.Name) == layout.ZarfYAML:
		return errNoBundle
	case sum == "", isRepeat:
		return nil
	case len(s.sizes) >= maxEntries:
		return refuse("it holds more than the limit of %d files", maxEntries)
	}
	s.sizes[sum] = header.Size
	return proveFile(header.Name, sum, content, func(_ string, content io.Reader) error {
		return s.take(file{Size: header.Size, Sum: sum}, bufio.NewReaderSize(content, tarBlock))
	})
}

func (s *bundleScan) take(blob file, content *bufio.Reader) error {
	start, err := content.Peek(int(min(tarBlock, blob.Size)))
	if err != nil {
		return err
	}
	isArchive := isTar(start)
	isText := !isArchive && strings.HasPrefix(http.DetectContentType(start), "text/")
	look := func(content io.Reader) error {
		if !isArchive {
			return nil
		}
		// A failure to read is the bundle's. Any other matters only if this turns out to be a component.
		source := &watchedReader{Reader: content}
		s.repos[blob.Sum], s.faults[blob.Sum] = refsIn(source)
		return source.err
	}
	switch {
	case isText && blob.Size <= min(maxMetadata, s.textBudget):
		s.textBudget -= blob.Size
	case isArchive && blob.Size <= min(keepBudget, s.keepBudget):
		s.keepBudget -= blob.Size
	case isText, isArchive, s.local.whole:
		return s.spool.add(blob, content, look)
	default:
		return nil
	}
	if s.kept[blob.Sum], err = readWithin(blob.Sum, content, blob.Size, blob.Size); err != nil {
		return err
	}
	return look(bytes.NewReader(s.kept[blob.Sum]))
}

// list gives the blobs their names.
func (s *bundleScan) list(ctx context.Context) (*inventory, error) {
	var index ocispec.Index
	if json.Unmarshal(s.index, &index) != nil || len(index.Manifests) == 0 {
		return nil, errNoBundle
	}
	if len(index.Manifests) > 1 {
		return nil, refusal{fmt.Errorf("its %s lists %d manifests, "+
			"and a bundle's lists one; give the file that `uds create` or `uds pull` wrote",
			ocispec.ImageIndexFile, len(index.Manifests))}
	}
	root, err := blobOf(index.Manifests[0])
	if err != nil {
		return nil, err
	}
	text, err := fetchRequired(ctx, s, "its manifest", root, maxMetadata)
	if err != nil {
		return nil, err
	}
	found, err := listBundle(ctx, s, text)
	if err != nil {
		return nil, err
	}
	for _, pkg := range found.Packages {
		for name, blob := range pkg.Files {
			if data, isKept := s.kept[blob.Sum]; isKept && !isBulk(name) {
				pkg.Kept[name] = data
			}
			if repos, isSeen := s.repos[blob.Sum]; isSeen && isInnerArchive(name) {
				pkg.Repos[name] = repos
				if s.faults[blob.Sum] != nil {
					return nil, explainDamage(ctx, fmt.Errorf("in %s: %w", name, s.faults[blob.Sum]))
				}
			}
		}
	}
	return found, nil
}

func (s *bundleScan) has(_ context.Context, name string, blob file) (bool, error) {
	size, present := s.sizes[blob.Sum]
	if present && size != blob.Size {
		return false, refuse("it is corrupt or was altered: %s has %d bytes, and its manifest says %d",
			name, size, blob.Size)
	}
	return present, nil
}

func (s *bundleScan) fetch(ctx context.Context, name string, blob file) (data []byte, err error) {
	if present, err := s.has(ctx, name, blob); err != nil {
		return nil, err
	} else if !present {
		return nil, errNoBlob
	}
	err = s.read(ctx, map[string]file{name: blob}, func(name string, content io.Reader) error {
		return proveFile(name, blob.Sum, content, func(name string, content io.Reader) (err error) {
			data, err = readWithin(name, content, blob.Size, maxMetadata)
			return err
		})
	})
	return data, err
}
