// Package source reads a zarf package from a tarball, split parts, a store, an OCI registry or a web server, cheaply
// enough to do so on every run: it verifies the signature each time, writes no image layer, and caches what it learns.
package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"runtime"
	"strings"
	"sync"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/packager/filters"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// Package is a package whose metadata has been read and verified. Its methods are safe for concurrent use.
type Package struct {
	// Ref is the source as the task gave it, or the file that OpenInit found.
	Ref string
	// Identity is the SHA-256 of the built zarf.yaml, in hexadecimal. It covers all the content,
	// and is the same for every kind of source.
	Identity string
	// Digest is the OCI manifest digest that zarf records when it deploys this source.
	Digest string
	// Definition is the whole package, whichever schema it was written in. Treat it as read-only.
	Definition v1alpha1.ZarfPackage
	// Signed says that the package claims a signature, and Verified that this run proved it.
	Signed, Verified bool
	// Alterations are already in Definition. They are nil unless the package is a bundle's, which may also be partial.
	Alterations *Alterations

	task     *module.Task
	opts     *Options
	origin   origin
	trust    trust
	metadata *layout.PackageLayout
	// signature identifies the signature, which Identity does not cover.
	signature string

	// content is taken before mutex by whatever changes the files or the sums in found, or where the origin reads.
	// ReadBlobs holds it alone.
	content sync.RWMutex

	mutex sync.Mutex
	found *inventory
	sums  map[string]string
	// unpacked names the components' archives that are beside the metadata by now.
	unpacked []string
	// manifests is the index of the images, by reference, once it has been parsed.
	manifests map[string]ocispec.Descriptor
}

// origin is one kind of place that a package comes from.
type origin interface {
	// survey learns what the package holds, from the cache if it can.
	survey(ctx context.Context) (*inventory, error)
	remember(found *inventory)
	packageContent
}

// packageContent serves the files of a package that has been surveyed.
type packageContent interface {
	// read passes the named files to visit, in any order and unproved.
	read(ctx context.Context, names []string, visit visitor) error
	// check proves the content that survey skipped.
	check(ctx context.Context, p *Package, use Use) error
	// tarball returns a local archive that is safe to give to zarf.
	tarball(ctx context.Context, p *Package) (string, error)
}

type visitor func(name string, content io.Reader) error

// IsRemote reports whether a source is an address rather than a path.
func IsRemote(ref string) bool {
	scheme, _, found := strings.Cut(ref, "://")
	return found && scheme != "" && !strings.Contains(scheme, "/")
}

// Open reads a package's metadata, and checks its signature, its architecture, its list of files and its small ones.
func Open(ctx context.Context, task *module.Task, ref string, opts Options) (*Package, error) {
	p := &Package{Ref: strings.TrimSpace(ref), task: task, opts: &opts}
	maskCredentials(task, p.Ref)
	if opts.Bundled != nil {
		if err := opts.Bundled.addSigner(task, p.opts); err != nil {
			return nil, p.describe(err)
		}
	}
	var err error
	if p.trust, err = loadTrust(task, p.opts); err != nil {
		return nil, err
	}
	if err := p.open(ctx); err != nil {
		return nil, p.describe(err)
	}
	return p, nil
}

func (p *Package) open(ctx context.Context) (err error) {
	switch scheme, _, _ := strings.Cut(p.Ref, "://"); {
	case p.opts.Bundled != nil:
		p.origin, err = newBundledPackage(p)
	case isStored(p.task, p.Ref):
		p.origin, err = newStoredPackage(p.task, p.Ref, p.opts)
	case !IsRemote(p.Ref):
		p.origin, err = newLocalFile(p.task, p.Ref, p.opts)
	case checkAddress(p.Ref) != nil:
		err = checkAddress(p.Ref)
	case scheme == "oci":
		p.origin, err = newRegistryPackage(ctx, p.task, p.Ref, p.opts)
	case scheme == "http", scheme == "https":
		p.origin, err = newWebFile(p.task, p.Ref, p.opts)
	default:
		err = fmt.Errorf("%s:// is not a kind of source; give a path, or an oci://, https:// or http:// address",
			scheme)
	}
	if err != nil {
		return err
	}
	if p.found, err = p.origin.survey(ctx); err != nil {
		return err
	}
	if err := p.checkMetadata(); err != nil {
		return err
	}
	if err := p.verifySignature(ctx); err != nil {
		return err
	}
	if err := p.loadMetadata(ctx); err != nil {
		return err
	}
	if wanted := p.opts.architecture(); wanted != "" && wanted != p.architecture() {
		return refusal{
			fmt.Errorf("it is built for the architecture %s, and the task asks for %s; use the package built for %[2]s",
				p.architecture(), wanted),
		}
	}
	return nil
}

func checkAddress(ref string) error {
	switch {
	case !isURL(ref):
		// The parser's own error would quote part of a password.
		return errors.New("it is not a valid address; in a login, " +
			"write characters such as / # ? and % in their %XX form")
	case strings.HasPrefix(ref, ociScheme) && strings.Contains(strings.Split(ref, "/")[2], "@"):
		return errors.New("an oci:// source cannot hold a login; set " + registryLogin)
	}
	return nil
}

func isURL(ref string) bool {
	_, err := url.Parse(ref)
	return err == nil
}

// maskCredentials hides what an address can carry: a password, and the query of a signed URL.
func maskCredentials(task *module.Task, ref string) {
	if !IsRemote(ref) {
		return
	}
	_, rest, _ := strings.Cut(ref, "://")
	beforeQuery, query, _ := strings.Cut(rest, "?")
	host, _, _ := strings.Cut(beforeQuery, "/")
	secrets := []string{query}
	if !isURL(ref) {
		// The likely cause is a password with a / or # in it, which then reaches beyond the host.
		host = rest
	}
	if at := strings.LastIndex(host, "@"); at >= 0 {
		user, password, hasPassword := strings.Cut(host[:at], ":")
		if !hasPassword {
			password = user
		}
		plain, _ := url.PathUnescape(password)
		secrets = append(secrets, password, plain)
	}
	task.Secrets.Add(secrets...)
}

// describe names the package in an error.
func (p *Package) describe(err error) error {
	if err == nil {
		return nil
	}
	if bundled := p.opts.Bundled; bundled != nil {
		return fmt.Errorf("cannot use the package %s of the bundle %s: %w", bundled.Name, bundled.Bundle.Ref, err)
	}
	return fmt.Errorf("cannot use the package %s: %w", p.Ref, err)
}

// IsUnsound reports whether an error lies with a package's own content, such as damage or a wrong signature,
// rather than with the parameters or with reaching it.
func IsUnsound(err error) bool {
	return isRefusal(err)
}

// Select returns the components that a deploy on this host runs when asked for these, which may be none.
// Names may be globs, and a leading - excludes. Each call returns its own copy.
func (p *Package) Select(components []string) ([]v1alpha1.ZarfComponent, error) {
	selected, err := p.Filter(filters.ForDeploy(strings.Join(components, ","), false))
	if err != nil {
		return nil, err
	}
	return selected, p.refuseLeftOut(selected)
}

// Filter returns the components, of those for this host's operating system, that one of zarf's filters keeps.
func (p *Package) Filter(filter filters.ComponentFilterStrategy) ([]v1alpha1.ZarfComponent, error) {
	kept, err := filters.Apply(p.metadata.PackageDefinition, filters.Combine(filters.ByLocalOS(runtime.GOOS), filter))
	if err != nil {
		names := make([]string, 0, len(p.Definition.Components))
		for _, component := range p.Definition.Components {
			names = append(names, component.Name)
		}
		// The outer layer only names zarf's filter type.
		if cause := errors.Unwrap(err); cause != nil {
			err = cause
		}
		// zarf's own suggestions include names that are nothing like the one asked for.
		if asked, isUnknown := strings.CutPrefix(err.Error(), filters.ErrNotFound.Error()+": "); isUnknown {
			asked, _, _ = strings.Cut(asked, ", suggestions")
			question := params.DidYouMean(strings.TrimPrefix(asked, "-"), names)
			return nil, fmt.Errorf("components: %w: %s; %s", filters.ErrNotFound, asked,
				cmp.Or(question, "the package "+p.Definition.Metadata.Name+" has: "+strings.Join(names, ", ")))
		}
		return nil, fmt.Errorf("components: %w; the package %s has: %s",
			err, p.Definition.Metadata.Name, strings.Join(names, ", "))
	}
	return kept.AsV1alpha1().Components, nil
}

// IsNoPackage reports whether an error is that of a sound archive or artifact which is not a zarf package at all.
func IsNoPackage(err error) bool {
	return errors.Is(err, errNoPackage)
}
