package collection

import (
	"context"
	"debug/buildinfo"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Contents is a collection that is ready to be written as a folder or a tarball.
type Contents struct {
	Info Info
	// files are keyed by their path in the collection. Folders are implied.
	files map[string]file
}

// file has one of origin, link and data.
type file struct {
	origin     string
	link       string
	data       []byte
	executable bool
}

// held is an entry of bin/versions.json.
type held struct {
	Program string `json:"program"`
	Version string `json:"version"`
}

// Gather lists the collection of the repository at root, with the given binaries, which may be for several platforms.
// With no binaries it is the thin collection.
func Gather(ctx context.Context, root string, binaries []string) (*Contents, error) {
	galaxy, err := ReadGalaxy(root)
	if err != nil {
		return nil, err
	}
	contents := &Contents{Info: galaxy.Info, files: map[string]file{}}
	if err := contents.addSource(filepath.Join(root, Source), galaxy.BuildIgnore); err != nil {
		return nil, err
	}
	if err := contents.addManual(root); err != nil {
		return nil, err
	}
	if len(binaries) == 0 {
		return contents, nil
	}
	record := map[string]map[string]held{}
	for _, binary := range binaries {
		if err := contents.addBinary(ctx, root, binary, record); err != nil {
			return nil, err
		}
	}
	data, err := JSON(record)
	contents.files["bin/versions.json"] = file{data: data}
	return contents, err
}

func (c *Contents) addSource(folder string, ignored []string) error {
	ignored = append(ignored, "galaxy.yml", "bin", "tests/output")
	return fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		skip := entry.Name() == "__pycache__" || slices.ContainsFunc(ignored, func(pattern string) bool {
			matches, _ := path.Match(pattern, name)
			return matches
		})
		switch {
		case skip && entry.IsDir():
			return fs.SkipDir
		case !skip && !entry.IsDir():
			c.files[name] = file{origin: filepath.Join(folder, name)}
		}
		return nil
	})
}

func (c *Contents) addBinary(ctx context.Context, root, binary string, record map[string]map[string]held) error {
	platform, err := Platform(binary)
	if err != nil {
		return err
	}
	versions, err := moduleVersions(ctx, root, binary, platform)
	if err != nil {
		return err
	}
	if record[platform] == nil {
		record[platform] = map[string]held{}
	}
	program := filepath.Base(binary)
	c.files[path.Join("bin", platform, program)] = file{origin: binary, executable: true}
	for name, version := range versions {
		if _, hasOwn := record[platform][name]; hasOwn && program == Multicall {
			continue
		}
		record[platform][name] = held{Program: program, Version: version}
		if program == Multicall {
			c.files[path.Join("bin", platform, name)] = file{link: Multicall}
		}
	}
	return nil
}

// Platform returns the folder under bin/ for a binary, such as linux-amd64.
func Platform(binary string) (string, error) {
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		return "", fmt.Errorf("%w; make build makes the binaries", err)
	}
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	return settings["GOOS"] + "-" + settings["GOARCH"], nil
}

// moduleVersions asks the binary. One for another platform cannot answer, so the source answers for it.
func moduleVersions(ctx context.Context, root, binary, platform string) (map[string]string, error) {
	entries, err := Entries(root)
	if err != nil {
		return nil, err
	}
	program := filepath.Base(binary)
	maps.DeleteFunc(entries, func(_ string, entry Entry) bool {
		return program != entry.Program && program != Multicall
	})
	if len(entries) == 0 {
		return nil, fmt.Errorf("no module of the collection runs a program named %s; if it is new, run make generate",
			program)
	}
	versions := map[string]string{}
	if platform == runtime.GOOS+"-"+runtime.GOARCH {
		catalog, err := Describe(ctx, binary)
		for _, described := range catalog.Modules {
			versions[described.Name] = described.Version
		}
		return versions, err
	}
	for name, entry := range entries {
		version, err := os.ReadFile(filepath.Join(root, entry.Source, "VERSION"))
		if err != nil {
			return nil, err
		}
		versions[name] = strings.TrimSpace(string(version))
	}
	return versions, nil
}

// Names lists the files, by their paths in the collection.
func (c *Contents) Names() []string {
	return slices.Sorted(maps.Keys(c.files))
}
