package converge

import (
	"context"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/store"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Claim says that a receipt held when an update of credentials began.
//
// Deprecated: use store.Claim.
type Claim store.Claim

// Refresher keeps an init component converged through an update of credentials.
//
// Deprecated: use store.Refresher.
type Refresher store.Refresher

// Claim is called before the update.
func (r Refresher) Claim(ctx context.Context, pkg, component string, before *state.State, outgoing ...string) (*Claim, error) {
	claim, err := store.Refresher(r).Claim(ctx, pkg, component, before, outgoing...)
	return (*Claim)(claim), err
}

// Refresh is called once the update is complete.
func (r Refresher) Refresh(ctx context.Context, claim Claim, after *state.State) error {
	return store.Refresher(r).Refresh(ctx, store.Claim(claim), after)
}

// FailPending marks a pending revision as failed.
//
// Deprecated: use kube.Client.FailPending.
func FailPending(ctx context.Context, client *kube.Client, pending *kube.Release) error {
	return client.FailPending(ctx, pending)
}

// LocalKey is the key of a component's receipt on this host's own disk.
//
// Deprecated: use store.LocalKey.
func LocalKey(task *module.Task, component v1alpha1.ZarfComponent) string {
	return store.LocalKey(task, component)
}

// DisownOvertaken voids the receipts from before someone deployed another build by hand.
//
// Deprecated: use store.Contents.VoidOutdated.
func DisownOvertaken(receipts *receipt.Set, deployed *state.DeployedPackage) {
	store.Contents{Receipts: receipts, Record: deployed}.VoidOutdated()
}
