// Package convert turns an SBOM in Syft's format into CycloneDX or SPDX. The same input always gives the same bytes.
package convert

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/anchore/syft/syft/format"
	"github.com/anchore/syft/syft/format/cyclonedxjson"
	"github.com/anchore/syft/syft/format/spdxjson"
	"github.com/anchore/syft/syft/format/syftjson"
	"github.com/anchore/syft/syft/sbom"
	"github.com/anchore/syft/syft/source"
	"github.com/google/uuid"

	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// Format is one of syft's encoders, and the places where it puts a random identifier and the current time.
type Format struct {
	Extension string

	encoder             func() (sbom.FormatEncoder, error)
	identifier          string
	timeSection, timeAt string
}

// The versions are fixed, so that a newer syft does not outrun the scanners at a site.
var (
	CycloneDX = Format{
		Extension: ".cdx.json", identifier: "serialNumber", timeSection: "metadata", timeAt: "timestamp",
		encoder: func() (sbom.FormatEncoder, error) {
			return cyclonedxjson.NewFormatEncoderWithConfig(cyclonedxjson.EncoderConfig{Version: "1.6"})
		},
	}
	SPDX = Format{
		Extension: ".spdx.json", identifier: "documentNamespace", timeSection: "creationInfo", timeAt: "created",
		encoder: func() (sbom.FormatEncoder, error) {
			return spdxjson.NewFormatEncoderWithConfig(spdxjson.EncoderConfig{Version: "2.3"})
		},
	}
)

// To returns an SBOM in each of the formats. subject names it if it describes a folder, and made is its time.
func To(formats []Format, text []byte, subject string, made time.Time) (converted [][]byte, err error) {
	defer func() {
		// syft trusts its own format, and indexes into what a damaged document may lack.
		if cause := recover(); cause != nil {
			converted, err = nil, fmt.Errorf("it is damaged (%v)", cause)
		}
	}()
	decoded, _, _, err := syftjson.NewFormatDecoder().Decode(bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	// The SBOM of a component's files has the name of zarf's temporary folder, and a distribution with no name.
	if _, isFolder := decoded.Source.Metadata.(source.DirectoryMetadata); isFolder {
		decoded.Source.Name = subject
	}
	if distribution := decoded.Artifacts.LinuxDistribution; distribution != nil && distribution.ID == "" {
		decoded.Artifacts.LinuxDistribution = nil
	}
	for _, wanted := range formats {
		text, err := wanted.encode(*decoded, made)
		if err != nil {
			return nil, err
		}
		converted = append(converted, text)
	}
	return converted, nil
}

func (f Format) encode(decoded sbom.SBOM, made time.Time) ([]byte, error) {
	encoder, err := f.encoder()
	if err != nil {
		return nil, err
	}
	text, err := format.Encode(decoded, encoder)
	if err != nil {
		return nil, err
	}
	document, err := params.Object(text)
	if err != nil {
		return nil, err
	}
	dropNulls(document)
	if err := sortLists(document); err != nil {
		return nil, err
	}
	section, _ := document[f.timeSection].(map[string]any)
	section[f.timeAt] = made.UTC().Format(time.RFC3339)

	delete(document, f.identifier)
	content, err := json.Marshal(document)
	if err != nil {
		return nil, err
	}
	document[f.identifier] = uuid.NewSHA1(uuid.NameSpaceOID, content).URN()
	text, err = json.Marshal(document)
	return append(text, '\n'), err
}

// dropNulls removes what neither schema allows. syft writes a null for the hashes of a file that has none.
func dropNulls(value any) {
	switch typed := value.(type) {
	case map[string]any:
		maps.DeleteFunc(typed, func(_ string, child any) bool { return child == nil })
		for _, child := range typed {
			dropNulls(child)
		}
	case []any:
		for _, item := range typed {
			dropNulls(item)
		}
	}
}

// sortLists orders the packages, files and relationships, since syft leaves namesakes in no fixed order.
func sortLists(document map[string]any) error {
	for key, value := range document {
		items, isList := value.([]any)
		if !isList {
			continue
		}
		texts := make([]json.RawMessage, len(items))
		for i, item := range items {
			text, err := json.Marshal(item)
			if err != nil {
				return err
			}
			texts[i] = text
		}
		slices.SortFunc(texts, func(a, b json.RawMessage) int { return bytes.Compare(a, b) })
		document[key] = texts
	}
	return nil
}
