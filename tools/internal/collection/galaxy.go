package collection

import (
	"fmt"
	"os"
	"path/filepath"

	"sigs.k8s.io/yaml"
)

// GalaxyFile is the path of galaxy.yml in the repository.
const GalaxyFile = Source + "/galaxy.yml"

// Galaxy is galaxy.yml.
type Galaxy struct {
	Info

	// BuildIgnore lists patterns, relative to the collection, of what is left out of it.
	BuildIgnore []string `json:"build_ignore"`
}

// Info is the part of galaxy.yml that MANIFEST.json repeats.
type Info struct {
	Namespace     string            `json:"namespace"`
	Name          string            `json:"name"`
	Version       string            `json:"version"`
	Authors       []string          `json:"authors"`
	Readme        string            `json:"readme"`
	Tags          []string          `json:"tags"`
	Description   string            `json:"description"`
	License       []string          `json:"license"`
	LicenseFile   *string           `json:"license_file"`
	Dependencies  map[string]string `json:"dependencies"`
	Repository    string            `json:"repository"`
	Documentation string            `json:"documentation"`
	Homepage      *string           `json:"homepage"`
	Issues        string            `json:"issues"`
}

// ReadGalaxy reads galaxy.yml from the repository at root.
func ReadGalaxy(root string) (Galaxy, error) {
	var galaxy Galaxy
	path := filepath.Join(root, GalaxyFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return galaxy, fmt.Errorf("%w; run this from the root of the repository", err)
	}
	if err := yaml.UnmarshalStrict(text, &galaxy); err != nil {
		return galaxy, fmt.Errorf("%s: %w", path, err)
	}
	return galaxy, nil
}
