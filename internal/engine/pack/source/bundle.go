package source

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"sync"

	"github.com/zarf-dev/zarf/src/pkg/packager/layout"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

const (
	bundleDefinition = "uds-bundle.yaml"
	bundleSignature  = "uds-bundle.yaml.sig"
)

var errNoBundle = refusal{errors.New("it is not a UDS bundle: it has no " + bundleDefinition +
	"; give a bundle that `uds create` built, or list a zarf package under packages")}

// Bundle is a classic UDS bundle. Its packages may be opened any number of times, and at once, while its task lasts.
type Bundle struct {
	Ref string
	// Definition is the text of its uds-bundle.yaml.
	Definition []byte
	// Folder holds its file. It is empty for a bundle in a registry or a store.
	Folder string

	store bundleStore
	// key is the task's public_key, if that has proved the bundle's own signature.
	key string

	mutex sync.Mutex
	found *inventory
}

// bundleStore is one kind of place that a bundle comes from.
type bundleStore interface {
	// survey learns what the bundle and its packages hold, from the cache if it can.
	survey(ctx context.Context) (*inventory, error)
	remember(found *inventory)
	// doubt is told that a blob is wanted which survey did not find.
	doubt()
	// contentOf serves one package, which has these files.
	contentOf(p *Package, files map[string]file) packageContent
}

// OpenBundle reads what a bundle's tarball or oci:// reference holds, and checks its shasum and any signature.
func OpenBundle(ctx context.Context, task *module.Task, ref string, opts Options) (*Bundle, error) {
	b := &Bundle{Ref: strings.TrimSpace(ref)}
	maskCredentials(task, b.Ref)
	if err := b.open(ctx, task, &opts); err != nil {
		return nil, b.describe(err)
	}
	return b, nil
}

func (b *Bundle) describe(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot use the bundle %s: %w", b.Ref, err)
}

func (b *Bundle) open(ctx context.Context, task *module.Task, opts *Options) (err error) {
	if b.store, err = b.newStore(ctx, task, opts); err != nil {
		return err
	}
	if b.found, err = b.store.survey(ctx); err != nil {
		return err
	}
	b.Definition = b.found.Kept[bundleDefinition]
	return b.verifySignature(ctx, task, opts)
}

func (b *Bundle) newStore(ctx context.Context, task *module.Task, opts *Options) (bundleStore, error) {
	if isStored(task, b.Ref) {
		b.Ref = task.Env.Abs(b.Ref)
		return newStoredBundle(task, b.Ref, opts)
	}
	if !IsRemote(b.Ref) {
		local, err := newLocalFile(task, b.Ref, opts)
		if err != nil {
			return nil, err
		}
		b.Ref = local.path
		b.Folder = filepath.Dir(local.path)
		return newBundleArchive(local), nil
	}
	if !strings.HasPrefix(b.Ref, ociScheme) {
		return nil, errors.New("a bundle is a file on the host or an oci:// reference; " +
			"download it first, as with zarf_package_pull")
	}
	if err := checkAddress(b.Ref); err != nil {
		return nil, err
	}
	registry, err := newRegistryPackage(ctx, task, b.Ref, opts)
	return bundleRegistry{registry}, err
}

// verifySignature leaves the key of an unsigned bundle, which is the usual kind, to be demanded of each package.
func (b *Bundle) verifySignature(ctx context.Context, task *module.Task, opts *Options) (err error) {
	signature, isSigned := b.found.Kept[bundleSignature]
	if !isSigned || opts.skipsSignature() {
		return nil
	}
	if opts.PublicKey == "" {
		return refusal{
			errors.New("it is signed, and the task has no key for it; set public_key, or set verify to never"),
		}
	}
	// It is of the kind that zarf's older packages have, so it is verified as theirs is.
	signed := &Package{task: task, opts: &Options{PublicKey: opts.PublicKey}, found: newInventory()}
	signed.found.Kept[layout.ZarfYAML], signed.found.Kept[legacySignature] = b.Definition, signature
	signed.found.Files[legacySignature] = file{Sum: sumOf(signature)}
	if signed.trust, err = loadTrust(task, signed.opts); err != nil {
		return err
	}
	b.key = opts.PublicKey
	return signed.verifySignature(ctx)
}

// inventoryOf returns the caller's own copy, or nil if the bundle has no package with this manifest.
func (b *Bundle) inventoryOf(manifest string) *inventory {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	shared := b.found.Packages[manifest]
	if shared == nil {
		return nil
	}
	own := newInventory()
	own.Partial = true
	own.Extras = shared.Extras
	maps.Copy(own.Files, shared.Files)
	maps.Copy(own.Kept, shared.Kept)
	maps.Copy(own.Repos, shared.Repos)
	return own
}

// rememberRepos keeps, for later runs, the git refs that a package has read.
func (b *Bundle) rememberRepos(manifest string, repos map[string]map[string]Refs) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	all := maps.Clone(repos)
	maps.Copy(all, b.found.Packages[manifest].Repos)
	b.found.Packages[manifest].Repos = all
	b.store.remember(b.found)
}
