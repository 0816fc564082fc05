package kubectl

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"k8s.io/cli-runtime/pkg/resource"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
)

// checkManifests keeps kubectl from YAML that would exhaust it. A file that cannot be read is kubectl's to report.
func checkManifests(planned plan, folder, stdin string) error {
	if err := textfile.Bounded([]byte(planned.flags("patch"))); err != nil {
		return fmt.Errorf("--patch: %w", err)
	}
	for _, name := range append(slices.Clone(planned.filenames),
		planned.flags("patch-file"), planned.flags("kubeconfig")) {
		if name == "-" || name == os.Stdin.Name() {
			if err := checkText("stdin", []byte(stdin)); err != nil {
				return err
			}
		} else if err := checkPath(folder, name, planned.isSet("recursive")); err != nil {
			return err
		}
	}
	return checkPath(folder, planned.flags("kustomize"), true)
}

func checkPath(folder, root string, recursive bool) error {
	if root != "" && !filepath.IsAbs(root) {
		root = filepath.Join(folder, root)
	}
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil,
			path != root && !entry.IsDir() && !slices.Contains(resource.FileExtensions, filepath.Ext(path)):
		case path != root && entry.IsDir() && !recursive:
			return fs.SkipDir
		default:
			// Reading a pipe would leave nothing for kubectl.
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				return checkFile(path, info.Size())
			}
		}
		return nil
	})
}

func checkFile(path string, size int64) error {
	raw, err := textfile.ReadRaw(path)
	if size > textfile.MaxSize {
		return err
	}
	return checkText(path, raw)
}

func checkText(name string, text []byte) error {
	if err := textfile.Bounded(text); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
