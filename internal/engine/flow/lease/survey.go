package lease

import (
	"context"
	"slices"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/utils/ptr"

	"github.com/zarf-ansible/zarf-ansible/internal/base/leasewatch"
)

// surveyTime is long enough for a live run to renew its Lease twice.
const surveyTime = 2*renewEvery + 2*time.Second

// Holding is a Lease of ours that names a holder.
type Holding struct {
	Name, Holder string
	// Alive says that its holder still renews it.
	Alive bool
	// For is how long it has been held, and Term how long it outlasts its last renewal.
	For, Term time.Duration
}

// Survey lists the Leases that are held. Since hosts' clocks differ, it watches them until each has been renewed,
// which takes a few seconds. It writes nothing.
func Survey(ctx context.Context, client kubernetes.Interface) ([]Holding, error) {
	first, err := listHeld(ctx, client)
	if err != nil || len(first) == 0 {
		return nil, err
	}
	for deadline := time.Now().Add(surveyTime); ; {
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(leasewatch.Interval):
		}
		current, err := listHeld(ctx, client)
		if err != nil {
			return nil, err
		}
		var holdings []Holding
		for _, lease := range current {
			holdings = append(holdings, holdingOf(lease, first))
		}
		if time.Now().After(deadline) || !slices.ContainsFunc(holdings, func(h Holding) bool { return !h.Alive }) {
			return holdings, nil
		}
	}
}

func listHeld(ctx context.Context, client kubernetes.Interface) ([]coordinationv1.Lease, error) {
	all, err := client.CoordinationV1().Leases(namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(all.Items, func(lease coordinationv1.Lease) bool {
		return holderOf(&lease) == "" || (lease.Name != Prune && !strings.HasPrefix(lease.Name, prefix))
	}), nil
}

func holdingOf(lease coordinationv1.Lease, earlier []coordinationv1.Lease) Holding {
	holding := Holding{
		Name: lease.Name, Holder: holderOf(&lease),
		Term: time.Duration(ptr.Deref(lease.Spec.LeaseDurationSeconds, 0)) * time.Second,
	}
	holding.Alive = !slices.ContainsFunc(earlier, func(before coordinationv1.Lease) bool {
		return before.UID == lease.UID && before.ResourceVersion == lease.ResourceVersion
	})
	if lease.Spec.AcquireTime != nil && lease.Spec.RenewTime != nil {
		holding.For = lease.Spec.RenewTime.Sub(lease.Spec.AcquireTime.Time)
	}
	return holding
}
