package placeholders

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
)

// Component finds what a deploy of a component reads, in its definition and in its archive below the package's folder.
// inputs are the texts of the variables and values, which can hold placeholders and templates of their own.
func Component(packageDir string, component v1alpha1.ZarfComponent, inputs ...string) (*Set, error) {
	s := &Set{}
	if err := s.addDefinition(component); err != nil {
		return nil, err
	}
	templated := templatedPaths(component)
	for _, input := range inputs {
		s.AddText([]byte(input))
		// zarf fills in a file's placeholders first, and then runs it as a template.
		if len(templated) > 0 && strings.Contains(input, "{{") {
			s.AddTemplate(input)
		}
	}
	file, err := os.Open(filepath.Join(packageDir, layout.ComponentsDir, component.Name+".tar"))
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil // A component of images or actions alone has no archive.
	} else if err == nil {
		err = errors.Join(s.addArchive(file, templated), file.Close())
	}
	if err != nil {
		return nil, fmt.Errorf("reading component %s: %w", component.Name, err)
	}
	return s, nil
}

func (s *Set) addDefinition(component v1alpha1.ZarfComponent) error {
	actions := component.Actions.OnDeploy
	for _, action := range slices.Concat(actions.Before, actions.After, actions.OnSuccess, actions.OnFailure) {
		s.AddTemplate(ActionTemplate(action))
	}
	for _, chart := range component.Charts {
		for _, mapping := range chart.Variables {
			s.addField("Variables", mapping.Name)
		}
		for _, mapping := range chart.Values {
			s.addField(append([]string{"Values"}, splitPath(mapping.SourcePath)...)...)
		}
	}
	text, err := json.Marshal(component)
	s.AddText(text)
	return err
}

// templatedPaths lists the files and folders in a component's archive that zarf runs as Go templates.
func templatedPaths(component v1alpha1.ZarfComponent) []string {
	var paths []string
	for _, manifest := range component.Manifests {
		for i := 0; manifest.IsTemplate() && i < len(manifest.Files); i++ {
			paths = append(paths,
				path.Join(string(layout.ManifestsComponentDir), layout.ManifestFileName(manifest.Name, i)))
		}
	}
	for i, file := range component.Files {
		if file.IsTemplate() {
			paths = append(paths,
				path.Join(string(layout.FilesComponentDir), layout.ComponentFileRelPath(i, file.Target)))
		}
	}
	values := layout.ChartPaths{ValuesDir: string(layout.ValuesComponentDir)}
	for _, chart := range component.Charts {
		for i := range chart.TemplatedValuesFiles {
			paths = append(paths, values.ValuesFile(chart.Name, chart.Version, len(chart.ValuesFiles)+i))
		}
	}
	return paths
}

func (s *Set) addArchive(content io.Reader, templated []string) error {
	return eachFile(content, func(name string, file io.Reader) error {
		switch folder, _, _ := strings.Cut(name, "/"); {
		case folder == string(layout.RepoComponentDir), folder == string(layout.DataComponentDir):
			return nil
		case folder == string(layout.ChartsComponentDir) && strings.HasSuffix(name, ".tgz"):
			return s.addChart(file)
		case slices.ContainsFunc(templated, func(root string) bool { return strings.HasPrefix(name+"/", root+"/") }):
			text, err := io.ReadAll(file)
			s.AddText(text)
			s.AddTemplate(string(text))
			return err
		}
		return eachLine(file, s.AddText)
	})
}

func (s *Set) addChart(content io.Reader) error {
	archive, err := gzip.NewReader(content)
	if err != nil {
		return err
	}
	return eachFile(archive, func(name string, file io.Reader) error {
		if strings.Contains(name, "charts/") && strings.HasSuffix(name, ".tgz") {
			return s.addChart(file)
		}
		return eachLine(file, s.AddText)
	})
}

func eachFile(content io.Reader, visit func(name string, file io.Reader) error) error {
	return eachEntry(content, func(name string, header *tar.Header, file io.Reader) error {
		if header.Typeflag != tar.TypeReg {
			return nil
		}
		return visit(name, file)
	})
}

// eachEntry visits the entries of a tar archive, by their names below its one top folder.
func eachEntry(content io.Reader, visit func(name string, header *tar.Header, file io.Reader) error) error {
	archive := tar.NewReader(content)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		_, name, _ := strings.Cut(header.Name, "/")
		if err := visit(name, header, archive); err != nil {
			return err
		}
	}
}

// eachLine visits a text in pieces of bounded size. It skips a binary file, in which zarf fills in nothing.
func eachLine(content io.Reader, visit func(line []byte)) error {
	reader := bufio.NewReaderSize(content, 64<<10)
	if start, _ := reader.Peek(512); bytes.IndexByte(start, 0) >= 0 {
		return nil
	}
	// The end of each piece is visited again with the next, in case a name spans them.
	var overlap []byte
	for {
		piece, err := reader.ReadSlice('\n')
		text := slices.Concat(overlap, piece)
		visit(text)
		overlap = nil
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			overlap = text[len(text)-256:]
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
	}
}
