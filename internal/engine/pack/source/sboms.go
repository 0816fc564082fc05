package source

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
)

// SBOM is a software bill of materials, or the page that shows one.
type SBOM struct {
	// Name is a plain file name. Path is that of a verified copy, which goes with the task.
	Name, Path string
	Size       int64
	Sum        string
}

// SBOMs unpacks the package's SBOMs and nothing else, and returns them sorted by name. A package may have none.
func (p *Package) SBOMs(ctx context.Context) (sboms []SBOM, _ error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	archive, present := p.found.Files[layout.SBOMTar]
	if !present {
		return nil, nil
	}
	if err := checkSize(layout.SBOMTar, archive.Size, maxSBOMs); err != nil {
		return nil, p.describe(err)
	}
	folder, err := p.task.TempDir("sboms")
	if err != nil {
		return nil, err
	}
	err = p.read(ctx, []string{layout.SBOMTar}, func(_ string, content io.Reader) (err error) {
		sboms, err = unpackSBOMs(content, archive.Size, folder)
		return explainDamage(ctx, err)
	})
	if err != nil {
		return nil, p.describe(err)
	}
	return sboms, nil
}

func unpackSBOMs(archive io.Reader, room int64, folder string) ([]SBOM, error) {
	byName := map[string]SBOM{}
	err := eachEntry(archive, func(header *tar.Header, content io.Reader) (err error) {
		name := path.Clean(header.Name)
		_, isTaken := byName[name]
		switch room -= header.Size; {
		case header.Typeflag == tar.TypeDir:
			return nil
		case header.Typeflag != tar.TypeReg || room < 0:
			return refuse("its SBOM %q is a link, a device or a sparse file, which zarf never packs", header.Name)
		case !isPlainName(name):
			return refuse("its SBOM %q has no plain file name of at most %d bytes", header.Name, maxSBOMName)
		case isTaken:
			return refuse("it holds the SBOM %s twice", name)
		case len(byName) >= maxSBOMCount:
			return refusal{
				fmt.Errorf("it holds more than the limit of %d SBOMs; build it as several packages", maxSBOMCount),
			}
		}
		sbom := SBOM{Name: name, Path: filepath.Join(folder, name), Size: header.Size}
		sbom.Sum, err = hashWhile(content, func(content io.Reader) error { return writeFile(sbom.Path, content) })
		byName[name] = sbom
		return err
	})
	if errors.Is(err, tar.ErrHeader) {
		return nil, refuse("its %s is corrupt or was altered", layout.SBOMTar)
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b SBOM) int { return strings.Compare(a.Name, b.Name) }), err
}

// isPlainName keeps out subfolders, hidden files such as a shell's settings, and what a terminal would obey.
func isPlainName(name string) bool {
	return len(name) <= maxSBOMName && utf8.ValidString(name) && !strings.HasPrefix(name, ".") &&
		!strings.ContainsFunc(name, func(r rune) bool { return r == '/' || !unicode.IsPrint(r) })
}
