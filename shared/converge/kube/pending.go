package kube

import (
	"context"
	"fmt"

	"helm.sh/helm/v4/pkg/release/common"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage"
	"helm.sh/helm/v4/pkg/storage/driver"
)

// FailPending marks a pending revision as failed, which Helm can upgrade. It touches none of the release's objects.
func (c *Client) FailPending(ctx context.Context, pending *Release) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	revisions := storage.Init(driver.NewSecrets(c.Typed.CoreV1().Secrets(pending.Namespace)))
	stored, err := revisions.Get(pending.Name, pending.Revision)
	if err != nil {
		return fmt.Errorf("reading the pending Helm %s: %w", pending, err)
	}
	revision, ok := stored.(*releasev1.Release)
	if !ok {
		return fmt.Errorf("the pending Helm %s is in a format that this module cannot write; roll it back with helm", pending)
	}
	revision.SetStatus(common.StatusFailed, "Left "+pending.Status+"; marked failed by recover_pending")
	if err := revisions.Update(revision); err != nil {
		return fmt.Errorf("marking the pending Helm %s as failed: %w", pending, err)
	}
	return nil
}
