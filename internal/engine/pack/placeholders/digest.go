package placeholders

import (
	"archive/tar"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
)

var (
	// chartLock has the time of the build, and no template can read it.
	chartLock      = regexp.MustCompile(`^(charts/[^/]+/)*Chart\.lock$`)
	packedSubchart = regexp.MustCompile(`^(charts/[^/]+/)*charts/[^/]+\.tgz$`)
)

// ArchiveDigest sums up a component's archive below the package's folder. It is the same for two builds of the same
// files, whose charts differ in their times. It leaves out git repositories, of which no two clones are alike.
func ArchiveDigest(packageDir, component string) (string, error) {
	file, err := os.Open(filepath.Join(packageDir, layout.ComponentsDir, component+".tar"))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer file.Close()
	sum, err := digestEntries(file, func(name string, header *tar.Header, content io.Reader) (string, error) {
		switch folder, _, _ := strings.Cut(name, "/"); {
		case folder == string(layout.RepoComponentDir):
			return "", nil
		case folder == string(layout.FilesComponentDir):
			sum, err := digestOf(content)
			return fmt.Sprintf("%c %o %q %s", header.Typeflag, header.Mode, header.Linkname, sum), err
		case header.Typeflag == tar.TypeDir:
			return "", nil
		case folder == string(layout.ChartsComponentDir) && strings.HasSuffix(name, ".tgz"):
			return digestChart(content)
		}
		return digestOf(content)
	})
	if err != nil {
		return "", fmt.Errorf("reading component %s: %w", component, err)
	}
	return sum, nil
}

func digestChart(packed io.Reader) (string, error) {
	archive, err := gzip.NewReader(packed)
	if err != nil {
		return "", err
	}
	return digestEntries(archive, func(name string, header *tar.Header, content io.Reader) (string, error) {
		switch {
		case header.Typeflag != tar.TypeReg, chartLock.MatchString(name):
			return "", nil
		case packedSubchart.MatchString(name):
			return digestChart(content)
		}
		return digestOf(content)
	})
}

// digestEntries does not count their order, nor an entry of which describe says nothing.
func digestEntries(
	content io.Reader, describe func(name string, header *tar.Header, content io.Reader) (string, error),
) (string, error) {
	var lines []string
	err := eachEntry(content, func(name string, header *tar.Header, content io.Reader) error {
		description, err := describe(name, header, content)
		if description != "" {
			lines = append(lines, fmt.Sprintf("%q %s\n", name, description))
		}
		return err
	})
	if err != nil {
		return "", err
	}
	slices.Sort(lines)
	return digestOf(strings.NewReader(strings.Join(lines, "")))
}

func digestOf(content io.Reader) (string, error) {
	sum := sha256.New()
	_, err := io.Copy(sum, content)
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}
