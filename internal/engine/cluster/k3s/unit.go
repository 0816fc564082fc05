package k3s

import (
	"archive/tar"
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
)

const maxUnit = 1 << 20

// Packaged reads the unit that a deploy with these variables would install. It unpacks the component.
func Packaged(
	ctx context.Context, pkg *source.Package, component v1alpha1.ZarfComponent, variables map[string]inputs.Variable,
) (Server, error) {
	unpacked, err := pkg.Layout(ctx, []v1alpha1.ZarfComponent{component})
	if err != nil {
		return Server{}, err
	}
	index := unitIndex(component)
	unit, err := readFromTar(filepath.Join(unpacked.DirPath(), layout.ComponentsDir, Component+".tar"),
		path.Join(Component, string(layout.FilesComponentDir),
			layout.ComponentFileRelPath(index, component.Files[index].Target)))
	if err != nil {
		return Server{}, fmt.Errorf("cannot read the k3s service in the package: %w", err)
	}
	var pairs []string
	for name, variable := range variables {
		pairs = append(pairs, "###ZARF_VAR_"+name+"###", variable.Value)
	}
	for _, constant := range pkg.Definition.Constants {
		pairs = append(pairs, "###ZARF_CONST_"+constant.Name+"###", constant.Value)
	}
	return parseUnit(component.Files[index].Target, strings.NewReplacer(pairs...).Replace(string(unit)))
}

func readFromTar(tarball, name string) ([]byte, error) {
	file, err := os.Open(tarball)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	for entries := tar.NewReader(file); ; {
		header, err := entries.Next()
		if err != nil {
			return nil, fmt.Errorf("looking for %s: %w", name, err)
		}
		if path.Clean(header.Name) == name {
			return io.ReadAll(io.LimitReader(entries, maxUnit))
		}
	}
}
