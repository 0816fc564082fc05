package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/environ"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

var initPackagePattern = regexp.MustCompile(`^zarf-init-([^-.]+)(-.*)?\.tar(\.zst)?(\.part000)?$`)

// OpenInit is Open for an init package. ref may also be a directory to search, or empty for the working directory.
func OpenInit(ctx context.Context, task *module.Task, ref string, opts Options) (*Package, error) {
	ref = cmp.Or(strings.TrimSpace(ref), ".")
	if info, err := os.Stat(task.Env.Abs(ref)); err == nil && info.IsDir() && opts.Bundled == nil {
		if ref, err = findInitPackage(task.Env, ref, &opts); err != nil {
			return nil, err
		}
	}
	p, err := Open(ctx, task, ref, opts)
	if err == nil && !p.Definition.IsInitConfig() {
		return nil, p.describe(errors.New("it is not an init package; deploy it with zarf_package_deploy"))
	}
	return p, err
}

// findInitPackage prefers the package of the built-in zarf's version, then the folder's only one,
// and then looks where zarf does: beside the program, and in zarf's cache.
func findInitPackage(env environ.Env, folder string, opts *Options) (string, error) {
	folder = env.Abs(folder)
	paths, err := PathsIn(folder)
	if err != nil {
		return "", fmt.Errorf("cannot search for an init package: %w", err)
	}
	architecture := cmp.Or(opts.architecture(), runtime.GOARCH)
	usual := fmt.Sprintf("zarf-init-%s-%s.tar.zst", architecture, module.ZarfVersion)
	var fitting, others []string
	byName := map[string][]string{}
	for _, path := range paths {
		name := ArchiveName(path)
		within := strings.TrimPrefix(strings.TrimPrefix(path, filepath.Clean(folder)), "/")
		switch match := initPackagePattern.FindStringSubmatch(name); {
		case match == nil:
		case match[1] == architecture:
			fitting = append(fitting, within)
			byName[name] = append(byName[name], path)
		default:
			others = append(others, within)
		}
	}
	for _, name := range []string{usual, usual + splitHeaderSuffix} {
		if len(byName[name]) == 1 { // A store may have several builds of one name.
			return byName[name][0], nil
		}
	}
	if len(fitting) == 1 {
		return filepath.Join(folder, fitting[0]), nil
	} else if len(fitting) > 1 {
		return "", fmt.Errorf("%s holds several init packages (%s); set init_package to one of them",
			folder, strings.Join(fitting, ", "))
	}
	if len(others) > 0 {
		return "", fmt.Errorf("%s holds no init package for the architecture %s, "+
			"only %s; set architecture to the cluster's, or init_package to the file",
			folder, architecture, strings.Join(others, ", "))
	}
	for _, other := range fallbackFolders(env, opts) {
		if _, err := os.Stat(filepath.Join(other, usual)); err == nil {
			return filepath.Join(other, usual), nil
		}
	}
	return "", fmt.Errorf("%s holds no init package such as %s; copy one there, "+
		"or set init_package to its path or address", folder, usual)
}

func fallbackFolders(env environ.Env, opts *Options) []string {
	var folders []string
	if program, err := os.Executable(); err == nil {
		folders = append(folders, filepath.Dir(program))
	}
	if zarfCache, err := opts.zarfCache(env); err == nil {
		folders = append(folders, zarfCache)
	}
	return folders
}
