package kube

import (
	"context"
	"strconv"

	"k8s.io/apimachinery/pkg/labels"
)

// Revision reads one revision of a release. It returns nil if Helm does not have it.
func (c *Client) Revision(ctx context.Context, namespace, name string, revision int) (*Release, error) {
	return c.newestRevision(ctx, namespace, labels.Set{
		"owner": "helm", "name": name, "version": strconv.Itoa(revision),
	})
}
