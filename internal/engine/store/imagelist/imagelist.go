// Package imagelist keeps the list of the images that were pushed for each package, by version.
// A registry does not say who pushed what, and zarf's record knows only the last deploy.
package imagelist

import (
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"github.com/zarf-dev/zarf/src/pkg/transform"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/document"
)

// List is one package's.
type List struct {
	Format    int    `json:"format"`
	Package   string `json:"package"`
	Namespace string `json:"namespace,omitempty"`
	// Mirrored says that the images were mirrored, and not pushed for a deploy.
	Mirrored bool `json:"mirrored,omitempty"`
	// Versions that were deployed are in the order in which they last ran, the oldest first.
	Versions []Version `json:"versions"`

	Unknown document.Unknown `json:"-"`
}

// Version is what was pushed for all builds of one version.
type Version struct {
	Version string `json:"version"`
	// Build is the aggregate checksum of the last one. It tells the builds of a package with no version apart.
	Build string `json:"build,omitempty"`
	// Base is the version to which a differential package leaves some of its images.
	Base string `json:"base,omitempty"`
	// Deployed says that a deploy of it has succeeded.
	Deployed bool    `json:"deployed,omitempty"`
	Images   []Image `json:"images,omitempty"`

	Unknown document.Unknown `json:"-"`
}

// Image is one image, and where it is in the registry.
type Image struct {
	// Reference is its full name in the package.
	Reference string `json:"reference,omitempty"`
	// Repository is a path below the registry's address.
	Repository string `json:"repository"`
	// Tags has first the one that pods pull. An image that is pinned by digest has none.
	Tags []string `json:"tags,omitempty"`
	// Digest is empty if the image is known only from zarf's record.
	Digest string `json:"digest,omitempty"`
	// Replaced says that a later build of the version has another image of this name.
	Replaced bool `json:"replaced,omitempty"`

	Unknown document.Unknown `json:"-"`
}

// Locate says where zarf pushes an image. digest may be empty.
func Locate(reference, digest string) (Image, error) {
	parsed, err := transform.ParseImageRef(reference)
	if err != nil {
		return Image{}, err
	}
	if parsed.Digest != "" {
		return Image{Reference: parsed.Reference, Repository: parsed.Path, Digest: parsed.Digest}, nil
	}
	return Image{
		Reference: parsed.Reference, Repository: parsed.Path,
		Tags: []string{transform.CRCTag(parsed.Name, parsed.Tag), parsed.Tag}, Digest: digest,
	}, nil
}

// LocateIn is Locate for an image of a package's component. zarf's agent has its own image under the plain tag alone.
func LocateIn(definition v1alpha1.ZarfPackage, component, reference, digest string) (Image, error) {
	image, err := Locate(reference, digest)
	if definition.IsInitConfig() && component == "zarf-agent" && len(image.Tags) > 0 {
		image.Tags = image.Tags[1:]
	}
	return image, err
}

// Recorded lists the images that one of zarf's records names.
func Recorded(record *state.DeployedPackage) (images []Image) {
	for _, component := range record.Data.Components {
		for _, reference := range component.GetImages() {
			// zarf cannot have pushed an image whose name it cannot read.
			if image, err := LocateIn(record.Data, component.Name, reference, ""); err == nil {
				images = append(images, image)
			}
		}
	}
	return images
}

// Is reports whether a package is a build of this version.
func (v Version) Is(definition v1alpha1.ZarfPackage) bool {
	return v.Version == definition.Metadata.Version &&
		(v.Version != "" || v.Build == definition.Metadata.AggregateChecksum)
}

// Add notes images that are about to be pushed for a build.
func (l *List) Add(definition v1alpha1.ZarfPackage, images []Image) {
	version := l.version(definition)
	version.Build, version.Base = definition.Metadata.AggregateChecksum, definition.Build.DifferentialPackageVersion
	for _, image := range images {
		version.Images = slices.DeleteFunc(version.Images, func(other Image) bool {
			return other.Reference == image.Reference && other.Digest == image.Digest
		})
		for i, other := range version.Images {
			if other.Reference == image.Reference {
				version.Images[i].Replaced = true
			}
		}
		version.Images = append(version.Images, image)
	}
}

// Confirm notes that a deploy of a build has succeeded, which makes its version the newest.
func (l *List) Confirm(definition v1alpha1.ZarfPackage) {
	version := *l.version(definition)
	version.Deployed = true
	l.Versions = append(slices.DeleteFunc(l.Versions, func(v Version) bool { return v.Is(definition) }), version)
}

// Learn adds what zarf's record says, which may be of a deploy by hand, by an earlier release, or of a rollback.
func (l *List) Learn(contents store.Contents) {
	record := contents.Record
	if record == nil {
		return
	}
	version, images := l.version(record.Data), Recorded(record)
	if record.PackageConnectivity == state.PackageConnectivityConnected {
		images = nil
	}
	// The digests that are known are better than none, unless they are another build's.
	if version.Build == record.Data.Metadata.AggregateChecksum {
		images = slices.DeleteFunc(images, func(image Image) bool {
			return slices.ContainsFunc(version.Images, func(known Image) bool {
				return known.Reference == image.Reference
			})
		})
	}
	l.Add(record.Data, images)
	if contents.IsWhole() {
		l.Confirm(record.Data)
	}
}

// Forget removes images, and the versions that are left with none.
func (l *List) Forget(gone []Image) {
	type build struct{ reference, digest string }
	isGone := map[build]bool{}
	for _, image := range gone {
		isGone[build{image.Reference, image.Digest}] = true
	}
	var left []Version
	for _, version := range l.Versions {
		hadImages := len(version.Images) > 0
		version.Images = slices.DeleteFunc(version.Images, func(image Image) bool {
			return isGone[build{image.Reference, image.Digest}]
		})
		if !hadImages || len(version.Images) > 0 {
			left = append(left, version)
		}
	}
	l.Versions = left
}

// version adds one that the list lacks.
func (l *List) version(definition v1alpha1.ZarfPackage) *Version {
	at := slices.IndexFunc(l.Versions, func(v Version) bool { return v.Is(definition) })
	if at < 0 {
		at = len(l.Versions)
		l.Versions = append(l.Versions, Version{
			Version: definition.Metadata.Version, Build: definition.Metadata.AggregateChecksum,
		})
	}
	return &l.Versions[at]
}
