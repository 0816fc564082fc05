package artifact

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"oras.land/oras-go/v2/errdef"
	orasremote "oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/errcode"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/remote"
)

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
func (c *Checker) Delete(ctx context.Context, path, digest string, tags []string) error {
	r, repository, err := c.edit(ctx, path)
	if err != nil {
		return err
	}
	descriptor, err := repository.Resolve(ctx, digest)
	if err == nil {
		err = repository.Manifests().Delete(ctx, descriptor)
	}
	// Only then: other registries refuse to delete by tag, or take the manifest with the tag.
	if wantsTagsGone(err) {
		err = r.untag(ctx, repository, digest, tags)
		if err == nil {
			err = repository.Manifests().Delete(ctx, descriptor)
		}
	}
	switch answered, _ := errors.AsType[*errcode.ErrorResponse](err); {
	case errors.Is(err, errdef.ErrNotFound):
		return nil
	case wantsTagsGone(err):
		return fmt.Errorf("the registry %s keeps %s@%s, which has just been given another tag", r.address, path, digest)
	case answered != nil && answered.Method == http.MethodDelete && !remote.Busy(answered.StatusCode):
		return fmt.Errorf("the registry %s %w from %s: it answered %d %s",
			r.address, ErrNoDeletes, path, answered.StatusCode, strings.ToLower(http.StatusText(answered.StatusCode)))
	}
	return r.explain(err)
}

// wantsTagsGone knows the answer with which Google's registries keep a manifest that still has a tag.
func wantsTagsGone(err error) bool {
	answered, isAnswer := errors.AsType[*errcode.ErrorResponse](err)
	return isAnswer && slices.ContainsFunc(answered.Errors, func(cause errcode.Error) bool {
		return cause.Code == "GOOGLE_MANIFEST_DANGLING_TAG"
	})
}

// untag deletes those of the tags that have not moved to another manifest.
func (r *registry) untag(ctx context.Context, repository *orasremote.Repository, digest string, tags []string) error {
	for _, tag := range tags {
		held, err := repository.Resolve(ctx, tag)
		if err == nil && held.Digest.String() == digest {
			err = r.deleteTag(ctx, repository, tag)
		}
		if err != nil && !errors.Is(err, errdef.ErrNotFound) {
			return err
		}
	}
	return nil
}

// deleteTag makes its own request, since oras-go deletes only by digest.
func (r *registry) deleteTag(ctx context.Context, repository *orasremote.Repository, tag string) error {
	ctx = auth.AppendRepositoryScope(ctx, repository.Reference, auth.ActionDelete)
	request, err := http.NewRequestWithContext(ctx, http.MethodDelete, r.urlOf(repository, "manifests/"+tag), nil)
	if err != nil {
		return err
	}
	response, err := r.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode < http.StatusMultipleChoices || response.StatusCode == http.StatusNotFound {
		return nil
	}
	return &errcode.ErrorResponse{Method: request.Method, URL: request.URL, StatusCode: response.StatusCode}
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
