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

// checkManifests keeps kubectl from YAML that would exhaust it, or of which it would drop a value.
// A file that cannot be read is kubectl's to report.
func checkManifests(planned plan, folder, stdin string) error {
	if err := checkText("--patch", []byte(planned.flags("patch")), checkManifest); err != nil {
		return err
	}
	for _, name := range append(slices.Clone(planned.filenames),
		planned.flags("patch-file"), planned.flags("kubeconfig")) {
		if name == "-" || name == os.Stdin.Name() {
			if err := checkText("stdin", []byte(stdin), checkManifest); err != nil {
				return err
			}
		} else if err := checkPath(folder, name, planned.isSet("recursive"), checkManifest); err != nil {
			return err
		}
	}
	// A kustomization's files may be data for a ConfigMap, with tags of their own.
	return checkPath(folder, planned.flags("kustomize"), true, textfile.Bounded)
}

func checkManifest(raw []byte) error {
	text, _ := textfile.Decode(raw) // What is not text is kubectl's to report.
	if err := textfile.Bounded(raw); err != nil {
		return err
	}
	return textfile.Intact(text)
}

func checkPath(folder, root string, recursive bool, check func([]byte) error) error {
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
				return checkFile(path, info.Size(), check)
			}
		}
		return nil
	})
}

func checkFile(path string, size int64, check func([]byte) error) error {
	raw, err := textfile.ReadRaw(path)
	if size > textfile.MaxSize {
		return err
	}
	return checkText(path, raw, check)
}

func checkText(name string, text []byte, check func([]byte) error) error {
	if err := check(text); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
