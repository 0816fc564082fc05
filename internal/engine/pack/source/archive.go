package source

import (
	"archive/tar"
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"

	"github.com/zarf-ansible/zarf-ansible/internal/base/stall"
)

const bufferSize = 256 << 10

var (
	buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}
	// errEnough ends a walk early.
	errEnough    = errors.New("enough was read")
	errNoArchive = errors.New("it is not a zarf package, which is a tar archive, plain or compressed with zstd")
)

// scan reads a whole archive once, in flat memory.
// Image layers, SBOMs and large components are read only if hashAll is set.
func scan(ctx context.Context, archive io.Reader, hashAll bool) (*inventory, error) {
	found := newInventory()
	budget, manifestBudget := int64(keepBudget), int64(keepBudget)
	compressed, err := walk(ctx, archive, func(header *tar.Header, content io.Reader) error {
		name, err := found.add(header.Name, file{Size: header.Size})
		if err != nil {
			return err
		}
		limit, keep := metadataLimits[name]
		if !keep && !isBulk(name) && header.Size <= budget {
			limit, keep = budget, true
			budget -= header.Size
		}
		if path.Dir(name) == layout.ImagesBlobsDir && header.Size <= min(maxKeptManifest, manifestBudget) {
			data, err := readWithin(name, content, header.Size, maxKeptManifest)
			found.Files[name] = (file{Size: header.Size, Sum: sumOf(data)})
			if isManifest(data) {
				found.Kept[name], manifestBudget = data, manifestBudget-header.Size
			}
			return err
		}
		if !keep && !hashAll && (isBulk(name) || path.Dir(name) == layout.ComponentsDir) {
			return nil
		}
		sum, err := hashWhile(content, func(content io.Reader) (err error) {
			if keep {
				if found.Kept[name], err = readWithin(name, content, header.Size, limit); err != nil {
					return err
				}
				content = bytes.NewReader(found.Kept[name])
			}
			return found.lookInto(name, content)
		})
		found.Files[name] = file{Size: header.Size, Sum: sum}
		return err
	})
	found.Compressed = compressed
	return found, err
}

// isBulk tells the files that no plan needs.
func isBulk(name string) bool {
	return strings.HasPrefix(name, layout.ImagesBlobsDir+"/") || name == layout.SBOMTar
}

// readFiles passes the named files to visit, and stops reading once it has them all.
func readFiles(ctx context.Context, archive io.Reader, names []string, visit visitor) error {
	names = slices.Clone(names)
	_, err := walk(ctx, archive, func(header *tar.Header, content io.Reader) error {
		name := path.Clean(header.Name)
		at := slices.Index(names, name)
		if at < 0 {
			return nil
		}
		if err := visit(name, content); err != nil {
			return err
		}
		if names = slices.Delete(names, at, at+1); len(names) == 0 {
			return errEnough
		}
		return nil
	})
	if err == nil && len(names) > 0 {
		return refuse("it is incomplete: %s is missing", names[0])
	}
	return err
}

// walk visits each file of a tar archive, plain or compressed with zstd.
// It seeks past what visit leaves unread if it can.
func walk(ctx context.Context, archive io.Reader, visit func(
	*tar.Header, io.Reader,
) error) (compressed bool, err error) {
	buffered := bufio.NewReaderSize(cancellable{ctx, archive}, bufferSize)
	start, err := buffered.Peek(tarBlock)
	if err != nil && !errors.Is(err, io.EOF) {
		return false, err
	}
	if compressed, err = identify(start); err != nil {
		return false, err
	}
	var plain io.Reader = buffered
	if compressed {
		decoder, err := zstd.NewReader(buffered, zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderLowmem(false))
		if err != nil {
			return true, err
		}
		defer decoder.Close()
		plain = decoder
	} else if seeker, ok := archive.(io.ReadSeeker); ok {
		if _, err := seeker.Seek(0, io.SeekStart); err != nil {
			return false, err
		}
		plain = struct {
			io.Reader
			io.Seeker
		}{cancellable{ctx, seeker}, seeker}
	}
	err = eachEntry(plain, func(header *tar.Header, content io.Reader) error {
		switch header.Typeflag {
		case tar.TypeDir:
			return nil
		case tar.TypeReg, tar.TypeGNUSparse:
			return visit(header, content)
		}
		return refuse("its entry %q is a link or a device, which zarf never packs", header.Name)
	})
	if err == nil {
		// zstd's own checksum comes after the last entry.
		err = copyAll(io.Discard, plain)
	}
	if errors.Is(err, errEnough) {
		return compressed, nil
	}
	return compressed, explainDamage(ctx, err)
}

const tarBlock = 512

func isTar(start []byte) bool {
	const magicOffset = 257
	return len(start) > magicOffset && bytes.HasPrefix(start[magicOffset:], []byte("ustar"))
}

func identify(start []byte) (compressed bool, err error) {
	var frame zstd.Header
	switch {
	case len(start) == 0:
		return false, refuse("it is empty")
	case frame.Decode(start) == nil:
		return true, nil
	case isTar(start):
		return false, nil
	}
	return false, refusal{
		fmt.Errorf("%w: it starts with %q; give the file that `zarf package create` wrote",
			errNoArchive, start[:min(len(start), 16)]),
	}
}

// eachEntry visits the entries of a tar stream, and refuses those that would be written outside its folder.
func eachEntry(stream io.Reader, visit func(*tar.Header, io.Reader) error) error {
	entries := tar.NewReader(stream)
	for {
		header, err := entries.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case header.Typeflag == tar.TypeXGlobalHeader:
			continue
		case escapes(header.Name):
			return refuse("its entry %q points outside the package's folder", header.Name)
		case header.Typeflag == tar.TypeLink && escapes(header.Linkname),
			header.Typeflag == tar.TypeSymlink &&
				(path.IsAbs(header.Linkname) || escapes(path.Join(path.Dir(header.Name), header.Linkname))):
			return refuse("its entry %q is a link to %q, which points outside the package's folder",
				header.Name, header.Linkname)
		}
		if err := visit(header, entries); err != nil {
			return err
		}
	}
}

// explainDamage tells a bad archive from a failure of the disk or network that carries it.
func explainDamage(ctx context.Context, err error) error {
	switch {
	case err == nil, isRefusal(err), ctx.Err() != nil, stall.Is(err),
		errors.As(err, new(*fs.PathError)), errors.As(err, new(*net.OpError)):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return refusal{
			errors.New("it is truncated: the archive ends early; " +
				"copy the package again, and check that the disk has room"),
		}
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return refusal{
			fmt.Errorf("it is corrupt, or compressed with a window past the limit of %d MiB; "+
				"compress it without --long", maxWindow/mebibyte),
		}
	}
	return refusal{fmt.Errorf("it is corrupt (%w); copy the package again", err)}
}

type cancellable struct {
	ctx    context.Context
	reader io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.reader.Read(p)
}

// copyAll is io.Copy with a large, shared buffer. The wrappers hide the shortcuts that would use a small one.
func copyAll(to io.Writer, from io.Reader) error {
	buffer, _ := buffers.Get().(*[bufferSize]byte)
	defer buffers.Put(buffer)
	_, err := io.CopyBuffer(struct{ io.Writer }{to}, struct{ io.Reader }{from}, buffer[:])
	return err
}
