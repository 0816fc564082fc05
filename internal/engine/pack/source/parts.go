package source

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/pkgstore"
)

const (
	splitHeaderSuffix = ".part000"
	maxParts          = 999
)

var partSuffix = regexp.MustCompile(`\.part[0-9]{3}$`)

// parts is an open archive on disk: one file, or those of a split package read as one.
type parts struct {
	files []*os.File
	sizes []int64
	size  int64
}

// splitHeader is the content of a split package's first part.
type splitHeader struct {
	Bytes int64
	Count int
}

func parseSplitHeader(text []byte) (splitHeader, error) {
	var header splitHeader
	if err := json.Unmarshal(text, &header); err != nil ||
		header.Count < 1 || header.Count > maxParts || header.Bytes < 1 {
		return header, refuse("its %s file is not the list of parts that zarf writes", splitHeaderSuffix)
	}
	return header, nil
}

// withParts opens the archive at path for the length of use.
func withParts(path string, use func(*parts) error) (err error) {
	archive := &parts{}
	defer func() {
		for _, file := range archive.files {
			err = errors.Join(err, file.Close())
		}
	}()
	if err := archive.open(path); err != nil {
		return err
	}
	if stem, split := strings.CutSuffix(path, splitHeaderSuffix); split {
		if err := archive.followHeader(stem); err != nil {
			return err
		}
	}
	return use(archive)
}

func (p *parts) open(path string) error {
	// Opening a named pipe would wait for ever.
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	p.files = append(p.files, file)
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() && pkgstore.Is(path) {
		return fmt.Errorf(
			"it is a whole store; give one package's source, which zarf_store returns and is a file in %s",
			filepath.Join(path, string(pkgstore.Listed)))
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file; give the package's .tar.zst, .tar or %s file",
			path, splitHeaderSuffix)
	}
	p.sizes = append(p.sizes, info.Size())
	p.size += info.Size()
	return nil
}

// followHeader opens the parts that the header, already open, counts.
func (p *parts) followHeader(stem string) error {
	text, err := readWithin(stem+splitHeaderSuffix, p.files[0], p.size, maxSplitHeader)
	if err != nil {
		return err
	}
	header, err := parseSplitHeader(text)
	if err != nil {
		return err
	}
	p.sizes[0], p.size = 0, 0
	var missing []string
	for number := 1; number <= header.Count; number++ {
		path := fmt.Sprintf("%s.part%03d", stem, number)
		if err := p.open(path); errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, partSuffix.FindString(path))
		} else if err != nil {
			return err
		}
	}
	if len(missing) > 0 {
		return refusal{fmt.Errorf("it is split into %d parts after %s, "+
			"and these are missing: %s; copy every part into the same folder",
			header.Count, splitHeaderSuffix, strings.Join(missing, ", "))}
	}
	if p.size != header.Bytes {
		return refusal{fmt.Errorf("its parts hold %d bytes and should hold %d: "+
			"one is truncated, or from another build; copy them again",
			p.size, header.Bytes)}
	}
	return nil
}

// ReadAt reads across the parts.
func (p *parts) ReadAt(buffer []byte, offset int64) (int, error) {
	done := 0
	for i, size := range p.sizes {
		if offset >= size {
			offset -= size
			continue
		}
		count, err := p.files[i].ReadAt(buffer[done:done+int(min(size-offset, int64(len(buffer)-done)))], offset)
		if done += count; err != nil || done == len(buffer) {
			return done, err
		}
		offset = 0
	}
	return done, io.EOF
}

func (p *parts) reader() *io.SectionReader {
	return io.NewSectionReader(p, 0, p.size)
}

// stamp identifies the files' present content without reading it all. It is settled once the file system's clock
// has moved on, so that any later write must change it.
func (p *parts) stamp() (stamp string, settled bool, err error) {
	const (
		fineTick   = 20 * time.Millisecond
		coarseTick = 2 * time.Second
		// sample is read from each end, for removable media, whose times and inodes say little.
		sample = 8 << 10
	)
	var facts []byte
	settled = true
	for _, file := range p.files {
		var status unix.Stat_t
		if err := unix.Fstat(int(file.Fd()), &status); err != nil {
			return "", false, err
		}
		facts = fmt.Appendln(facts, status.Dev, status.Ino, status.Size, status.Mtim, status.Ctim)
		tick := fineTick
		if status.Ctim.Nsec == 0 {
			tick = coarseTick
		}
		settled = settled && time.Since(time.Unix(status.Ctim.Unix())).Abs() > tick
	}
	for _, offset := range []int64{0, max(0, p.size-sample)} {
		end, err := io.ReadAll(io.NewSectionReader(p, offset, sample))
		if err != nil {
			return "", false, err
		}
		facts = append(facts, end...)
	}
	return sumOf(facts), settled, nil
}
