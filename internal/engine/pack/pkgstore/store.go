// Package pkgstore is a site's store: a folder of packages and bundles that holds each blob once.
// docs/contributing/stored-formats.md has its layout. It does not link zarf.
//
// A package's entry is first noted as incomplete, and is renamed into the list once all its blobs are on the disk.
// One writer works at a time. Readers take no part in its lock: each holds the entry that it reads, and a removed
// entry keeps its blobs while it is held.
package pkgstore

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
)

const (
	format     = 1
	markerFile = "zarf-store.json"
	maxMarker  = 1 << 20
	lockFile   = ".lock"
	blobFolder = "blobs/sha256"
	// draftFolder holds only what the writer is working on.
	draftFolder = ".drafts"

	// Suffix ends the name of an entry, whose path is the source of its package.
	Suffix = ".stored"
	// idLength is how much of an entry's sum its name has.
	idLength = 16
)

// Shelf is a folder of entries.
type Shelf string

// An entry moves from each shelf to the next.
const (
	Incomplete Shelf = "incomplete"
	Listed     Shelf = "packages"
	removed    Shelf = "removed"
)

// Store is a store's folder, which need not exist yet.
type Store struct {
	Path   string
	Report cargo.Report

	proofs *proofs
}

// New touches nothing.
func New(path string) *Store { return &Store{Path: filepath.Clean(path)} }

func (s *Store) path(names ...string) string {
	return filepath.Join(s.Path, filepath.Join(names...))
}

// BlobPath is where a blob is kept.
func (s *Store) BlobPath(sum cargo.Sum) string { return s.path(blobFolder, string(sum)) }

// Source is the path of an entry once it is listed.
func (s *Store) Source(entry *cargo.Entry) string {
	return s.path(string(Listed), fileName(entry.Label, entry.Blob().Sum))
}

func fileName(label cargo.Label, entry cargo.Sum) string {
	return fmt.Sprintf("%s.%.*s%s", label.Stem(), idLength, entry, Suffix)
}

// ArchiveName is the name that zarf would give to the package of an entry.
func ArchiveName(source string) string {
	name := strings.TrimSuffix(filepath.Base(source), Suffix)
	return strings.TrimSuffix(name, filepath.Ext(name)) + ".tar.zst"
}

// Is reports whether a folder claims to be a store.
func Is(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, markerFile))
	return err == nil
}

// checkMarker wraps fs.ErrNotExist if there is none.
func (s *Store) checkMarker() error {
	text, err := cargo.ReadFile(s.path(markerFile), maxMarker)
	if err != nil {
		return err
	}
	err = cargo.Decode(text, format, new(struct{}))
	if errors.Is(err, cargo.ErrNewer) {
		return fmt.Errorf("cannot use the store %s: %w", s.Path, err)
	} else if err != nil {
		return fmt.Errorf("%s is damaged: %w; put the text %s in it", s.path(markerFile), err, markerText())
	}
	return nil
}

func markerText() string { return fmt.Sprintf(`{"format": %d}`, format) }

// exists refuses a folder with someone else's files, among which a store could not tell its own.
func (s *Store) exists() (bool, error) {
	// The listing comes first, as another run may be making the store, which starts with the marker.
	names, err := namesIn(s.Path)
	if err != nil {
		return false, fmt.Errorf("%w; path must be a folder that this user can read", err)
	}
	if err := s.checkMarker(); !errors.Is(err, fs.ErrNotExist) {
		return err == nil, err
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		return strings.HasPrefix(name, ".") || name == "lost+found" || name == "System Volume Information"
	})
	if len(names) > 0 {
		return false, fmt.Errorf("%s is not a store, as it has no %s, and it holds other files, such as %s; "+
			"set path to a new or empty folder, and list packages and shipments under add",
			s.Path, markerFile, names[0])
	}
	return false, nil
}

// namesIn is sorted, and empty for a folder that is not there.
func namesIn(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, err
}

func (s *Store) pathsOn(shelf Shelf) (paths []string, _ error) {
	names, err := namesIn(s.path(string(shelf)))
	for _, name := range names {
		if strings.HasSuffix(name, Suffix) && !strings.HasPrefix(name, ".") {
			paths = append(paths, s.path(string(shelf), name))
		}
	}
	return paths, err
}

// Sources lists the store's packages and bundles, and reads none of them.
func (s *Store) Sources() ([]string, error) {
	if err := s.checkMarker(); err != nil {
		return nil, err
	}
	return s.pathsOn(Listed)
}

var errDamagedEntry = errors.New("its list of files is damaged")

// parseEntry holds an entry to the sum in its name.
func parseEntry(path string, text []byte) (*cargo.Entry, error) {
	entry, err := cargo.ParseEntry(text)
	isIntact := strings.HasSuffix(path, "."+string(cargo.SumOf(text)[:idLength])+Suffix)
	switch {
	case isIntact && errors.Is(err, cargo.ErrNewer):
		return nil, fmt.Errorf("cannot use %s: %w", path, err)
	case !isIntact || err != nil:
		return nil, errDamagedEntry
	}
	return entry, nil
}
