package source

import (
	"context"
	"errors"
	"path"
	"strings"
	"time"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Parcel is a package or a bundle, for the modules that carry or describe either.
type Parcel struct {
	cargo.Label
	// Package is nil for a bundle, and Bundle for a package.
	Package *Package
	Bundle  *Bundle
	// Members are a bundle's packages in its order, each under the name that the bundle gives it.
	Members []Member

	task *module.Task
	opts Options
}

// OpenParcel is Open or OpenBundle, whichever fits. A bundle may be on a web server too.
func OpenParcel(ctx context.Context, task *module.Task, ref string, opts Options) (*Parcel, error) {
	p := &Parcel{task: task, opts: opts}
	first, second := p.openPackage, p.openBundle
	// The name only saves a pass over the archive.
	if strings.HasPrefix(path.Base(ref), "uds-bundle-") {
		first, second = second, first
	}
	isOtherKind := func(err error) bool {
		return errors.Is(err, errNoPackage) || errors.Is(err, errNoBundle)
	}
	err := first(ctx, ref)
	if isOtherKind(err) {
		if again := second(ctx, ref); !isOtherKind(again) {
			err = again
		}
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Parcel) openPackage(ctx context.Context, ref string) (err error) {
	if p.Package, err = Open(ctx, p.task, ref, p.opts); err == nil {
		p.Label = p.Package.Label()
	}
	return err
}

// Label says what the package is.
func (p *Package) Label() cargo.Label {
	kind := cargo.Package
	if p.Definition.IsInitConfig() {
		kind = cargo.Init
	}
	return cargo.Label{
		Name: p.Definition.Metadata.Name, Version: p.Definition.Metadata.Version, Kind: kind,
		Architecture: p.architecture(), Flavor: p.Definition.Build.Flavor,
		Base:  p.Definition.Build.DifferentialPackageVersion,
		Built: sortableTime(p.Definition.Build.Timestamp), Identity: cargo.Sum(p.Identity),
	}
}

func sortableTime(timestamp string) string {
	built, err := time.Parse(v1alpha1.BuildTimestampFormat, timestamp)
	if err != nil {
		return ""
	}
	return built.UTC().Format(time.RFC3339)
}

// Packages are the package, or the bundle's.
func (p *Parcel) Packages() []*Package {
	if p.Package != nil {
		return []*Package{p.Package}
	}
	packages := make([]*Package, len(p.Members))
	for i, member := range p.Members {
		packages[i] = member.Package
	}
	return packages
}

// FileName is the name that zarf or uds-cli gives its archive.
func (p *Parcel) FileName() (string, error) {
	if p.Package != nil {
		return p.Package.FileName()
	}
	return p.Stem() + ".tar.zst", nil
}

// Covers reports whether it is the other, with the same signature, and has all that the other has.
func (p *Parcel) Covers(other *Parcel) bool {
	if p.Package != nil || other.Package != nil {
		return p.Package != nil && other.Package != nil && p.Package.SameAs(other.Package)
	}
	own := p.files()
	for name, blob := range other.files() {
		// A bundle's own manifest and config vary with the way that it has come.
		if own[name] != blob && name != manifestFile && name != configFile {
			return false
		}
	}
	return true
}

// Check proves the content that OpenParcel skipped. Of a bundle in a registry it only asks whether all is there.
func (p *Parcel) Check(ctx context.Context) error {
	if p.Package != nil {
		return p.Package.Check(ctx, Use{})
	}
	source, err := p.Source()
	if err != nil {
		return err
	}
	if source.Probe != nil {
		return source.Probe(ctx, source.Blobs)
	}
	return p.Members[0].Check(ctx, Use{})
}

// Close lets a store free its space before the task has ended.
func (p *Parcel) Close() error {
	if p.Package != nil {
		if stored, isStored := p.Package.origin.(*storedPackage); isStored {
			return stored.entry.Close()
		}
	} else if stored, isStored := p.Bundle.store.(*storedBundle); isStored {
		return stored.entry.Close()
	}
	return nil
}

func (p *Parcel) describe(err error) error {
	if p.Package != nil {
		return p.Package.describe(err)
	}
	return p.Bundle.describe(err)
}
