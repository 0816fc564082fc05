package converge

import (
	"context"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/store"
)

// Claim says that a receipt held when an update of credentials began.
//
// Deprecated: use store.Claim.
type Claim = store.Claim

// Refresher keeps an init component converged through an update of credentials.
//
// Deprecated: use store.Refresher.
type Refresher = store.Refresher

// FailPending marks a pending revision as failed.
//
// Deprecated: use kube.Client.FailPending.
func FailPending(ctx context.Context, client *kube.Client, pending *kube.Release) error {
	return client.FailPending(ctx, pending)
}
