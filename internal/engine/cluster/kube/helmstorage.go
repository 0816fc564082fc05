package kube

import (
	"context"
	"fmt"
	"strings"
	"time"

	helmrelease "helm.sh/helm/v4/pkg/release"
	"helm.sh/helm/v4/pkg/release/common"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage"
	"helm.sh/helm/v4/pkg/storage/driver"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
)

// MarkFailed settles a revision that an operation has left pending or uninstalling, so that Helm can upgrade it.
// It touches none of the release's objects.
func (c *Client) MarkFailed(ctx context.Context, unsettled *Release) error {
	return c.editRevision(ctx, unsettled, func(revision *releasev1.Release) error {
		revision.SetStatus(common.StatusFailed, "Left "+unsettled.Status+"; marked failed by airgap.zarf")
		revision.Info.Deleted = time.Time{}
		return nil
	})
}

// MarkSuperseded is for the revision that CopyRevision has replaced.
func (c *Client) MarkSuperseded(ctx context.Context, replaced *Release) error {
	return c.editRevision(ctx, replaced, func(revision *releasev1.Release) error {
		revision.Info.Status = common.StatusSuperseded
		return nil
	})
}

func (c *Client) editRevision(ctx context.Context, release *Release, edit func(*releasev1.Release) error) error {
	return c.storeRevision(ctx, release, edit, (*storage.Storage).Update)
}

// CopyRevision stores an edited copy of a revision as the next one.
func (c *Client) CopyRevision(ctx context.Context, release *Release, edit func(*releasev1.Release)) error {
	asNext := func(next *releasev1.Release) error {
		next.Version++
		edit(next)
		return nil
	}
	return c.storeRevision(ctx, release, asNext, (*storage.Storage).Create)
}

func (c *Client) storeRevision(
	ctx context.Context, release *Release, edit func(*releasev1.Release) error,
	write func(*storage.Storage, helmrelease.Releaser) error,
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
	if err := edit(revision); err != nil {
		return fmt.Errorf("editing the Helm %s: %w", release, err)
	}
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
