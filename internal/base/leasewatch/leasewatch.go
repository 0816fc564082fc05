// Package leasewatch tells a live run's Lease from a dead one's by watching it, since hosts' clocks differ.
package leasewatch

import (
	"context"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcoordinationv1 "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/utils/ptr"
)

const (
	// Term is how long a Lease holds after its last renewal.
	Term = 25 * time.Second
	// Interval is the pause between two looks.
	Interval = 500 * time.Millisecond
	// staleWatch is how long we watch a Lease that our own clock calls lapsed.
	staleWatch = 8 * time.Second
)

// Watch follows one Lease. The zero value is ready for use.
type Watch struct {
	// Renewed says that the Lease has changed under the watch, so its holder was alive then.
	Renewed bool

	// seen is its last version, unchanged since seenAt.
	seen   string
	seenAt time.Time
}

// Lapsed takes one more look at the Lease.
func (w *Watch) Lapsed(lease *coordinationv1.Lease) bool {
	if lease.ResourceVersion != w.seen {
		w.Renewed = w.seen != ""
		w.seen = lease.ResourceVersion
		w.seenAt = time.Now()
	}
	term := time.Duration(ptr.Deref(lease.Spec.LeaseDurationSeconds, int32(Term/time.Second))) * time.Second
	looksStale := lease.Spec.RenewTime == nil || time.Since(lease.Spec.RenewTime.Time) > term
	unchanged := time.Since(w.seenAt)
	return unchanged > term || (looksStale && unchanged > staleWatch)
}

// Holder names who holds the Lease, if anyone does.
// It deletes one that has lapsed, which stops a holder that was only suspended.
func (w *Watch) Holder(ctx context.Context, leases typedcoordinationv1.LeaseInterface, name string) (string, error) {
	lease, err := leases.Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	holder := ptr.Deref(lease.Spec.HolderIdentity, "")
	if holder == "" || !w.Lapsed(lease) {
		return holder, nil
	}
	switch err := leases.Delete(ctx, name, *metav1.NewRVDeletionPrecondition(lease.ResourceVersion)); {
	case apierrors.IsConflict(err):
		return holder, nil
	case apierrors.IsNotFound(err):
		return "", nil
	default:
		return "", err
	}
}
