package sbom

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/anchore/packageurl-go"
	"github.com/anchore/syft/syft/format/syftjson/model"
	syftsource "github.com/anchore/syft/syft/source"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxDocument bounds one SBOM, which is held in memory.
const maxDocument = 512 << 20

var errNotSyft = errors.New("it is not an SBOM in Syft's JSON format")

// Library is a piece of software that an SBOM lists.
type Library struct {
	Name, Version, PURL string
	// Paths are where it is in the image.
	Paths []string
	// parsed has no type if there is no valid package URL.
	parsed packageurl.PackageURL
}

// NewLibrary parses the package URL, which may be empty.
func NewLibrary(name, version, purl string, paths ...string) Library {
	library := Library{Name: name, Version: version, PURL: purl, Paths: paths}
	if parsed, err := packageurl.FromString(purl); err == nil {
		library.parsed = parsed
	}
	return library
}

type document struct {
	// config is the digest of the image's config. An SBOM of files has none.
	config    string
	libraries []Library
}

// readDocument decodes only the parts of Syft's model that a search needs. The rest is most of a file,
// and is what changes between the versions of its schema.
func readDocument(path string) (doc document, _ error) {
	file, err := os.Open(path)
	if err != nil {
		return doc, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxDocument {
		return doc, fmt.Errorf("it has %d bytes, past the limit of %d MiB", info.Size(), maxDocument>>20)
	}
	var parts struct {
		Artifacts *[]model.PackageBasicData
		Source    model.Source
		Schema    model.Schema
	}
	text := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	if err := json.NewDecoder(text).Decode(&parts); err != nil {
		return doc, fmt.Errorf("its JSON is damaged, or is no SBOM: %w", err)
	}
	if parts.Artifacts == nil || !strings.Contains(parts.Schema.URL, "anchore/syft") {
		return doc, errNotSyft
	}
	image, _ := parts.Source.Metadata.(syftsource.ImageMetadata)
	doc.config = image.ID
	for _, artifact := range *parts.Artifacts {
		library := NewLibrary(artifact.Name, artifact.Version, artifact.PURL)
		for _, location := range artifact.Locations {
			library.Paths = append(library.Paths, location.Path())
		}
		doc.libraries = append(doc.libraries, library)
	}
	return doc, nil
}
