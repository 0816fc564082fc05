package artifact

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"golang.org/x/sync/errgroup"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/errdef"
	orasregistry "oras.land/oras-go/v2/registry"
	orasremote "oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/errcode"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/remote"
)

// Repository is what one of a registry's repositories holds.
type Repository struct {
	// Tags gives each tag's digest.
	Tags map[string]string
	// Manifests are by digest.
	Manifests map[string]Manifest
}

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

// Survey reads repositories, by their paths. A registry lists only tags, so each comes with the digests that it may hold untagged.
// One that the login may not list is returned empty.
func (c *Checker) Survey(ctx context.Context, digests map[string][]string) (map[string]Repository, error) {
	found := map[string]Repository{}
	if len(digests) == 0 {
		return found, nil
	}
	r, err := c.connectRegistry(ctx)
	if err != nil {
		return nil, err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for path, untagged := range digests {
		held := Repository{Tags: map[string]string{}, Manifests: map[string]Manifest{}}
		found[path] = held
		group.Go(func() error { return r.explain(r.survey(ctx, path, untagged, held)) })
	}
	return found, group.Wait()
}

func (r *registry) survey(ctx context.Context, path string, untagged []string, into Repository) error {
	repository, err := r.at(path)
	if err != nil {
		return err
	}
	tags, err := orasregistry.Tags(ctx, repository)
	if answered, _ := errors.AsType[*errcode.ErrorResponse](err); isDenied(err) && r.acceptsLogin(ctx) {
		return nil
	} else if err != nil && (answered == nil || answered.StatusCode != http.StatusNotFound) {
		return err
	}
	for queue, asked := slices.Concat(tags, untagged), 0; asked < len(queue); asked++ {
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
		into.Manifests[descriptor.Digest.String()], queue = manifest, append(queue, manifest.Children...)
		if asked < len(tags) {
			into.Tags[tags[asked]] = descriptor.Digest.String()
		}
	}
	return nil
}

func fetchManifest(ctx context.Context, repository *orasremote.Repository, reference string) (ocispec.Descriptor, []byte, error) {
	descriptor, body, err := repository.FetchReference(ctx, reference)
	if err != nil {
		return descriptor, nil, err
	}
	defer body.Close()
	if descriptor.Size > maxManifest {
		return descriptor, nil, fmt.Errorf("the manifest %s has %d bytes, past the limit of %d", reference, descriptor.Size, maxManifest)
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

// Tag points a tag at a manifest that the repository has.
func (c *Checker) Tag(ctx context.Context, path, digest, tag string) error {
	r, repository, err := c.edit(ctx, path)
	if err != nil {
		return err
	}
	descriptor, text, err := fetchManifest(ctx, repository, digest)
	if err != nil {
		return r.explain(err)
	}
	return r.explainPush(ctx, path, repository.PushReference(ctx, descriptor, bytes.NewReader(text), tag))
}

// ErrNoDeletes marks a registry that does not allow the login to delete a manifest.
var ErrNoDeletes = errors.New("does not allow deleting")

// Delete removes a manifest with all its tags. One that is gone already is no error.
func (c *Checker) Delete(ctx context.Context, path, digest string) error {
	r, repository, err := c.edit(ctx, path)
	if err != nil {
		return err
	}
	descriptor, err := repository.Resolve(ctx, digest)
	if err == nil {
		err = repository.Manifests().Delete(ctx, descriptor)
	}
	switch answered, _ := errors.AsType[*errcode.ErrorResponse](err); {
	case errors.Is(err, errdef.ErrNotFound):
		return nil
	case answered != nil && answered.Method == http.MethodDelete && !remote.Busy(answered.StatusCode):
		return fmt.Errorf("the registry %s %w from %s: it answered %d %s", r.address, ErrNoDeletes, path, answered.StatusCode, strings.ToLower(http.StatusText(answered.StatusCode)))
	}
	return r.explain(err)
}

// edit returns a repository in which oras-go writes no index of referrers on its own account.
func (c *Checker) edit(ctx context.Context, path string) (*registry, *orasremote.Repository, error) {
	r, err := c.connectRegistry(ctx)
	if err != nil {
		return nil, nil, err
	}
	repository, err := r.at(path)
	if err != nil {
		return nil, nil, err
	}
	return r, repository, repository.SetReferrersCapability(true)
}
