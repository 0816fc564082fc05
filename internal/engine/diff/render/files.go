package render

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/defenseunicorns/pkg/helpers/v2"
	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
)

// Files lists what a component copies to the host, sorted by path, leaving out what goes to zarf's temporary folder.
// A file whose content depends on an action has no hash.
func (r *Renderer) Files(ctx context.Context, component string) ([]drift.File, error) {
	s, err := r.scopeOf(component)
	if err != nil {
		return nil, err
	}
	found, err := r.files(ctx, s)
	var files []drift.File
	for _, file := range found {
		files = append(files, file.File)
	}
	return files, err
}

// hostFile is a file with its place in the unpacked package.
type hostFile struct {
	drift.File
	source     string
	isTemplate bool
	size       int64
}

func (r *Renderer) files(ctx context.Context, s *scope) ([]hostFile, error) {
	found, component := map[string]hostFile{}, s.component.Name
	for i, entry := range s.component.Files {
		if strings.Contains(entry.Target, "###ZARF_TEMP###") {
			continue
		}
		folder, err := r.unpack(ctx, component)
		if err != nil {
			return nil, err
		}
		source := filepath.Join(folder, string(layout.FilesComponentDir), layout.ComponentFileRelPath(i, entry.Target))
		if err := s.addFiles(ctx, found, source, entry); err != nil {
			return nil, fmt.Errorf("rendering file %s of component %s: %w", entry.Target, component, err)
		}
	}
	return slices.SortedFunc(maps.Values(found),
		func(a, b hostFile) int { return strings.Compare(a.Path, b.Path) }), nil
}

func (s *scope) addFiles(ctx context.Context, found map[string]hostFile, source string, entry v1alpha1.ZarfFile) error {
	target := entry.Target
	if rest, inHome := strings.CutPrefix(target, "~"); inHome {
		home, err := s.in.Env.UsableHome()
		if err != nil {
			return err
		}
		target = home + rest
	}
	add := func(path string, file hostFile) {
		file.Path = filepath.Clean(s.in.Env.Abs(path))
		found[file.Path] = file
	}
	err := filepath.WalkDir(source, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		file, err := s.describe(ctx, path, entry.IsTemplate())
		if err != nil {
			return err
		}
		add(target+strings.TrimPrefix(path, source), file)
		return nil
	})
	if err != nil {
		return err
	}
	for _, link := range entry.Symlinks {
		add(link, hostFile{File: drift.File{Mode: fs.ModeSymlink, Link: target}})
	}
	return nil
}

func (s *scope) describe(ctx context.Context, path string, isTemplate bool) (file hostFile, err error) {
	file.source, file.isTemplate = path, isTemplate
	if file.File, err = drift.ReadFile(path); err != nil || !file.Mode.IsRegular() {
		return file, err
	}
	text, isRendered, err := s.fileText(ctx, path, isTemplate)
	switch file.size = int64(len(text)); {
	case len(s.incomplete) > 0:
		file.SHA256 = ""
		return file, nil
	case err != nil:
		return file, err
	case isRendered:
		file.SHA256 = fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
		return file, nil
	}
	info, err := os.Stat(path)
	if err == nil {
		file.size = info.Size()
	}
	return file, err
}

// fileText renders a file, unless zarf copies it as it is.
func (s *scope) fileText(ctx context.Context, path string, isTemplate bool) (text string, isRendered bool, _ error) {
	s.incomplete = nil
	isText, err := helpers.IsTextFile(path)
	if err != nil || (!isText && !isTemplate) {
		return "", false, err
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return "", false, err
	}
	text = string(content)
	if isText {
		text, err = s.substitute(text)
	}
	if err == nil && isTemplate {
		text, err = s.execute(ctx, text)
	}
	return text, true, err
}
