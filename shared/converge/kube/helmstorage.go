package kube

import (
	"context"
	"fmt"
	"strings"

	helmrelease "helm.sh/helm/v4/pkg/release"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage"
	"helm.sh/helm/v4/pkg/storage/driver"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/shared/textfile"
)

// EditRevision changes a stored revision in place. It touches none of the release's objects.
func (c *Client) EditRevision(ctx context.Context, release *Release, edit func(*releasev1.Release)) error {
	return c.storeRevision(ctx, release, edit, (*storage.Storage).Update)
}

// SetManifest replaces the objects that a stored revision lists.
func (c *Client) SetManifest(ctx context.Context, release *Release, objects []*unstructured.Unstructured) error {
	manifest, err := Manifest(objects)
	if err != nil {
		return err
	}
	return c.EditRevision(ctx, release, func(revision *releasev1.Release) { revision.Manifest = manifest })
}

// CopyRevision stores an edited copy of a revision as the next one.
func (c *Client) CopyRevision(ctx context.Context, release *Release, edit func(*releasev1.Release)) error {
	return c.storeRevision(ctx, release, func(next *releasev1.Release) { next.Version++; edit(next) }, (*storage.Storage).Create)
}

func (c *Client) storeRevision(
	ctx context.Context, release *Release, edit func(*releasev1.Release), write func(*storage.Storage, helmrelease.Releaser) error,
) error {
	// Helm's storage takes no context.
	if err := context.Cause(ctx); err != nil {
		return err
	}
	revisions := storage.Init(driver.NewSecrets(c.Typed.CoreV1().Secrets(release.Namespace)))
	stored, err := revisions.Get(release.Name, release.Revision)
	if err != nil {
		return fmt.Errorf("reading the Helm %s: %w", release, err)
	}
	revision, ok := stored.(*releasev1.Release)
	if !ok {
		return fmt.Errorf("the Helm %s is in a format that this module cannot write; use helm on it", release)
	}
	edit(revision)
	if err := write(revisions, revision); err != nil {
		return fmt.Errorf("storing the Helm %s: %w", release, err)
	}
	return nil
}

// Manifest is the reverse of Parse.
func Manifest(objects []*unstructured.Unstructured) (string, error) {
	var manifest strings.Builder
	for _, object := range objects {
		text, err := textfile.Marshal(object.Object)
		if err != nil {
			return "", fmt.Errorf("writing %s: %w", RefOf(object), err)
		}
		fmt.Fprintf(&manifest, "---\n%s", text)
	}
	return manifest.String(), nil
}
