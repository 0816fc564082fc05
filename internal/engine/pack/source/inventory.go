package source

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
)

// inventory is what one pass over a package learns. The cache stores it, so its fields are exported.
type inventory struct {
	// Files holds every file in the package.
	Files map[string]file
	// Kept holds the content of the metadata, and of components, documents and images' manifests while they are small.
	Kept map[string][]byte
	// Repos holds, for each component archive that was looked into, the refs of each repository folder.
	Repos map[string]map[string]Refs
	// ArchiveSum is the SHA-256 of the archive itself, if it was asked for.
	ArchiveSum string
	Compressed bool
	// Partial says that a bundle may have left out files that the checksums list.
	Partial bool
	// Packages holds those of a bundle, by the digest of their manifests.
	Packages map[string]*inventory
	// Extras are the blobs of a bundle, or of one of its packages, that no deploy reads, and that a copy must have.
	Extras map[string]file
}

type file struct {
	Size int64
	// Sum is empty for a file that the pass skipped.
	Sum string
}

// refusal is a fault in what a package says, as opposed to a failure to read it.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

func refuse(format string, args ...any) error {
	return refusal{fmt.Errorf(format+"; get the package again from its publisher", args...)}
}

func newInventory() *inventory {
	return &inventory{Files: map[string]file{}, Kept: map[string][]byte{}, Repos: map[string]map[string]Refs{}}
}

// add lists a file under a name that is safe to use as a path, and returns that name.
func (v *inventory) add(name string, entry file) (string, error) {
	if escapes(name) {
		return "", refuse("its entry %q points outside the package's folder", name)
	}
	name = path.Clean(name)
	switch _, listed := v.Files[name]; {
	case len(name) > maxName:
		return "", refuse("it has an entry whose name is longer than the limit of %d bytes", maxName)
	case listed:
		return "", refuse("it holds %s twice", name)
	case len(v.Files) >= maxEntries:
		return "", refuse("it holds more than the limit of %d files", maxEntries)
	}
	v.Files[name] = entry
	return name, nil
}

func escapes(name string) bool {
	clean := path.Clean(name)
	return name == "" || path.IsAbs(clean) || clean == ".." ||
		strings.HasPrefix(clean, "../") || strings.ContainsAny(name, "\\\x00")
}

// hashed reports whether every file's content was read.
func (v *inventory) hashed() bool {
	for _, entry := range v.Files {
		if entry.Sum == "" {
			return false
		}
	}
	return true
}

// matchChecksums proves that the files are those that checksums.txt lists, as far as they were hashed.
// unlisted names further files that may be present. It returns the checksums.
func (v *inventory) matchChecksums(aggregate string, unlisted []string) (map[string]string, error) {
	if v.Files[layout.Checksums].Sum != aggregate {
		return nil, refuse("it was altered after it was built: %s is not the one that %s names",
			layout.Checksums, layout.ZarfYAML)
	}
	sums, err := parseChecksums(string(v.Kept[layout.Checksums]))
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		switch entry, present := v.Files[name]; {
		case !present && v.Partial && metadataLimits[name] == 0, !present && v.Partial && name == layout.IndexPath:
		case !present:
			return nil, refuse("it is incomplete: %s is missing", name)
		case entry.Sum != "" && entry.Sum != sums[name]:
			return nil, altered(name)
		}
	}
	unlisted = slices.Concat(unlisted, []string{layout.ZarfYAML, layout.Checksums, layout.Bundle, legacySignature})
	for _, name := range slices.Sorted(maps.Keys(v.Files)) {
		if sums[name] == "" && !slices.Contains(unlisted, name) {
			return nil, refuse("it was altered after it was built: it holds %s, which its checksums do not list", name)
		}
	}
	return sums, nil
}

var errAltered = errors.New("it is corrupt or was altered")

func altered(name string) error {
	return refuse("%w: %s does not match its checksum", errAltered, name)
}

func parseChecksums(text string) (map[string]string, error) {
	sums := map[string]string{}
	for number, line := range strings.Split(text, "\n") {
		if line == "" {
			continue
		}
		sum, name, _ := strings.Cut(line, " ")
		if !sha256Pattern.MatchString(sum) || escapes(name) ||
			strings.Contains(name, " ") || sums[path.Clean(name)] != "" {
			return nil, refuse("line %d of %s is not a checksum and a new file name", number+1, layout.Checksums)
		}
		sums[path.Clean(name)] = sum
	}
	return sums, nil
}

func isRefusal(err error) bool {
	return errors.As(err, new(refusal))
}
