// Package archive packs a support bundle, and knows one again. docs/contributing/stored-formats.md defines the format.
package archive

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/opencontainers/go-digest"
)

const (
	// Format is the number in a bundle's mark.
	Format = 1
	// mark is the comment in a bundle's gzip header. No archiver copies it, so a bundle that was repacked has none.
	mark   = "airgap.zarf support bundle, format %d"
	folder = "support-bundle/"
	// largest is far above what a bundle holds, and bounds the reading of a file that only claims to be one.
	largest = 1 << 30
)

// File is one text in a bundle.
type File struct {
	Name, Text string
}

// Sums has the checksum of each of a bundle's files, by name.
type Sums map[string]digest.Digest

// SumsOf is what Read gives once the files are packed.
func SumsOf(files []File) Sums {
	sums := Sums{}
	for _, file := range files {
		sums[file.Name] = digest.FromString(file.Text)
	}
	return sums
}

// Pack returns the .tar.gz. The time is only in the files' dates, so that equal findings are equal files.
func Pack(files []File, collected time.Time) ([]byte, error) {
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	compressor.Comment = fmt.Sprintf(mark, Format)
	writer := tar.NewWriter(compressor)
	for _, file := range files {
		err := writer.WriteHeader(&tar.Header{
			Name: folder + file.Name, Size: int64(len(file.Text)), Mode: 0o600,
			ModTime: collected.Truncate(time.Second),
		})
		if err != nil {
			return nil, err
		}
		if _, err := io.WriteString(writer, file.Text); err != nil {
			return nil, err
		}
	}
	err := errors.Join(writer.Close(), compressor.Close())
	return packed.Bytes(), err
}

// Read returns format 0 for a file that is no bundle, and no sums for a bundle that is damaged.
func Read(file io.Reader) (format int, _ Sums) {
	content, err := gzip.NewReader(file)
	if err != nil {
		return 0, nil
	}
	if _, err := fmt.Sscanf(content.Comment, mark, &format); err != nil {
		return 0, nil
	}
	sums, err := sumsIn(io.LimitReader(content, largest))
	if err != nil {
		return format, nil
	}
	return format, sums
}

func sumsIn(content io.Reader) (Sums, error) {
	sums, reader := Sums{}, tar.NewReader(content)
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			// gzip's own checksum is at the very end.
			_, err = io.Copy(io.Discard, content)
			return sums, err
		} else if err != nil {
			return nil, err
		}
		sums[strings.TrimPrefix(header.Name, folder)], err = digest.FromReader(reader)
		if err != nil {
			return nil, err
		}
	}
}
