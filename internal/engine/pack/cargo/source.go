package cargo

import (
	"context"
	"io"
)

// Take receives one blob, unproved. It returns ErrMismatch for other content, and a WriteError if the fault is its own.
type Take func(blob Blob, content io.Reader) error

// Source is a package, a bundle or a shipment, as a place to get blobs from.
type Source struct {
	Offers []Offer
	// Blobs are those that it can supply.
	Blobs []Blob
	// Supply passes some of its blobs to take, in any order, and explains a mismatch.
	// Unless the error is a WriteError, it may have gone on after the blob that failed.
	Supply func(ctx context.Context, blobs []Blob, take Take) error
	// Probe is set if reading is a download. It then stands in for that in check mode.
	Probe func(ctx context.Context, blobs []Blob) error
}

// Offer is a package or a bundle of a source, which need not have all its blobs.
type Offer struct {
	Label
	// Sum is that of its entry.
	Sum Sum
	// Entry is nil if a shipment leaves it out or has lost it. Fault then explains the loss.
	Entry *Entry
	Fault error
}

// WriteError is a failure to keep a blob, which is no fault of its source.
type WriteError struct{ Err error }

func (e WriteError) Error() string { return e.Err.Error() }

func (e WriteError) Unwrap() error { return e.Err }

// Discard proves blobs, and keeps nothing.
func Discard(ctx context.Context) Take {
	return func(blob Blob, content io.Reader) error { return blob.Copy(ctx, io.Discard, content) }
}
