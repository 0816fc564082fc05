package artifact

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"

	"github.com/zarf-dev/zarf/src/pkg/transform"
	"oras.land/oras-go/v2/errdef"
	orasremote "oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/errcode"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/remote"
)

// Access is how far a login gets in a registry. More is better.
type Access int

// The degrees of access.
const (
	AccessRefused Access = iota
	// AccessLoginOnly may not read the image, which some registries also say of a repository that does not exist yet.
	AccessLoginOnly
	AccessPull
)

// TryLogin finds out what another login than the target's may do.
// With no image, one that is accepted counts as able to pull.
func (c *Checker) TryLogin(ctx context.Context, username, password, image string) (Access, error) {
	r, err := c.connectRegistry(ctx)
	if err != nil {
		return AccessRefused, err
	}
	repository, err := r.toTry(image)
	if err != nil {
		return AccessRefused, err
	}
	var asked atomic.Bool
	login := auth.StaticCredential(r.host(), auth.Credential{Username: username, Password: password})
	client := &auth.Client{Client: r.client.Client}
	client.Credential = func(ctx context.Context, host string) (auth.Credential, error) {
		asked.Store(true)
		return login(ctx, host)
	}
	refused := func(err error) bool {
		answer, answered := errors.AsType[*errcode.ErrorResponse](err)
		return errors.Is(err, auth.ErrBasicCredentialNotFound) || (answered && remote.Refused(answer.StatusCode))
	}

	root := orasremote.Registry{}
	root.Client, root.PlainHTTP = client, r.plainHTTP
	root.Reference.Registry, _, _ = strings.Cut(r.endpoint, "/")
	switch err := root.Ping(ctx); {
	case refused(err):
		return AccessRefused, nil
	case err != nil:
		return AccessRefused, r.explain(err)
	case repository == nil && !asked.Load():
		return AccessRefused, errors.New("it asks for a login only with an image, and this task has none")
	}
	if own := c.target.Registry; username == own.PushUsername && password == own.PushPassword {
		r.hasLoggedIn.Store(true)
	}
	if repository == nil {
		return AccessPull, nil
	}

	repository.Client = client
	switch _, err := repository.Resolve(ctx, repository.Reference.Reference); {
	case refused(err):
		return AccessLoginOnly, nil
	case errors.Is(err, errdef.ErrNotFound):
		return AccessPull, nil
	default:
		return AccessPull, r.explain(err)
	}
}

// toTry finds an image in the registry. It returns nil for no image, and for one that zarf leaves on another host.
func (r *registry) toTry(image string) (*orasremote.Repository, error) {
	if image == "" {
		return nil, nil
	}
	name, err := transform.ImageTransformHost(r.endpoint, image)
	if err != nil {
		return nil, err
	}
	repository, err := r.repository(name)
	if err != nil || repository.Reference.Host() != r.host() {
		return nil, err
	}
	return repository, nil
}
