package shipment

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
)

// maxWindow bounds the memory that compression takes, on both sides.
const maxWindow = 16 << 20

// Trust is what a task demands of a shipment.
type Trust struct {
	// Verify is nil if no signature is demanded.
	Verify func(manifest, signature []byte) error
	// Sum, if set, is that of the manifest.
	Sum cargo.Sum
}

// Shipment is one that is being read. Nothing is ever written to its folder. It is not safe for concurrent use.
type Shipment struct {
	*Manifest
	Folder string

	// offsets holds where each blob starts in the volumes, by its place in Blobs, and starts where each volume does.
	offsets, starts []int64
	places          map[cargo.Blob]int
	// faults holds, by a volume's place, what is wrong with it as far as its size tells.
	faults []error
	// verdicts holds what hashing a volume has shown.
	verdicts map[int]error
}

// Is reports whether a path is meant as a shipment: a folder, or a manifest.
func Is(path string) bool {
	return filepath.Base(manifestIn(path)) == ManifestFile
}

// Open reads the manifest, and parses it only once it is trusted.
func Open(path string, trust Trust) (*Shipment, error) {
	path = manifestIn(path)
	text, err := readText(path, maxManifest)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s is not a shipment, or not all of one: it has no %s; "+
			"copy the whole folder that zarf_shipment wrote, or list each package by its own path",
			filepath.Dir(path), ManifestFile)
	case errors.Is(err, cargo.ErrTooLarge):
		return nil, fmt.Errorf("%w, so zarf_shipment did not write it; copy the shipment again", err)
	case err != nil:
		return nil, err
	}
	if err := trust.check(path, text); err != nil {
		return nil, fmt.Errorf("cannot trust the shipment %s: %w", filepath.Dir(path), err)
	}
	manifest, err := parseManifest(text)
	if err != nil {
		return nil, unusableManifest(path, err)
	}
	return newShipment(filepath.Dir(path), manifest), nil
}

func (t Trust) check(path string, text []byte) error {
	if sum := cargo.SumOf(text); t.Sum != "" && sum != t.Sum {
		return fmt.Errorf("the SHA-256 of its %s is %s, and shasum is %s; correct shasum only if you trust this one",
			ManifestFile, sum, t.Sum)
	}
	if t.Verify == nil {
		return nil
	}
	signature, err := readText(filepath.Join(filepath.Dir(path), signatureFile), maxSignature)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("it has no signature, and the task demands one; copy its %s too, "+
			"or have it made with signing_key", signatureFile)
	} else if err != nil {
		return err
	}
	if err := t.Verify(text, signature); err != nil {
		return fmt.Errorf("its signature is not valid (%w): someone else signed it, or %s or %s was altered; "+
			"check public_key with its sender", err, ManifestFile, signatureFile)
	}
	return nil
}

func newShipment(folder string, manifest *Manifest) *Shipment {
	s := &Shipment{Manifest: manifest, Folder: folder, places: map[cargo.Blob]int{}, verdicts: map[int]error{}}
	var offset, start int64
	for i, blob := range s.Blobs {
		s.places[blob.Blob] = i
		s.offsets = append(s.offsets, offset)
		offset += blob.length()
	}
	for i, volume := range s.Volumes {
		s.starts = append(s.starts, start)
		start += volume.Size
		s.faults = append(s.faults, s.checkSize(i))
	}
	return s
}

// Faults names the volumes that are missing or have the wrong size.
func (s *Shipment) Faults() []error {
	return slices.DeleteFunc(slices.Clone(s.faults), func(fault error) bool { return fault == nil })
}

// Source reads the packages' entries, and no other blob.
func (s *Shipment) Source(ctx context.Context) (cargo.Source, error) {
	source := cargo.Source{Supply: s.supply}
	texts := map[cargo.Blob][]byte{}
	var entries []cargo.Blob
	for _, listing := range s.Packages {
		_, isRepeat := texts[listing.Entry]
		if _, isCarried := s.places[listing.Entry]; isCarried && !isRepeat {
			entries = append(entries, listing.Entry)
		}
		texts[listing.Entry] = nil
	}
	fault := s.supply(ctx, entries, func(blob cargo.Blob, content io.Reader) error {
		var text bytes.Buffer
		err := blob.Copy(ctx, &text, content)
		if err == nil {
			texts[blob] = text.Bytes()
		}
		return err
	})
	if ctx.Err() != nil {
		return source, context.Cause(ctx)
	}
	for _, listing := range s.Packages {
		offer, err := offerOf(listing, texts[listing.Entry])
		if err != nil {
			return source, fmt.Errorf("cannot use %s of the shipment %s: %w; have the shipment made again",
				listing.Label, s.Folder, err)
		}
		if _, isCarried := s.places[listing.Entry]; isCarried && offer.Entry == nil {
			offer.Fault = fault
		}
		source.Offers = append(source.Offers, offer)
	}
	for i, blob := range s.Blobs {
		if _, isEntry := texts[blob.Blob]; !isEntry && s.places[blob.Blob] == i {
			source.Blobs = append(source.Blobs, blob.Blob)
		}
	}
	return source, nil
}

// offerOf holds a package to what its reviewer has read of it.
func offerOf(listing Listing, text []byte) (offer cargo.Offer, err error) {
	offer = cargo.Offer{Label: listing.Label, Sum: listing.Entry.Sum}
	if text == nil {
		return offer, nil
	}
	if offer.Entry, err = cargo.ParseEntry(text); err != nil {
		return offer, err
	}
	if offer.Entry.Label != listing.Label || !slices.Equal(offer.Entry.Images, listing.Images) {
		return offer, errors.New("it is not what the manifest says")
	}
	return offer, nil
}

// supply goes on after a damaged volume, and reads in the order of the media.
func (s *Shipment) supply(ctx context.Context, blobs []cargo.Blob, take cargo.Take) error {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return err
	}
	defer decoder.Close()
	blobs = slices.Clone(blobs)
	slices.SortFunc(blobs, func(a, b cargo.Blob) int { return cmp.Compare(s.places[a], s.places[b]) })
	var faults []error
	for _, blob := range blobs {
		place := s.places[blob]
		first, end := s.span(place)
		if fault := errors.Join(s.faults[first:end]...); fault != nil {
			faults = append(faults, fault)
			continue
		}
		err := s.pass(ctx, place, decoder, take)
		if cargo.IsWriteError(err) || ctx.Err() != nil {
			return cmp.Or(err, context.Cause(ctx))
		} else if err != nil {
			faults = append(faults, s.blame(ctx, place, err))
		}
	}
	return errors.Join(faults...)
}

func (s *Shipment) pass(ctx context.Context, place int, decoder *zstd.Decoder, take cargo.Take) error {
	blob := s.Blobs[place]
	stretch := &stretch{shipment: s, offset: s.offsets[place], left: blob.length()}
	defer stretch.close()
	if blob.Zstd == nil {
		return take(blob.Blob, stretch)
	}
	// Some bits of a frame can change and leave its content the same, and only a proved frame is decoded.
	proof := *stretch
	defer proof.close()
	if err := blob.Zstd.Copy(ctx, io.Discard, &proof); err != nil {
		return err
	}
	if err := decoder.Reset(stretch); err != nil {
		return err
	}
	return take(blob.Blob, decoder)
}

// blame names the volumes that have spoilt a blob.
func (s *Shipment) blame(ctx context.Context, place int, cause error) error {
	var faults []error
	for i, end := s.span(place); i < end; i++ {
		faults = append(faults, s.prove(ctx, i, io.Discard))
	}
	return cmp.Or(errors.Join(faults...),
		fmt.Errorf("the blob %s of the shipment %s cannot be read (%w), though its volumes are sound; "+
			"have the shipment made again", s.Blobs[place].Sum, s.Folder, cause))
}

func (s *Shipment) volumePath(place int) string {
	return filepath.Join(s.Folder, s.Volumes[place].Name)
}

func (s *Shipment) checkSize(place int) error {
	info, err := os.Stat(s.volumePath(place))
	switch wanted := s.Volumes[place].Size; {
	case errors.Is(err, fs.ErrNotExist):
		return s.fault(place, "is missing")
	case err != nil:
		return s.fault(place, fmt.Sprintf("cannot be read (%v)", err))
	case info.Size() != wanted:
		return s.fault(place, fmt.Sprintf("is damaged: it has %d bytes and should have %d", info.Size(), wanted))
	}
	return nil
}

// prove hashes a volume, once.
func (s *Shipment) prove(ctx context.Context, place int, progress io.Writer) error {
	if verdict, isKnown := s.verdicts[place]; isKnown {
		return verdict
	}
	file, _, err := cargo.Open(s.volumePath(place))
	if err == nil {
		defer file.Close()
		err = s.Volumes[place].Copy(ctx, progress, file)
	}
	if errors.Is(err, cargo.ErrMismatch) {
		err = s.fault(place, "is damaged: it does not match its checksum")
	} else if err != nil {
		err = s.fault(place, fmt.Sprintf("cannot be read (%v)", err))
	}
	s.verdicts[place] = err
	return err
}

// volumeFault leaves the cure to its reader, since the sender's is another than the site's.
type volumeFault struct{ what string }

func (f volumeFault) Error() string { return f.what + "; copy that file again" }

func (s *Shipment) fault(place int, what string) error {
	return volumeFault{fmt.Sprintf("volume %d of %d, %s, %s", place+1, len(s.Volumes), s.volumePath(place), what)}
}
