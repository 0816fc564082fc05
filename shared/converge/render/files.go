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

	"github.com/zarf-ansible/zarf-ansible/shared/converge/drift"
)

// Files lists what a component copies to the host, sorted by path, leaving out what goes to zarf's temporary folder.
// A file whose content depends on an action has no hash.
func (r *Renderer) Files(ctx context.Context, component string) ([]drift.File, error) {
	s, err := r.scopeOf(component)
	if err != nil {
		return nil, err
	}
	found := map[string]drift.File{}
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
	return slices.SortedFunc(maps.Values(found), func(a, b drift.File) int { return strings.Compare(a.Path, b.Path) }), nil
}

func (s *scope) addFiles(ctx context.Context, found map[string]drift.File, source string, entry v1alpha1.ZarfFile) error {
	target := entry.Target
	if rest, inHome := strings.CutPrefix(target, "~"); inHome {
		home, err := s.in.Env.UsableHome()
		if err != nil {
			return err
		}
		target = home + rest
	}
	add := func(path string, file drift.File) {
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
		add(link, drift.File{Mode: fs.ModeSymlink, Link: target})
	}
	return nil
}

func (s *scope) describe(ctx context.Context, path string, isTemplate bool) (drift.File, error) {
	file, err := drift.ReadFile(path)
	if err != nil || !file.Mode.IsRegular() {
		return file, err
	}
	isText, err := helpers.IsTextFile(path)
	if err != nil || (!isText && !isTemplate) {
		return file, err
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return file, err
	}
	s.incomplete = nil
	text := string(content)
	if isText {
		text, err = s.substitute(text)
	}
	if err == nil && isTemplate {
		text, err = s.execute(ctx, text)
	}
	if len(s.incomplete) > 0 {
		file.SHA256 = ""
		return file, nil
	}
	file.SHA256 = fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
	return file, err
}
