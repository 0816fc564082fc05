package artifact

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/transport"
	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2/errdef"
	orasremote "oras.land/oras-go/v2/registry/remote"

	"github.com/zarf-ansible/zarf-ansible/internal/base/concurrently"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/registryserver"
)

// HasWhole reports whether the registry has an image with all its layers. The name is as a pod has it,
// and starts with the registry's address.
func (c *Checker) HasWhole(ctx context.Context, name string) (bool, error) {
	r, err := c.connectRegistry(ctx)
	if err != nil {
		return false, err
	}
	repository, err := r.repository(r.endpoint + strings.TrimPrefix(name, r.address))
	if err != nil {
		return false, err
	}
	err = r.findParts(ctx, repository, repository.Reference.ReferenceOrDefault())
	if r.lacks(ctx, err) {
		return false, nil
	}
	return err == nil, r.explain(err)
}

// findParts returns ErrNotFound if the repository lacks anything that a manifest refers to.
func (r *registry) findParts(ctx context.Context, repository *orasremote.Repository, reference string) error {
	descriptor, text, err := repository.FetchReference(ctx, reference)
	if err != nil {
		return err
	}
	manifest, err := readManifest(ctx, descriptor, text)
	if err = errors.Join(err, text.Close()); err != nil {
		return err
	}
	parts := slices.DeleteFunc(manifest.below, isForeign)
	return concurrently.Each(ctx, concurrency, parts, func(ctx context.Context, part ocispec.Descriptor) error {
		if isManifest(part) {
			return r.findParts(ctx, repository, part.Digest.String())
		}
		layer := Layer{Repository: r.path(repository), Descriptor: part, Parent: descriptor.Digest}
		if r.partOnVolume(ctx, layer) == registryserver.Whole {
			return nil
		}
		exists, err := repository.Exists(ctx, part)
		if err == nil && !exists {
			return errdef.ErrNotFound
		}
		return err
	})
}

// TryGitLogin reports whether the git server accepts a login, which it says only of a repository.
// The URL is as a package names it.
func (c *Checker) TryGitLogin(ctx context.Context, username, password, repoURL string) (isAccepted bool, err error) {
	server, err := c.connectGit(ctx)
	if err != nil {
		return false, err
	}
	session, err := server.session(repoURL, &githttp.BasicAuth{Username: username, Password: password})
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	switch _, err := session.AdvertisedReferencesContext(ctx); {
	case errors.Is(err, transport.ErrAuthenticationRequired), errors.Is(err, transport.ErrAuthorizationFailed):
		return false, nil
	case errors.Is(err, transport.ErrRepositoryNotFound), errors.Is(err, transport.ErrEmptyRemoteRepository):
		return true, nil
	default:
		return err == nil, server.explain(err)
	}
}
