// Package cargo is what stores and shipments have in common: a package or bundle as a list of blobs, the sources that
// supply those, and a site's holdings. It does not link zarf.
package cargo

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"sync"
)

const (
	bufferSize = 1 << 20
	// worthACore is the size from which a write is hashed beside, and not before, its way to the disk.
	worthACore = 64 << 10
	// maxBlobSize keeps sums of sizes far from overflowing.
	maxBlobSize = 1 << 42
)

var buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

// ErrMismatch is for content that is not the blob which it should be.
var ErrMismatch = errors.New("it does not match its checksum")

// Sum is a SHA-256 in lower-case hexadecimal.
type Sum string

// SumOf hashes data.
func SumOf(data []byte) Sum {
	sum := sha256.Sum256(data)
	return Sum(hex.EncodeToString(sum[:]))
}

// IsValid must hold before a sum that was read is used as a file's name.
func (s Sum) IsValid() bool {
	for _, digit := range []byte(s) {
		if (digit < '0' || digit > '9') && (digit < 'a' || digit > 'f') {
			return false
		}
	}
	return len(s) == 2*sha256.Size
}

// Blob names some content.
type Blob struct {
	Sum  Sum   `json:"sha256"`
	Size int64 `json:"size"`
}

// BlobOf describes data.
func BlobOf(data []byte) Blob { return Blob{SumOf(data), int64(len(data))} }

// IsValid reports whether a blob that was read could exist.
func (b Blob) IsValid() bool { return b.Sum.IsValid() && b.Size >= 0 && b.Size <= maxBlobSize }

// Copy passes content on, and returns ErrMismatch if it was not this blob. It reads at most one byte too many.
func (b Blob) Copy(ctx context.Context, to io.Writer, content io.Reader) error {
	buffer, _ := buffers.Get().(*[bufferSize]byte)
	defer buffers.Put(buffer)
	meter := NewMeter(to)
	content = io.LimitReader(content, b.Size+1)
	for {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		count, readErr := fill(buffer[:], content)
		if _, err := meter.Write(buffer[:count]); err != nil {
			return err
		}
		switch {
		case readErr == nil:
		case readErr != io.EOF: //nolint:errorlint // As for io.Copy, an error that wraps it is a failure.
			return readErr
		case meter.Blob() != b:
			return ErrMismatch
		default:
			return nil
		}
	}
}

// fill is io.ReadFull, but leaves the reader's own error as it is.
func fill(buffer []byte, content io.Reader) (filled int, err error) {
	for filled < len(buffer) && err == nil {
		var count int
		count, err = content.Read(buffer[filled:])
		filled += count
	}
	return filled, err
}

// Meter hashes and counts what it passes on.
type Meter struct {
	to   io.Writer
	hash hash.Hash
	size int64
}

// NewMeter starts on a new blob.
func NewMeter(to io.Writer) *Meter { return &Meter{to: to, hash: sha256.New()} }

// Write implements io.Writer.
func (m *Meter) Write(data []byte) (int, error) {
	m.size += int64(len(data))
	if len(data) < worthACore {
		m.hash.Write(data)
		return m.to.Write(data)
	}
	var hashing sync.WaitGroup
	defer hashing.Wait()
	hashing.Go(func() { m.hash.Write(data) })
	return m.to.Write(data)
}

// Size counts what has passed so far.
func (m *Meter) Size() int64 { return m.size }

// Blob describes what has passed so far.
func (m *Meter) Blob() Blob { return Blob{Sum(hex.EncodeToString(m.hash.Sum(nil))), m.size} }
