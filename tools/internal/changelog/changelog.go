// Package changelog keeps the collection's changelog in the format of antsibull-changelog.
package changelog

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/semver"
	"sigs.k8s.io/yaml"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
)

// These paths are relative to the root of the repository.
const (
	Folder       = "collection/changelogs"
	DataFile     = Folder + "/changelog.yaml"
	configFile   = Folder + "/config.yaml"
	fragmentsDir = Folder + "/fragments"
	readableFile = "collection/CHANGELOG.md"
)

// Changelog is what has been released, and the fragments that wait for the next release.
type Changelog struct {
	root      string
	config    config
	releases  map[string]release
	fragments map[string]changes
}

// config is what we use of antsibull-changelog's settings.
type config struct {
	Title string `json:"title"`
	// Sections are pairs of a key and its heading, in the order of the readable changelog.
	Sections [][2]string `json:"sections"`
}

type release struct {
	Date      string   `json:"release_date"`
	Changes   changes  `json:"changes"`
	Fragments []string `json:"fragments"`
}

// Read reads the changelog of the repository at root, and names every fault in it and in its fragments.
func Read(root string) (*Changelog, error) {
	c := &Changelog{root: root, releases: map[string]release{}, fragments: map[string]changes{}}
	var data struct {
		Ancestor *string            `json:"ancestor"`
		Releases map[string]release `json:"releases"`
	}
	err := errors.Join(c.decode(configFile, &c.config, yaml.Unmarshal), c.decode(DataFile, &data, yaml.UnmarshalStrict))
	if err != nil {
		return nil, err
	}
	maps.Copy(c.releases, data.Releases)
	problems := []error{c.readFragments()}
	for _, version := range c.versions() {
		r := c.releases[version]
		if err := errors.Join(checkHeading(version, r.Date), r.Changes.check(c.config)); err != nil {
			problems = append(problems, fmt.Errorf("%s, release %s: %w", DataFile, version, err))
		}
	}
	return c, errors.Join(problems...)
}

func (c *Changelog) readFragments() error {
	entries, err := os.ReadDir(c.path(fragmentsDir))
	problems := []error{err}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		problems = append(problems, c.readFragment(entry.Name()))
	}
	return errors.Join(problems...)
}

func (c *Changelog) readFragment(name string) error {
	path := fragmentsDir + "/" + name
	if extension := filepath.Ext(name); extension != ".yml" && extension != ".yaml" {
		return fmt.Errorf("%s: a fragment's name must end in .yml or .yaml", path)
	}
	var fragment changes
	if err := c.decode(path, &fragment, yaml.UnmarshalStrict); err != nil {
		return err
	}
	if err := fragment.check(c.config); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	c.fragments[name] = fragment
	return nil
}

func (c *Changelog) decode(name string, into any, unmarshal func([]byte, any, ...yaml.JSONOpt) error) error {
	text, err := textfile.Read(c.path(name))
	if err == nil {
		err = unmarshal(text, into)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (c *Changelog) path(name string) string { return filepath.Join(c.root, name) }

// IsVersion says whether a text is a whole semantic version, with no leading v.
func IsVersion(version string) bool { return semver.Canonical("v"+version) == "v"+version }

func checkHeading(version, date string) error {
	if !IsVersion(version) {
		return fmt.Errorf("%q is not a version; write one such as 1.2.3", version)
	}
	if _, err := time.Parse(time.DateOnly, date); err != nil {
		return fmt.Errorf("%q is not a date; write one such as 2030-12-31", date)
	}
	return nil
}

// versions lists the releases, the newest first.
func (c *Changelog) versions() []string {
	return slices.SortedFunc(maps.Keys(c.releases), func(a, b string) int { return semver.Compare("v"+b, "v"+a) })
}

// Latest returns the highest version, or nothing before the first release.
func (c *Changelog) Latest() string {
	if versions := c.versions(); len(versions) > 0 {
		return versions[0]
	}
	return ""
}

// Release moves the fragments into a new release, or into the latest one, and writes the files.
func (c *Changelog) Release(version, date string) error {
	if err := checkHeading(version, date); err != nil {
		return err
	}
	if semver.Compare("v"+version, "v"+c.Latest()) < 0 {
		return fmt.Errorf("%s is older than the latest release, %s; choose a higher version", version, c.Latest())
	}
	r := c.releases[version]
	r.Date = date
	names := slices.Sorted(maps.Keys(c.fragments))
	for _, name := range names {
		if err := r.Changes.add(c.fragments[name]); err != nil {
			return fmt.Errorf("%s/%s: %w", fragmentsDir, name, err)
		}
	}
	if r.Changes.isEmpty() {
		return fmt.Errorf("nothing says what is new in %s; add a fragment to %s", version, fragmentsDir)
	}
	if r.Changes.breaks() && !mayBreak(version) {
		return fmt.Errorf("breaks and removals need a new major version, which %s is not", version)
	}
	r.Fragments = append(r.Fragments, names...)
	c.releases[version] = r
	if err := errors.Join(os.WriteFile(c.path(DataFile), c.data(), 0o644), c.WriteReadable()); err != nil {
		return err
	}
	var problems []error
	for _, name := range names {
		problems = append(problems, os.Remove(c.path(fragmentsDir+"/"+name)))
	}
	return errors.Join(problems...)
}

func mayBreak(version string) bool {
	numbers, _, _ := strings.Cut(version, "-")
	return strings.HasSuffix(numbers, ".0.0")
}
