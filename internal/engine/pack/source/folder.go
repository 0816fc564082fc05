package source

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/pkgstore"
)

// PathsIn lists, by name, what may be packages in a folder: its files, or its sources if it is a store.
func PathsIn(folder string) (paths []string, _ error) {
	if pkgstore.Is(folder) {
		return pkgstore.New(folder).Sources()
	}
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		// macOS leaves a hidden ._ twin beside each file that it copies to a removable disk.
		if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths, err
}

// ArchiveName is a file's own name, or for a store's source the name that its archive would have.
func ArchiveName(path string) string {
	if strings.HasSuffix(path, pkgstore.Suffix) {
		return pkgstore.ArchiveName(path)
	}
	return filepath.Base(path)
}
