package cargo

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	entryFormat = 1
	// MaxEntrySize has room for the most files that a package may hold.
	MaxEntrySize = 32 << 20
	maxLabelText = 1024
	maxStem      = 160
)

// Kind tells packages from bundles.
type Kind string

// The kinds, each with the file whose sum is its identity.
const (
	Package Kind = "package"
	Init    Kind = "init"
	Bundle  Kind = "bundle"

	PackageDefinition = "zarf.yaml"
	BundleDefinition  = "uds-bundle.yaml"
)

// Label is what people know a package or a bundle by.
type Label struct {
	Name         string `json:"name"`
	Version      string `json:"version"`
	Kind         Kind   `json:"kind"`
	Architecture string `json:"architecture"`
	Flavor       string `json:"flavor,omitempty"`
	// Base is the version to which a differential package leaves some of its images.
	Base string `json:"base,omitempty"`
	// Built is in RFC 3339 and UTC, so that it sorts as text.
	Built    string `json:"built,omitempty"`
	Identity Sum    `json:"identity"`
}

// String names it in a message.
func (l Label) String() string {
	return fmt.Sprintf("%s (%.12s)", strings.TrimSpace(l.Name+" "+l.Version), l.Identity)
}

// Compare gives the order in which packages are listed.
func (l Label) Compare(other Label) int {
	return cmp.Or(cmp.Compare(l.Name, other.Name), cmp.Compare(l.Built, other.Built),
		cmp.Compare(l.Version, other.Version), cmp.Compare(l.Identity, other.Identity))
}

// IsValid reports whether a label that was read is fit to be shown.
func (l Label) IsValid() bool {
	text := l.Name + l.Version + l.Architecture + l.Flavor + l.Built
	return l.Name != "" && l.Identity.IsValid() && slices.Contains([]Kind{Package, Init, Bundle}, l.Kind) &&
		len(text) <= maxLabelText && !strings.ContainsFunc(text, unicode.IsControl)
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9._+-]`)

// Stem is the name that zarf or uds-cli gives its file, without an extension, and safe on any file system.
func (l Label) Stem() string {
	words := []string{"zarf-package", l.Name}
	switch l.Kind {
	case Init:
		words = []string{"zarf-init"}
	case Bundle:
		words = []string{"uds-bundle", l.Name}
	}
	words = append(words, l.Architecture, l.Version, l.Flavor)
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
	stem := unsafeInName.ReplaceAllString(strings.Join(words, "-"), "_")
	return stem[:min(len(stem), maxStem)]
}

// Entry lists the files of one package or bundle. Its text is a blob too, and is the same from every kind of source.
// A further field would give each package a second entry in every store, so it needs a new format.
type Entry struct {
	Format int `json:"format"`
	Label
	Images []string        `json:"images"`
	Files  map[string]Blob `json:"files"`

	text []byte
	blob Blob
}

// NewEntry describes a package or a bundle.
func NewEntry(label Label, images []string, files map[string]Blob) (*Entry, error) {
	images = append([]string{}, slices.Compact(slices.Sorted(slices.Values(images)))...)
	text, err := json.Marshal(Entry{Format: entryFormat, Label: label, Images: images, Files: files})
	if err != nil {
		return nil, err
	}
	return ParseEntry(append(text, '\n'))
}

// ParseEntry refuses any name that could lead out of a folder.
func ParseEntry(text []byte) (*Entry, error) {
	entry := &Entry{text: text, blob: BlobOf(text)}
	if len(text) > MaxEntrySize {
		return nil, fmt.Errorf("its list of files is larger than the limit of %d MiB", MaxEntrySize>>20)
	}
	if err := Decode(text, entryFormat, entry); err != nil {
		return nil, err
	}
	definition := PackageDefinition
	if entry.Kind == Bundle {
		definition = BundleDefinition
	}
	if !entry.IsValid() || entry.Files[definition].Sum != entry.Identity {
		return nil, errors.New("its name, version, kind or identity is not valid")
	}
	for name, blob := range entry.Files {
		if !fs.ValidPath(name) || name == "." || strings.ContainsAny(name, "\\\x00") {
			return nil, fmt.Errorf("its file %.200q points outside the package's folder", name)
		}
		if !blob.IsValid() {
			return nil, fmt.Errorf("its file %.200q has no valid checksum and size", name)
		}
	}
	return entry, nil
}

// Text is the entry as it is stored.
func (e *Entry) Text() []byte { return e.text }

// Blob names the entry's own text.
func (e *Entry) Blob() Blob { return e.blob }

// Blobs lists the content of its files, each once, in the order of their names.
func (e *Entry) Blobs() []Blob {
	blobs := make([]Blob, 0, len(e.Files))
	seen := make(map[Blob]bool, len(e.Files))
	for _, name := range slices.Sorted(maps.Keys(e.Files)) {
		if blob := e.Files[name]; !seen[blob] {
			seen[blob] = true
			blobs = append(blobs, blob)
		}
	}
	return blobs
}

// Total adds up the sizes.
func Total(blobs []Blob) (total int64) {
	for _, blob := range blobs {
		total += blob.Size
	}
	return total
}
