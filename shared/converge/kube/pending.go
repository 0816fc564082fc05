package kube

import (
	"context"

	"helm.sh/helm/v4/pkg/release/common"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
)

// FailPending marks a pending revision as failed, which Helm can upgrade. It touches none of the release's objects.
func (c *Client) FailPending(ctx context.Context, pending *Release) error {
	return c.EditRevision(ctx, pending, func(revision *releasev1.Release) {
		revision.SetStatus(common.StatusFailed, "Left "+pending.Status+"; marked failed by recover_pending")
	})
}
