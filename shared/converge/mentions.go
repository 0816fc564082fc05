package converge

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
)

// mentions is the set of built-in names in a component's text.
type mentions map[string]bool

const (
	anyBuiltin = "###ZARF_{{"
	goTemplate = ".State"
)

var mentionPattern = regexp.MustCompile(`ZARF_[A-Z0-9_]*(?:\{\{|%[sv])?`)

func (m mentions) parts(component v1alpha1.ZarfComponent, connected bool) []string {
	implied := map[string]bool{
		"registry address": !connected && len(component.GetImages()) > 0,
		"git address":      !connected && len(component.Repos) > 0,
		// Only then does zarf label the objects for the agent to ignore.
		"agent presence": connected && len(component.Charts)+len(component.Manifests) > 0,
	}
	var names []string
	for _, part := range stateParts {
		named := slices.ContainsFunc(part.builtins, func(name string) bool { return m[name] || m[anyBuiltin] })
		templated := m[goTemplate] && (part.access == "" || slices.Contains(component.StateAccess, part.access))
		if named || implied[part.name] || (templated && part.name != "agent presence") {
			names = append(names, statePrefix+part.name)
		}
	}
	return names
}

func (m mentions) scanText(text []byte, zarfTemplatesIt bool) {
	m[goTemplate] = m[goTemplate] || (zarfTemplatesIt && bytes.Contains(text, []byte(goTemplate+".")))
	for _, match := range mentionPattern.FindAll(text, -1) {
		name := strings.TrimPrefix(string(match), "ZARF_")
		builtUp := strings.ContainsAny(name, "{%") && !strings.HasPrefix(name, "VAR_") && !strings.HasPrefix(name, "CONST_")
		m[name], m[anyBuiltin] = true, m[anyBuiltin] || builtUp
	}
}

func (m mentions) scanComponent(path string) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // A component of images or actions alone has no archive.
	} else if err != nil {
		return err
	}
	return errors.Join(m.scanArchive(file, false), file.Close())
}

func (m mentions) scanArchive(content io.Reader, isChart bool) error {
	archive := tar.NewReader(content)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		_, inner, _ := strings.Cut(header.Name, "/")
		folder, _, _ := strings.Cut(inner, "/")
		switch {
		case !isChart && (folder == "repos" || folder == "data"):
		case folder == "charts" && strings.HasSuffix(inner, ".tgz"):
			var chart *gzip.Reader
			if chart, err = gzip.NewReader(archive); err == nil {
				err = m.scanArchive(chart, true)
			}
		default:
			err = m.scanFile(archive, !isChart)
		}
		if err != nil {
			return err
		}
	}
}

func (m mentions) scanFile(content io.Reader, zarfTemplatesIt bool) error {
	reader := bufio.NewReaderSize(content, 64<<10)
	if start, _ := reader.Peek(512); bytes.IndexByte(start, 0) >= 0 {
		return nil // zarf templates only text.
	}
	// The end of each piece is scanned again with the next, in case a name spans them.
	var overlap []byte
	for {
		piece, err := reader.ReadSlice('\n')
		text := slices.Concat(overlap, piece)
		m.scanText(text, zarfTemplatesIt)
		overlap = text[:0]
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			overlap = slices.Clone(text[len(text)-64:])
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
	}
}
