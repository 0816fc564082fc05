package collection

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"sigs.k8s.io/yaml"
)

// addManual adds what meta/manual.yml lists. Its first page replaces the note that an install from git starts with.
func (c *Contents) addManual(root string) error {
	path := filepath.Join(root, Source, "meta", "manual.yml")
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var list struct {
		Paths []string `json:"zarf_manual"`
	}
	if err := yaml.UnmarshalStrict(text, &list); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for _, part := range list.Paths {
		err := fs.WalkDir(os.DirFS(root), part, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				c.files[name] = file{origin: filepath.Join(root, name)}
			}
			return err
		})
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}
