package release

import (
	"bytes"
	"debug/buildinfo"
	"path"
	"strings"

	cdx "github.com/CycloneDX/cyclonedx-go"
	"github.com/google/uuid"
	"github.com/package-url/packageurl-go"
	"golang.org/x/mod/modfile"
)

// sbom lists what the linker says is in a binary. It holds no time and nothing random, so it is reproducible too.
func sbom(binary, program, version, sum string) ([]byte, error) {
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		return nil, err
	}
	subject := library(info.Main.Path, "v"+version)
	subject.Type, subject.Name = cdx.ComponentTypeApplication, program
	subject.Hashes = &[]cdx.Hash{{Algorithm: cdx.HashAlgoSHA256, Value: sum}}
	var settings []cdx.Property
	for _, setting := range info.Settings {
		settings = append(settings, cdx.Property{Name: "go:build:" + setting.Key, Value: setting.Value})
	}
	subject.Properties = &settings

	components := []cdx.Component{library("stdlib", strings.TrimPrefix(strings.Fields(info.GoVersion)[0], "go"))}
	for _, dependency := range info.Deps {
		if dependency.Replace != nil {
			dependency = dependency.Replace
		}
		// The repository's other modules are part of the subject, and have no version of their own.
		if modfile.IsDirectoryPath(dependency.Path) {
			continue
		}
		component := library(dependency.Path, dependency.Version)
		// This is a hash of the files' hashes, so it would mislead as one of the component's.
		component.Properties = &[]cdx.Property{{Name: "go:sum", Value: dependency.Sum}}
		components = append(components, component)
	}
	var references []string
	for _, component := range components {
		references = append(references, component.BOMRef)
	}

	document := cdx.NewBOM()
	document.SerialNumber = uuid.NewSHA1(uuid.NameSpaceOID, []byte(sum)).URN()
	document.Metadata = &cdx.Metadata{Component: &subject}
	document.Components = &components
	document.Dependencies = &[]cdx.Dependency{{Ref: subject.BOMRef, Dependencies: &references}}
	var text bytes.Buffer
	err = cdx.NewBOMEncoder(&text, cdx.BOMFileFormatJSON).SetPretty(true).EncodeVersion(document, cdx.SpecVersion1_6)
	return text.Bytes(), err
}

func library(module, version string) cdx.Component {
	namespace, name := path.Split(module)
	url := packageurl.NewPackageURL(packageurl.TypeGolang, strings.TrimSuffix(namespace, "/"), name, version, nil, "").
		ToString()
	return cdx.Component{Type: cdx.ComponentTypeLibrary, BOMRef: url, PackageURL: url, Name: module, Version: version}
}
