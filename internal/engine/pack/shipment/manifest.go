// Package shipment writes and reads the folder that crosses the gap: a manifest, its signature, and volumes.
// docs/contributing/stored-formats.md has the format. It does not link zarf.
//
// The volumes, end to end, are the manifest's blobs in order. They hold no names, so nothing in them can choose
// where it is written, and a damaged one spoils only the blobs that it has a part of.
package shipment

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
)

const (
	format = 1
	// ManifestFile marks a folder as a shipment.
	ManifestFile  = "shipment.json"
	signatureFile = ManifestFile + ".sig"

	maxManifest  = 16 << 20
	maxSignature = 1 << 20
	// maxEntries bounds the memory that the packages' lists of files take together.
	maxEntries = 64 << 20
)

var (
	volumeName = regexp.MustCompile(`^volume-[0-9a-f]{12}-[0-9]{3,6}\.bin$`)
	// blankSum stands in the place of a sum that is not known yet.
	blankSum = cargo.Sum(strings.Repeat("0", len(cargo.SumOf(nil))))
)

// Manifest says what a shipment holds. What a reviewer reads comes first.
type Manifest struct {
	Format int `json:"format"`
	// Checksum is that of the manifest's text with zeros in this place.
	Checksum cargo.Sum `json:"checksum"`
	// ID is the same for two shipments that carry the same.
	ID       string    `json:"id"`
	Signed   bool      `json:"signed"`
	Packages []Listing `json:"packages"`
	Volumes  []Volume  `json:"volumes"`
	Blobs    []Carried `json:"blobs"`
	// Omitted are the packages' other blobs, which the site must have.
	Omitted []cargo.Sum `json:"omitted"`
}

// Listing is a package or a bundle of a shipment.
type Listing struct {
	cargo.Label
	// Size is that of all its files, and SizeShipped that of those in the volumes, both before compression.
	Size        int64      `json:"size"`
	SizeShipped int64      `json:"sizeShipped"`
	Images      []string   `json:"images"`
	Entry       cargo.Blob `json:"entry"`
}

// Volume is one file of content.
type Volume struct {
	Name string `json:"name"`
	cargo.Blob
}

// Carried is a blob in the volumes.
type Carried struct {
	cargo.Blob
	// Zstd describes its bytes there, if it is compressed.
	Zstd *cargo.Blob `json:"zstd,omitempty"`
}

func (c Carried) length() int64 {
	if c.Zstd != nil {
		return c.Zstd.Size
	}
	return c.Size
}

// Size is that of the volumes together.
func (m *Manifest) Size() (total int64) {
	for _, volume := range m.Volumes {
		total += volume.Size
	}
	return total
}

// Holdings are what a site has once it has imported the shipment.
func (m *Manifest) Holdings() cargo.Holdings {
	held := cargo.Holdings{}
	for _, blob := range m.Blobs {
		held[blob.Sum] = true
	}
	for _, sum := range m.Omitted {
		held[sum] = true
	}
	return held
}

func (m Manifest) text() ([]byte, error) {
	m.Checksum = blankSum
	text, err := json.MarshalIndent(m, "", " ")
	text = append(text, '\n')
	return bytes.Replace(text, []byte(blankSum), []byte(cargo.SumOf(text)), 1), err
}

// readText undoes what a passage through Windows may have done to a text file.
func readText(path string, limit int64) ([]byte, error) {
	raw, err := cargo.ReadFile(path, limit)
	if err != nil {
		return nil, err
	}
	if text, err := textfile.Decode(raw); err == nil {
		return text, nil
	}
	return raw, nil // Its parser says what is wrong.
}

func parseManifest(text []byte) (*Manifest, error) {
	m := new(Manifest)
	if err := cargo.Decode(text, format, m); err != nil {
		return nil, err
	}
	if err := m.validate(); err != nil {
		return nil, err
	}
	if !m.Checksum.IsValid() ||
		cargo.SumOf(bytes.Replace(text, []byte(m.Checksum), []byte(blankSum), 1)) != m.Checksum {
		return nil, errors.New("it does not match its own checksum")
	}
	return m, nil
}

func (m *Manifest) validate() error {
	if len(m.Packages) == 0 {
		return errors.New("it lists no package")
	}
	var entries, length int64
	for i, listing := range m.Packages {
		entries += listing.Entry.Size
		if !listing.IsValid() || !listing.Entry.IsValid() {
			return fmt.Errorf("its package %d has no valid name, kind, identity or entry", i+1)
		}
		if listing.Entry.Size > cargo.MaxEntrySize || entries > maxEntries {
			return fmt.Errorf("its packages' lists of files are larger than the limit of %d MiB", maxEntries>>20)
		}
	}
	for i, volume := range m.Volumes {
		if !volumeName.MatchString(volume.Name) || !volume.IsValid() || volume.Size == 0 {
			return fmt.Errorf("its volume %d, %.100q, has no valid name, size or checksum", i+1, volume.Name)
		}
	}
	for i, blob := range m.Blobs {
		length += blob.length()
		if !blob.IsValid() || blob.Zstd != nil && !blob.Zstd.IsValid() {
			return fmt.Errorf("its blob %d has no valid size or checksum", i+1)
		}
	}
	if length != m.Size() {
		return errors.New("its blobs and its volumes differ in size")
	}
	return nil
}

// manifestIn takes a shipment's folder for its manifest.
func manifestIn(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.Join(path, ManifestFile)
	}
	return path
}

// ReadHoldings reads a store's holdings, or an earlier shipment's manifest or folder in their place.
// It refuses the manifest in dest, which the run would replace.
func ReadHoldings(path, dest string) (cargo.Holdings, error) {
	path = manifestIn(path)
	given, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("%w; the file must be on the host where the task runs", err)
	}
	if own, err := os.Stat(filepath.Join(dest, ManifestFile)); err == nil && os.SameFile(given, own) {
		return nil, fmt.Errorf("%s is the shipment that this task would replace; give the new one another dest", path)
	}
	text, err := readText(path, textfile.MaxSize)
	if err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		held, err := cargo.ParseHoldings(text)
		if errors.Is(err, cargo.ErrNoHoldings) {
			err = fmt.Errorf("%w; give the file that holdings_dest of zarf_store wrote, or an earlier %s",
				err, ManifestFile)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot use %s: %w", path, err)
		}
		return held, nil
	}
	earlier, err := parseManifest(text)
	if err != nil {
		return nil, unusableManifest(path, err)
	}
	return earlier.Holdings(), nil
}

func unusableManifest(path string, err error) error {
	if errors.Is(err, cargo.ErrNewer) {
		return fmt.Errorf("cannot use %s: %w", path, err)
	}
	return fmt.Errorf("%s is damaged or was altered: %w; copy it again from where the shipment was made", path, err)
}
