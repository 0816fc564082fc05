package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/opencontainers/go-digest"
	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"

	"github.com/zarf-ansible/zarf-ansible/internal/base/pemfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/deployoptions"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Alterations are what a bundle changes in a package's definition.
type Alterations = deployoptions.Alterations

// The annotations by which `uds list` tells the bundle of a deployed package.
const (
	BundleNameAnnotation    = "dev.uds.bundle.name"
	BundleVersionAnnotation = "dev.uds.bundle.version"
)

// Bundled names one package of a bundle, and says what the bundle makes of it.
type Bundled struct {
	Bundle *Bundle
	// Digest is that of the package's manifest.
	Digest string
	Alterations
	Signer Signer
	// SecretValues are the paths in its chart overrides that the bundle calls sensitive, which need not be set.
	SecretValues []string

	WithSBOMs bool
}

// Signer is who a bundle says has signed a package. PublicKey and TrustedRoot are the texts themselves.
type Signer struct {
	PublicKey                                          string
	CertificateIdentity, CertificateIdentityRegexp     string
	CertificateOIDCIssuer, CertificateOIDCIssuerRegexp string
	TrustedRoot                                        string
	InsecureIgnoreTlog, UseSignedTimestamps            *bool
}

// addSigner takes the bundle's word only where the task has no key or identity of its own for the package.
func (b *Bundled) addSigner(task *module.Task, opts *Options) (err error) {
	if opts.PublicKey == b.Bundle.key {
		opts.PublicKey = ""
	}
	if opts.PublicKey != "" || opts.keyless() || opts.skipsSignature() {
		return nil
	}
	signer := b.Signer
	if signer.PublicKey != "" && !pemfile.IsText(signer.PublicKey) {
		// As a parameter it would be a path or an address, which a bundle must not choose.
		return errors.New(
			"its publicKey in " + bundleDefinition + " is not PEM text; set public_key for it under overrides")
	}
	opts.PublicKey = signer.PublicKey
	opts.CertificateIdentity = signer.CertificateIdentity
	opts.CertificateIdentityRegexp = signer.CertificateIdentityRegexp
	opts.CertificateOIDCIssuer = signer.CertificateOIDCIssuer
	opts.CertificateOIDCIssuerRegexp = signer.CertificateOIDCIssuerRegexp
	opts.InsecureIgnoreTlog = cmp.Or(opts.InsecureIgnoreTlog, signer.InsecureIgnoreTlog)
	opts.UseSignedTimestamps = cmp.Or(opts.UseSignedTimestamps, signer.UseSignedTimestamps)
	if err := errors.Join(opts.validateKeyless()...); err != nil {
		return fmt.Errorf("its keylessVerification in %s cannot work: %w", bundleDefinition, err)
	}
	if opts.TrustedRoot == "" && signer.TrustedRoot != "" {
		opts.TrustedRoot, err = privateCopy(task, "root.json", []byte(signer.TrustedRoot))
	}
	return err
}

// bundledPackage is the origin of a package in a bundle.
type bundledPackage struct {
	*Bundled
	packageContent
	found *inventory
}

func newBundledPackage(p *Package) (*bundledPackage, error) {
	b := p.opts.Bundled
	found := b.Bundle.inventoryOf(b.Digest)
	if found == nil {
		return nil, refusal{fmt.Errorf("the bundle lacks its manifest %s; build the bundle again", b.Digest)}
	}
	if sboms, present := found.Extras[layout.SBOMTar]; present && b.WithSBOMs {
		found.Files[layout.SBOMTar] = sboms
		b.Bundle.expectSBOMs()
	}
	return &bundledPackage{Bundled: b, packageContent: b.Bundle.store.contentOf(p, found.Files), found: found}, nil
}

// expectSBOMs lets one pass over an archive serve the SBOMs of all its packages.
func (b *Bundle) expectSBOMs() {
	archive, isArchive := b.store.(*bundleArchive)
	if !isArchive {
		return
	}
	archive.mutex.Lock()
	defer archive.mutex.Unlock()
	for _, pkg := range b.found.Packages {
		if sboms, present := pkg.Extras[layout.SBOMTar]; present && !archive.isAtHand(sboms) {
			archive.components[sboms.Sum] = sboms
		}
	}
}

func (b *bundledPackage) survey(context.Context) (*inventory, error) { return b.found, nil }

func (b *bundledPackage) remember(found *inventory) { b.Bundle.rememberRepos(b.Digest, found.Repos) }

// alter makes the loaded package the one that the bundle describes.
func (b *Bundled) alter(p *Package) error {
	if p.Signed && !p.Verified && !p.opts.skipsSignature() {
		return refusal{errors.New(
			"it is signed, and neither the bundle nor the task has a key or an identity for it; " +
				"under overrides, give it a public_key, or set verify to never")}
	}
	for component, charts := range b.ChartNamespaces {
		for chart := range charts {
			hasChart := func(c v1alpha1.ZarfComponent) bool {
				return c.Name == component &&
					slices.ContainsFunc(c.Charts, func(other v1alpha1.ZarfChart) bool { return other.Name == chart })
			}
			if !slices.ContainsFunc(p.Definition.Components, hasChart) {
				return refusal{
					fmt.Errorf("it has no chart %s in a component %s, whose namespace the bundle overrides; correct %s",
						chart, component, bundleDefinition),
				}
			}
		}
	}
	b.Apply(&p.metadata.PackageDefinition)
	p.Definition = p.metadata.AsV1alpha1()
	p.Digest = b.Digest
	p.Alterations = &b.Alterations
	return nil
}

// refuseLeftOut fails if a bundle lacks the archive or an image of one of these components.
func (p *Package) refuseLeftOut(components []v1alpha1.ZarfComponent) error {
	if p.opts.Bundled == nil {
		return nil
	}
	for _, component := range components {
		images, err := p.Images(component)
		if err != nil {
			return err
		}
		isLeftOut := func(image Image) bool { return !p.HasBlob(digest.Digest(image.Digest)) }
		if p.lacks(componentFile(component.Name)) || slices.ContainsFunc(images, isLeftOut) {
			p.opts.Bundled.Bundle.store.doubt()
			return p.describe(
				refusal{fmt.Errorf(
					"its component %s is selected, and was left out of the bundle; build the bundle with it in "+
						"optionalComponents, "+
						"or under overrides give the package components that exclude it, as -%[1]s does",
					component.Name)})
		}
	}
	return nil
}

// lacks tells a file that the package's checksums list, and that is not there.
func (p *Package) lacks(name string) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	_, present := p.found.Files[name]
	return p.sums[name] != "" && !present
}
