package k3s

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
)

// k3s's own defaults.
const (
	defaultConfig     = "/etc/rancher/k3s/config.yaml"
	defaultKubeconfig = "/etc/rancher/k3s/k3s.yaml"
	defaultDataFolder = "/var/lib/rancher/k3s"
)

// parseUnit takes each setting as k3s does: from its arguments, else its config files, else its environment, else its
// defaults. path is where the unit is installed.
func parseUnit(path, unit string) (Server, error) {
	started, err := readService(path, unit)
	if err != nil {
		return Server{}, err
	}
	// Only this variable ranks above its argument.
	file := cmp.Or(started.env["K3S_CONFIG_FILE"], lastValue(started.args, "--config", "-c"), defaultConfig)
	configured, err := configArguments(fromRoot(file))
	if err != nil {
		return Server{}, err
	}
	setting := func(name, short, variable, usual string) string {
		given := lastValue(slices.Concat(configured, started.args), name, short)
		return fromRoot(cmp.Or(given, started.env[variable], usual))
	}
	dataFolder := setting("--data-dir", "-d", "K3S_DATA_DIR", defaultDataFolder)
	return Server{
		Kubeconfig: setting("--write-kubeconfig", "-o", "K3S_KUBECONFIG_OUTPUT", defaultKubeconfig),
		Authority:  filepath.Join(dataFolder, "server", "tls", "server-ca.crt"),
	}, nil
}

// fromRoot resolves a path in the folder where systemd starts a service.
func fromRoot(path string) string { return filepath.Join("/", path) }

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

// configArguments turns a config file and its drop-ins, any of which may be absent, into the arguments they stand for.
func configArguments(file string) (args []string, _ error) {
	more, err := dropIns(file, ".yaml", ".yml")
	if err != nil {
		return nil, err
	}
	for _, path := range append([]string{file}, more...) {
		text, err := readOptional(path)
		if err != nil {
			return nil, err
		}
		config, err := textfile.Mapping([]byte(text))
		if err != nil {
			return nil, unreadable(path, err)
		}
		for _, key := range slices.Sorted(maps.Keys(config)) {
			args = append(args, asArguments(key, config[key])...)
		}
	}
	return args, nil
}

// asArguments repeats a flag for each value of a list. A key that ends in + adds to the earlier values.
func asArguments(key string, value any) (args []string) {
	name := "-" + strings.TrimSuffix(key, "+")
	if len(name) > len("-d") {
		name = "-" + name
	}
	values, isList := value.([]any)
	if !isList {
		values = []any{value}
	}
	for _, one := range values {
		if text, isText := one.(string); isText {
			args = append(args, name+"="+text)
		}
	}
	return args
}

// dropIns lists by name the files in <file>.d that have one of the extensions.
func dropIns(file string, extensions ...string) (paths []string, _ error) {
	folder := file + ".d"
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, unreadable(folder, err)
	}
	for _, entry := range entries {
		if !entry.IsDir() && slices.Contains(extensions, strings.ToLower(filepath.Ext(entry.Name()))) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths, nil
}

func readOptional(path string) (string, error) {
	text, err := textfile.Read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", unreadable(path, err)
	}
	return string(text), nil
}

func unreadable(path string, cause error) error {
	return fmt.Errorf("cannot read k3s's settings in %s: %w; correct that file, or use become", path, cause)
}
