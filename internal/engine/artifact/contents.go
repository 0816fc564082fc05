package artifact

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"golang.org/x/sync/errgroup"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/errdef"
	orasregistry "oras.land/oras-go/v2/registry"
	orasremote "oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/errcode"
)

// Repository is what one of a registry's repositories holds.
type Repository struct {
	// Tags gives each tag's digest.
	Tags map[string]string
	// Manifests are by digest.
	Manifests map[string]Manifest
	// Access says why the two may lack something.
	Access Listing
}

// Listing is how much of a repository the login may see.
type Listing int

const (
	// Listed is a repository of which all is known, even that it does not exist.
	Listed Listing = iota
	// Unlisted holds images, and the login may not list its tags.
	Unlisted
	// Hidden refuses every read, which some registries also do for a repository that does not exist.
	Hidden
)

// Manifest is an image's, or an index.
type Manifest struct {
	Size int64
	// Children are the digests of an index's manifests.
	Children []string
	// Blobs has the sizes of the config and the layers, by digest.
	Blobs map[string]int64
}

// Catalog lists the repositories of a registry that is zarf's alone.
func (c *Checker) Catalog(ctx context.Context) ([]string, error) {
	r, err := c.connectRegistry(ctx)
	if err != nil {
		return nil, err
	}
	root := &orasremote.Registry{}
	root.Client, root.Reference.Registry, root.PlainHTTP = r.client, r.endpoint, r.plainHTTP
	paths, err := orasregistry.Repositories(ctx, root)
	return paths, r.explain(err)
}

// Known is what a repository may hold. A registry lists no digests, and may refuse to list its tags.
type Known struct{ Tags, Digests []string }

// Survey reads repositories, by their paths.
func (c *Checker) Survey(ctx context.Context, wanted map[string]Known) (map[string]Repository, error) {
	found := map[string]Repository{}
	if len(wanted) == 0 {
		return found, nil
	}
	r, err := c.connectRegistry(ctx)
	if err != nil {
		return nil, err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	var mutex sync.Mutex
	for path, known := range wanted {
		group.Go(func() error {
			held := Repository{Tags: map[string]string{}, Manifests: map[string]Manifest{}}
			err := r.survey(ctx, path, known, &held)
			mutex.Lock()
			defer mutex.Unlock()
			found[path] = held
			return r.explain(err)
		})
	}
	return found, group.Wait()
}

// probe tells an empty repository from one whose tags the login may not list.
func probe(ctx context.Context, repository *orasremote.Repository, known Known) (Listing, error) {
	access := Listed
	for _, reference := range slices.Concat(known.Tags, known.Digests) {
		_, err := repository.Resolve(ctx, reference)
		switch {
		case err == nil:
			return Unlisted, nil
		case isDenied(err):
			access = Hidden
		case !errors.Is(err, errdef.ErrNotFound):
			return Hidden, err
		}
	}
	return access, nil
}

func (r *registry) survey(ctx context.Context, path string, known Known, into *Repository) error {
	repository, err := r.at(path)
	if err != nil {
		return err
	}
	tags, err := orasregistry.Tags(ctx, repository)
	answered, _ := errors.AsType[*errcode.ErrorResponse](err)
	if isDenied(err) && r.acceptsLogin(ctx) {
		into.Access, err = probe(ctx, repository, known)
		return err
	} else if err != nil && (answered == nil || answered.StatusCode != http.StatusNotFound) {
		return err
	}
	for queue, asked := slices.Concat(tags, known.Digests), 0; asked < len(queue); asked++ {
		if _, isRead := into.Manifests[queue[asked]]; isRead {
			continue
		}
		descriptor, text, err := fetchManifest(ctx, repository, queue[asked])
		if errors.Is(err, errdef.ErrNotFound) {
			continue
		} else if err != nil {
			return err
		}
		manifest, err := parseManifest(text)
		if err != nil {
			return fmt.Errorf("the manifest %s of %s is not valid: %w", queue[asked], path, err)
		}
		into.Manifests[descriptor.Digest.String()] = manifest
		queue = append(queue, manifest.Children...)
		if asked < len(tags) {
			into.Tags[tags[asked]] = descriptor.Digest.String()
		}
	}
	return nil
}

func fetchManifest(
	ctx context.Context, repository *orasremote.Repository, reference string,
) (ocispec.Descriptor, []byte, error) {
	descriptor, body, err := repository.FetchReference(ctx, reference)
	if err != nil {
		return descriptor, nil, err
	}
	defer body.Close()
	if descriptor.Size > maxManifest {
		return descriptor, nil, fmt.Errorf("the manifest %s has %d bytes, past the limit of %d",
			reference, descriptor.Size, maxManifest)
	}
	text, err := content.ReadAll(body, descriptor)
	return descriptor, text, err
}

// parseManifest leaves out a signature's subject, which the signature does not keep in the registry.
func parseManifest(text []byte) (Manifest, error) {
	var parts struct {
		Config            ocispec.Descriptor
		Layers, Manifests []ocispec.Descriptor
	}
	err := json.Unmarshal(text, &parts)
	manifest := Manifest{Size: int64(len(text)), Blobs: map[string]int64{}}
	for _, child := range parts.Manifests {
		manifest.Children = append(manifest.Children, child.Digest.String())
	}
	for _, blob := range append(parts.Layers, parts.Config) {
		if blob.Digest != "" && !isForeign(blob) {
			manifest.Blobs[blob.Digest.String()] = blob.Size
		}
	}
	return manifest, err
}
