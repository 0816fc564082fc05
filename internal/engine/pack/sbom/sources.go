package sbom

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/pkgstore"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// folderDepth reaches a folder for each bundle, with a folder in it for each package.
const folderDepth = 2

// readableName matches an SBOM, and the names that zarf and uds-cli give to archives, whole or split.
var readableName = regexp.MustCompile(`\.(json|tar(\.zst)?(\.part000)?)$`)

// AddSource reads a package, a bundle, an SBOM's file, a store, or a folder of any of those.
// What is found in a folder or a store and cannot be used gets a warning, since its images are then only unknown.
func (c *Catalog) AddSource(ctx context.Context, task *module.Task, ref string, opts source.Options) error {
	folder := task.Env.Abs(ref)
	if source.IsRemote(ref) || !isFolder(folder) {
		return c.addFile(ctx, task, ref, opts)
	}
	paths, err := search(folder, folderDepth)
	if err != nil {
		return fmt.Errorf("cannot search for SBOMs: %w", err)
	}
	if len(paths) == 0 {
		return fmt.Errorf("%s holds no package, bundle or SBOM; a folder is read on the host where the task runs, "+
			"and as far as %d folders down", folder, folderDepth)
	}
	for _, path := range paths {
		err := c.addFile(ctx, task, path, opts)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		// zarf_package_sbom writes other formats beside Syft's.
		if err != nil && !errors.Is(err, errNotSyft) {
			task.Warn("%v; it is left out of the search", err)
		}
	}
	return nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func search(folder string, depth int) (paths []string, _ error) {
	if pkgstore.Is(folder) {
		return source.PathsIn(folder)
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		info, err := os.Stat(path)
		switch {
		case strings.HasPrefix(entry.Name(), "."), entry.Name() == "lost+found":
		case err == nil && info.IsDir() && depth > 0:
			below, err := search(path, depth-1)
			if err != nil {
				return nil, err
			}
			paths = append(paths, below...)
		case readableName.MatchString(entry.Name()) && (err != nil || info.Mode().IsRegular()):
			paths = append(paths, path)
		}
	}
	return paths, nil
}

func (c *Catalog) addFile(ctx context.Context, task *module.Task, ref string, opts source.Options) error {
	if c.opened[ref] {
		return nil
	}
	path := task.Env.Abs(ref)
	if !source.IsRemote(ref) && filepath.Ext(ref) == ".json" {
		if err := c.addDocument(path, path); err != nil {
			return fmt.Errorf("cannot use %s: %w", path, err)
		}
		return nil
	}
	// Keeping a download spares a second one.
	opts.Spool = source.IsRemote(ref)
	parcel, err := source.OpenParcel(ctx, task, ref, opts)
	if err != nil {
		return err
	}
	defer parcel.Close()
	for _, pkg := range parcel.Packages() {
		if err := c.AddPackage(ctx, task, pkg); err != nil {
			return err
		}
	}
	return nil
}
