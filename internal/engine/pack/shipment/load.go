package shipment

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
)

const (
	idLength = 12
	// maxVolumes is about as many as one folder of FAT32 takes.
	maxVolumes = 15_000
	// signatureRoom is more than any key's signature takes.
	signatureRoom = 2048
)

// Load is what a shipment is to carry.
type Load struct {
	ID       string
	Packages []Listing
	// SizeOmitted is that of the files which the sites hold.
	SizeOmitted int64

	volumeSize int64
	parts      []part
	omitted    []cargo.Sum
	// layers are not compressed, as images' layers already are. An empty file counts as one.
	layers map[cargo.Blob]bool
}

// part is what one package adds to those before it.
type part struct {
	source cargo.Source
	// entry is nil if the sites hold it.
	entry *cargo.Entry
	blobs []cargo.Blob
}

// NewLoad is pure. Each source is one package or bundle, and their order does not matter.
func NewLoad(sources []cargo.Source, held cargo.Holdings, volumeSize int64) (*Load, error) {
	sources = slices.Clone(sources)
	slices.SortStableFunc(sources, func(a, b cargo.Source) int {
		return cmp.Or(a.Offers[0].Compare(b.Offers[0].Label), cmp.Compare(a.Offers[0].Sum, b.Offers[0].Sum))
	})
	sources = slices.CompactFunc(sources, func(a, b cargo.Source) bool { return a.Offers[0].Sum == b.Offers[0].Sum })
	l := &Load{volumeSize: volumeSize, layers: map[cargo.Blob]bool{}, omitted: []cargo.Sum{}}
	seen := map[cargo.Sum]bool{}
	for _, source := range sources {
		l.add(source, held, seen)
	}
	slices.Sort(l.omitted)
	description := fmt.Append(nil, volumeSize, slices.Sorted(maps.Keys(seen)), l.omitted)
	l.ID = string(cargo.SumOf(description)[:idLength])
	return l, l.checkLimits()
}

func (l *Load) add(source cargo.Source, held cargo.Holdings, seen map[cargo.Sum]bool) {
	entry := source.Offers[0].Entry
	listing := Listing{Label: entry.Label, Images: entry.Images, Entry: entry.Blob()}
	next := part{source: source, entry: entry}
	seen[entry.Blob().Sum] = true
	if held[entry.Blob().Sum] {
		next.entry = nil
		l.omitted = append(l.omitted, entry.Blob().Sum)
	}
	for name, blob := range entry.Files {
		l.layers[blob] = l.layers[blob] || blob.Size == 0 || strings.Contains(name, "images/blobs/")
	}
	for _, blob := range entry.Blobs() {
		listing.Size += blob.Size
		if !held[blob.Sum] {
			listing.SizeShipped += blob.Size
		}
		switch {
		case seen[blob.Sum]:
		case held[blob.Sum]:
			l.omitted = append(l.omitted, blob.Sum)
			l.SizeOmitted += blob.Size
		default:
			next.blobs = append(next.blobs, blob)
		}
		seen[blob.Sum] = true
	}
	l.Packages = append(l.Packages, listing)
	l.parts = append(l.parts, next)
}

// blobs lists all that is carried.
func (l *Load) blobs() (blobs []cargo.Blob) {
	for _, part := range l.parts {
		if part.entry != nil {
			blobs = append(blobs, part.entry.Blob())
		}
		blobs = append(blobs, part.blobs...)
	}
	return blobs
}

// leastSize is what the volumes take however well the rest compresses.
func (l *Load) leastSize() int64 {
	return cargo.Total(slices.DeleteFunc(l.blobs(), func(blob cargo.Blob) bool { return !l.layers[blob] }))
}

// checkLimits refuses beforehand a manifest that the site, or the media, would refuse.
func (l *Load) checkLimits() error {
	var carried []Carried
	var length int64
	for _, blob := range l.blobs() {
		next := Carried{Blob: blob}
		if !l.layers[blob] {
			const frame, growth = 64, 1000 // zstd adds less than this to what it cannot compress.
			next.Zstd = &cargo.Blob{Sum: blankSum, Size: blob.Size + frame + blob.Size/growth}
		}
		carried = append(carried, next)
		length += next.length()
	}
	if length/l.volumeSize >= maxVolumes {
		return fmt.Errorf("%s would make more than the limit of %d volumes; raise volume_size",
			cargo.Bytes(length), maxVolumes)
	}
	manifest := l.manifest(carried, blankVolumes(l.ID, length, l.volumeSize), false)
	text, err := manifest.text()
	if err == nil {
		_, err = parseManifest(text)
	}
	switch size := int64(len(text)); {
	case size > maxManifest:
		return fmt.Errorf("the manifest would be larger than the limit of %d MiB; "+
			"divide the packages among several shipments", maxManifest>>20)
	case err != nil:
		return fmt.Errorf("no site could read the manifest: %w; divide the packages among several shipments", err)
	case max(size, signatureRoom) > l.volumeSize:
		return fmt.Errorf("volume_size bounds every file, and the manifest alone needs %s; "+
			"raise volume_size, or divide the packages among several shipments", cargo.Bytes(max(size, signatureRoom)))
	}
	return nil
}

func (l *Load) manifest(carried []Carried, volumes []Volume, isSigned bool) *Manifest {
	return &Manifest{
		Format: format, ID: l.ID, Signed: isSigned, Packages: l.Packages, Omitted: l.omitted,
		Volumes: append([]Volume{}, volumes...), Blobs: append([]Carried{}, carried...),
	}
}

// Rehearse writes nothing, and returns the manifest less its volumes' sums. It downloads no image layer.
func (l *Load) Rehearse(ctx context.Context, report cargo.Report) (*Manifest, error) {
	carried, err := l.stream(ctx, io.Discard, true, report)
	var length int64
	for _, blob := range carried {
		length += blob.length()
	}
	return l.manifest(carried, blankVolumes(l.ID, length, l.volumeSize), false), err
}

// window is no larger than the blobs need, as the encoder takes twice that in memory.
func (l *Load) window() int {
	size := zstd.MinWindowSize
	for _, blob := range l.blobs() {
		for !l.layers[blob] && int64(size) < min(blob.Size, maxWindow) {
			size *= 2
		}
	}
	return size
}

// stream writes the blobs end to end, each proved. A package's entry lies beside its blobs, to be lost only with them.
func (l *Load) stream(ctx context.Context, to io.Writer, isRehearsal bool, report cargo.Report) ([]Carried, error) {
	encoder, err := zstd.NewWriter(nil, zstd.WithWindowSize(l.window()), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	progress := report.Start("packing", cargo.Total(l.blobs()))
	var carried []Carried
	take := func(blob cargo.Blob, content io.Reader) error {
		if l.layers[blob] {
			carried = append(carried, Carried{Blob: blob})
			return blob.Copy(ctx, to, progress.Watch(content))
		}
		meter := cargo.NewMeter(to)
		encoder.ResetContentSize(meter, blob.Size)
		err := blob.Copy(ctx, encoder, progress.Watch(content))
		err = cmp.Or(err, encoder.Close())
		carried = append(carried, Carried{blob, new(meter.Blob())})
		return err
	}
	for _, part := range l.parts {
		if part.entry != nil {
			if err := take(part.entry.Blob(), bytes.NewReader(part.entry.Text())); err != nil {
				return nil, err
			}
		}
		var read, probed []cargo.Blob
		for _, blob := range part.blobs {
			if isRehearsal && part.source.Probe != nil && l.layers[blob] {
				probed = append(probed, blob)
				carried = append(carried, Carried{Blob: blob})
			} else {
				read = append(read, blob)
			}
		}
		if len(probed) > 0 {
			err = part.source.Probe(ctx, probed)
		}
		if len(read) > 0 && err == nil {
			err = part.source.Supply(ctx, read, take)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(carried) != len(l.blobs()) {
		return nil, errors.New("internal error: a source has not supplied each of its blobs once")
	}
	return carried, nil
}
