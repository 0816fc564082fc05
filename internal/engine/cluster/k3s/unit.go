package k3s

import (
	"archive/tar"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
)

// k3s's own defaults.
const (
	defaultConfig     = "/etc/rancher/k3s/config.yaml"
	defaultKubeconfig = "/etc/rancher/k3s/k3s.yaml"
	defaultDataFolder = "/var/lib/rancher/k3s"
)

const maxUnit = 1 << 20

// Packaged reads the unit that a deploy with these variables would install. It unpacks the package.
func Packaged(
	ctx context.Context, pkg *source.Package, component v1alpha1.ZarfComponent, variables map[string]inputs.Variable,
) (Server, error) {
	unpacked, err := pkg.Layout(ctx)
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
	return parseUnit(strings.NewReplacer(pairs...).Replace(string(unit)))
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

// parseUnit takes each setting from k3s's arguments, else from its config file, else from its defaults.
func parseUnit(unit string) (Server, error) {
	var command string
	for line := range strings.Lines(strings.ReplaceAll(unit, "\\\n", " ")) {
		if rest, found := strings.CutPrefix(strings.TrimSpace(line), "ExecStart="); found {
			command = rest
		}
	}
	args, err := shellquote.Split(command)
	if err != nil {
		return Server{}, fmt.Errorf("cannot read the arguments of the k3s service: %w; check the quotes in K3S_ARGS",
			err)
	}
	config, err := readConfig(cmp.Or(lastValue(args, "--config", "-c"), defaultConfig))
	if err != nil {
		return Server{}, err
	}
	setting := func(name, short, usual string) string {
		configured, _ := config[name].(string)
		// systemd starts a service in the root folder.
		return filepath.Join("/", cmp.Or(lastValue(args, "--"+name, short), configured, usual))
	}
	return Server{
		Kubeconfig: setting("write-kubeconfig", "-o", defaultKubeconfig),
		Authority:  filepath.Join(setting("data-dir", "-d", defaultDataFolder), "server", "tls", "server-ca.crt"),
	}, nil
}

func lastValue(args []string, names ...string) (value string) {
	for i, arg := range args {
		switch name, inline, isInline := strings.Cut(arg, "="); {
		case !slices.Contains(names, name):
		case isInline:
			value = inline
		case i+1 < len(args):
			value = args[i+1]
		}
	}
	return value
}

func readConfig(file string) (config map[string]any, err error) {
	text, err := textfile.Read(file)
	if err == nil {
		config, err = textfile.Mapping(text)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read k3s's settings in %s: %w; correct that file, or use become", file, err)
	}
	return config, nil
}
